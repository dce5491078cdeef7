"""How likely the best sentences are to answer, and whether anything stored so much as comes close.

A passage's age and source help to rank it, but are left out here: neither shows that it answers.
"""

import math
import re
from statistics import mean
from typing import NamedTuple

from feedask.assistant.answer import Status
from feedask.assistant.answering.quotes import Quote, widened
from feedask.assistant.question.parsed import Expects
from feedask.assistant.search.hits import LEAD_OVER_NOTHING
from feedask.assistant.search.retrieval import Rankings, Retriever
from feedask.assistant.search.wanted import Wanted
from feedask.assistant.weights import Signals, score, threshold
from feedask.text.plain import head
from feedask.text.terms import fold, language_of
from feedask.text.words import FUNCTION_TERMS

JUDGED = 3
ENOUGH_WEIGHT = 3.0  # Beyond this, more matching words only show that the question is long.
DOUBT = 1.3  # Within this of the threshold, in log-odds, the entailment model is asked as well.
PREMISE_BYTES = 450
LOW_RELEVANCE, LOW_COSINE = -0.6, 0.4  # What texts on other subjects get.
_AS_STATEMENT = {
    r"为(?:什么|啥|何)": "因为某种原因",
    r"怎么样?|怎样|如何|咋": "以某种方式",
    r"(?:什么|啥)时候|何时|哪一?[年天]|几[月号点]": "在某个时间",
    r"哪[里儿]": "某地",
    "谁": "某人",
    r"多少|几|多(?=[大长高远重快久])": "若干",
    r"什么|啥|哪": "某",
    r"是不是|有没有|是否|[吗呢啊？?]|来着": "",
}


class Judgement(NamedTuple):
    status: Status  # answered, unsure or no_answer
    odds: float  # That an answer made of these sentences is right, in log-odds.
    signals: Signals
    model: str


def judge(retriever: Retriever, found: Rankings, ranking: list[Quote]) -> Judgement:
    signals, model = single_signals(found, ranking), model_for(retriever.mode, ranking)
    if not comes_close(retriever.mode, signals):
        return Judgement(Status.NO_ANSWER, score(model, signals), signals, f"{retriever.mode}.close")
    if retriever.models and abs(score(model, signals) - threshold(model)) < DOUBT:
        signals, model = signals | reading_signals(retriever, ranking), f"{model}.read"
    odds = score(model, signals)
    return Judgement(Status.ANSWERED if odds > threshold(model) else Status.UNSURE, odds, signals, model)


def judge_clauses(mode: str, found: Rankings, rankings: list[list[Quote]]) -> Judgement:
    signals, model = compound_signals(found, rankings), f"{mode}.compound"
    odds = score(model, signals)
    if odds > threshold(model):
        return Judgement(Status.ANSWERED, odds, signals, model)
    is_close = any(comes_close(mode, single_signals(found, ranking)) for ranking in rankings)
    return Judgement(Status.UNSURE if is_close else Status.NO_ANSWER, odds, signals, model)


def comes_close(mode: str, signals: Signals) -> bool:
    """Where one passage has every word of the question, it is never true that the feeds say nothing."""
    return bool(signals["complete"]) or score(f"{mode}.close", signals) > threshold(f"{mode}.close")


def model_for(mode: str, ranking: list[Quote]) -> str:
    """Each language has its own weights, and so has evidence in another language, which shares no words.

    So has a long question: it gives many words, and whether they are there says much. A short one's say little.
    """
    hit = ranking[0].hit
    if mode == "semantic" and hit.signals["foreign"]:
        return "semantic.abroad"
    if hit.wanted.language != "en":
        return f"{mode}.zh"
    return f"{mode}.long" if hit.wanted.is_long else f"{mode}.en"


