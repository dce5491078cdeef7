"""Find the passages that best answer a question: gather candidates for each of its parts, score them, and merge."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest
from typing import TYPE_CHECKING

from feedask.assistant.question import Part, Question
from feedask.assistant.signals import Wanted, analyse
from feedask.assistant.weights import Signals, score
from feedask.store.library import Library
from feedask.store.records import Filter, Passage

if TYPE_CHECKING:
    from feedask.semantic.models import Models

CANDIDATES = 24
PASSAGES_READ = 8
POSTINGS = 30_000  # A query takes its rarest terms up to this many matches in all, which bounds its time.
RERANKED, RERANKED_PER_PART = 20, 10
IRRELEVANT = -3.0
DAY = 86_400


@dataclass
class Hit:
    passage: Passage
    wanted: Wanted  # The part of the question that it was found for.
    found: set[str]
    signals: Signals
    score: float = 0


@dataclass
class Rankings:
    """The candidates for the whole question, then those for each of its parts, best first."""

    question: Question
    by_part: list[list[Hit]]

    def best(self, limit: int) -> list[Hit]:
        """The parts take turns, so that each one's best evidence is near the top."""
        return _merged(self.by_part, limit)

    def evidence(self) -> list[list[Hit]]:
        """What the quoting writer reads for each part."""
        scored = ([hit for hit in ranking if hit.score > -math.inf] for ranking in self.by_part)
        return [_merged([ranking], PASSAGES_READ) for ranking in scored if ranking]


