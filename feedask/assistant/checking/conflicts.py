"""Find sources that give different numbers for the same thing."""

from collections.abc import Iterable
from typing import NamedTuple

from feedask.assistant.answer import Answer
from feedask.assistant.question.parsed import Question
from feedask.assistant.search.wanted import analyse
from feedask.messages import say
from feedask.messages.times import day
from feedask.store.records import Article, Passage
from feedask.text.figures import Figure, figures
from feedask.text.plain import shorten
from feedask.text.terms import terms
from feedask.text.words import content_terms, names

SAME_THING = 0.55  # The share of the shorter sentence's words that the other must have.
MAX_CONFLICTS = 2


class _Statement(NamedTuple):
    article: Article
    text: str
    words: set[str]
    amounts: dict[str, list[Figure]]  # By unit.
    labels: set[str]  # Its years, dates and model numbers, which say which thing is meant.


def conflict_notes(answer: Answer, question: Question, seen: list[Passage]) -> list[str]:
    """Each cited sentence is held against every passage that was read, cited or not."""
    articles = {passage.article.id: passage.article for passage in seen}
    cited = [each for c in answer.citations for each in _statements(articles[c.article_id], c.quote)]
    rivals = [each for passage in seen for each in _statements(passage.article, passage.text)] if cited else []

    def attributed(statement: _Statement, unit: str) -> str:
        words = statement.amounts[unit][0].written if statement in cited else shorten(statement.text, 240)
        date = day(question.language, statement.article.published_at, question.now.tzinfo)
        return say(question.language, "says", source=statement.article.source, date=date, quote=words)

    notes: dict[frozenset[int], str] = {}
    for one, other in ((one, other) for one in cited for other in rivals):
        if unit := _disputed_unit(one, other):
            note = say(question.language, "conflict", one=attributed(one, unit), other=attributed(other, unit))
            notes.setdefault(frozenset((one.article.id, other.article.id)), note)
    return list(notes.values())[:MAX_CONFLICTS]


def _statements(article: Article, text: str) -> Iterable[_Statement]:
    for sentence in analyse(text).sentences:
        words, amounts, labels = text[sentence.start : sentence.end], dict[str, list[Figure]](), set()
        for figure in figures(words):
            if figure.is_label:
                labels.add(figure.key)
            elif figure.is_amount:
                amounts.setdefault(figure.unit, []).append(figure)
        if amounts:
            yield _Statement(article, words, {t for t in content_terms(words) if not t[0].isdigit()}, amounts, labels)


def _disputed_unit(one: _Statement, other: _Statement) -> str | None:
    is_same_thing = len(one.words & other.words) >= max(3, SAME_THING * min(len(one.words), len(other.words)))
    own, theirs = ({term for name in names(each.text) for term in terms(name)} for each in (one, other))
    have_other_labels = one.labels - other.labels and other.labels - one.labels
    have_other_names = own - other.words and theirs - one.words
    is_told_apart = have_other_labels or have_other_names
    if not is_same_thing or is_told_apart or one.article.id == other.article.id:
        return None
    for unit in one.amounts:
        mine, rivals = one.amounts[unit], other.amounts.get(unit, [])
        if len(mine) == len(rivals) == 1 and mine[0].key != rivals[0].key:
            return unit
    return None