def single_signals(found: Rankings, ranking: list[Quote]) -> Signals:
    """Each is higher for a better answer."""
    quotes, top = ranking[:JUDGED], ranking[0]
    wanted, part = top.hit.wanted, top.hit.wanted.part
    everything = next(hits for hits in found.evidence if hits[0].wanted is wanted)
    hits = everything[:JUDGED]
    fullest = max(hits, key=lambda hit: hit.signals["coverage"]).found
    rivals = [hit for hit in everything if hit.passage.article.story_id != top.passage.article.story_id]
    covered, known = wanted.coverage(fullest), wanted.coverage(wanted.rarity.keys() - wanted.unknown)
    agreement = _agreement(ranking)
    lead = top.hit.score - rivals[0].score if rivals else LEAD_OVER_NOTHING
    return {
        "bias": 1,
        "coverage": covered,
        "complete": covered > 0.99,
        # For a why or how, a passage on the very subject is worth reading. For a figure or name, it is a near miss.
        "explanation": part.expects is Expects.EXPLANATION,
        "sentence": top.signals["with_title"],
        "title": max(hit.signals["title"] for hit in hits),
        # In a small store many ordinary words are unknown, and their absence says little.
        "of_known": covered / (known or 1),
        "own_sentence": top.signals["coverage"],
        "present": min(wanted.weight(fullest), ENOUGH_WEIGHT),
        "phrasing": max(hit.signals["phrasing"] for hit in hits),
        "article_lead": math.tanh(lead / 6),
        "agreement": agreement,
        "stands_out_or_is_agreed": max(agreement, math.tanh(lead / 4)),
        "nearly_complete": max(wanted.coverage(top.found) - 0.7, 0) / 0.3,
        "sentence_share": -math.log(sum(math.exp(quote.score - top.score) for quote in ranking)),
        "rarest_missing": -wanted.rarest_missing(fullest),
        "rarest_not_in_sentence": -wanted.rarest_missing(top.found),
        "unknown": known - 1,
        "names_missing": -len(wanted.name_terms - fullest) / (len(wanted.name_terms) or 1),
        "numbers_missing": top.hit.signals["numbers"],
        "figure_missing": -(part.asks_for_a_figure and not top.signals["kind"]),
        "not_a_headline": -top.signals.get("headline", 0),
        "passage_relevance": max(hit.signals.get("relevance", 0) for hit in hits),
        "sentence_relevance": max(quote.signals.get("relevance", 0) for quote in quotes),
        "own_relevance": top.signals.get("relevance", 0),
        "cosine": max(hit.signals.get("cosine", 0) for hit in hits),
        "abroad": top.hit.signals["foreign"] if "cosine" in top.hit.signals else 0,  # No word could be shared.
        **_closeness_signals(wanted, found),
        "span": top.signals.get("span", 0),
        "span_odds": max(quote.signals.get("span_odds", -1.2) for quote in quotes),
    }


def _closeness_signals(wanted: Wanted, found: Rankings) -> Signals:
    """Of all that the reranker read, and not only the best: any one passage can show that the feeds touch on the
    matter."""
    read = [hit for ranking in found.by_part for hit in ranking if hit.wanted is wanted and "relevance" in hit.signals]
    if not read:
        return {}
    abroad = [hit for hit in read if hit.signals["foreign"]]
    return {
        "any_relevance": max(hit.signals["relevance"] for hit in read),
        "any_cosine": max(hit.signals["cosine"] for hit in read),
        # The models score a text in another language lower, so it has signals of its own.
        "relevance_abroad": max([LOW_RELEVANCE, *(hit.signals["relevance"] for hit in abroad)]),
        "cosine_abroad": max([LOW_COSINE, *(hit.signals["cosine"] for hit in abroad)]),
    }


def _agreement(ranking: list[Quote]) -> float:
    """How far other articles' best sentences tell what the best one does, beyond the question's own words."""
    top, wanted = ranking[0], ranking[0].hit.wanted
    news = set(top.terms) - FUNCTION_TERMS - wanted.rarity.keys()
    agreeing = {
        quote.passage.article.id
        for quote in ranking[1:12]
        if len(news.intersection(quote.terms)) >= 2
        and wanted.coverage(quote.found) >= max(wanted.coverage(top.found) - 0.15, 0.5)
    }
    return min(len(agreeing - {top.passage.article.id}), 3) / 3


def reading_signals(retriever: Retriever, ranking: list[Quote]) -> Signals:
    """Whether the best sentence, with its neighbours, shows that the question has an answer."""
    assert retriever.models
    top = ranking[0]
    premise = top.readable if top.header else widened(top, PREMISE_BYTES).text
    if top.is_title:
        premise = head(top.passage.text, PREMISE_BYTES)
    statement = as_statement(top.hit.wanted.part.query)
    [entailment] = retriever.models.entail([(f"{top.passage.article.title}. {premise}", statement)])
    return {"entailed": entailment.supports / 5}


def as_statement(question: str) -> str:
    if language_of(question) == "en":
        return f"The text says {question.rstrip('?. ')}."
    for asking, stating in _AS_STATEMENT.items():
        question = re.sub(asking, stating, fold(question))
    return f"{question}。"


def compound_signals(found: Rankings, rankings: list[list[Quote]]) -> Signals:
    """The clauses of one question are judged together: one that finds little may only be its framing."""
    each = [single_signals(found, ranking) for ranking in rankings]
    whole = rankings[0][0].hit.wanted
    anywhere = set().union(*(hit.found for hits in found.evidence for hit in hits[:JUDGED]))
    averaged = ("coverage", "sentence", "phrasing", "passage_relevance", "cosine")
    return {name: mean(signals[name] for signals in each) for name in averaged} | {
        "bias": 1,
        "best_relevance": max(signals["sentence_relevance"] for signals in each),
        "all_coverage": whole.coverage(anywhere),
        "names_missing": -math.log1p(len(whole.name_terms - anywhere)),
    }
