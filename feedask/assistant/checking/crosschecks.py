"""What is worth saying about an answer as a whole, whoever wrote it."""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from feedask.assistant.answer import Answer, Citation
from feedask.assistant.phrases import day, range_note, say
from feedask.assistant.question import Question
from feedask.assistant.signals import analyse
from feedask.store.records import Article, Filter, Passage, SourceState
from feedask.text.figures import figures
from feedask.text.plain import shorten
from feedask.text.terms import overlap, terms
from feedask.text.words import content_terms, names

STALE_DAYS = 30
SAME_WORDING = 0.8
SAME_THING = 0.55  # The share of the shorter sentence's words that the other must have.
MAX_CONFLICTS = 2


def cross_check(answer: Answer, question: Question, seen: list[Passage], sources: Iterable[SourceState]) -> None:
    articles = {passage.article.id: passage.article for passage in seen}
    answer.confidence = ("low", "low", "medium", "high")[min(independent_sources(answer.citations, articles), 3)]
    states = list(sources)
    if question.intent == "lookup":
        answer.notes += _period_notes(answer, question, articles) + _source_notes(answer, question, articles, states)
        answer.notes += _conflicts(answer, question, seen, articles)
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


def _marks(citations: Iterable[Citation]) -> str:
    return "".join(f"[{citation.n}]" for citation in citations)


def _period_notes(answer: Answer, question: Question, articles: dict[int, Article]) -> list[str]:
    periods = question.whole.periods
    notes = [range_note(question.language, *period.bounds, question.now.tzinfo) for period in periods]
    outside = _marks(
        c
        for c in answer.citations
        if not any(Filter(*p.bounds).admits(articles[c.article_id].published_at) for p in periods)
    )
    return [*notes, say(question.language, "outside", marks=outside)] if periods and outside else notes


def _source_notes(
    answer: Answer, question: Question, articles: dict[int, Article], states: list[SourceState]
) -> list[str]:
    named = question.whole.source_ids
    others = _marks(c for c in answer.citations if named.isdisjoint(articles[c.article_id].sources))
    listed = ", ".join(state.name for state in states if state.id in named)
    return (
        [say(question.language, "other_source", marks=others, names=listed)]
        if question.names_sources and others
        else []
    )


class _Statement(NamedTuple):
    article: Article
    text: str
    words: set[str]
    amounts: dict[str, set[str]]  # The numbers that it gives, by unit.
    labels: set[str]  # Its years and dates, which say which thing is meant.


def _statements(article: Article, text: str) -> Iterable[_Statement]:
    for sentence in analyse(text).sentences:
        words, amounts, labels = text[sentence.start : sentence.end], dict[str, set[str]](), set()
        for figure in figures(words):
            if ":" in figure.key or (
                figure.written.isdecimal() and 1900 < int(figure.key[:5]) < 2100 and figure.unit not in set("$€£¥元")
            ):
                labels.add(figure.key)
            elif figure.is_exact and figure.unit and (not figure.unit.isalpha() or content_terms(figure.unit)):
                amounts.setdefault(figure.unit, set()).add(figure.key)
        if amounts:
            yield _Statement(
                article, words, {term for term in content_terms(words) if not term[0].isdigit()}, amounts, labels
            )


def _disagree(one: _Statement, other: _Statement) -> bool:
    is_same_thing = len(one.words & other.words) >= max(3, SAME_THING * min(len(one.words), len(other.words)))
    if (
        not is_same_thing
        or one.article.id == other.article.id
        or (one.labels - other.labels and other.labels - one.labels)
    ):
        return False
    own, theirs = ({term for name in names(each.text) for term in terms(name)} for each in (one, other))
    if own - other.words and theirs - one.words and not own & theirs:
        return False
    return any(
        len(keys) == 1 == len(other.amounts.get(unit, ())) and keys != other.amounts[unit]
        for unit, keys in one.amounts.items()
    )


def _conflicts(answer: Answer, question: Question, seen: list[Passage], articles: dict[int, Article]) -> list[str]:
    def attributed(statement: _Statement) -> str:
        date = day(question.language, statement.article.published_at, question.now.tzinfo)
        return say(
            question.language, "says", source=statement.article.source, date=date, quote=shorten(statement.text, 240)
        )

    cited = [
        each for citation in answer.citations for each in _statements(articles[citation.article_id], citation.quote)
    ]
    rivals = [each for passage in seen for each in _statements(passage.article, passage.text)] if cited else []
    notes: dict[frozenset[int], str] = {}
    for one in cited:
        if other := next((rival for rival in rivals if _disagree(one, rival)), None):
            note = say(question.language, "conflict", one=attributed(one), other=attributed(other))
            notes.setdefault(frozenset((one.article.id, other.article.id)), note)
    return list(notes.values())[:MAX_CONFLICTS]
