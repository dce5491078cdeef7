"""The writer that needs no model: choose the stored sentences that best answer a question, or none."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

from feedask.assistant.question.understanding import Question
from feedask.assistant.search.hits import Hit
from feedask.assistant.search.retrieval import Rankings, Retriever, take_turns
from feedask.assistant.search.wanted import analyse
from feedask.assistant.weights import Signals, score
from feedask.store.records import Passage
from feedask.text.quotable import needs_context, standing_alone, without_marker
from feedask.text.terms import overlap, terms
from feedask.text.words import FUNCTION_TERMS, content_terms

RERANKED, RERANKED_PER_PART = 20, 8
MAX_QUOTES, MAX_QUOTES_FOR_PARTS = 3, 5
WORTH_ADDING = 3.0  # A further sentence must score within this much of the best: its odds are 1 in 20 or better.
NEAR_REPEAT = 0.6


@dataclass
class Quote:
    text: str
    hit: Hit
    terms: list[str]
    found: set[str]  # The question's terms that it or its title has.
    signals: Signals
    score: float = 0

    @property
    def passage(self) -> Passage:
        return self.hit.passage


def rank_sentences(retriever: Retriever, found: Rankings) -> list[list[Quote]]:
    """For each part of the question that found something, the sentences of its passages, best first."""
    return list(filter(None, (_rank(retriever, found.question, hits) for hits in found.evidence)))


def choose(rankings: list[list[Quote]]) -> list[Quote]:
    """The best few, with the parts taking turns, and none that says again what another says."""
    close = [[quote for quote in ranking if quote.score >= ranking[0].score - WORTH_ADDING] for ranking in rankings]
    limit = MAX_QUOTES_FOR_PARTS if len(rankings) > 1 else MAX_QUOTES
    return take_turns(close, lambda quote: quote.hit.score, _repeats, limit)


def _repeats(quote: Quote, earlier: Quote) -> bool:
    own, seen = set(quote.terms), set(earlier.terms)
    if quote.passage.id == earlier.passage.id and (quote.text in earlier.text or earlier.text in quote.text):
        return True
    differs_in_number = any(t[0].isdigit() for t in own - seen) and any(t[0].isdigit() for t in seen - own)
    return (overlap(own, seen) > NEAR_REPEAT or len(own - seen) <= len(own) / 8) and not differs_in_number


def _rank(retriever: Retriever, question: Question, hits: list[Hit]) -> list[Quote]:
    from rank_bm25 import BM25L

    wanted = hits[0].wanted
    best = max(hit.score for hit in hits)
    quotes = [quote for hit in hits for quote in _quotable(hit, hit.score - best)]
    if not any(quote.terms for quote in quotes):
        return []
    # BM25L, because Okapi's weight is negative for a term that most of these few sentences have.
    bm25 = BM25L([quote.terms for quote in quotes]).get_scores(content_terms(wanted.part.text))
    for quote, value in zip(quotes, bm25 / (bm25.max() or 1), strict=True):
        quote.signals["bm25"] = float(value)
        quote.score = score("keyword.sentence", quote.signals)
    quotes.sort(key=lambda quote: -quote.score)
    if not retriever.models:
        return quotes
    # Shared words say nothing of a passage in another language, so every sentence of the best such one is read.
    abroad = [quote for quote in quotes if quote.hit.signals["foreign"] and quote.hit.score == best]
    pool = list({id(quote): quote for quote in abroad + quotes}.values())[
        : RERANKED_PER_PART if question.parts else RERANKED
    ]
    for quote, relevance in zip(
        pool, retriever.models.rank(wanted.part.text, [quote.text for quote in pool]), strict=True
    ):
        quote.signals |= {"relevance": relevance / 10, "relevance_of_part": relevance / 10 * bool(question.parts)}
        quote.score = score("semantic.sentence", quote.signals)
    return sorted(pool, key=lambda quote: -quote.score)


def _quotable(hit: Hit, gap: float) -> Iterator[Quote]:
    text, title, wanted = hit.passage.text, hit.passage.article.title, hit.wanted
    sentences = analyse(text).sentences
    in_title = wanted.found_in(title, analyse(title).terms)
    found = [wanted.found_in(text[each.start : each.end], each.terms) for each in sentences]

    def quote(words: str, its_terms: list[str], own: set[str], **signals: float) -> Iterator[Quote]:
        news = len(set(its_terms) - FUNCTION_TERMS - set(wanted.part.terms))
        # A question, or the user's own words said back, answers nothing, unless a yes is all that is wanted.
        if not words.endswith(("?", "？")) and (news or wanted.part.kind == "yes-no"):
            signals |= {
                "passage": gap,
                "coverage": wanted.coverage(own),
                "with_title": wanted.coverage(own | in_title),
                "kind": wanted.has_kind(words),
                "length": math.log(len(words.encode()) / 150),
                "news": min(news, 6) / 6,
            }
            yield Quote(words, hit, its_terms, own | in_title, signals)

    if title and (hit.passage.is_first or not text) and not needs_context(title):
        yield from quote(title, terms(title), in_title, headline=1)
    for first, last in standing_alone(text, [sentence[:2] for sentence in sentences]):
        words = text[sentences[first].start : sentences[last].end]
        own = set().union(*found[first : last + 1])
        lead_in = text[sentences[first].start : sentences[last].start]
        if lead_in and wanted.has_kind(lead_in) and found[last] <= set().union(*found[first:last]):
            continue  # The sentences before it answer on their own.
        yield from quote(
            without_marker(words),
            [term for each in sentences[first : last + 1] for term in each.terms],
            own,
            with_previous=wanted.coverage(own.union(*found[max(first - 1, 0) : first])),
            with_next=wanted.coverage(own.union(*found[last : last + 2])),
            whole=bool(re.search(r"""(?<!\.\.)[.。!！][”’"')）]*$""", words)),
            lead=hit.passage.is_first and first == 0,
        )
