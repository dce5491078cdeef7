"""The agent loop: the model researches with the tools, writes a draft, and gets one chance to repair it."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import asdict

from feedask.assistant.agent.budget import Budget
from feedask.assistant.agent.prompting import prompt
from feedask.assistant.agent.provider.client import ModelClient
from feedask.assistant.agent.provider.replies import Reply
from feedask.assistant.agent.requests import Requester, Stop
from feedask.assistant.agent.review import Review
from feedask.assistant.agent.second_reading import Readings, read_verdicts, reading_request
from feedask.assistant.agent.statements import MARKERS
from feedask.assistant.agent.tool_runner import ToolRunner
from feedask.assistant.agent.transcript import Transcript
from feedask.assistant.answer import Answer, Status, StopReason
from feedask.assistant.checking.live_links import defang
from feedask.assistant.evidence import Draft, Evidence
from feedask.assistant.journal import Journal
from feedask.assistant.question.parsed import Kind, Question
from feedask.assistant.search.tools import Tools
from feedask.messages import Message, say
from feedask.store.library import Library
from feedask.text.plain import shorten

UNUSABLE_REPLIES = 2  # How many may be asked for again.
TURNS_SHOWN = 6
SOURCES_LENGTH = 1800


class Agent:
    def __init__(
        self,
        evidence: Evidence,
        tools: Tools,
        journal: Journal,
        earlier: Sequence[Answer],
        clients: list[ModelClient],
        budget: Budget,
        open_tools: Callable[[], AbstractContextManager[Tools]],
    ) -> None:
        question = self._question = evidence.question
        self._journal, self._language, self._models = journal, question.language, tools.retriever.models
        limits = ("rounds", "tool_calls", "seconds", "cost", "tokens")
        journal.record("budget", **{name: getattr(budget.limits, f"max_{name}") for name in limits})
        self._runner = ToolRunner(tools, journal, open_tools, budget)
        first = self._runner.present_evidence(evidence)
        asked = prompt("digest") if question.kind is Kind.DIGEST else question.text
        if question.kind not in (Kind.FACT, Kind.DIGEST) and evidence.is_sure:
            asked += prompt(f"kind_{question.kind}")
        system = _system_prompt(question, tools.library, budget, self._models is not None)
        self._transcript = Transcript(system, asked, _history(earlier), first, self._runner.ledger)
        self._budget, self._readings = budget, Readings()
        budget.holds_a_reading = not self._models
        self._requester = Requester(journal, clients, budget, self._transcript)
        self._stop: Stop | None = None
        self._answer = Answer(Status.ANSWERED)

    def run(self) -> Draft:
        try:
            self._check(self._research() or self._last_answer())
        except Stop as stop:
            self._stop = stop
        except KeyboardInterrupt:
            self._stop = Stop(StopReason.CANCELLED)
        return Draft(self._concluded(), list(self._runner.ledger.passages.values()), searches=self._runner.searches)

    def _research(self) -> Reply | None:
        """Let the model use the tools until it writes a draft. None where a limit calls for the last answer first."""
        unusable = 0
        while not self._runner.is_repeating:
            try:
                reply = self._requester.request(is_last=False)
            except Stop as stop:
                if stop.reason in (StopReason.MODEL_ERROR, StopReason.CANCELLED):
                    raise
                self._stop = stop
                return None
            if not reply.calls and not reply.problem:
                return reply
            if reply.problem:
                reply.calls = []  # Calls that were cut off are not run.
                self._transcript.add(reply, self._requester.client).notice = prompt(reply.problem)
                if (unusable := unusable + 1) > UNUSABLE_REPLIES:
                    raise Stop(StopReason.MODEL_ERROR, Message("replies_unusable"))
            else:
                results = self._runner.run(reply.calls)
                self._transcript.add(reply, self._requester.client).results = results
        self._stop = Stop(StopReason.REPEAT)
        return None

    def _last_answer(self) -> Reply:
        reply = self._requester.request(is_last=True)
        assert self._stop
        if reply.calls or reply.problem:
            raise self._stop
        if not any(turn.reply.calls for turn in self._transcript.turns) and self._stop.reason is not StopReason.TIME:
            self._stop = None  # No research was cut short: the model had asked for none.
        return reply

    def _check(self, draft: Reply) -> None:
        """Faults of form are repaired first, so that the one second reading is spent on the final sentences."""
        self._transcript.add(draft, self._requester.client)
        review = self._review(draft.text)
        may_repair = not review.has_faults_of_form
        if review.has_faults_of_form:
            review = self._repaired(review)
        if self._budget.holds_a_reading and review.readable:
            review = self._read_again(review)
        if may_repair and review.answer.unverified:
            self._repaired(review)
        if self._journal.cancelled.is_set():
            raise Stop(StopReason.CANCELLED)

    def _review(self, draft: str) -> Review:
        self._journal.tell("checking")
        review = Review(draft, self._runner.ledger, self._question, self._models, self._readings)
        self._answer = review.answer
        self._journal.record(
            "verdicts",
            claims=list(map(asdict, review.answer.claims)),
            unverified=list(map(asdict, review.answer.unverified)),
        )
        return review

    def _read_again(self, review: Review) -> Review:
        self._budget.holds_a_reading = False
        reply = self._requester.request_aside(reading_request(review.readable))
        self._readings = read_verdicts(reply.text, list(review.readable)) if reply and not reply.problem else {}
        return self._review(review.draft) if self._readings else review

    def _repaired(self, first: Review) -> Review:
        """The better of this draft and one more. The first stands if there is no room for another."""
        rounds_needed = 2 if self._budget.holds_a_reading and self._budget.limits.max_rounds > 2 else 1
        if not first.answer.has_spoken or self._budget.rounds_left < rounds_needed:
            return first
        # While a second reading is to come, what only the word check doubts is not yet a fault.
        is_pending = first.readable.keys() if self._budget.holds_a_reading else ()
        faults = [each for each in first.faults if each.text not in is_pending]
        listed = "\n".join(f"- {shorten(each.text, 300)}\n  Fault: {each.reason}." for each in faults[:10])
        self._transcript.turns[-1].notice = prompt("repair", faults=listed)
        with suppress(Stop):
            reply = self._requester.request(is_last=True)
            if not reply.calls and not reply.problem:
                self._transcript.add(reply, self._requester.client)
                second = self._review(reply.text)
                if second.worth >= first.worth and (second.worth or second.answer.status is not Status.ANSWERED):
                    return second
        self._answer = first.answer
        return first

    def _concluded(self) -> Answer:
        answer = self._answer
        messages = self._transcript.messages(self._requester.client, as_text=False, is_last=False)
        self._journal.record("messages", messages=messages)
        answer.notes += sorted(self._requester.notes)
        if self._stop:
            why = say(self._language, self._stop.reason, cause=defang(str(self._stop)))
            answer.stop_reason = self._stop.reason
            answer.unfinished.append(say(self._language, "unfinished", why=why.rstrip(".")))
            answer.status = Status.PARTIAL if answer.status is Status.ANSWERED else answer.status
        return answer


def _named_sources(library: Library) -> str:
    """Language by language, so that a long list of one leaves room for the others."""
    by_language: dict[str, list[str]] = {}
    for source in sorted(library.sources.values(), key=lambda source: not source.listed):
        if source.language:
            by_language.setdefault(source.language, []).append(shorten(source.name, 30))
    room = SOURCES_LENGTH // min(len(by_language) or 1, 3)
    return "; ".join(
        f"{len(names)} in {language}: {shorten(', '.join(names), room)}" for language, names in by_language.items()
    )


def _system_prompt(question: Question, library: Library, budget: Budget, reads_translations: bool) -> str:
    now = question.now
    return prompt(
        "system",
        today=f"{now:%A %Y-%m-%d}",
        zone=f"UTC{now:%z}",
        sources=_named_sources(library),
        translating="" if reads_translations else prompt("translating"),
        rounds=budget.rounds_left,
        tool_calls=budget.tool_calls_left,
        language="Chinese" if question.language == "zh" else "the question's language",
        **{str(role): marker for role, marker in MARKERS.items()},
    )


def _history(earlier: Sequence[Answer]) -> str:
    """Without their citation marks, which would look like refs."""
    turns = "\n".join(map(_turn, earlier[-TURNS_SHOWN:]))
    return prompt("history", turns=turns) if turns else ""


def _turn(answer: Answer) -> str:
    if answer.kind is Kind.CORRECTION:  # The user's own notes never go to a model.
        return "Q: (a correction)"
    said = " ".join(claim.text for claim in answer.claims) or answer.answer
    cited = "; ".join(dict.fromkeys(f"{c.article_id} {shorten(c.title, 60)}" for c in answer.citations[:8]))
    return f"Q: {shorten(answer.question, 300)}\nA: {shorten(said, 400)}" + (f"\nArticles: {cited}" if cited else "")
