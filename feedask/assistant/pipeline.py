"""Answer a question: understand it, search first, let a writer draft, and cross-check the result."""

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from feedask.assistant import writers
from feedask.assistant.answer import Answer, Listener, Usage, ignore
from feedask.assistant.checking.crosschecks import cross_check
from feedask.assistant.inquiry import Inquiry
from feedask.assistant.question.conversation import resolve
from feedask.assistant.question.understanding import understand
from feedask.assistant.search.tools import Tools, open_tools
from feedask.messages import say
from feedask.settings import Settings
from feedask.store.records import Article, Filter

if TYPE_CHECKING:
    from feedask.assistant.agent.provider.client import ModelClient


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
    correction: str | None = None


class Assistant:
    def __init__(self, database: Path, settings: Settings, clock: Callable[[], float] = time.monotonic) -> None:
        self.database, self.settings, self._clock = database, settings, clock

    @cached_property
    def _clients(self) -> list["ModelClient"]:
        from feedask.assistant.agent.provider.client import configured_clients

        return configured_clients(self.settings)

    def ask(self, text: str, asking: Asking) -> Outcome:
        started = self._clock()
        with open_tools(self.database, self.settings, asking.now) as tools:
            sources = tools.library.sources.values()
            asked = understand(text, sources, asking.now)
            resolved = resolve(asked, asking.earlier[-1] if asking.earlier else None)
            question = (
                asked
                if resolved.text == asked.text
                else replace(understand(resolved.text, sources, asking.now), language=asked.language)
            )
            inquiry = Inquiry(question, tools, asking.listener, asking.cancelled, asking.earlier)
            tools.scope = tools.filter(asking.since, asking.until, asking.source)
            inquiry.trace += [{"step": "filter", **tools.scope._asdict()}] * (tools.scope != Filter())
            if resolved.ask_back or question.intent == "greeting":
                answer = Answer("clarify", resolved.ask_back or say(question.language, "help"))
            elif resolved.correction:
                answer = writers.answer_correction(inquiry, resolved.correction)
            else:
                writer = writers.News(inquiry) if question.intent == "news" else writers.Lookup(inquiry)
                answer = self._write(inquiry, writer, started)
            answer.question = asked.text
            return Outcome(self._finish(answer, inquiry, started), inquiry.trace, resolved.correction)

    def digest(self, select: Callable[[Tools], list[Article]], language: str, asking: Asking) -> Outcome:
        from feedask.assistant.agent.prompting import prompt

        started = self._clock()
        with open_tools(self.database, self.settings, asking.now) as tools:
            question = replace(understand(prompt("digest"), [], asking.now), intent="news", language=language, parts=())
            inquiry = Inquiry(question, tools, asking.listener, asking.cancelled)
            writer = writers.Digest(inquiry, select(tools))
            tools.scope = tools.filter(None, None, asking.source)
            answer = self._write(inquiry, writer, started) if inquiry.first_passages else writer.quoted()
            writer.add_left_out(answer)
            answer = self._finish(answer, inquiry, started)
            answer.question = answer.understood = say(language, "digest")
            return Outcome(answer, inquiry.trace)

    def _write(self, inquiry: Inquiry, writer: writers.Writer, started: float) -> Answer:
        usage, language = Usage(tool_calls=1), inquiry.question.language
        answer = self._draft(inquiry, usage, started) if self.settings.model else None
        if not answer:
            answer = writer.quoted()
        elif not answer.claims and answer.status in ("answered", "partial"):
            answer = _in_place_of(answer, writer.quoted(), language)
        if not answer.claims and answer.status != "clarify":
            answer.related = writer.closest()
        answer.notes[:0] = writer.notes
        answer.usage = usage
        return answer

    def _draft(self, inquiry: Inquiry, usage: Usage, started: float) -> Answer:
        from feedask.assistant.agent.budget import Budget
        from feedask.assistant.agent.loop import Agent

        budget = Budget(self.settings, usage, self._clock, started)
        limits = {
            name: getattr(self.settings, f"max_{name}")
            for name in ("rounds", "tool_calls", "seconds", "cost", "tokens")
        }
        inquiry.trace.append({"step": "budget", **limits})
        return Agent(
            inquiry, self._clients, budget, lambda: open_tools(self.database, self.settings, inquiry.question.now)
        ).run()

    def _finish(self, answer: Answer, inquiry: Inquiry, started: float) -> Answer:
        question = inquiry.question
        if answer.status != "clarify":
            cross_check(answer, question, inquiry.seen, inquiry.tools.library.sources.values())
        answer.understood, answer.language, answer.is_news = question.text, question.language, question.intent == "news"
        answer.usage.seconds = round(self._clock() - started, 3)
        return answer


def _in_place_of(draft: Answer, quoted: Answer, language: str) -> Answer:
    """The quoted answer, with the account of a draft that has no claim."""
    quoted.unverified, quoted.background = draft.unverified, draft.background
    quoted.stop_reason = draft.stop_reason
    quoted.notes += draft.notes
    if quoted.claims:
        quoted.status = "partial"
        quoted.unfinished += draft.unfinished or [say(language, "unchecked")]
        quoted.notes.append(say(language, "quoted_instead"))
    elif draft.status == "partial":  # The work was cut short, so "your feeds do not say" would claim too much.
        quoted.status, quoted.answer = "partial", say(language, "no_evidence")
        quoted.unfinished += draft.unfinished
    return quoted
