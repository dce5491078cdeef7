"""A candidate passage, with the signals that rank it."""

import math
from dataclasses import dataclass

from feedask.assistant.question.parsed import Part, Question
from feedask.assistant.search.wanted import Wanted, analyse
from feedask.assistant.weights import Signals
from feedask.store.records import Passage

DAY = 86_400
IN_CONTEXT, ON_THE_VARIATION = 2.5, 5.0  # In log-odds, as scores are.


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
    is_foreign = (body if passage.text else analyse(article.title)).language != wanted.language and wanted.coverage(
        found
    ) < 0.5
    # Being new is no merit where the question asks about a time that is over.
    is_about_the_past = any(period.until and period.until < question.now for period in part.periods)
    age = (
        None
        if article.published_at is None or is_about_the_past
        else (question.now.timestamp() - article.published_at) / DAY
    )
    freshness = 0.0 if age is None or age < -1 else 1 / (1 + max(age, 0) / 14)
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
        "this_week": age is not None and -1 <= age <= 7,
        "fresh_if_asked": freshness * question.wants_latest,
        "foreign": is_foreign,
    }
    return Hit(passage, wanted, found, signals)


def context_bonus(hit: Hit) -> float:
    """For a follow-up: the articles just cited come first, and "what about X?" needs a passage that has X."""
    part = hit.wanted.part
    has_its_words = len(hit.found.intersection(part.own_terms)) / (len(set(part.own_terms)) or 1)
    return (
        IN_CONTEXT * (hit.passage.article.id in part.article_ids) + ON_THE_VARIATION * part.is_variation * has_its_words
    )


def _closeness(published_at: int | None, part: Part) -> float:
    """1 inside a period that the question names, fading outside it. An undated article may well be inside."""
    if not part.periods:
        return 0
    if published_at is None:
        return 0.4
    bounds = (period.bounds for period in part.periods)
    days_out = (
        min(max((since or 0) - published_at, published_at - (until or published_at), 0) for since, until in bounds)
        / DAY
    )
    return 1 / (1 + days_out / 2)
