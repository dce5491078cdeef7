"""Rank the stored sentences that might answer a question."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

from feedask.assistant.answer import Kind
from feedask.assistant.question.parsed import Expects, Question
from feedask.assistant.search.hits import Hit
from feedask.assistant.search.retrieval import Rankings, Retriever
from feedask.assistant.search.wanted import analyse
from feedask.assistant.weights import Signals, chance, score
from feedask.store.records import Passage
from feedask.text.passages import table_header
from feedask.text.quotable import standing_alone, without_marker
from feedask.text.terms import terms
from feedask.text.words import FUNCTION_TERMS

RERANKED, RERANKED_PER_PART = 18, 8
PASSAGES_FOR_THE_READER = 3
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
    if question.kind is Kind.FACT and not question.is_compound:
        _mark_answers(retriever, hits, quotes)
    # Shared words say little of a question in the asker's own, so every sentence of the best passage is read.
    likely = [quote for quote in quotes if quote.key_words] + [quote for quote in quotes if quote.hit.score == best][
        :12
    ]
    pool = list({id(quote): quote for quote in likely + quotes}.values())[
        : RERANKED_PER_PART if question.parts else RERANKED
    ]
    if question.is_compound:
        pool = quotes[:RERANKED_PER_PART]
    query = hits[0].wanted.part.query
    alone = retriever.models.rank(query, [quote.readable for quote in pool])
    for quote, relevance in zip(pool, alone, strict=True):
        quote.signals |= {"relevance": relevance / 10, "relevance_of_part": relevance / 10 * bool(question.parts)}
    if not question.parts:
        titled = [
            quote.readable if quote.start < 0 else f"{quote.passage.article.title} {quote.readable}" for quote in pool
        ]
        for quote, relevance in zip(pool, retriever.models.rank(query, titled), strict=True):
            quote.signals["titled_relevance"] = relevance / 10
    _sort(pool, "semantic.clause" if question.parts else "semantic.sentence")
    return pool


def _sort(quotes: list[Quote], model: str) -> None:
    for quote in quotes:
        part = quote.hit.wanted.part
        has_its_words = len(set(quote.terms) & set(part.own_terms)) / (len(set(part.own_terms)) or 1)
        quote.score = score(model, quote.signals) + ON_THE_VARIATION * part.is_variation * has_its_words
    quotes.sort(key=lambda quote: -quote.score)


def _mark_answers(retriever: Retriever, hits: list[Hit], quotes: list[Quote]) -> None:
    """Let the reader, which knows English only, say where each of the best passages answers."""
    assert retriever.models
    wanted = hits[0].wanted
    readable = [
        hit
        for hit in hits[:PASSAGES_FOR_THE_READER]
        if not hit.signals["foreign"] and hit.signals["relevance"] > WORTH_READING
    ]
    if wanted.language != "en" or not readable:
        return
    asked = wanted.part.query.rstrip("?. ")
    titles = [f"{hit.passage.article.title}\n" for hit in readable]
    texts = [title + hit.passage.text for title, hit in zip(titles, readable, strict=True)]
    spans = retriever.models.read(f"{asked[:1].upper()}{asked[1:]}?", texts)
    for hit, title, text, span in zip(readable, titles, texts, spans, strict=True):
        place = span.start - len(title)
        for quote in (quote for quote in quotes if quote.hit is hit):
            quote.signals["passage_answers"] = math.tanh(span.odds / 8)
            if place < 0 if quote.start < 0 else quote.start - 3 <= place < quote.start + len(quote.text):
                quote.key_words = text[span.start : span.end].strip()
                quote.signals |= {"has_span": 1, "span": chance(span.odds / 3), "span_odds": span.odds / 10}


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
            "asks": words.endswith(("?", "？")),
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
            follows_a_question=text[:start].rstrip().endswith(("?", "？")),
            whole=bool(re.search(r"""(?<!\.\.)[.。!！][”’"')）]*$""", words)),
            lead=hit.passage.is_first and first == 0,
        )
