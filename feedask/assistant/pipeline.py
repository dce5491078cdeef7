"""From words to an Answer, one way: understand, gather, write, check."""

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from feedask.assistant.answer import Answer, Status, Usage, total_line
from feedask.assistant.answering.corrections import answer_correction
from feedask.assistant.answering.digest import gather_digest, with_skipped_stories
from feedask.assistant.answering.facts import gather_facts
from feedask.assistant.answering.finding import gather_find
from feedask.assistant.answering.lists import gather_list
from feedask.assistant.answering.summary import gather_reading, gather_summary
from feedask.assistant.answering.topics import gather_comparison, gather_news, gather_topic
from feedask.assistant.answering.writing import write_from_store
from feedask.assistant.checking.crosschecks import cross_check
from feedask.assistant.evidence import Draft, Evidence
from feedask.assistant.journal import Journal, Listener, ignore
from feedask.assistant.question.account import context_after, reading_of
from feedask.assistant.question.parsed import Kind, Part, Question
from feedask.assistant.question.understanding import understand
from feedask.assistant.search.tools import Tools, open_tools
from feedask.messages import say
from feedask.models.catalog import EMBEDDER, READER, RERANKER
from feedask.settings import Settings
from feedask.store.records import Article, Filter
from feedask.text.terms import CJK_RUN

if TYPE_CHECKING:
    from feedask.assistant.agent.provider.client import ModelClient

GATHERERS = {
    Kind.FACT: gather_facts,
    Kind.FIND: gather_find,
    Kind.LIST: gather_list,
    Kind.COUNT: gather_list,
    Kind.SUMMARY: gather_summary,
    Kind.TOPIC: gather_topic,
    Kind.COMPARE: gather_comparison,
    Kind.NEWS: gather_news,
}


@dataclass
class Asking:
    """Everything about one question but its words."""

    now: datetime
    earlier: Sequence[Answer] = ()
    since: str | None = None
    until: str | None = None
    source: str | None = None
    listener: Listener = ignore
    cancelled: threading.Event = field(default_factory=threading.Event)


@dataclass
class Outcome:
    answer: Answer
    trace: list[dict[str, Any]]
    correction: str = ""


class Assistant:
    def __init__(self, database: Path, settings: Settings, clock: Callable[[], float] = time.monotonic) -> None:
        self.database, self.settings, self._clock = database, settings, clock

    @cached_property
    def _clients(self) -> list["ModelClient"]:
        from feedask.assistant.agent.provider.client import configured_clients

        return configured_clients(self.settings)

    def ask(self, words: str, asking: Asking) -> Outcome:
        started = self._clock()
        with open_tools(self.database, self.settings, asking.now) as everything:
            if models := everything.retriever.models:
                models.prepare(EMBEDDER, RERANKER)
                if not CJK_RUN.search(words):
                    models.prepare(READER)
            tools = everything.narrowed(everything.filter(asking.since, asking.until, asking.source))
            question = understand(words, asking.earlier[-1] if asking.earlier else None, tools.library, asking.now)
            journal = Journal(question.language, asking.listener, asking.cancelled)
            if tools.scope != Filter():
                journal.record("filter", **tools.scope._asdict())
            evidence = self._gather(question, tools, journal, asking.earlier)
            draft = self._write(evidence, tools, journal, asking.earlier, started)
            return Outcome(self._check(draft, evidence, tools, started), journal.steps, question.correction)

    def digest(self, articles: list[Article], total: int, tools: Tools, language: str, asking: Asking) -> Outcome:
        started, journal = self._clock(), Journal(language, asking.listener, asking.cancelled)
        question = Question(say(language, "digest"), language, asking.now, Part(""), Kind.DIGEST)
        evidence = gather_digest(question, articles, total, tools, journal)
        draft = self._write(evidence, tools, journal, (), started)
        draft = replace(draft, answer=with_skipped_stories(draft.answer, evidence))
        return Outcome(self._check(draft, evidence, tools, started), journal.steps)

    def _gather(self, question: Question, tools: Tools, journal: Journal, earlier: Sequence[Answer]) -> Evidence:
        journal.record("question", kind=question.kind, subject=question.subject or question.whole.text)
        if question.kind is Kind.GREETING:
            return Evidence(replace(question, ask_back=say(question.language, "help")))
        if question.ask_back or question.kind is Kind.CORRECTION:
            return Evidence(question)
        if question.kind is Kind.READ:
            return gather_reading(question, tools, earlier)
        return GATHERERS[question.kind](question, tools, journal)

    def _write(
        self, evidence: Evidence, tools: Tools, journal: Journal, earlier: Sequence[Answer], started: float
    ) -> Draft:
        question = evidence.question
        if question.ask_back:
            return Draft(Answer(Status.CLARIFY, question.ask_back))
        if question.kind is Kind.CORRECTION:
            return answer_correction(question, tools, journal)
        has_nothing_to_tell = question.kind in (Kind.DIGEST, Kind.NEWS, Kind.READ) and not evidence.excerpts
        if not self.settings.model or has_nothing_to_tell:
            draft = write_from_store(evidence, tools.retriever, journal)
            draft.answer.usage.tool_calls = 1
            return draft
        from feedask.assistant.agent.budget import Budget
        from feedask.assistant.agent.fallback import or_from_store
        from feedask.assistant.agent.loop import Agent

        budget = Budget(self.settings, Usage(tool_calls=1), self._clock, started)
        reopen = partial(open_tools, self.database, self.settings, question.now)
        agent = Agent(evidence, tools, journal, earlier, self._clients, budget, reopen)
        draft = or_from_store(agent.run(), evidence, tools.retriever, journal)
        draft.answer.usage = budget.usage
        return draft

    def _check(self, draft: Draft, evidence: Evidence, tools: Tools, started: float) -> Answer:
        question = evidence.question
        answer = draft.answer if draft.answer.status is Status.CLARIFY else cross_check(draft, question, tools.library)
        answer.notes[:0] = evidence.notes
        answer.question, answer.understood, answer.language = question.text, question.searched_text, question.language
        answer.kind, answer.total, answer.reading = question.kind, evidence.total, reading_of(question, tools.library)
        answer.left_out = evidence.left_out
        answer.context = context_after(question, answer, evidence.stories_shown or len(answer.claims))
        answer.answer = f"{total_line(answer)}\n{answer.answer}".strip()
        answer.usage.seconds = round(self._clock() - started, 3)
        return answer
