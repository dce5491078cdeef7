"""Rank the stored sentences that might answer a question."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, zip_longest

from feedask.assistant.question.parsed import Expects, Kind, Question
from feedask.assistant.search.hits import Hit
from feedask.assistant.search.retrieval import Rankings, Retriever
from feedask.assistant.search.wanted import analyse
from feedask.assistant.weights import Signals, chance, score
from feedask.store.records import Passage
from feedask.text.passages import table_header
from feedask.text.plain import head
from feedask.text.quotable import is_complete, is_question, standing_alone, without_marker
from feedask.text.terms import terms
from feedask.text.words import FUNCTION_TERMS

RERANKED, RERANKED_PER_PART, OF_THE_BEST_PASSAGE = 12, 6, 8
STRETCHES_READ, STRETCH_BYTES = 2, 650
WORTH_READING = -0.45  # Below this relevance, nothing found is on the subject, and the slower models are spared.
ON_THE_VARIATION = 4.0
_GIVES_A_REASON = re.compile(
    r"\b(?:because|since|due to|reason|so that|by \w+ing)\b|因为|因為|由于|为了|原因|通过|导致"
)


@dataclass
class Quote:
    text: str
    hit: Hit
    start: int  # In its passage. -1 for the title.
    terms: list[str]
    found: set[str]  # The question's terms that it or its title has.
    signals: Signals
    header: str = ""  # For a row of a table.
    score: float = 0
    key_words: str = ""  # Those that answer, where the reader has marked them.

    @property
    def passage(self) -> Passage:
        return self.hit.passage

    @property
    def is_title(self) -> bool:
        return self.start < 0

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def has_position(self, position: int) -> bool:
        return not self.is_title and self.start <= position < self.end

    def holds(self, other: "Quote") -> bool:
        """A title goes with any stretch of its article's first passage."""
        return self.hit is other.hit and (other.is_title or self.has_position(other.start))

    @property
    def readable(self) -> str:
        """For a model, which makes nothing of a bare row."""
        pairs = zip(self.header.split("|")[1:-1], self.text.split("|")[1:-1], strict=False)
        return "; ".join(f"{name.strip()}: {cell.strip()}" for name, cell in pairs) or self.text


def rank_sentences(retriever: Retriever, found: Rankings) -> list[list[Quote]]:
    """For each part of the question that found something, the sentences of its passages, best first."""
    return list(filter(None, (rank_in(retriever, found.question, hits) for hits in found.evidence)))


def rank_in(retriever: Retriever, question: Question, hits: list[Hit], *, with_models: bool = True) -> list[Quote]:
    from rank_bm25 import BM25L

    best = max(hit.score for hit in hits)
    quotes = [quote for hit in hits for quote in _quotable(hit, hit.score - best)]
    if not any(quote.terms for quote in quotes):
        return []
    # BM25L, because Okapi's weight is negative for a term that most of these few sentences have.
    bm25 = BM25L([quote.terms for quote in quotes]).get_scores(hits[0].wanted.part.terms)
    for quote, value in zip(quotes, bm25 / (bm25.max() or 1), strict=True):
        quote.signals["bm25"] = float(value)
    _sort(quotes, "keyword.sentence")
    if not retriever.models or not with_models:
        return quotes
    pool = _worth_reranking(quotes, best, question)
    relevances = retriever.models.rank(hits[0].wanted.part.query, [quote.readable for quote in pool])
    for quote, relevance in zip(pool, relevances, strict=True):
        quote.signals["relevance"] = relevance / 10
    _sort(pool, "semantic.clause" if question.parts else "semantic.sentence")
    is_readable = hits[0].wanted.language == "en" and not pool[0].hit.signals["foreign"]
    asks_one_fact = question.kind is Kind.FACT and not question.parts
    if is_readable and asks_one_fact and hits[0].signals["relevance"] > WORTH_READING:
        pool = _with_answers_marked(retriever, pool, quotes)
        _sort(pool, "semantic.spanned")
    return pool


def _worth_reranking(quotes: list[Quote], best_score: float, question: Question) -> list[Quote]:
    """Shared words say little of a question in the asker's own, so most sentences of the best passage are read."""
    if question.parts:
        return quotes[:RERANKED_PER_PART]
    first = [quote for quote in quotes if quote.hit.score == best_score]
    if not any(quote.hit.signals["foreign"] for quote in first):
        first = first[:OF_THE_BEST_PASSAGE]
    return list({id(quote): quote for quote in first + quotes}.values())[:RERANKED]


def _sort(quotes: list[Quote], model: str) -> None:
    for quote in quotes:
        variation = quote.hit.wanted.part.share_of_the_variation(quote.terms)
        quote.score = score(model, quote.signals) + ON_THE_VARIATION * variation
    quotes.sort(key=lambda quote: -quote.score)


