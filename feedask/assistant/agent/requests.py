"""Get one reply from the model within the budget: retries, the fallback model, and fitting the context."""

from dataclasses import asdict

from feedask.assistant.agent.budget import Allowance, Budget
from feedask.assistant.agent.provider.client import ModelClient
from feedask.assistant.agent.provider.replies import Failure, ModelError, Reply, estimate_tokens
from feedask.assistant.agent.transcript import ChatMessage, Transcript
from feedask.assistant.answer import StopReason
from feedask.assistant.journal import Journal
from feedask.assistant.search.registry import REGISTRY
from feedask.messages import Message, say

TRIES = 3
FIRST_WAIT_SECONDS = 0.5


class Stop(Exception):
    """The loop cannot go on as it was."""

    def __init__(self, reason: StopReason, cause: str = "") -> None:
        super().__init__(cause)
        self.reason = reason


class Requester:
    def __init__(self, journal: Journal, clients: list[ModelClient], budget: Budget, transcript: Transcript) -> None:
        self.client, *self._fallbacks = clients
        self.notes: set[str] = set()
        self._journal, self._budget, self._transcript = journal, budget, transcript
        self._context_tokens = budget.limits.context_tokens
        self._undercount = 1.0  # How far the server's count has exceeded our estimate.

    def request(self, *, is_last: bool) -> Reply:
        failures, cause = 0, ""
        while True:
            messages, tools, estimate = self._fitted(is_last)
            allowance = self._budget.allow(int(estimate * self._undercount), self.client.pricing.price, is_last=is_last)
            if self._journal.cancelled.is_set():
                raise Stop(StopReason.CANCELLED)
            if isinstance(allowance, StopReason):
                raise Stop(StopReason.MODEL_ERROR if cause and is_last else allowance, cause)
            try:
                return self._send(messages, tools, estimate, allowance)
            except ModelError as error:
                self._note_failure(error, estimate)
                if error.kind in (Failure.TIME, Failure.CANCELLED):
                    if error.kind is Failure.TIME and self._fallbacks:
                        self._fall_back(Message("no_reply_in_time"))
                    raise Stop(StopReason(error.kind)) from error
                cause = str(error)
                self._journal.tell("failed", cause=cause)
                failures = self._recover(error, failures + 1, estimate)

    def request_aside(self, messages: list[ChatMessage]) -> Reply | None:
        """One try at a request that is no part of the conversation. None if it cannot be made."""
        estimate = estimate_tokens(messages)
        allowance = self._budget.allow(int(estimate * self._undercount), self.client.pricing.price, is_last=True)
        if isinstance(allowance, StopReason) or self._journal.cancelled.is_set():
            return None
        try:
            return self._send(messages, [], estimate, allowance)
        except ModelError as error:
            self._note_failure(error, estimate)
            return None

    def _note_failure(self, error: ModelError, estimate: int) -> None:
        self._journal.record("error", kind=error.kind, cause=str(error))
        if error.kind in (Failure.TIME, Failure.CANCELLED):  # It may be billed all the same.
            self._budget.charge(estimate, self.client.pricing.cost(estimate, 0))

    def _fitted(self, is_last: bool) -> tuple[list[ChatMessage], list[ChatMessage], int]:
        tools = [] if is_last or self.client.calls_as_text else REGISTRY.for_model()
        while True:
            messages = self._transcript.messages(self.client, as_text=self.client.calls_as_text, is_last=is_last)
            estimate = estimate_tokens([messages, tools])
            allowance = self._budget.allow(int(estimate * self._undercount), self.client.pricing.price, is_last=True)
            is_too_dear = is_last and allowance in (StopReason.TOKENS, StopReason.COST)
            if (estimate <= self._context_tokens and not is_too_dear) or not self._transcript.shorten_oldest():
                return messages, tools, estimate

    def _send(
        self, messages: list[ChatMessage], tools: list[ChatMessage], estimate: int, allowance: Allowance
    ) -> Reply:
        budget, language = self._budget, self._journal.language
        budget.usage.rounds += 1
        self._journal.tell("thinking")
        self._journal.record("request", model=self.client.model, tools=bool(tools), **allowance._asdict())
        started = budget.clock()
        try:
            reply = self.client.complete(messages, tools, allowance, self._journal.cancelled)
        except KeyboardInterrupt:
            raise ModelError(Failure.CANCELLED) from None
        budget.slowest = max(budget.slowest, budget.clock() - started)
        if not reply.input_tokens:
            reply.input_tokens = estimate
            reply.output_tokens = min(estimate_tokens(asdict(reply)), allowance.reply_tokens)
            self.notes.add(say(language, "estimated"))
        elif estimate > 4096 and reply.input_tokens < estimate * 0.45:
            self.notes.add(say(language, "truncated"))
        self._undercount = max(self._undercount, reply.input_tokens / estimate)
        budget.charge(reply.input_tokens + reply.output_tokens, self.client.pricing.settle(reply))
        self._journal.record(
            "reply", calls=[[call.name, call.arguments] for call in reply.calls], **asdict(budget.usage)
        )
        if reply.is_withheld:
            raise ModelError(Failure.FATAL, Message("reply_withheld"))
        return reply

    def _recover(self, error: ModelError, failures: int, estimate: int) -> int:
        """Change what can be changed before the next try, or stop. Returns the failures that now count."""
        wait = FIRST_WAIT_SECONDS * failures if error.retry_after is None else max(error.retry_after, 0)
        may_retry = failures < (2 if self._fallbacks else TRIES) and self._budget.rounds_left > len(self._fallbacks)
        if self.client.adapt_to(error):
            return failures - 1
        if error.kind is Failure.OVERFLOW and may_retry and self._transcript.shorten_oldest():
            self._context_tokens = estimate // 2
        elif error.kind is Failure.TRANSIENT and may_retry and wait < self._budget.seconds_for_research:
            self._journal.cancelled.wait(wait)
        elif self._fallbacks:
            self._fall_back(str(error))
            return 0
        else:
            raise Stop(StopReason.MODEL_ERROR, str(error))
        return failures

    def _fall_back(self, cause: str) -> None:
        self.client = self._fallbacks.pop()
        self.notes.add(say(self._journal.language, "fallback_model", model=self.client.model, cause=cause))
