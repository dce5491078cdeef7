"""Run a model's tool calls: together, each within a timeout, and each giving exactly one result."""

import json
import threading
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import AbstractContextManager
from typing import Any

from feedask.assistant.agent.budget import Budget
from feedask.assistant.agent.ledger import Ledger
from feedask.assistant.agent.provider.replies import Call
from feedask.assistant.inquiry import Inquiry
from feedask.assistant.search.registry import REGISTRY, Tool
from feedask.assistant.search.tools import Page, Results, Tools
from feedask.errors import FeedaskError, UsageError
from feedask.messages import Message
from feedask.store.records import Article, Passage
from feedask.text.plain import iso

TOOL_SECONDS = 15.0
RESULT_BYTES = 8000
OPENING_LENGTH = 300
Result = dict[str, Any]


class ToolRunner:
    def __init__(
        self, inquiry: Inquiry, open_tools: Callable[[], AbstractContextManager[Tools]], budget: Budget
    ) -> None:
        self.ledger = Ledger()
        self._inquiry, self._open_tools, self._budget = inquiry, open_tools, budget
        self._memory: dict[str, Result] = {}
        self._times_made: Counter[str] = Counter()

    @property
    def is_repeating(self) -> bool:
        return any(count >= 3 for count in self._times_made.values())

    def run(self, calls: list[Call]) -> list[Result]:
        keys, running = [], {}
        for call in calls:
            key = json.dumps([call.name, call.arguments], sort_keys=True)
            try:
                tool = REGISTRY.find(call.name)
                if call.arguments is None:
                    raise UsageError(Message("arguments_not_json"))
                arguments = tool.validate(call.arguments)
                key = json.dumps([call.name, arguments], sort_keys=True)
                if key not in self._memory and key not in running:
                    running[key] = self._start(tool, arguments)
            except UsageError as error:
                self._memory[key] = self._failure(str(error))
            self._times_made[key] += 1
            keys.append(key)
        wait(running.values(), max(min(TOOL_SECONDS, self._budget.seconds_left), 0))
        for key, future in running.items():
            self._memory[key] = self._finish(future)
        return [dict(self._memory[key]) for key in keys]

    def _start(self, tool: Tool, arguments: dict[str, Any]) -> Future[Results | Page]:
        if self._budget.tool_calls_left < 1 or self._budget.seconds_left <= 0:
            raise UsageError(Message("calls_used_up"))
        self._budget.usage.tool_calls += 1
        what = arguments.get("query") or arguments.get("article_id")
        self._inquiry.tell({"search": "searching", "read": "reading"}.get(tool.name, "listing"), what=what)
        future: Future[Results | Page] = Future()

        def work() -> None:
            try:
                with self._open_tools() as tools:
                    tools.scope = self._inquiry.tools.scope
                    future.set_result(tool.function(tools, **arguments))
            except Exception as error:
                future.set_exception(error)

        # A daemon, so that a call that overruns holds up neither the answer nor the exit.
        threading.Thread(target=work, daemon=True).start()
        return future

    def _finish(self, future: Future[Results | Page]) -> Result:
        if not future.done():
            return self._failure("the call timed out")
        if error := future.exception():
            known = (
                error
                if isinstance(error, FeedaskError)
                else FeedaskError(Message("tool_failed", error=type(error).__name__))
            )
            return self._failure(str(known)) | {"status": known.status}
        outcome = future.result()
        if isinstance(outcome, Page):
            more = {"fetched": iso(outcome.article.fetched_at), "next_offset": outcome.next_offset}
            return self.present(outcome.items) | more
        self._inquiry.tell("found", count=len(outcome.items))
        self._inquiry.searches += [outcome.rankings] if outcome.rankings else []
        listed = self._inquiry.tools.library.openings([item for item in outcome.items if isinstance(item, Article)])
        shown = self.present(
            listed or [item for item in outcome.items if isinstance(item, Passage)], are_openings=bool(listed)
        )
        return shown | ({"undated_left_out": outcome.undated_left_out} if outcome.undated_left_out else {})

    def present(self, passages: list[Passage], are_openings: bool = False) -> Result:
        shown: list[Result] = []
        for passage in passages:
            if not are_openings and sum(len(each["text"].encode()) for each in shown) >= RESULT_BYTES:
                break
            shown.append(self.ledger.enter(passage, OPENING_LENGTH if are_openings else None))
        left = len(passages) - len(shown)
        cut = {"cut": f"{left} more results left out; narrow the query, or use since, until or source"} if left else {}
        return {"status": "found" if shown else "not_found", "results": shown} | cut

    def _failure(self, cause: str) -> Result:
        self._inquiry.tell("failed", cause=cause)
        return {"status": "error", "error": cause[:300]}
