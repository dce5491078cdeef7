"""One ingest: poll the sources at once, and store each as it arrives, in a transaction of its own."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing
from dataclasses import dataclass, field
from enum import StrEnum, auto
from itertools import islice, zip_longest
from typing import Any

from anyio.from_thread import BlockingPortal, start_blocking_portal

from feedask.errors import FeedaskError
from feedask.ingest.entries import FUTURE_SECONDS
from feedask.ingest.fetch.full_text import fetch_pages
from feedask.ingest.fetch.http import Fetcher, FetchError, HostRestingError
from feedask.ingest.fetch.polling import Poll, Poller
from feedask.ingest.saving import Saver
from feedask.ingest.sources.roster import display_name, enrol
from feedask.ingest.sources.source_list import Source
from feedask.messages import Message
from feedask.progress import Progress
from feedask.settings import Home, Settings
from feedask.store.records import SourceState
from feedask.store.store_writer import StoreWriter
from feedask.text.plain import iso

IN_FLIGHT = 32  # Fetched or parsed but not yet stored. This bounds memory.
FIRST_BACKOFF_SECONDS, MAX_BACKOFF_SECONDS = 900, 86_400
Job = tuple[Source, SourceState]


class Polled(StrEnum):
    OK = auto()
    NOT_MODIFIED = auto()
    SKIPPED = auto()
    ERROR = auto()


@dataclass
class SourceResult:
    name: str
    status: Polled
    entries: int = 0
    new: int = 0
    deleted: int = 0
    error: str | None = None
    warnings: list[str] = field(default_factory=list)


@dataclass
class Report:
    new: int = 0
    updated: int = 0
    duplicates: int = 0
    deleted: int = 0
    failed: int = 0
    pages: int = 0
    unembedded: int = 0
    warnings: list[str] = field(default_factory=list)
    sources: list[SourceResult] = field(default_factory=list)

    @property
    def exit_code(self) -> int:
        if not self.failed:
            return 0
        return 3 if any(result.status in (Polled.OK, Polled.NOT_MODIFIED) for result in self.sources) else 1


def backoff_seconds(failures: int, status: int | None) -> int:
    """One failure may be a bad minute, and costs no poll, unless the server said that it is overloaded."""
    doublings = failures - (1 if status == 503 else 2)
    return 0 if doublings < 0 else min(FIRST_BACKOFF_SECONDS << min(doublings, 10), MAX_BACKOFF_SECONDS)


class Ingest:
    def __init__(
        self, home: Home, settings: Settings, writer: StoreWriter, fetcher: Fetcher, now: int, force: bool
    ) -> None:
        self._settings, self._writer, self._fetcher, self._now, self._force = settings, writer, fetcher, now, force
        self._poller = Poller(home.path, fetcher, settings, now, force)
        self._counts: Counter[str] = Counter()

    def run(self, sources: list[Source], progress: Progress, only: list[Source] | None = None) -> Report:
        with self._writer.transaction():
            self._writer.forget_future_waits(self._now)
            self._writer.articles.date_what_has_come(self._now + FUTURE_SECONDS)
        jobs = list(zip(sources, enrol(self._writer, sources), strict=True))
        jobs = [job for job in jobs if only is None or job[0] in only]
        resting = self._writer.resting_hosts(self._now)
        self._fetcher.resting = {} if self._force else dict(resting)
        results = {state.id: result for source, state in jobs if (result := self._skipped(source, state))}
        with closing(self._poller.workers), start_blocking_portal() as portal:
            for (source, state), outcome in self._polls(portal, [job for job in jobs if job[1].id not in results]):
                results[state.id] = self._record(source, state, outcome)
                progress("feeds", len(results), len(jobs))
            by_id = {state.id: source for source, state in jobs}
            seconds = self._settings.full_text_seconds
            pages = fetch_pages(self._writer, portal, self._fetcher, by_id, self._now, seconds, progress)
        if self._fetcher.resting != resting:
            with self._writer.transaction():
                self._writer.save_resting_hosts(self._fetcher.resting)
        ordered = [results[state.id] for _, state in jobs]
        failed = sum(result.status is Polled.ERROR for result in ordered)
        counts: dict[str, Any] = dict(self._counts)
        return Report(**counts, failed=failed, pages=pages, sources=ordered)

    def _skipped(self, source: Source, state: SourceState) -> SourceResult | None:
        retry_at = max(state.retry_at or 0, self._fetcher.resting.get(source.place, 0))
        if self._force or not (state.gone or retry_at > self._now):
            return None
        cause = state.last_error or Message("host_resting", host=source.place)
        why = (
            Message("skipped_gone", cause=cause)
            if state.gone
            else Message("skipped_until", cause=cause, time=iso(retry_at))
        )
        return SourceResult(state.name, Polled.SKIPPED, error=why)

    def _polls(self, portal: BlockingPortal, jobs: list[Job]) -> Iterator[tuple[Job, Future[Poll]]]:
        by_host = defaultdict(list)
        # The longest unread go first, or a host that allows only a few requests would always serve the same feeds.
        for job in sorted(jobs, key=lambda job: job[1].last_success or 0):
            by_host[job[0].place if job[0].url else ""].append(job)
        # Hosts take turns, so that one with many feeds does not fill every place.
        waiting = (job for turn in zip_longest(*by_host.values()) for job in turn if job)
        running: dict[Future[Poll], Job] = {}
        while True:
            for source, state in islice(waiting, IN_FLIGHT - len(running)):
                known = self._writer.articles.contents_of(state.id)
                running[portal.start_task_soon(self._poller.poll, source, state, known)] = source, state
            if not running:
                return
            done = wait(running, return_when=FIRST_COMPLETED).done
            first = next(future for future in running if future in done)
            yield running.pop(first), first

    def _record(self, source: Source, state: SourceState, outcome: Future[Poll]) -> SourceResult:
        error = outcome.exception()
        if not error:
            try:
                return self._logged(state, lambda: self._record_success(source, state, outcome.result()))
            except FeedaskError as refusal:
                if refusal.__cause__:  # The store itself has failed.
                    raise
                error = refusal
        if isinstance(error, HostRestingError):
            return self._logged(state, lambda: SourceResult(state.name, Polled.SKIPPED, error=error.args[0]))
        return self._logged(state, lambda: self._record_failure(source, state, error))

    def _logged(self, state: SourceState, record: Callable[[], SourceResult]) -> SourceResult:
        with self._writer.transaction():
            if not self._writer.is_listed(state):
                return SourceResult(state.name, Polled.SKIPPED, error=Message("removed_meanwhile"))
            result = record()
            deleted = [Message("notes_deleted", count=result.deleted)] if result.deleted else []
            detail = result.error or "; ".join([*deleted, *result.warnings[:3]]) or None
            self._writer.log(state.id, self._now, result.status, detail, result.entries, result.new)
        return result

    def _record_failure(self, source: Source, state: SourceState, error: BaseException) -> SourceResult:
        # Whatever one feed provokes must not stop the others. A foreign error's own text might hold the address.
        cause = error.args[0] if isinstance(error, FeedaskError) else Message("unexpected", error=type(error).__name__)
        status = error.http_status if isinstance(error, FetchError) else None
        retry_at = self._fetcher.resting.get(source.place) or self._now + backoff_seconds(state.failures + 1, status)
        self._writer.update_source(
            state.id,
            last_error=cause,
            failures=state.failures + 1,
            gone=status == 410,
            retry_at=retry_at if source.url else None,
            moved_to=state.moved_to if state.failures < 3 else None,  # By then the configured address may know better.
        )
        return SourceResult(state.name, Polled.ERROR, error=cause)

    def _record_success(self, source: Source, state: SourceState, poll: Poll) -> SourceResult:
        fields: dict[str, Any] = {
            "last_success": self._now,
            "failures": 0,
            "gone": False,
            "last_error": None,
            "retry_at": None,
        }
        result = SourceResult(state.name, Polled.NOT_MODIFIED)
        if feed := poll.feed:
            name = display_name(source, feed.title)
            self._writer.update_source(state.id, name=name, title=feed.title, language=feed.language)
            saver = Saver(self._writer, state.id, self._now, poll.is_rezoned)
            if poll.is_folder:
                saver.save_folder(feed)
            else:
                saver.save_feed(feed.entries)
            self._counts += saver.counts
            result = SourceResult(
                name, Polled.OK, feed.held, saver.counts["new"], saver.counts["deleted"], warnings=feed.refused
            )
            if saver.found_news:
                fields["last_new"] = self._now
        self._writer.update_source(state.id, **fields, **poll.state)
        return result
