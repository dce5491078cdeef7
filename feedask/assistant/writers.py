"""The first search for each kind of question, and the answer that is made of quotations alone."""

from dataclasses import replace
from typing import Any

from feedask.assistant.answer import Answer, Usage
from feedask.assistant.answering import stories
from feedask.assistant.answering.certainty import answered_parts
from feedask.assistant.answering.quotes import Quote, choose, rank_sentences
from feedask.assistant.checking.polarity import clauses, is_negated
from feedask.assistant.inquiry import Inquiry
from feedask.assistant.question.understanding import MAX_QUESTION_LENGTH, understand
from feedask.assistant.search.tools import describe
from feedask.assistant.search.wanted import Wanted
from feedask.messages import say
from feedask.messages.times import range_note
from feedask.store.records import Article, Filter
from feedask.text.figures import figure_keys
from feedask.text.plain import shorten
from feedask.text.terms import terms
from feedask.text.words import content_terms

FIRST_PASSAGES = 6
CLOSEST = 3
ON_SUBJECT = 0.6
NEWS_STORIES, DIGEST_STORIES = 8, 30
NEWEST, MOST_IN_A_PERIOD = 24, 1000


class Writer:
    """Making one runs the first search."""

    def __init__(self, inquiry: Inquiry) -> None:
        self._inquiry = inquiry
        self._language = inquiry.question.language
        self._library = inquiry.tools.library
        self.notes: list[str] = []

    def quoted(self) -> Answer:
        raise NotImplementedError

    def closest(self) -> list[dict[str, Any]]:
        best = {passage.article.id: passage for passage in reversed(self._inquiry.first_passages)}
        ordered = [passage for passage in self._inquiry.first_passages if best[passage.article.id] is passage]
        return [describe(passage.article, passage.text.strip()) for passage in ordered[:CLOSEST]]

    def _note_filter(self, within: Filter) -> None:
        if within.is_dated:
            self.notes.append(range_note(self._language, within.since, within.until, self._inquiry.question.now.tzinfo))
        if undated := self._inquiry.tools.undated(within):
            self.notes.append(say(self._language, "undated_left_out", count=undated))


class Lookup(Writer):
    def __init__(self, inquiry: Inquiry) -> None:
        super().__init__(inquiry)
        within = inquiry.tools.scope
        inquiry.tell("searching", what=inquiry.question.text)
        found = inquiry.tools.retriever.search(inquiry.question, within)
        inquiry.searches.append(found)
        inquiry.first_passages = [hit.passage for hit in found.best(FIRST_PASSAGES)]
        inquiry.tell("found", count=len(inquiry.first_passages))
        self._note_filter(within)

    def quoted(self) -> Answer:
        """From the first search, or failing that from one that the model ran."""
        for found in self._inquiry.searches:
            retriever = self._inquiry.tools.retriever
            kept, unanswered = answered_parts(retriever.mode, found, rank_sentences(retriever, found))
            if kept:
                self._inquiry.seen += [hit.passage for hits in found.evidence for hit in hits]
                answer = _answer_with(choose(kept))
                answer.unfinished = [say(self._language, "part_missing", what=part.text) for part in unanswered]
                return replace(answer, status="partial") if unanswered else answer
        languages = {source.language for source in self._library.sources.values() if source.language}
        could_help = not self._inquiry.tools.retriever.models and languages - {self._language}
        advice = say(self._language, "try_again") + f" {say(self._language, 'try_semantic')}" * bool(could_help)
        return Answer("no_answer", say(self._language, "no_answer"), next_step=advice)


class Digest(Writer):
    """Lists stories, given the articles newest first."""

    def __init__(self, inquiry: Inquiry, articles: list[Article], limit: int = DIGEST_STORIES) -> None:
        super().__init__(inquiry)
        inquiry.tell("listing")
        grouped = stories.group(articles)
        self._stories = stories.openings(self._library, stories.top_stories(grouped, limit))
        self._left_out = len(grouped) - len(self._stories)
        inquiry.seen += [passage for reports in self._stories for passage in reports]
        inquiry.first_passages = [passage for reports in self._stories for passage in reports[:2]]
        inquiry.tell("found", count=len(articles))
        self._when_empty = "nothing_new"

    def quoted(self) -> Answer:
        answer = Answer("answered")
        stories.list_stories(answer, self._stories)
        if not answer.claims:
            return Answer("no_answer", say(self._language, self._when_empty))
        answer.notes += [say(self._language, "more", count=self._left_out)] * bool(self._left_out)
        return answer

    def add_left_out(self, answer: Answer) -> None:
        """A digest is shown once, so whatever story a model has skipped is listed by its headline."""
        cited = {citation.article_id for citation in answer.citations}
        if skipped := [reports for reports in self._stories if cited.isdisjoint(p.article.id for p in reports)]:
            stories.list_stories(answer, skipped)
            answer.status, answer.related = "partial" if answer.status == "partial" else "answered", []


class News(Digest):
    """With no topic to search for, the time and sources that the question names are the filter."""

    def __init__(self, inquiry: Inquiry) -> None:
        asked, within = inquiry.question.whole, inquiry.tools.scope
        if asked.periods and not within.is_dated:
            within = Filter(*asked.periods[0].bounds, within.source_ids)
        self._within = within = within._replace(source_ids=within.source_ids or tuple(asked.source_ids) or None)
        super().__init__(
            inquiry, inquiry.tools.library.recent(within, MOST_IN_A_PERIOD if within.is_dated else NEWEST), NEWS_STORIES
        )
        self._when_empty, self._left_out = "no_news", self._left_out * within.is_dated
        self._note_filter(within)

    def closest(self) -> list[dict[str, Any]]:
        return [
            describe(article, article.summary)
            for article in self._library.recent(self._within._replace(since=None), CLOSEST)
        ]


def _answer_with(quotes: list[Quote]) -> Answer:
    answer = Answer("answered")
    for quote in quotes:
        answer.add_claim(" ".join(quote.text.split()), [(quote.passage, quote.text)])
    return answer


def answer_correction(inquiry: Inquiry, correction: str) -> Answer:
    """Search again with what the user says is right, and say whether a sentence on the subject has it."""
    question, retriever = inquiry.question, inquiry.tools.retriever
    lookup = Lookup(inquiry)
    with_value = understand(
        shorten(f"{question.text} {correction}", MAX_QUESTION_LENGTH),
        inquiry.tools.library.sources.values(),
        question.now,
    )
    found = retriever.search(replace(with_value, parts=()), inquiry.tools.scope)
    numbers, words = figure_keys(correction), set(content_terms(correction))
    asked = Wanted(question.whole, inquiry.tools.library)

    def states_it(clause: str) -> bool:
        has_value = numbers <= figure_keys(clause) if numbers else words <= set(terms(clause))
        return has_value and (not asked.part.asks_for_a_figure or asked.has_kind(clause.title()))

    def agrees(quote: Quote) -> bool:
        said = [quote.text] if len(numbers) != 1 else clauses(quote.text)
        is_on_subject = asked.coverage(quote.found) >= ON_SUBJECT
        return is_on_subject and is_negated(correction) <= is_negated(quote.text) and any(map(states_it, said))

    agreeing = [quote for ranking in rank_sentences(retriever, found) for quote in ranking[:5] if agrees(quote)][:2]
    inquiry.seen += [hit.passage for hits in found.evidence for hit in hits]
    answer = _answer_with(agreeing) if agreeing else lookup.quoted()
    answer.notes.append(say(question.language, "agree" if agreeing else "disagree"))
    answer.usage = Usage(tool_calls=2)
    return answer
