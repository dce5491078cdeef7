"""Rank whole articles for a request, and judge whether one is the article meant, or is about the subject."""

import math
from dataclasses import dataclass
from itertools import chain

from feedask.assistant.answering.quotes import rank_in
from feedask.assistant.evidence import Evidence, Excerpt
from feedask.assistant.question.parsed import Question
from feedask.assistant.search.hits import LEAD_OVER_NOTHING, Hit, Purpose
from feedask.assistant.search.retrieval import Retriever
from feedask.assistant.search.wanted import analyse
from feedask.assistant.weights import Signals, score, threshold
from feedask.messages.times import day
from feedask.store.records import Article, Filter, Passage
from feedask.text.quotable import is_prose, needs_context, without_marker
from feedask.text.sentences import sentences
from feedask.text.terms import squash

ARTICLES_JUDGED = 20


@dataclass
class Candidate:
    hits: list[Hit]  # Its passages that were found, best first.
    signals: Signals

    @property
    def article(self) -> Article:
        return self.hits[0].passage.article

    def odds(self, model: str) -> float:
        """Above zero, the model says yes."""
        return score(model, self.signals) - threshold(model)


def rank_articles(question: Question, retriever: Retriever, within: Filter) -> list[Candidate]:
    found = retriever.search(question, within, ARTICLES_JUDGED, Purpose.ARTICLE)
    by_article: dict[int, list[Hit]] = {}
    for hit in found.by_part[0]:
        by_article.setdefault(hit.passage.article.id, []).append(hit)
    groups = [hits for hits in by_article.values() if hits[0].score > -math.inf][:ARTICLES_JUDGED]
    return [Candidate(hits, _signals(hits, groups)) for hits in groups]


def _signals(hits: list[Hit], groups: list[list[Hit]]) -> Signals:
    """Each is higher for a likelier article."""
    best, wanted = hits[0], hits[0].wanted
    story = best.passage.article.story_id
    rival = next(
        (others[0].score for others in groups if others[0].passage.article.story_id != story),
        best.score - LEAD_OVER_NOTHING,
    )
    anywhere = set().union(*(hit.found for hit in hits))
    mentions = sum(
        len(wanted.found_in("", each.terms)) > len(wanted.rarity) / 2
        for hit in hits
        for each in analyse(hit.passage.text).sentences
    )
    return {
        "bias": 1,
        "coverage": wanted.coverage(anywhere),
        "complete": wanted.coverage(best.found) > 0.99,
        "present": min(wanted.weight(anywhere), 3),
        "title": best.signals["title"],
        "sentence": best.signals["sentence"],
        "opening": max((hit.signals["coverage"] for hit in hits if hit.passage.is_first), default=0),
        "mentions": math.log1p(mentions),
        "rarest_missing": -wanted.rarest_missing(anywhere),
        "unknown": wanted.coverage(wanted.rarity.keys() - wanted.unknown) - 1,
        "behind_the_best": (best.score - groups[0][0].score) / 5,
        "lead": math.tanh(max(best.score - rival, 0) / 5),
        "relevance": best.signals.get("relevance", 0),
        "cosine": max(hit.signals.get("cosine", 0) for hit in hits),
        "abroad": best.signals.get("relevance_abroad", 0),
    }


def telling_sentence(
    candidate: Candidate, question: Question, retriever: Retriever, *, with_models: bool = False
) -> tuple[Passage, str]:
    """Its sentence that best matches the request, or its title if it has no other."""
    hits = [hit for hit in candidate.hits[:2] if hit.score > -math.inf]
    quotes = [quote for quote in rank_in(retriever, question, hits, with_models=with_models) if not quote.is_title]
    whole = [quote for quote in quotes if not needs_context(quote.text) and not quote.signals["asks"]] or quotes
    passage = hits[0].passage
    return (whole[0].passage, whole[0].text) if whole else (passage, headline(passage))


def as_leads(candidates: list[Candidate], question: Question, retriever: Retriever) -> Evidence:
    leads = [Excerpt(*telling_sentence(each, question, retriever)) for each in candidates]
    return Evidence(question, [lead.passage for lead in leads], excerpts=leads, is_sure=False)


def dated(question: Question, article: Article) -> str:
    return day(question.language, article.published_at, question.now.tzinfo)


def headline(passage: Passage) -> str:
    return passage.article.title or opening_sentence(passage)


def opening_sentence(passage: Passage) -> str:
    """The first that says something, and more than the title does."""
    found = [without_marker(sentence) for sentence in sentences(passage.text)]
    title = squash(passage.article.title)
    prose = [each for each in found if is_prose(each) and squash(each) != title]
    telling = (each for each in prose[:4] if len(each.encode()) >= 50 and not needs_context(each))
    last_resort = [] if title else found
    return next(chain(telling, prose, last_resort), "")
