"""Run a model's tool calls: together, each within a timeout, and each giving exactly one result."""

import json
import math
import threading
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import AbstractContextManager
from typing import Any

from feedask.assistant.agent.budget import Budget
from feedask.assistant.agent.ledger import Ledger
from feedask.assistant.agent.provider.replies import Call
from feedask.assistant.evidence import Evidence
from feedask.assistant.journal import Journal
from feedask.assistant.question.parsed import Kind
from feedask.assistant.search.registry import REGISTRY, Tool
from feedask.assistant.search.retrieval import Rankings
from feedask.assistant.search.tools import Page, Results, Tools
from feedask.errors import FeedaskError, UsageError
from feedask.messages import Message
from feedask.store.records import Article, Passage
from feedask.text.plain import iso

TOOL_SECONDS = 15.0
RESULT_BYTES = 8000
OPENING_LENGTH = 300
MOST_PARTS, PART_OVERHEAD = 40, 200  # Of an article that is to be summarised, and the bytes of labels on each.
Result = dict[str, Any]


class ToolRunner:
    def __init__(
        self, tools: Tools, journal: Journal, open_tools: Callable[[], AbstractContextManager[Tools]], budget: Budget
    ) -> None:
        self.ledger = Ledger()
        self.searches: list[Rankings] = []
        self._tools, self._journal, self._open_tools, self._budget = tools, journal, open_tools, budget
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
        self._journal.tell({"search": "searching", "read": "reading"}.get(tool.name, "listing"), what=what)
        future: Future[Results | Page] = Future()

        def work() -> None:
            try:
                with self._open_tools() as tools:
                    future.set_result(tool.function(tools.narrowed(self._tools.scope), **arguments))
            except Exception as error:
                future.set_exception(error)

        # A daemon, so that a call that overruns holds up neither the answer nor the exit.
        threading.Thread(target=work, daemon=True).start()
        return future

    def _finish(self, future: Future[Results | Page]) -> Result:
        if not future.done():
            return self._failure("the call timed out")
        if error := future.exception():
            unexpected = FeedaskError(Message("tool_failed", error=type(error).__name__))
            known = error if isinstance(error, FeedaskError) else unexpected
            return self._failure(str(known)) | {"status": known.status}
        outcome = future.result()
        if isinstance(outcome, Page):
            more = {"fetched": iso(outcome.article.fetched_at), "next_offset": outcome.next_offset}
            return self.present(outcome.items, size=2 * RESULT_BYTES) | more
        self._journal.tell("found", count=len(outcome.items))
        self.searches += [outcome.rankings] if outcome.rankings else []
        listed = self._tools.library.openings([item for item in outcome.items if isinstance(item, Article)])
        length = OPENING_LENGTH if listed else None
        if outcome.titles_only:
            length = 0
        shown = self.present(listed or [item for item in outcome.items if isinstance(item, Passage)], length)
        self.ledger.totals.add(outcome.total)
        more = {"next_offset": outcome.next_offset, "undated_left_out": outcome.undated_left_out}
        return shown | {"total": outcome.total} | {name: value for name, value in more.items() if value}

    def present_evidence(self, evidence: Evidence) -> Result:
        """What code has gathered, before the model's first turn."""
        kind, passages, limits = evidence.question.kind, evidence.passages, self._budget.limits
        if kind is Kind.SUMMARY and evidence.is_sure and passages:
            # The prompt is paid for in each round, and the second reading has the article too.
            size = min(limits.context_tokens * 2, limits.max_tokens // 2)
            parts = passages[:: math.ceil(len(passages) / MOST_PARTS)]
            text_size = sum(len(part.text.encode()) for part in parts) or 1
            share = min((size - PART_OVERHEAD * len(parts)) / text_size, 1)
            shown = [self.ledger.enter(part, max(math.ceil(len(part.text) * share), 80)) for part in parts]
            return {"status": "found", "results": shown}
        is_a_listing = kind in (Kind.NEWS, Kind.DIGEST, Kind.LIST, Kind.COUNT)
        result = self.present(passages, OPENING_LENGTH if is_a_listing else None, 2 * RESULT_BYTES)
        if evidence.total is not None:
            self.ledger.totals.add(evidence.total)
            result["total"] = evidence.total
        return result

    def present(self, passages: list[Passage], length: int | None = None, size: int = RESULT_BYTES) -> Result:
        """Each text is cut to `length`. With none, whole passages are given until they fill `size`."""
        shown: list[Result] = []
        for passage in passages:
            if length is None and sum(len(each.get("text", "").encode()) for each in shown) >= size:
                break
            shown.append(self.ledger.enter(passage, length))
        left = len(passages) - len(shown)
        cut = {"cut": f"{left} more results left out; narrow the query, or use since, until or source"} if left else {}
        return {"status": "found" if shown else "not_found", "results": shown} | cut

    def _failure(self, cause: str) -> Result:
        self._journal.tell("failed", cause=cause)
        return {"status": "error", "error": cause[:300]}
