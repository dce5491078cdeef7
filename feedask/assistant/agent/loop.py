"""The agent loop: the model researches with the tools, writes a draft, and gets one chance to repair it."""

from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from dataclasses import asdict

from feedask.assistant.agent.budget import Budget
from feedask.assistant.agent.prompting import prompt
from feedask.assistant.agent.provider.client import ModelClient
from feedask.assistant.agent.provider.replies import Reply
from feedask.assistant.agent.requests import Requester, Stop
from feedask.assistant.agent.review import Review
from feedask.assistant.agent.statements import MARKERS
from feedask.assistant.agent.tool_runner import ToolRunner
from feedask.assistant.agent.transcript import Transcript
from feedask.assistant.answer import Answer
from feedask.assistant.checking.live_links import defang
from feedask.assistant.inquiry import Inquiry
from feedask.assistant.search.tools import Tools
from feedask.messages import say
from feedask.text.plain import shorten

UNUSABLE_REPLIES = 2  # How many may be asked for again.
TURNS_SHOWN = 3
SOURCES_LENGTH = 1200


class Agent:
    def __init__(
        self,
        inquiry: Inquiry,
        clients: list[ModelClient],
        budget: Budget,
        open_tools: Callable[[], AbstractContextManager[Tools]],
    ) -> None:
        self._inquiry, self._language = inquiry, inquiry.question.language
        self._runner = ToolRunner(inquiry, open_tools, budget)
        first = self._runner.present(inquiry.first_passages, are_openings=inquiry.question.intent == "news")
        self._transcript = Transcript(_system_prompt(inquiry, budget), inquiry.question.text, _history(inquiry), first)
        self._requester = Requester(inquiry, clients, budget, self._transcript)
        self._stop: Stop | None = None
        self._answer = Answer("answered")

    def run(self) -> Answer:
        try:
            self._answer = self._review(self._research() or self._last_answer())
            if self._answer.unverified and self._answer.status in ("answered", "partial"):
                self._repair()
        except Stop as stop:
            self._stop = stop
        except KeyboardInterrupt:
            self._stop = Stop("cancelled")
        self._inquiry.seen += self._runner.ledger.passages.values()
        return self._concluded()

    def _research(self) -> Reply | None:
        """Let the model use the tools until it writes a draft. None where a limit calls for the last answer first."""
        unusable = 0
        while not self._runner.is_repeating:
            try:
                reply = self._requester.request(is_last=False)
            except Stop as stop:
                if stop.reason in ("model_error", "cancelled"):
                    raise
                self._stop = stop
                return None
            if not reply.calls and not reply.problem:
                return reply
            if reply.problem:
                reply.calls = []  # Calls that were cut off are not run.
                self._transcript.add(reply, self._requester.client).notice = prompt(reply.problem)
                if (unusable := unusable + 1) > UNUSABLE_REPLIES:
                    raise Stop("model_error", "its replies were cut off or could not be read")
            else:
                results = self._runner.run(reply.calls)
                self._transcript.add(reply, self._requester.client).results = results
        self._stop = Stop("repeat")
        return None

    def _last_answer(self) -> Reply:
        reply = self._requester.request(is_last=True)
        assert self._stop
        if reply.calls or reply.problem:
            raise self._stop
        if not any(turn.reply.calls for turn in self._transcript.turns) and self._stop.reason != "time":
            self._stop = None  # No research was cut short: the model had asked for none.
        return reply

    def _review(self, reply: Reply) -> Answer:
        self._inquiry.tell("checking")
        self._transcript.add(reply, self._requester.client)
        models = self._inquiry.tools.retriever.models
        answer = Review(self._runner.ledger, self._inquiry.question, models).of(reply.text)
        verdicts = {"claims": list(map(asdict, answer.claims)), "unverified": list(map(asdict, answer.unverified))}
        self._inquiry.trace.append({"step": "verdicts", **verdicts})
        return answer

    def _repair(self) -> None:
        first = self._answer
        faults = "\n".join(f"- {shorten(each.text, 300)} ({each.reason})" for each in first.unverified[:10])
        self._transcript.turns[-1].notice = prompt("repair", faults=faults)
        with suppress(Stop):  # The first draft stands.
            reply = self._requester.request(is_last=True)
            if not reply.calls and not reply.problem:
                second = self._review(reply)
                if len(second.claims) >= len(first.claims) and (second.claims or second.status != "answered"):
                    self._answer = second
        if self._inquiry.cancelled.is_set():
            raise Stop("cancelled")

    def _concluded(self) -> Answer:
        answer = self._answer
        messages = self._transcript.messages(self._requester.client, as_text=False, is_last=False)
        self._inquiry.trace.append({"step": "messages", "messages": messages})
        answer.notes += sorted(self._requester.notes)
        if self._stop:
            why = say(self._language, self._stop.reason, cause=defang(str(self._stop)))
            answer.stop_reason = self._stop.reason
            answer.unfinished.append(say(self._language, "unfinished", why=why.rstrip(".")))
            answer.status = "partial" if answer.status == "answered" else answer.status
        return answer


def _system_prompt(inquiry: Inquiry, budget: Budget) -> str:
    now = inquiry.question.now
    sources = sorted(inquiry.tools.library.sources.values(), key=lambda source: not source.listed)
    named = shorten(
        ", ".join(f"{shorten(source.name, 40)} ({source.language})" for source in sources if source.language),
        SOURCES_LENGTH,
    )
    return prompt(
        "system",
        today=f"{now:%A %Y-%m-%d}",
        zone=f"UTC{now:%z}",
        sources=named,
        rounds=budget.rounds_left,
        tool_calls=budget.tool_calls_left,
        language="Chinese" if inquiry.question.language == "zh" else "the question's language",
        **MARKERS,
    )


def _history(inquiry: Inquiry) -> str:
    """Without their citation marks, which would look like refs."""
    said = (
        (each.understood, " ".join(claim.text for claim in each.claims) or each.answer)
        for each in inquiry.earlier[-TURNS_SHOWN:]
    )
    turns = "\n".join(f"Q: {shorten(question, 200)}\nA: {shorten(answer, 300)}" for question, answer in said)
    return prompt("history", turns=turns) if turns else ""