class Retriever:
    def __init__(self, library: Library, models: "Models | None" = None) -> None:
        self.library = library
        self.models = models
        self.mode = "semantic" if models else "keyword"

    def search(self, question: Question, within: Filter, limit: int = PASSAGES_READ) -> Rankings:
        whole = Wanted(question.whole, self.library)
        wanted = [whole, *(Wanted(part, self.library) for part in question.parts)]
        return Rankings(
            question, [self._rank(question, each, whole, within, max(CANDIDATES, 2 * limit)) for each in wanted]
        )

    def _rank(self, question: Question, wanted: Wanted, whole: Wanted, within: Filter, count: int) -> list[Hit]:
        filters = list(_filters(question, wanted.part, within))
        terms = self._affordable(wanted)
        keyword: dict[int, float] = {}
        for each in filters:
            keyword |= self.library.match(terms, each, count if each == within else count // 2)
        nearest = self._nearest(wanted.part, filters[:2], count)
        best = max(keyword.values(), default=1)
        hits = [
            _describe(p, question, wanted, whole, keyword.get(p.id, 0) / best)
            for p in self.library.passages(keyword | nearest)
        ]
        for hit in hits:
            hit.score = score("keyword.passage", hit.signals)
        hits.sort(key=lambda hit: -hit.score)
        return self._rerank(question, hits, nearest) if self.models and hits else hits

    def _affordable(self, wanted: Wanted) -> list[str]:
        chosen, postings = list[str](), 0
        for term in sorted(filter(self.library.frequency, wanted.rarity), key=self.library.frequency):
            postings += self.library.frequency(term)
            if postings > POSTINGS and len(chosen) >= 2:
                break
            chosen.append(term)
        return chosen

    def _nearest(self, part: Part, filters: list[Filter], count: int) -> dict[int, float]:
        if not self.models:
            return {}
        from feedask.semantic.index import vector_index

        index, vector = vector_index(self.library.path), self.models.embed([part.text])[0]
        return {n: cosine for each in filters for n, cosine in index.nearest(self.library, vector, each, count).items()}

    def _rerank(self, question: Question, hits: list[Hit], nearest: dict[int, float]) -> list[Hit]:
        """Fusing the two rankings does harm where one of them is junk, so the reranker orders the best of both."""
        assert self.models
        wanted = hits[0].wanted
        by_meaning = sorted(
            (hit for hit in hits if hit.passage.id in nearest), key=lambda hit: -nearest[hit.passage.id]
        )
        abroad = [hit for hit in by_meaning if hit.signals["foreign"]]
        turns = (
            zip_longest(hits, by_meaning, hits[1:], abroad)
            if abroad
            else zip_longest(hits[::2], hits[1::2], by_meaning)
        )
        ordered = list({hit.passage.id: hit for turn in turns for hit in turn if hit}.values())
        count = RERANKED_PER_PART if question.parts else RERANKED
        pool = ordered[:count]
        relevances = self.models.relevance(
            wanted.part.text, [f"{hit.passage.article.title} {hit.passage.text}" for hit in pool]
        )
        floor = min(nearest.values(), default=0)
        if max(relevances) < IRRELEVANT and not any(hit.found for hit in hits):
            return []  # Every question has nearest neighbours, however far away.
        for hit, relevance in zip(pool, relevances, strict=True):
            hit.signals |= {
                "relevance": relevance / 10,
                "relevance_of_part": relevance / 10 * bool(question.parts),
                # Makes up for the shared words that a passage in another language cannot have, if it is relevant.
                "relevance_abroad": hit.signals["foreign"] * max(relevance, 0) / 10,
                "cosine": nearest.get(hit.passage.id, floor),
            }
            hit.score = score("semantic.passage", hit.signals)
        for hit in ordered[count:]:
            hit.score = -math.inf
        return sorted(ordered, key=lambda hit: -hit.score)


def _merged(rankings: list[list[Hit]], limit: int) -> list[Hit]:
    hits: list[Hit] = []
    for turn in zip_longest(*rankings):
        for hit in sorted(filter(None, turn), key=lambda each: -each.score):
            if len(hits) < limit and not any(_repeats(hit, earlier) for earlier in hits):
                hits.append(hit)
    return hits


def _filters(question: Question, part: Part, within: Filter) -> Iterator[Filter]:
    """The hard filter, then narrower ones, so that what the question prefers is among the candidates."""
    yield within
    narrow = within
    if part.source_ids and within.source_ids is None:
        yield (narrow := within._replace(source_ids=tuple(part.source_ids)))
    if not within.is_dated and (part.periods or question.wants_latest):
        since, until = part.periods[0].bounds if part.periods else (int(question.now.timestamp()) - 30 * DAY, None)
        yield narrow._replace(since=since, until=until)


def _describe(passage: Passage, question: Question, wanted: Wanted, whole: Wanted, bm25: float) -> Hit:
    article, part = passage.article, wanted.part
    body, title = analyse(passage.text), analyse(f"{article.title}\n{passage.heading}")
    in_title = wanted.found_in(article.title, title.terms)
    found = wanted.found_in(passage.text, body.terms) | in_title
    best = max(
        body.sentences or title.sentences,
        key=lambda s: sum(map(wanted.rarity.__getitem__, wanted.rarity.keys() & s.terms)),
        default=None,
    )
    sentence = passage.text[best.start : best.end] if best else ""
    in_sentence = wanted.found_in(sentence, best.terms if best else [])
    is_foreign = (body if passage.text else title).language != wanted.language and wanted.coverage(found) < 0.5
    age = None if article.published_at is None else (question.now.timestamp() - article.published_at) / DAY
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
        "kind": wanted.has_kind(sentence),
        "lead": passage.is_first,
        "source": not part.source_ids.isdisjoint(article.sources),
        "any_source": not whole.part.source_ids.isdisjoint(article.sources),
        "period": _closeness(article.published_at, part),
        "fresh": freshness,
        "fresh_if_asked": freshness * question.wants_latest,
        "foreign": is_foreign,
    }
    return Hit(passage, wanted, found, signals)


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


def _repeats(hit: Hit, earlier: Hit) -> bool:
    """The same passage, or one from a copy of the story that adds no word of the question and no number."""
    one, other = hit.passage, earlier.passage
    if one.article.story_id != other.article.story_id or one.article.id == other.article.id:
        return one.id == other.id
    own, seen = analyse(one.text).terms, analyse(other.text).terms
    return (
        hit.found <= earlier.found
        and len(own - seen) <= len(own) / 2
        and not any(term[0].isdigit() for term in own - seen)
    )
