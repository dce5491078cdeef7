"""Find the passages that best answer a question: gather candidates for each of its parts, score them, and merge."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest
from typing import TYPE_CHECKING, TypeVar

from feedask.assistant.question.understanding import Part, Question
from feedask.assistant.search.hits import DAY, Hit, describe_hit
from feedask.assistant.search.wanted import Wanted, analyse
from feedask.assistant.weights import score
from feedask.store.library import Library
from feedask.store.records import Filter

if TYPE_CHECKING:
    from feedask.models.local import Models

T = TypeVar("T")
CANDIDATES = 24
PASSAGES_READ = 8
POSTINGS = 30_000  # A query takes its rarest terms up to this many matches in all, which bounds its time.
RERANKED, RERANKED_PER_PART = 24, 10
IRRELEVANT, FAR = -3.0, 0.55  # A reranker's score, and a cosine.


@dataclass
class Rankings:
    """The candidates for the whole question, then those for each of its parts, best first."""

    question: Question
    by_part: list[list[Hit]]

    def best(self, limit: int) -> list[Hit]:
        """The parts take turns, so that each one's best evidence is near the top."""
        return _merged(self.by_part, limit)

    @cached_property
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
        wanted = [Wanted(part, self.library) for part in (question.whole, *question.parts)]
        count, rankings = max(CANDIDATES, 2 * limit), []
        for each in wanted:
            filters = list(_filters(question, each.part, within))
            terms = self._affordable(each, POSTINGS * 2 // (len(wanted) + 1))
            keyword: dict[int, float] = {}
            nearest: dict[int, float] = {}
            for narrowed in filters:
                keyword |= self.library.match(terms, narrowed, count if narrowed == within else count // 2)
            for narrowed in filters[:2]:
                nearest |= self._nearest(each, narrowed, count)
            best, passages = max(keyword.values(), default=1), self.library.passages(keyword | nearest)
            hits = [describe_hit(p, question, each, wanted[0], keyword.get(p.id, 0) / best) for p in passages]
            hits.sort(key=lambda hit: -hit.score)
            rankings.append(self._rerank(question, hits, nearest) if self.models and hits else hits)
        return Rankings(question, rankings)

    def _affordable(self, wanted: Wanted, budget: int) -> list[str]:
        chosen, postings = list[str](), 0
        for term in sorted(filter(self.library.frequency, wanted.rarity), key=self.library.frequency):
            postings += self.library.frequency(term)
            if postings > budget and len(chosen) >= 2:
                break
            chosen.append(term)
        return chosen

    def _nearest(self, wanted: Wanted, within: Filter, count: int) -> dict[int, float]:
        if not self.models:
            return {}
        from feedask.models.vector_index import vector_index

        return vector_index(self.library.path).nearest(
            self.library, self.models.embed([wanted.part.text])[0], within, count
        )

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
        relevances = self.models.rank(
            wanted.part.text, [f"{hit.passage.article.title} {hit.passage.text}" for hit in pool]
        )
        floor = min(nearest.values(), default=0)
        if (
            max(relevances) < IRRELEVANT
            and max(nearest.values(), default=0) < FAR
            and not any(hit.found for hit in hits)
        ):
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


def take_turns(
    rankings: list[list[T]], worth: Callable[[T], float], repeats: Callable[[T, T], bool], limit: int
) -> list[T]:
    """The first of each ranking, then the second of each, and so on, leaving out what repeats an earlier one."""
    taken: list[T] = []
    for turn in zip_longest(*rankings):
        for each in sorted(filter(None, turn), key=lambda each: -worth(each)):
            if len(taken) < limit and not any(repeats(each, earlier) for earlier in taken):
                taken.append(each)
    return taken


def _merged(rankings: list[list[Hit]], limit: int) -> list[Hit]:
    return take_turns(rankings, lambda hit: hit.score, _repeats, limit)


def _filters(question: Question, part: Part, within: Filter) -> Iterator[Filter]:
    """The hard filter, then narrower ones, so that what the question prefers is among the candidates."""
    yield within
    narrow = within
    if part.source_ids and within.source_ids is None:
        yield (narrow := within._replace(source_ids=tuple(part.source_ids)))
    if not within.is_dated and (part.periods or question.wants_latest):
        since, until = part.periods[0].bounds if part.periods else (int(question.now.timestamp()) - 30 * DAY, None)
        yield narrow._replace(since=since, until=until)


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