def _with_answers_marked(retriever: Retriever, pool: list[Quote], everything: list[Quote]) -> list[Quote]:
    """Let the reader, which knows English only, say where the text around the best sentences answers."""
    assert retriever.models
    stretches: list[Quote] = []
    for quote in pool:
        is_covered = any(each.holds(quote) for each in stretches)
        if len(stretches) < STRETCHES_READ and not quote.hit.signals["foreign"] and not is_covered:
            stretches.append(_opening(quote) if quote.is_title else widened(quote, STRETCH_BYTES))
    asked = pool[0].hit.wanted.part.query.rstrip("?. ")
    titles = [f"{each.passage.article.title}\n" for each in stretches]
    texts = [title + each.readable for title, each in zip(titles, stretches, strict=True)]
    spans = retriever.models.read(f"{asked[:1].upper()}{asked[1:]}?", texts)
    for stretch, title, text, span in zip(stretches, titles, texts, spans, strict=True):
        place = stretch.start + (0 if stretch.header else span.start - len(title))
        for quote in (quote for quote in everything if quote.hit is stretch.hit):
            # A span may start at the space before its sentence.
            is_here = quote.is_title if span.start < len(title) else quote.has_position(place + 2)
            if is_here and span.odds / 10 > quote.signals.get("span_odds", -math.inf):
                quote.key_words = text[span.start : span.end].strip()
                quote.signals |= {"has_span": 1, "span": chance(span.odds / 3), "span_odds": span.odds / 10}
                quote.signals.setdefault("relevance", min(each.signals["relevance"] for each in pool))
    return [quote for quote in everything if "relevance" in quote.signals]


def _opening(headline: Quote) -> Quote:
    return replace(headline, text=head(headline.passage.text, STRETCH_BYTES), start=0)


def widened(quote: Quote, size: int) -> Quote:
    """With the sentence after it and then the one before, and so on, while they fit."""
    text = quote.passage.text
    if quote.is_title or quote.header:
        return quote
    start, end = quote.start, quote.end
    sentences = analyse(text).sentences
    later = [each for each in sentences if each.start >= end][:3]
    earlier = [each for each in reversed(sentences) if each.end <= start][:2]
    for sentence in filter(None, chain.from_iterable(zip_longest(later, earlier))):
        wider = min(start, sentence.start), max(end, sentence.end)
        added = text[wider[0] : start] + text[end : wider[1]]
        if len(text[slice(*wider)].encode()) <= size and "```" not in added and not re.search(r"(?m)^#", added):
            start, end = wider
    return replace(quote, text=text[start:end], start=start)


def _quotable(hit: Hit, gap: float) -> Iterator[Quote]:
    text, title, wanted = hit.passage.text, hit.passage.article.title, hit.wanted
    sentences = analyse(text).sentences
    in_title = wanted.found_in(title, analyse(title).terms)
    found = [wanted.found_in(text[each.start : each.end], each.terms) for each in sentences]

    def quote(words: str, start: int, its_terms: list[str], own: set[str], header: str = "", **signals: float) -> Quote:
        news = len(set(its_terms) - FUNCTION_TERMS - set(wanted.part.terms))
        has_kind = wanted.has_kind(f"{header} {words}".strip())
        signals |= {
            "passage": gap,
            "coverage": wanted.coverage(own),
            "with_title": wanted.coverage(own | in_title),
            "figure": wanted.part.asks_for_a_figure and has_kind,
            "kind": has_kind,
            "digits": not wanted.part.expects and bool(re.search(r"\d", words)),
            "reason": wanted.part.expects is Expects.EXPLANATION and bool(_GIVES_A_REASON.search(words)),
            "length": math.log(min(len(words.encode()), 500) / 150),
            "news": min(news, 6) / 6,
            "asks": is_question(words),
        }
        return Quote(words, hit, start, its_terms, own | in_title, signals, header)

    if title and (hit.passage.is_first or not text):
        yield quote(title, -1, terms(title), in_title, headline=1)
    header = table_header(hit.passage.heading)
    for first, last in standing_alone(text, [sentence[:2] for sentence in sentences]):
        start, end = sentences[first].start, sentences[last].end
        words = without_marker(text[start:end])
        own = set().union(*found[first : last + 1])
        is_row = words.startswith("| ")
        if is_row and (not header or text[:start].endswith("\n\n")):
            header = words
            continue
        lead_in = text[start : sentences[last].start]
        if lead_in and wanted.has_kind(lead_in) and found[last] <= set().union(*found[first:last]):
            continue  # The sentences before it answer on their own.
        yield quote(
            words,
            end - len(words),
            [term for each in sentences[first : last + 1] for term in each.terms],
            own | wanted.found_in(header, analyse(header).terms) if is_row else own,
            header if is_row else "",
            with_previous=wanted.coverage(own.union(*found[max(first - 1, 0) : first])),
            with_next=wanted.coverage(own.union(*found[last : last + 2])),
            follows_a_question=is_question(text[:start].rstrip()),
            whole=is_complete(words),
            lead=hit.passage.is_first and first == 0,
        )
