"""Score one question, and sum up many. docs/eval.md defines each figure."""

import math
import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from statistics import mean
from typing import Any

from feedask.assistant.answer import Answer
from feedask.eval.golden import Golden
from feedask.text.plain import head

ANSWER_BYTES = 600
CITATIONS_JUDGED = 5
RETRIEVED = 10
RETRIEVAL = ("hit@1", "hit@4", "hit@10", "mrr@10", "recall@10")
ANSWERS = ("right", "answered", "traced", "refused", "verbatim")
QUALITY = RETRIEVAL + ANSWERS
SPENDING = ("unverified", "budget_stops", "cost_usd", "seconds")
RESAMPLES = 2000


@dataclass
class Scored:
    id: str
    question: str
    tags: list[str]
    expected: list[str]
    evidence: list[list[str]]
    answer: dict[str, Any]
    values: dict[str, list[float]] = field(default_factory=dict)  # Only the figures that apply to this question.
    fault: str | None = None


def retrieval_values(golden: Golden, found: Sequence[tuple[str, str]]) -> dict[str, list[float]]:
    """`found` has the link and text of each passage, best first."""
    if not golden.answerable or not golden.evidence:
        return {}
    rank = next((n for n, passage in enumerate(found, 1) if golden.is_held_by(*passage)), math.inf)
    recall = mean(any(evidence.is_in(*passage) for passage in found) for evidence in golden.evidence)
    return {f"hit@{k}": [float(rank <= k)] for k in (1, 4, 10)} | {"mrr@10": [1 / rank], "recall@10": [recall]}


def answer_values(golden: Golden, answer: Answer) -> dict[str, list[float]]:
    if not golden.answerable:
        return {"refused": [answer.status == "no_answer"]}
    spoke = answer.status in ("answered", "partial")
    values: dict[str, list[float]] = {"answered": [spoke]}
    if golden.evidence:
        values["traced"] = [
            spoke and any(golden.is_held_by(c.url, c.quote) for c in answer.citations[:CITATIONS_JUDGED])
        ]
    if golden.answers and not golden.is_yes_or_no:
        values["right"] = [
            spoke and golden.is_answered_by(head(" ".join(claim.text for claim in answer.claims), ANSWER_BYTES))
        ]
    return values


def stage_at_fault(values: dict[str, list[float]], is_stored: bool) -> str | None:
    """The first stage that failed, or None for a pass."""
    has = {name: all(each) for name, each in values.items()}
    if "refused" in has:
        return None if has["refused"] else "wrongly answered"
    if has.get("right", has.get("traced", has["answered"])):
        return None
    if not is_stored:
        return "not stored"
    if not has.get("hit@10", True):
        return "not retrieved"
    return "not chosen" if has["answered"] else "wrongly refused"


def summarise(results: Iterable[Scored]) -> dict[str, float]:
    pooled: dict[str, list[float]] = {}
    for result in results:
        for name, values in result.values.items():
            pooled.setdefault(name, []).extend(values)
    means = {name: round(float(mean(pooled[name])), 3) for name in QUALITY if pooled.get(name)}
    return means | {name: round(sum(pooled[name]), 4) for name in SPENDING if pooled.get(name)}


def interval(values: Sequence[float]) -> tuple[float, float]:
    """The 95% bootstrap interval of the mean, seeded so that a report can be made again."""
    rng = random.Random(0)
    means = sorted(sum(rng.choices(values, k=len(values))) / len(values) for _ in range(RESAMPLES))
    return round(means[RESAMPLES // 40], 3), round(means[-RESAMPLES // 40], 3)
