"""A candidate passage, with the signals that rank it."""

import math
from dataclasses import dataclass
from enum import StrEnum

from feedask.assistant.question.parsed import Part, Question
from feedask.assistant.search.wanted import Wanted, analyse
from feedask.assistant.weights import Signals, score
from feedask.store.records import Passage

DAY = 86_400
LEAD_OVER_NOTHING = 8.0  # How far ahead a passage is taken to be where no other story was found.
IN_CONTEXT, ON_THE_VARIATION = 2.5, 5.0  # In log-odds, as scores are.


class Purpose(StrEnum):
    """What a search is for. Each has weights of its own."""

    PASSAGE = "passage"  # One that answers.
    ARTICLE = "article"  # One that is meant.


@dataclass
class Hit:
    passage: Passage
    wanted: Wanted  # The part of the question that it was found for.
    found: set[str]
    signals: Signals
    score: float = 0


def describe_hit(passage: Passage, question: Question, wanted: Wanted, whole: Wanted, bm25: float) -> Hit:
    article, part = passage.article, wanted.part
    body, title = analyse(passage.text), analyse(f"{article.labels}\n{passage.heading}")
    in_title = wanted.found_in(article.title, title.terms)
    found = wanted.found_in(passage.text, body.terms) | in_title
    best = max(
        body.sentences or title.sentences,
        key=lambda s: sum(map(wanted.rarity.__getitem__, wanted.rarity.keys() & s.terms)),
        default=None,
    )
    sentence = passage.text[best.start : best.end] if best else ""
    in_sentence = wanted.found_in(sentence, best.terms if best else [])
    language = body.language if passage.text else analyse(article.title).language
    is_foreign = language != wanted.language and wanted.coverage(found) < 0.5
    age = _age_in_days(article.published_at, question, part)
    freshness = 0.0 if age is None else 1 / (1 + age / 14)
    signals = {
        "bm25": bm25,
        "coverage": wanted.coverage(found),
        "title": wanted.coverage(in_title),
        "sentence": wanted.coverage(in_sentence),
        "sentence_weight": math.sqrt(wanted.weight(in_sentence)),
        "phrasing": max((wanted.phrasing(each.terms) for each in body.sentences), default=0),
        "whole": whole.coverage(whole.rarity.keys() & (body.terms | title.terms)),
        "numbers": -len(wanted.number_terms - found) / (len(wanted.number_terms) or 1),
        "as_written": len(wanted.as_written & (body.terms | title.terms)) / (len(wanted.as_written) + 1),
        "kind": wanted.has_kind(sentence),
        "lead": passage.is_first,
        "source": not part.source_ids.isdisjoint(article.carrier_ids),
        "any_source": not whole.part.source_ids.isdisjoint(article.carrier_ids),
        "period": _closeness(article.published_at, part),
        "fresh": freshness,
        "this_week": age is not None and age <= 7,
        "fresh_if_asked": freshness if question.wants_latest else 0,
        "foreign": is_foreign,
    }
    return Hit(passage, wanted, found, signals)


def sort_hits(hits: list[Hit], model: str) -> None:
    for hit in hits:
        hit.score = score(model, hit.signals) + _context_bonus(hit)
    hits.sort(key=lambda hit: -hit.score)


def _context_bonus(hit: Hit) -> float:
    """For a follow-up: the articles just cited come first, and "what about X?" needs a passage that has X."""
    part = hit.wanted.part
    bonus = IN_CONTEXT if hit.passage.article.id in part.article_ids else 0
    return bonus + ON_THE_VARIATION * part.share_of_the_variation(hit.found)


def _age_in_days(published_at: int | None, question: Question, part: Part) -> float | None:
    """None where being new is no merit: its date is unknown or to come, or the question is about a time now over."""
    if published_at is None or any(period.until and period.until < question.now for period in part.periods):
        return None
    age = (question.now.timestamp() - published_at) / DAY
    return None if age < -1 else max(age, 0)


def _closeness(published_at: int | None, part: Part) -> float:
    """1 inside a period that the question names, fading outside it. An undated article may well be inside."""
    if not part.periods:
        return 0
    if published_at is None:
        return 0.4
    seconds_out = min(_seconds_outside(published_at, *period.bounds) for period in part.periods)
    return 1 / (1 + seconds_out / DAY / 2)


def _seconds_outside(moment: int, since: int | None, until: int | None) -> int:
    if since and moment < since:
        return since - moment
    return max(moment - until, 0) if until else 0
