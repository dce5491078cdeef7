"""Score one question, and sum up many. docs/eval.md defines each figure."""

import math
import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from statistics import mean
from typing import Any

from feedask.assistant.answer import Answer, Status
from feedask.eval.golden import Golden, page
from feedask.text.plain import head

ANSWER_BYTES = 600
CITATIONS_JUDGED = 5
RETRIEVED = 10
RETRIEVAL = ("hit@1", "hit@4", "hit@10", "mrr@10", "recall@10")
ANSWERS = ("passed", "right", "answered", "traced", "refused", "verbatim")
EVERYDAY = ("shown", "wrong", "denied", "first", "sentences")
UNANSWERABLE = ("near_answered", "far_answered", "far_refused")
KINDS = ("found", "list_f1", "counted", "summarised", "topic_f1", "followed")
QUALITY = RETRIEVAL + ANSWERS + EVERYDAY + UNANSWERABLE + KINDS
LEAD_BYTES, TOPIC_ARTICLES, SUMMARY_LINES = 400, 5, 3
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
        values = _unanswerable_values(golden, answer)
    elif golden.kind in ("find", "list", "count", "summary", "topic"):
        values = _article_values(golden, answer)
    else:
        values = _fact_values(golden, answer)
    return {name: [value] for name, value in values.items()}


def _unanswerable_values(golden: Golden, answer: Answer) -> dict[str, float]:
    values: dict[str, float] = {"refused": answer.status in (Status.NO_ANSWER, Status.UNSURE)}
    if golden.kind == "near-miss":
        return values | {"near_answered": answer.has_spoken}
    if golden.kind == "uncovered":
        return values | {"far_answered": answer.has_spoken, "far_refused": answer.status is Status.NO_ANSWER}
    return values


def _fact_values(golden: Golden, answer: Answer) -> dict[str, float]:
    spoke, claims = answer.has_spoken, [claim.text for claim in answer.claims]
    values: dict[str, float] = {"answered": spoke}
    if golden.evidence:
        values["traced"] = spoke and any(golden.is_held_by(c.url, c.quote) for c in answer.citations[:CITATIONS_JUDGED])
    if not golden.answers or golden.is_yes_or_no:
        return values
    right = spoke and golden.is_answered_by(head(" ".join(claims), ANSWER_BYTES))
    shown = right or any(golden.is_answered_by(head(lead["text"], LEAD_BYTES)) for lead in answer.related)
    if golden.kind == "follow-up":
        return values | {"followed": shown}
    values |= {
        "right": right,
        "shown": shown,
        "wrong": spoke and not right,
        "denied": answer.status is Status.NO_ANSWER,
    }
    return values | ({"first": golden.is_answered_by(claims[0]), "sentences": len(claims)} if right else {})


def _article_values(golden: Golden, answer: Answer) -> dict[str, float]:
    wanted = {page(evidence.url) for evidence in golden.evidence}
    links = [citation.url for citation in answer.citations] or [lead["url"] for lead in answer.related]
    cited = list(dict.fromkeys(map(page, links)))
    if golden.kind == "find":
        return {"found": bool(cited) and cited[0] in wanted}
    if golden.kind == "count":
        return {"counted": answer.has_spoken and str(answer.total) in golden.answers}
    if golden.kind == "summary":
        return {"summarised": len(answer.claims) >= SUMMARY_LINES and set(cited) == wanted}
    if not (good := len(wanted.intersection(cited))):
        return {f"{golden.kind}_f1": 0}
    recall = min(good / (len(wanted) if golden.kind == "list" else min(len(wanted), TOPIC_ARTICLES)), 1)
    return {f"{golden.kind}_f1": 2 / (len(cited) / good + 1 / recall)}


def stage_at_fault(values: dict[str, list[float]], answer: Answer, is_stored: bool) -> str | None:
    """The first stage that failed, or None for a pass. A wrong refusal fails just as a wrong answer does."""
    has = {name: min(each, default=1) >= 0.5 for name, each in values.items()}
    if "refused" in has:
        return None if has["refused"] else "wrongly answered"
    if next(has[name] for name in (*KINDS, "right", "traced", "answered") if name in has):
        return None
    if not is_stored:
        return "not stored"
    if not has.get("hit@10", True):
        return "not retrieved"
    if answer.has_spoken:
        return "not chosen"
    return "only a lead" if has.get("shown") else "wrongly refused"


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
