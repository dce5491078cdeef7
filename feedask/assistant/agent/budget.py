"""What one question may spend. Every method decides before the spending."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from feedask.assistant.answer import StopReason, Usage
from feedask.settings import Settings

MIN_REPLY_TOKENS = 200
LAST_REPLY_TOKENS = 400
RESULT_TOKENS = 1500  # What one more round of tool results is expected to add to the last prompt.
READING_TOKENS = 1500
LAST_SHARE = 0.25  # Of the time, kept for the last answer.
WRAP_UP_SECONDS = 0.3


class Price(NamedTuple):
    """Dollars a token."""

    input: float
    output: float


class Allowance(NamedTuple):
    reply_tokens: int
    seconds: float


@dataclass
class Budget:
    limits: Settings
    usage: Usage
    clock: Callable[[], float]
    started: float
    spent: float = 0  # The cost as far as it is known.
    slowest: float = 0
    holds_a_reading: bool = False  # Whether a second reading is still to come, and has its share kept.

    @property
    def seconds_left(self) -> float:
        return self.started + self.limits.max_seconds - WRAP_UP_SECONDS - self.clock()

    @property
    def seconds_for_research(self) -> float:
        return self.seconds_left - max(self.limits.max_seconds * LAST_SHARE, self.slowest)

    @property
    def rounds_left(self) -> int:
        return self.limits.max_rounds - self.usage.rounds

    @property
    def tool_calls_left(self) -> int:
        return self.limits.max_tool_calls - self.usage.tool_calls

    def allow(self, prompt_tokens: int, price: Price | None, *, is_last: bool) -> Allowance | StopReason:
        """What the next request may use, or the limit that forbids it.

        Any request but the last must leave the last one its round, time, tokens and money, and the second reading its.
        """
        inputs = prompt_tokens if is_last else 2 * prompt_tokens + RESULT_TOKENS
        outputs = 0 if is_last else LAST_REPLY_TOKENS
        rounds = 1 if is_last else 2
        # Where a limit is too tight for both, the answer matters more than its reading.
        if self.holds_a_reading and not is_last and self.usage.rounds:
            inputs, outputs, rounds = inputs + READING_TOKENS, outputs + MIN_REPLY_TOKENS, rounds + 1
        by_tokens = self.limits.max_tokens - self.usage.tokens - inputs - outputs
        by_cost = math.inf if self.spent < self.limits.max_cost or price else 0
        if price and any(price):
            by_cost = (self.limits.max_cost - self.spent - inputs * price.input) / max(price.output, 1e-15) - outputs
        seconds = self.seconds_left if is_last else self.seconds_for_research
        exhausted = {
            StopReason.ROUNDS: self.rounds_left < rounds,
            StopReason.TOOL_CALLS: not is_last and self.tool_calls_left < 1,
            StopReason.TIME: seconds <= 0,
            StopReason.COST: by_cost < MIN_REPLY_TOKENS,
            StopReason.TOKENS: by_tokens < MIN_REPLY_TOKENS,
        }
        limit = next((name for name, is_reached in exhausted.items() if is_reached), None)
        return limit or Allowance(int(min(self.limits.reply_tokens, by_tokens, by_cost)), seconds)

    def charge(self, tokens: int, cost: float | None) -> None:
        self.usage.tokens += tokens
        self.spent += cost or 0
        self.usage.cost_usd = None if cost is None or self.usage.cost_usd is None else round(self.spent, 8)
