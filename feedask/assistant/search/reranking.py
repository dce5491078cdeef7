"""Let the reranker read the likeliest candidates. Fusing two rankings would do harm where one of them is junk."""

import math
from collections import Counter
from itertools import zip_longest
from typing import TYPE_CHECKING

from feedask.assistant.question.parsed import Kind, Question
from feedask.assistant.search.hits import Hit, Purpose, sort_hits
from feedask.assistant.search.wanted import analyse
from feedask.assistant.weights import Signals
from feedask.text.passages import table_header
from feedask.text.plain import head

if TYPE_CHECKING:
    from feedask.models.local import Models

RERANKED, RERANKED_PER_PART, RERANKED_FOR_A_TOPIC, FURTHER = 8, 6, 16, 6
GOOD, FAIR, POOR, IRRELEVANT = 2.0, 0.0, -2.0, -4.0  # Scores of the reranker.
FAR = 0.55  # A cosine.
GLANCE_BYTES = 350
NEAREST = 24  # Beyond so many, candidates by meaning are there only for being in another language.


def rerank(
    models: "Models", question: Question, hits: list[Hit], cosines: dict[int, float], purpose: Purpose
) -> list[Hit]:
    """`hits` are in keyword order. Those that the reranker does not read come last, with the lowest score."""
    by_meaning = sorted((hit for hit in hits if hit.passage.id in cosines), key=lambda hit: -cosines[hit.passage.id])
    abroad = [hit for hit in by_meaning if hit.signals["foreign"]]
    nearest = by_meaning[:NEAREST] if purpose is Purpose.PASSAGE else by_meaning
    near_abroad = [hit for hit in nearest if hit.signals["foreign"]]
    turns = zip_longest(hits, by_meaning, near_abroad)
    ordered = list({hit.passage.id: hit for turn in turns for hit in turn if hit}.values())
    is_topic = purpose is Purpose.ARTICLE and question.kind not in (Kind.FIND, Kind.SUMMARY)
    if purpose is Purpose.ARTICLE:  # One long article must not fill the pool.
        ordered = _spread_over_articles(ordered, 1 if is_topic else 2)
    relevances: dict[int, float] = {}

    def read(candidates: list[Hit], count: int) -> None:
        unread = [hit for hit in candidates if hit.passage.id not in relevances][:count]
        texts = [_glance(hit) if is_topic else _whole(hit) for hit in unread]
        for hit, relevance in zip(unread, models.rank(hits[0].wanted.part.query, texts), strict=True):
            relevances[hit.passage.id] = relevance

    if is_topic:
        read(ordered, RERANKED_FOR_A_TOPIC)
    elif question.parts:
        read(ordered, RERANKED_PER_PART)
    else:
        read(ordered, RERANKED)
        further_abroad = abroad if purpose is Purpose.PASSAGE else []
        for candidates, enough in ((ordered, GOOD), (further_abroad, FAIR), (ordered, POOR)):
            if max(relevances.values()) < enough:
                read(candidates, FURTHER)
    is_far = max(relevances.values()) < IRRELEVANT and max(cosines.values(), default=0) < FAR
    if is_far and not any(hit.found for hit in hits):
        return []  # Every question has nearest neighbours, however far away.
    pool = [hit for hit in ordered if hit.passage.id in relevances]
    rest = [hit for hit in ordered if hit.passage.id not in relevances]
    lowest_cosine = cosines[nearest[-1].passage.id] if nearest else FAR
    for hit in pool:
        hit.signals |= _signals(relevances[hit.passage.id], hit, question)
        hit.signals["cosine"] = cosines.get(hit.passage.id, lowest_cosine)
    sort_hits(pool, f"semantic.{purpose}")
    for hit in rest:
        hit.score = -math.inf
    return pool + rest


def _signals(relevance: float, hit: Hit, question: Question) -> Signals:
    is_foreign = hit.signals["foreign"]
    return {
        "relevance": relevance / 10,
        "irrelevance": min(relevance - POOR, 0) / 10,  # Shared words do not rescue such a passage.
        "abroad": is_foreign,
        "relevance_of_part": relevance / 10 if question.parts else 0,
        # Makes up for the shared words that a passage in another language cannot have, if it is relevant.
        "relevance_abroad": max(relevance - POOR, 0) / 10 if is_foreign else 0,
    }


def _whole(hit: Hit) -> str:
    passage = hit.passage
    return " ".join(filter(None, [passage.article.title, table_header(passage.heading), passage.text]))


def _glance(hit: Hit) -> str:
    """The title, and the text from the first sentence that has a word of the subject."""
    text = hit.passage.text
    start = next((each.start for each in analyse(text).sentences if hit.found.intersection(each.terms)), 0)
    return f"{hit.passage.article.title} {head(text[start:], GLANCE_BYTES)}"


def _spread_over_articles(hits: list[Hit], most: int) -> list[Hit]:
    seen: Counter[int] = Counter()
    early: list[Hit] = []
    late: list[Hit] = []
    for hit in hits:
        seen[hit.passage.article.id] += 1
        (early if seen[hit.passage.article.id] <= most else late).append(hit)
    return early + late
