"""Decide whether the best sentences answer the question, or are merely on its topic.

A passage's age and source help to rank it, but are left out here: neither shows that it answers.
"""

import math
from statistics import mean

from feedask.assistant.answering.quotes import Quote
from feedask.assistant.question.understanding import Part
from feedask.assistant.search.retrieval import Rankings
from feedask.assistant.weights import Signals, score

JUDGED = 3
ENOUGH_WEIGHT = 3.0  # Beyond this, more matching words only show that the question is long.


def answered_parts(mode: str, found: Rankings, rankings: list[list[Quote]]) -> tuple[list[list[Quote]], list[Part]]:
    """The sentence rankings that hold an answer, and the questions within the question that have none."""
    question = found.question
    if question.is_compound:
        return rankings if rankings and score(f"{mode}.compound", compound_signals(found, rankings)) > 0 else [], []
    asked = question.parts or (question.whole,)
    own = (ranking for ranking in rankings if ranking[0].hit.wanted.part in asked)
    kept = [ranking for ranking in own if _holds_an_answer(mode, found, ranking)]
    return kept, [part for part in asked if all(ranking[0].hit.wanted.part != part for ranking in kept)]


def _holds_an_answer(mode: str, found: Rankings, ranking: list[Quote]) -> bool:
    signals, part = single_signals(found, ranking), ranking[0].hit.wanted.part
    # "Tell me about Kubernetes" asks for no one fact, so it is never true that the feeds say nothing.
    asks_about_a_topic = part.kind in ("open", "definition") or len(part.terms) == 1
    return bool(asks_about_a_topic and signals["whole_sentence"]) or score(model_for(mode, ranking), signals) > 0


def model_for(mode: str, ranking: list[Quote]) -> str:
    """Each language has its own weights, and so has evidence in another language, which shares no words."""
    hit = ranking[0].hit
    if mode == "semantic" and hit.signals["foreign"]:
        return "semantic.abroad"
    return f"{mode}.{'en' if hit.wanted.language == 'en' else 'zh'}"


def single_signals(found: Rankings, ranking: list[Quote]) -> Signals:
    """Each is higher for a better answer."""
    quotes, top = ranking[:JUDGED], ranking[0]
    wanted = top.hit.wanted
    hits = next(hits for hits in found.evidence if hits[0].wanted is wanted)[:JUDGED]
    fullest = max(hits, key=lambda hit: hit.signals["coverage"]).found
    return {
        "bias": 1,
        "coverage": wanted.coverage(fullest),
        # For a why or how, a passage on the very subject is worth reading. For a figure or name, it is a near miss.
        "open": (wanted.part.kind == "open") * wanted.coverage(fullest),
        "complete": wanted.coverage(fullest) > 0.99,
        "sentence": max(quote.signals["with_title"] for quote in quotes),
        "whole_sentence": any(quote.signals["with_title"] > 0.99 for quote in quotes),
        "present": min(wanted.weight(fullest), ENOUGH_WEIGHT),
        "phrasing": max(hit.signals["phrasing"] for hit in hits),
        "passage_relevance": max(hit.signals.get("relevance", 0) for hit in hits),
        "sentence_relevance": max(quote.signals.get("relevance", 0) for quote in quotes),
        "cosine": max(hit.signals.get("cosine", 0) for hit in hits),
        "rarest_missing": -wanted.rarest_missing(fullest),
        "rarest_not_in_sentence": -wanted.rarest_missing(top.found),
        "unknown": wanted.coverage(wanted.rarity.keys() - wanted.unknown) - 1,
        "names_missing": -len(wanted.name_terms - fullest) / (len(wanted.name_terms) or 1),
        "numbers_missing": top.hit.signals["numbers"],
        "kind_missing": -(wanted.part.asks_for_a_figure and not top.signals["kind"]),
    }


def compound_signals(found: Rankings, rankings: list[list[Quote]]) -> Signals:
    """The clauses of one question are judged together: one that finds little may only be its framing."""
    each = [single_signals(found, ranking) for ranking in rankings]
    whole = rankings[0][0].hit.wanted
    anywhere = set().union(*(hit.found for hits in found.evidence for hit in hits[:JUDGED]))
    means = {
        name: mean(signals[name] for signals in each)
        for name in ("coverage", "sentence", "phrasing", "passage_relevance", "cosine")
    }
    return means | {
        "bias": 1,
        "best_sentence": max(signals["sentence"] for signals in each),
        "best_relevance": max(signals["sentence_relevance"] for signals in each),
        "all_coverage": whole.coverage(anywhere),
        "names_missing": -math.log1p(len(whole.name_terms - anywhere)),
    }
