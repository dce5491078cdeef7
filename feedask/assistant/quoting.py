"""The writer that needs no model: choose the stored sentences that best answer a question, or none."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest
from statistics import mean

from feedask.assistant.question import Question
from feedask.assistant.retrieval import Hit, Rankings, Retriever
from feedask.assistant.signals import analyse
from feedask.assistant.weights import Signals, score
from feedask.store.records import Passage
from feedask.text.quotable import is_prose, needs_context, without_marker
from feedask.text.terms import overlap, terms

RERANKED, RERANKED_PER_PART = 20, 8
MAX_QUOTES, MAX_QUOTES_FOR_PARTS = 3, 5
MAX_QUOTE_BYTES = 700
WORTH_ADDING = 3.0  # A further sentence must score within this much of the best: its odds are 1 in 20 or better.
NEAR_REPEAT = 0.6


@dataclass
class Quote:
    text: str
    hit: Hit
    terms: list[str]
    signals: Signals
    score: float = 0

    @property
    def passage(self) -> Passage:
        return self.hit.passage


def quote_answer(retriever: Retriever, found: Rankings) -> list[Quote]:
    """Empty where the feeds do not say."""
    chosen = choose(rank_sentences(retriever, found))
    return chosen if chosen and score(f"{retriever.mode}.answerable", evidence_signals(found, chosen)) > 0 else []


def rank_sentences(retriever: Retriever, found: Rankings) -> list[list[Quote]]:
    """For each part of the question that found something, the sentences of its passages, best first."""
    return list(filter(None, (_rank(retriever, found.question, hits) for hits in found.evidence())))


def choose(rankings: list[list[Quote]]) -> list[Quote]:
    """The best few, with the parts taking turns, and none that says again what another says."""
    close = [[quote for quote in ranking if quote.score >= ranking[0].score - WORTH_ADDING] for ranking in rankings]
    chosen: list[Quote] = []
    for turn in zip_longest(*close):
        for quote in sorted(filter(None, turn), key=lambda each: -each.hit.score):
            if not any(_repeats(quote, earlier) for earlier in chosen):
                chosen.append(quote)
    return chosen[: MAX_QUOTES_FOR_PARTS if len(rankings) > 1 else MAX_QUOTES]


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
    bm25 = BM25L([quote.terms for quote in quotes]).get_scores(list(wanted.rarity))
    for quote, value in zip(quotes, bm25 / (bm25.max() or 1), strict=True):
        quote.signals["bm25"] = float(value)
        quote.score = score("keyword.sentence", quote.signals)
    quotes.sort(key=lambda quote: -quote.score)
    if not retriever.models:
        return quotes
    # Shared words say nothing of a passage in another language, so every sentence of the best such one is read.
    abroad = [quote for quote in quotes if quote.hit.signals["foreign"] and quote.hit.score == best]
    pool = list({id(quote): quote for quote in abroad + quotes}.values())[: RERANKED_PER_PART if question.parts else RERANKED]
    for quote, relevance in zip(pool, retriever.models.relevance(wanted.part.text, [quote.text for quote in pool]), strict=True):
        quote.signals |= {"relevance": relevance / 10, "relevance_of_part": relevance / 10 * bool(question.parts)}
        quote.score = score("semantic.sentence", quote.signals)
    return sorted(pool, key=lambda quote: -quote.score)


def _quotable(hit: Hit, gap: float) -> Iterator[Quote]:
    text, title, wanted = hit.passage.text, hit.passage.article.title, hit.wanted
    sentences = analyse(text).sentences
    in_title = wanted.found_in(title, analyse(title).terms)
    found = [wanted.found_in(text[each.start : each.end], each.terms) for each in sentences]

    def quote(words: str, its_terms: list[str], own: set[str], around: set[str], **signals: float) -> Quote:
        signals |= {
            "passage": gap,
            "coverage": wanted.coverage(own),
            "with_title": wanted.coverage(own | in_title),
            "with_neighbours": wanted.coverage(own | around),
            "phrasing": wanted.phrasing(its_terms),
            "kind": wanted.has_kind(words),
            "length": math.log(len(words.encode()) / 150),
            "question": words.endswith(("?", "？")),
        }
        return Quote(words, hit, its_terms, signals)

    if title and (hit.passage.is_first or not text) and not needs_context(title):
        yield quote(title, terms(title), in_title, set(), headline=1)
    for n, sentence in enumerate(sentences):
        first = n
        while first > 0 and n - first < 2 and needs_context(text[sentences[first].start : sentences[first].end]):
            first -= 1
        opening, words = text[sentences[first].start : sentences[first].end], text[sentences[first].start : sentence.end]
        if is_prose(opening) and is_prose(text[sentence.start : sentence.end]) and not needs_context(opening):
            if first == n or len(words.encode()) <= MAX_QUOTE_BYTES:
                its_terms = [term for each in sentences[first : n + 1] for term in each.terms]
                own, around = set().union(*found[first : n + 1]), set().union(*found[max(first - 1, 0) : n + 2])
                is_whole = bool(re.search(r"""[.。!！][”’"')）]*$""", words)) and not words.endswith("...")
                yield quote(without_marker(words), its_terms, own, around, whole=is_whole, lead=hit.passage.is_first and n == 0, joined=first < n)


def evidence_signals(rankings: Rankings, chosen: list[Quote]) -> Signals:
    """What speaks for and against the chosen sentences being an answer, rather than merely on the topic.

    A passage's age and source help to rank it, but are left out here: neither shows that it answers.
    """
    top = max(chosen, key=lambda quote: quote.hit.score)
    wanted = top.hit.wanted
    passages = next(hits for hits in rankings.evidence() if hits[0].wanted is wanted)[:3]
    is_foreign = top.hit.signals["foreign"]
    own = [quote for quote in chosen if quote.hit.wanted is wanted]
    found = top.hit.found
    lexical = {
        "coverage": max(hit.signals["coverage"] for hit in passages),
        "mean_coverage": mean(hit.signals["coverage"] for hit in passages),
        "sentence": max(quote.signals["with_title"] for quote in own),
        "sentence_weight": max(hit.signals["sentence_weight"] for hit in passages),
        "phrasing": max(quote.signals["phrasing"] for quote in own),
        "rarest_missing": wanted.rarest_missing(found),
        "names_missing": len(wanted.name_terms - found) / (len(wanted.name_terms) or 1),
    }
    return {name: value * (not is_foreign) for name, value in lexical.items()} | {
        "bias": 1,
        "foreign": is_foreign,
        "parts": bool(rankings.question.parts),
        "numbers": top.hit.signals["numbers"],
        "kind_missing": wanted.part.kind in ("date", "number") and not top.signals["kind"],
        "passage_relevance": max(hit.signals.get("relevance", 0) for hit in passages),
        "mean_relevance": mean(hit.signals.get("relevance", 0) for hit in passages),
        "sentence_relevance": max(quote.signals.get("relevance", 0) for quote in own),
        "cosine": max(hit.signals.get("cosine", 0) for hit in passages),
    }
