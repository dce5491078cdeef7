"""Fit the model that tells the kinds of request apart, and print figures for writers that it has not seen.

    python -m bench.fit_kinds HOME=QUESTIONS...

A question's kind is its first tag, and one with any other tag asks for a fact. The first letters of its id name its
writer.
"""

import json
import sys
from collections import Counter, defaultdict
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bench.cases import EVERYDAY, load_cases
from feedask.assistant.question.credits import find_credits
from feedask.assistant.question.kinds import FITTED, KINDS_FILE, choose_kind, features
from feedask.assistant.question.parsed import Kind
from feedask.assistant.question.wording import Wording, expected_by
from feedask.eval.golden import load_golden

WORDINGS = Path(__file__).with_name("wordings.jsonl")
PENALTY, STEPS, SMALLEST_WEIGHT = 0.0003, 250, 0.12


class Example(NamedTuple):
    writer: str
    features: set[str]
    kind: Kind
    weight: float


def fit(examples: list[Example]) -> dict[str, list[float]]:
    """A feature must be several writers', or it is a word of one's subjects and not of asking."""
    writers, counts = defaultdict(set), Counter(feature for each in examples for feature in each.features)
    for each in examples:
        for feature in each.features:
            writers[feature].add(each.writer)
    names = sorted(
        name for name in counts if len(writers[name]) > 1 or (writers[name] == {"wordings"} and counts[name] > 1)
    )
    x = np.array([[name in each.features for name in names] for each in examples], np.float32)
    y = np.array([[each.kind is kind for kind in FITTED] for each in examples], np.float32)
    share = np.array([each.weight for each in examples], np.float32)[:, None]
    w = velocity = np.zeros((len(names), len(FITTED)), np.float32)
    for _ in range(STEPS):
        odds = np.exp(x @ w)
        gradient = x.T @ (share * (odds / odds.sum(axis=1, keepdims=True) - y)) / share.sum() + PENALTY * w
        velocity = 0.95 * velocity - gradient
        w = w + velocity
    return {
        name: [round(float(each), 1) for each in row]
        for name, row in zip(names, w, strict=True)
        if np.abs(row).max() > SMALLEST_WEIGHT
    }


def main(*pairs: str) -> None:
    examples = []
    for golden in load_golden(WORDINGS):
        wording = Wording(golden.question, [], datetime.now(UTC))
        examples.append(
            Example("wordings", features(wording.outline([]), expected_by(golden.question)), Kind(golden.tags[0]), 3)
        )
    for case in (
        case for pair in pairs for case in load_cases(Path(pair.split("=")[0]), Path(pair.split("=")[1]), None)
    ):
        kind = Kind(case.tag) if case.corpus == EVERYDAY and case.tag in FITTED else Kind.FACT
        writer = case.golden.id[:3] if case.corpus == EVERYDAY else "benchmark"
        found = features(
            case.wording.outline(find_credits(case.wording.text, case.retriever.library)),
            expected_by(case.wording.text),
        )
        examples.append(Example(writer, found, kind, 1 if kind is Kind.FACT else 3))
    outcomes: dict[Kind, Counter[str]] = defaultdict(Counter)
    for letter in "abc":
        weights = fit([each for each in examples if each.writer not in (f"en{letter}", f"zh{letter}")])
        for each in (each for each in examples if each.writer in (f"en{letter}", f"zh{letter}")):
            outcomes[each.kind][str(choose_kind(each.features, weights))] += 1
    for kind, taken_for in outcomes.items():
        print(f"{kind}: {taken_for[kind] / taken_for.total():.3f}", dict(taken_for))
    lines = (
        f"{json.dumps(name, ensure_ascii=False)}:{json.dumps(row, separators=(',', ':'))}"
        for name, row in fit(examples).items()
    )
    KINDS_FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
