"""Fit the verifier's weights on half of each set of claims, and print figures for the other half.

    python -m bench.fit_claims FOLDER

FOLDER holds files named SET.jsonl.gz, with lines of {question, claim, passages, supported}.
"""

import gzip
import json
import math
import sys
import zlib
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bench.model_cache import CachedModels
from bench.regression import matrix, monotone, save, save_thresholds
from feedask.assistant.checking.comparison import Cited, Comparison
from feedask.assistant.checking.entailment import entailment_signals, model_for_claim
from feedask.assistant.checking.verifier import by_form
from feedask.assistant.weights import Signals, score, threshold
from feedask.models.local import Models

PENALTY = 0.002
MOST_OF_A_SET = 500
# Rules reject some true claims before the weights see them. Each threshold keeps this share of all true ones.
KEPT = {"entailed.en": 0.85, "entailed.zh": 0.89, "entailed.translation": 0.94}


class Example(NamedTuple):
    source: str
    is_fitted: bool
    is_true: bool
    model: str
    settled: bool | None  # The verdict, where form alone gives it.
    signals: Signals


def load(path: Path, models: Models) -> list[Example]:
    examples = []
    with gzip.open(path, "rt", encoding="utf-8") as file:
        records = list(map(json.loads, file))
        for record in records[:: math.ceil(len(records) / MOST_OF_A_SET)]:
            pair = Comparison(record["claim"], list(map(Cited, record["passages"])))
            verdict = by_form(pair)
            is_fitted = zlib.crc32(record["passages"][0].encode()) % 2 == 0  # So that no passage is in both halves.
            signals = {} if verdict else entailment_signals(pair, models)
            settled = not verdict.fault if verdict else None
            examples.append(
                Example(
                    path.name.partition(".")[0], is_fitted, record["supported"], model_for_claim(pair), settled, signals
                )
            )
    return examples


def fit(model: str, examples: list[Example]) -> None:
    """Every set weighs the same, and in each the true claims as much as the false."""
    own = [each for each in examples if each.is_fitted and each.model == model]
    sizes = Counter((each.source, each.is_true) for each in own)
    shares = {group: 1 / max(size, 25) for group, size in sizes.items()}
    judged = [each for each in own if each.settled is None]
    names = sorted({name for each in judged for name in each.signals})
    x, y = matrix([each.signals for each in judged], names), np.array([each.is_true for each in judged], float)
    save(model, names, monotone(x, y, np.array([shares[each.source, each.is_true] for each in judged]), PENALTY, names))
    true = [each for each in own if each.is_true]
    level = np.quantile(
        [_odds(each) for each in true],
        1 - KEPT[model],
        weights=[shares[each.source, True] for each in true],
        method="inverted_cdf",
    )
    save_thresholds({model: round(float(level) - 0.01, 2)})


def _odds(example: Example) -> float:
    if example.settled is None:
        return score(example.model, example.signals)
    return 99 if example.settled else -99


def main(folder: str) -> None:
    models = CachedModels()
    examples = [each for path in sorted(Path(folder).glob("*.jsonl.gz")) for each in load(path, models)]
    for model in KEPT:
        fit(model, examples)
    groups = {
        name: [each for each in examples if each.source == name] for name in sorted({each.source for each in examples})
    }
    groups["translations"] = [each for each in examples if each.model == "entailed.translation"]
    for name, group in groups.items():
        for half in (True, False):
            verdicts = [(each.is_true, _odds(each) > threshold(each.model)) for each in group if each.is_fitted == half]
            kept, caught = (
                np.mean([passed == label for is_true, passed in verdicts if is_true == label])
                for label in (True, False)
            )
            print(
                f"{name}, {'fitted' if half else 'unseen'} ({len(verdicts)}): kept {kept:.3f}, caught "
                f"{caught:.3f}, balanced {(kept + caught) / 2:.3f}"
            )


if __name__ == "__main__":
    main(sys.argv[1])
