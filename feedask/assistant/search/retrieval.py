"""Find the passages that best match a question: gather candidates for each of its parts, score them, and merge."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from itertools import islice, zip_longest
from typing import TYPE_CHECKING, TypeVar

from feedask.assistant.question.parsed import Part, Question
from feedask.assistant.question.source_names import NAME_TOKEN
from feedask.assistant.search.hits import DAY, Hit, Purpose, describe_hit, sort_hits
from feedask.assistant.search.reranking import FAR, rerank
from feedask.assistant.search.wanted import Wanted, analyse
from feedask.models.catalog import EMBEDDER, RERANKER
from feedask.store.library import Library
from feedask.store.records import Filter
from feedask.text.terms import fold, is_cjk, language_of, terms

if TYPE_CHECKING:
    from feedask.models.local import Models

T = TypeVar("T")
CANDIDATES = 24
PASSAGES_READ = 8
POSTINGS = 30_000  # A query takes its rarest terms up to this many matches in all, which bounds its time.
PHRASE_CANDIDATES = 2000
LIKELY_PASSAGES, MUCH_OF_THE_WORDS = 5, 0.5
LOOKED_THROUGH, ABROAD = 150, 10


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

    def search(
        self, question: Question, within: Filter, limit: int = PASSAGES_READ, purpose: Purpose = Purpose.PASSAGE
    ) -> Rankings:
        if self.models:
            self.models.prepare(EMBEDDER, RERANKER)
        wanted = [Wanted(part, self.library) for part in (question.whole, *question.parts)]
        count = max(CANDIDATES, 2 * limit)
        looks_abroad = purpose is Purpose.PASSAGE and not question.parts
        rankings = []
        for each in wanted:
            keyword, nearest = self._candidates(question, each, within, count, looks_abroad)
            best, passages = max(keyword.values(), default=1), self.library.passages(keyword | nearest)
            hits = [describe_hit(p, question, each, wanted[0], keyword.get(p.id, 0) / best) for p in passages]
            sort_hits(hits, f"keyword.{purpose}")
            rankings.append(rerank(self.models, question, hits, nearest, purpose) if self.models and hits else hits)
        return Rankings(question, rankings)

    def likely_articles(self, part: Part, within: Filter) -> set[int]:
        """A first look with no slow model: the few articles that have much of its words or are near in meaning."""
        wanted = Wanted(part, self.library)
        question = Question(part.text, "en", datetime.now(UTC), part)
        keyword, nearest = self._candidates(question, wanted, within, LIKELY_PASSAGES)
        hits = (describe_hit(p, question, wanted, wanted, 0) for p in self.library.passages(keyword | nearest))
        return {
            hit.passage.article.id
            for hit in hits
            if hit.signals["coverage"] >= MUCH_OF_THE_WORDS or nearest.get(hit.passage.id, 0) >= FAR
        }

    def _candidates(
        self, question: Question, wanted: Wanted, within: Filter, count: int, looks_abroad: bool = False
    ) -> tuple[dict[int, float], dict[int, float]]:
        """BM25 scores and cosines, by passage id."""
        terms = self._affordable(wanted, POSTINGS * 2 // (len(question.parts) + 2))
        if question.phrases:
            return self.with_phrases(question.phrases, terms, within, count), {}
        filters = list(_filters(question, wanted.part, within))
        keyword: dict[int, float] = {}
        for narrowed in filters:
            keyword |= self.library.match(terms, narrowed, count if narrowed == within else count // 2)
        if wanted.part.is_variation:
            keyword = self.library.match(terms, within, count, required=wanted.part.own_terms) | keyword
        if not self.models:
            return keyword, {}
        from feedask.models.vector_index import vector_index

        index, [vector] = vector_index(self.library.path), self.models.embed([wanted.part.query])
        nearest: dict[int, float] = {}
        for narrowed in filters[:2]:
            found = index.nearest(self.library, vector, narrowed, max(count, LOOKED_THROUGH) if looks_abroad else count)
            kept = [*islice(found, count), *self._in_another_language(list(found)[count:], wanted.language)]
            nearest |= {passage_id: found[passage_id] for passage_id in kept}
        return keyword, nearest

    def _in_another_language(self, passage_ids: list[int], language: str) -> list[int]:
        """The first few. The embedder puts a text nearer to others in its own language, which would crowd these out."""
        foreign = {p.id for p in self.library.passages(passage_ids) if language_of(p.text) != language}
        return [passage_id for passage_id in passage_ids if passage_id in foreign][:ABROAD]

    def _affordable(self, wanted: Wanted, budget: int) -> list[str]:
        has_lone_character = any(len(term) == 1 and is_cjk(term) for term in wanted.rarity)
        known = filter(self.library.frequency, [*wanted.rarity, *(wanted.as_written if has_lone_character else ())])
        chosen, postings = list[str](), 0
        for term in sorted(known, key=self.library.frequency):
            postings += self.library.frequency(term)
            if postings > budget and len(chosen) >= 2:
                break
            chosen.append(term)
        return chosen

    def with_phrases(self, phrases: tuple[str, ...], others: list[str], within: Filter, count: int) -> dict[int, float]:
        """The index has no small words and no endings, so it only finds the passages that are then read."""
        required = [term for phrase in phrases for term in terms(phrase)]
        scores = self.library.match(others, within, PHRASE_CANDIDATES, required)
        passages = self.library.passages(scores)
        held = {p.id for p in passages if all(has_phrase(f"{p.article.title} ¶ {p.text}", each) for each in phrases)}
        return dict([item for item in scores.items() if item[0] in held][:count])


def has_phrase(text: str, phrase: str) -> bool:
    """Whole words in that order, whatever their case and the punctuation between them."""
    words = (
        word if is_cjk(word) else rf"(?<![a-z\d]){re.escape(word)}(?![a-z\d])"
        for word in NAME_TOKEN.findall(fold(phrase))
    )
    return bool(re.search(r"[^\w¶]*".join(words), fold(text)))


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
    if part.article_ids:
        yield within._replace(article_ids=part.article_ids)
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
