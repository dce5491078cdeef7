"""Fetch a source's older entries, page by page: by RFC 5005's or JSON Feed's links, or by WordPress's `paged`."""

import asyncio
import time
from dataclasses import dataclass
from enum import StrEnum, auto

import httpx

from feedask.errors import FeedaskError
from feedask.ingest.entries import Feed
from feedask.ingest.fetch.http import Fetcher, FetchError
from feedask.ingest.fetch.polling import current_address, parse_reply, request_for
from feedask.ingest.links import host_of
from feedask.ingest.saving import Saver
from feedask.ingest.sources.source_list import Source, expand, secrets_of
from feedask.progress import Progress
from feedask.store.records import SourceState
from feedask.store.store_writer import StoreWriter

MAX_PAGES = 50  # For one source in one run.
PAUSE_SECONDS = 1.0
FINISHED = ""


class Reached(StrEnum):
    DONE = auto()
    MORE = auto()  # The limit on pages.
    UNSUPPORTED = auto()
    ERROR = auto()


@dataclass
class Backfilled:
    name: str
    status: Reached
    pages: int = 0
    new: int = 0
    error: str | None = None


class Backfill:
    """Each page is stored together with the address of the next, so a run goes on where the last one stopped."""

    def __init__(self, writer: StoreWriter, fetcher: Fetcher, source: Source, state: SourceState, now: int) -> None:
        self._writer, self._fetcher, self._source, self._state, self._now = writer, fetcher, source, state, now
        self._seen_pages: set[frozenset[int]] = set()

    def run(self, max_pages: int, progress: Progress) -> Backfilled:
        result = Backfilled(self._state.name, Reached.DONE)
        try:
            self._walk(result, max_pages, progress)
        except FeedaskError as error:
            result.status, result.error = Reached.ERROR, error.args[0]
        with self._writer.transaction():
            if self._writer.is_listed(self._state):
                self._writer.log(self._state.id, self._now, "backfill", result.error, new=result.new)
        return result

    def _walk(self, result: Backfilled, max_pages: int, progress: Progress) -> None:
        if self._state.backfill_next == FINISHED:
            return
        secrets = secrets_of(self._source)
        if self._state.backfill_next:
            address = secrets.unseal(self._state.backfill_next)
        elif not (address := self._first_older_page()):
            result.status = Reached.UNSUPPORTED
        while address and result.pages < max_pages:
            progress(self._state.name, result.pages, max_pages)
            time.sleep(PAUSE_SECONDS)
            feed = self._older_page(address)
            address = _next_page(feed, address) if feed else FINISHED
            with self._writer.transaction():
                if not self._writer.is_listed(self._state):
                    return
                saver = Saver(self._writer, self._state.id, self._now)
                saver.save_feed(feed.entries if feed else [], is_backfill=True)
                self._writer.update_source(self._state.id, backfill_next=address and secrets.seal(address))
            result.pages += bool(feed)
            result.new += saver.counts["new"]
        if address:
            result.status = Reached.MORE

    def _first_older_page(self) -> str:
        address = current_address(self._source, self._state) or expand(self._source.url)
        feed = self._fetch(address, from_content=False)
        self._seen_pages.add(_fingerprint(feed))
        return _next_page(feed, address)

    def _older_page(self, address: str) -> Feed | None:
        """None at the end: WordPress answers 404 there, and other servers repeat a page or send an empty one."""
        try:
            feed = self._fetch(address, from_content=host_of(address) != host_of(expand(self._source.url)))
        except FetchError as error:
            if error.http_status in (404, 410):
                return None
            raise
        if not feed.entries or _fingerprint(feed) in self._seen_pages:
            return None
        self._seen_pages.add(_fingerprint(feed))
        return feed

    def _fetch(self, address: str, from_content: bool) -> Feed:
        reply = asyncio.run(self._fetcher.get(request_for(self._source, address, from_content=from_content)))
        return parse_reply(reply, self._source, self._now)


def _fingerprint(feed: Feed) -> frozenset[int]:
    return frozenset(entry.keys.content for entry in feed.entries)


def _next_page(feed: Feed, address: str) -> str:
    url = httpx.URL(address)
    page = url.params.get("paged", "1")
    looks_like_wordpress = feed.is_wordpress or url.path.rstrip("/").endswith("/feed") or "feed" in url.params
    if feed.older_page or not looks_like_wordpress or not page.isdecimal():
        return feed.older_page
    return str(url.copy_set_param("paged", int(page) + 1))
