"""Find the passages that best match a question: gather candidates for each of its parts, score them, and merge."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from itertools import zip_longest
from typing import TYPE_CHECKING, TypeVar

from feedask.assistant.question.parsed import Kind, Part, Question
from feedask.assistant.question.source_names import NAME_TOKEN
from feedask.assistant.search.hits import DAY, Hit, context_bonus, describe_hit
from feedask.assistant.search.wanted import Wanted, analyse
from feedask.assistant.weights import score
from feedask.models.catalog import EMBEDDER, RERANKER
from feedask.store.library import Library
from feedask.store.records import Filter, Passage
from feedask.text.passages import table_header
from feedask.text.plain import head
from feedask.text.terms import fold, is_cjk, terms

if TYPE_CHECKING:
    from feedask.models.local import Models

T = TypeVar("T")
CANDIDATES = 24
PASSAGES_READ = 8
POSTINGS = 30_000  # A query takes its rarest terms up to this many matches in all, which bounds its time.
RERANKED, RERANKED_PER_PART, RERANKED_FOR_A_TOPIC = 8, 6, 16
ENOUGH_RELEVANCE = (2.0, -2.0)  # Short of each of these scores from the reranker, it reads some more.
GLANCE_BYTES = 350
PHRASE_CANDIDATES = 2000
LIKELY_PASSAGES, MUCH_OF_THE_WORDS = 5, 0.5
IRRELEVANT, FAR = -4.0, 0.55  # A reranker's score, and a cosine.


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
        self, question: Question, within: Filter, limit: int = PASSAGES_READ, purpose: str = "passage"
    ) -> Rankings:
        """`purpose` names the weights: "passage" for one that answers, or "article" for an article that is meant."""
        if self.models:
            self.models.prepare(EMBEDDER, RERANKER)
        wanted = [Wanted(part, self.library) for part in (question.whole, *question.parts)]
        rankings = []
        for each in wanted:
            keyword, nearest = self._candidates(question, each, within, max(CANDIDATES, 2 * limit))
            best, passages = max(keyword.values(), default=1), self.library.passages(keyword | nearest)
            hits = [describe_hit(p, question, each, wanted[0], keyword.get(p.id, 0) / best) for p in passages]
            _sort(hits, f"keyword.{purpose}")
            rankings.append(self._rerank(question, hits, nearest, purpose) if self.models and hits else hits)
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
        self, question: Question, wanted: Wanted, within: Filter, count: int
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
            nearest |= index.nearest(self.library, vector, narrowed, count)
        return keyword, nearest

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

    def _rerank(self, question: Question, hits: list[Hit], nearest: dict[int, float], purpose: str) -> list[Hit]:
        """Fusing the two rankings does harm where one of them is junk, so the reranker orders the best of both."""
        assert self.models
        by_meaning = sorted(
            (hit for hit in hits if hit.passage.id in nearest), key=lambda hit: -nearest[hit.passage.id]
        )
        abroad = [hit for hit in by_meaning if hit.signals["foreign"]]
        turns = zip_longest(hits, by_meaning, abroad)
        ordered = list({hit.passage.id: hit for turn in turns for hit in turn if hit}.values())
        is_topic = purpose == "article" and question.kind not in (Kind.FIND, Kind.SUMMARY)
        if purpose == "article":  # One long article must not fill the pool.
            ordered = _spread_over_articles(ordered, 1 if is_topic else 2)
        models, query = self.models, hits[0].wanted.part.query

        def relevances_of(batch: list[Hit]) -> list[float]:
            return models.rank(query, [_glance(hit) if is_topic else _whole(hit.passage) for hit in batch])

        count = RERANKED_FOR_A_TOPIC if is_topic else RERANKED_PER_PART if question.parts else RERANKED
        relevances = relevances_of(ordered[:count])
        for enough in ENOUGH_RELEVANCE if count == RERANKED else ():
            if max(relevances) < enough:
                relevances += relevances_of(ordered[len(relevances) :][:RERANKED_PER_PART])
        pool, rest = ordered[: len(relevances)], ordered[len(relevances) :]
        if (
            max(relevances) < IRRELEVANT
            and max(nearest.values(), default=0) < FAR
            and not any(hit.found for hit in hits)
        ):
            return []  # Every question has nearest neighbours, however far away.
        floor = min(nearest.values(), default=FAR)
        for hit, relevance in zip(pool, relevances, strict=True):
            hit.signals |= {
                "relevance": relevance / 10,
                "irrelevance": min(relevance + 2, 0) / 10,  # Shared words do not rescue such a passage.
                "abroad": hit.signals["foreign"],
                "relevance_of_part": relevance / 10 * bool(question.parts),
                # Makes up for the shared words that a passage in another language cannot have, if it is relevant.
                "relevance_abroad": hit.signals["foreign"] * max(relevance + 2, 0) / 10,
                "cosine": nearest.get(hit.passage.id, floor),
            }
        _sort(pool, f"semantic.{purpose}")
        for hit in rest:
            hit.score = -math.inf
        return pool + rest


def has_phrase(text: str, phrase: str) -> bool:
    """Whole words in that order, whatever their case and the punctuation between them."""
    words = (
        word if is_cjk(word) else rf"(?<![a-z\d]){re.escape(word)}(?![a-z\d])"
        for word in NAME_TOKEN.findall(fold(phrase))
    )
    return bool(re.search(r"[^\w¶]*".join(words), fold(text)))


def _sort(hits: list[Hit], model: str) -> None:
    for hit in hits:
        hit.score = score(model, hit.signals) + context_bonus(hit)
    hits.sort(key=lambda hit: -hit.score)


def _whole(passage: Passage) -> str:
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
