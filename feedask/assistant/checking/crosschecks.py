"""What is worth saying about an answer as a whole, whoever wrote it."""

from datetime import datetime

from feedask.assistant.answer import Answer, marks
from feedask.assistant.answering.facts import bears_on
from feedask.assistant.checking.confidence import confidence_in
from feedask.assistant.checking.conflicts import conflict_notes
from feedask.assistant.evidence import Draft
from feedask.assistant.question.parsed import Kind, Question
from feedask.messages import say
from feedask.messages.times import day, range_note
from feedask.store.library import Library
from feedask.store.records import Article, Passage, SourceState
from feedask.text.plain import shorten

STALE_DAYS = 30


def cross_check(draft: Draft, question: Question, library: Library) -> Answer:
    answer, language = draft.answer, question.language
    articles = {passage.article.id: passage.article for passage in draft.seen}
    states = list(library.sources.values())
    is_on_one_matter = question.kind in (Kind.FACT, Kind.CORRECTION, Kind.TOPIC, Kind.COMPARE)
    conflicts = conflict_notes(answer, question, draft.seen) if is_on_one_matter else []
    if question.kind in (Kind.FACT, Kind.CORRECTION):
        answer.notes += _period_notes(answer, question, draft.seen)
        answer.notes += _source_notes(answer, question, articles, states)
    answer.notes += conflicts
    answer.confidence = confidence_in(draft, question, is_disputed=bool(conflicts))
    is_about_now = question.wants_latest or question.kind in (Kind.NEWS, Kind.DIGEST)
    dates = [citation.published_at for citation in answer.citations if citation.published_at]
    is_stale = dates and (question.now - datetime.fromisoformat(max(dates))).days > STALE_DAYS
    if is_about_now and is_stale and not question.whole.periods:
        answer.notes.append(say(language, "stale", date=day(language, max(dates), question.now.tzinfo)))
    failing = [source.name for source in states if source.listed and source.failures]
    if failing and (is_about_now or question.whole.periods or not answer.claims):
        answer.notes.append(say(language, "failing", names=shorten(", ".join(failing), 200)))
    return answer


def _period_notes(answer: Answer, question: Question, seen: list[Passage]) -> list[str]:
    periods = question.whole.periods
    notes = [range_note(question.language, *period.bounds, question.now.tzinfo) for period in periods]
    inside = {p.article.id for p in seen if p.article.published_at and any(bears_on(period, p) for period in periods)}
    outside = marks(citation.n for citation in answer.citations if citation.article_id not in inside)
    if periods and answer.related and answer.related[0]["article_id"] not in inside:
        notes.append(say(question.language, "lead_outside"))
    return [*notes, say(question.language, "outside", marks=outside)] if periods and outside else notes


def _source_notes(
    answer: Answer, question: Question, articles: dict[int, Article], states: list[SourceState]
) -> list[str]:
    named = question.whole.source_ids
    others = marks(c.n for c in answer.citations if named.isdisjoint(articles[c.article_id].carrier_ids))
    listed = ", ".join(dict.fromkeys(state.name for state in states if state.id in named))
    if not question.named_sources or not others:
        return []
    return [say(question.language, "other_source", marks=others, names=listed)]
