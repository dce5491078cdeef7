"""What is worth saying about an answer as a whole, whoever wrote it."""

from collections.abc import Iterable
from datetime import datetime

from feedask.assistant.answer import Answer, Citation, marks
from feedask.assistant.checking.conflicts import conflict_notes
from feedask.assistant.question.understanding import Question
from feedask.messages import say
from feedask.messages.times import day, range_note
from feedask.store.records import Article, Filter, Passage, SourceState
from feedask.text.plain import shorten
from feedask.text.terms import overlap, terms

STALE_DAYS = 30
SAME_WORDING = 0.8


def cross_check(answer: Answer, question: Question, seen: list[Passage], sources: Iterable[SourceState]) -> None:
    articles = {passage.article.id: passage.article for passage in seen}
    answer.confidence = ("low", "low", "medium", "high")[min(independent_sources(answer.citations, articles), 3)]
    states = list(sources)
    if question.intent == "lookup":
        answer.notes += _period_notes(answer, question, articles) + _source_notes(answer, question, articles, states)
        answer.notes += conflict_notes(answer, question, seen)
    if question.wants_latest or (question.intent == "news" and not question.whole.periods):
        dates = [citation.published_at for citation in answer.citations if citation.published_at]
        if dates and (question.now - datetime.fromisoformat(max(dates))).days > STALE_DAYS:
            answer.notes.append(
                say(question.language, "stale", date=day(question.language, max(dates), question.now.tzinfo))
            )
    failing = [source.name for source in states if source.listed and source.failures]
    if failing and (
        question.wants_latest or question.whole.periods or question.intent == "news" or answer.status == "no_answer"
    ):
        answer.notes.append(say(question.language, "failing", names=shorten(", ".join(failing), 200)))


def independent_sources(citations: list[Citation], articles: dict[int, Article]) -> int:
    """Copies of one story count once, and so do two articles of one source."""
    counted: list[tuple[Article, set[str]]] = []
    for citation in citations:
        article, words = articles[citation.article_id], set(terms(citation.quote))
        if not any(
            _are_related(article, other) or (len(words) > 11 and overlap(words, said) > SAME_WORDING)
            for other, said in counted
        ):
            counted.append((article, words))
    return len(counted)


def _are_related(one: Article, other: Article) -> bool:
    return one.story_id == other.story_id or one.source == other.source


def _period_notes(answer: Answer, question: Question, articles: dict[int, Article]) -> list[str]:
    periods = question.whole.periods
    notes = [range_note(question.language, *period.bounds, question.now.tzinfo) for period in periods]
    outside = marks(
        c.n
        for c in answer.citations
        if not any(Filter(*p.bounds).admits(articles[c.article_id].published_at) for p in periods)
    )
    return [*notes, say(question.language, "outside", marks=outside)] if periods and outside else notes


def _source_notes(
    answer: Answer, question: Question, articles: dict[int, Article], states: list[SourceState]
) -> list[str]:
    named = question.whole.source_ids
    others = marks(c.n for c in answer.citations if named.isdisjoint(articles[c.article_id].sources))
    listed = ", ".join(state.name for state in states if state.id in named)
    return (
        [say(question.language, "other_source", marks=others, names=listed)]
        if question.names_sources and others
        else []
    )
