"""Parse large feeds on other cores."""

import asyncio
import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from typing import Any

from feedask.errors import FeedaskError
from feedask.ingest.entries import Feed
from feedask.ingest.parse.slices import slice_feed
from feedask.messages import Message
from feedask.processes import serve_parent

WORTH_PROCESSES_BYTES = 500_000  # Until a run has met this much, starting them costs more than it saves.
WORKERS = min(os.cpu_count() or 1, 6)


class Workers:
    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None
        self._bytes_seen = 0

    async def parse(self, body: bytes, origin: dict[str, Any], known: set[int]) -> Feed:
        self._bytes_seen += len(body)
        if self._bytes_seen < WORTH_PROCESSES_BYTES:
            return await asyncio.to_thread(_parse_and_index, body, origin, known)
        if slices := slice_feed(body):
            parsing = (self._on_another_core(each, origin, known) for each in slices.bodies)
            with suppress(FeedaskError):  # Parsing the whole then tells what is wrong with it.
                if feed := slices.join(await asyncio.gather(*parsing)):
                    return feed
        return await self._on_another_core(body, origin, known)

    async def _on_another_core(self, body: bytes, origin: dict[str, Any], known: set[int]) -> Feed:
        # Spawned, because forking a process that has threads and an open database is not safe.
        self._pool = self._pool or ProcessPoolExecutor(WORKERS, multiprocessing.get_context("spawn"), serve_parent)
        try:
            return await asyncio.wrap_future(self._pool.submit(_parse_and_index, body, origin, known))
        except BrokenProcessPool as error:
            self._pool = None
            raise FeedaskError(Message("worker_died")) from error

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)


def _parse_and_index(body: bytes, origin: dict[str, Any], known: set[int]) -> Feed:
    from feedask.ingest.parse.feeds import Origin, parse_feed

    feed = parse_feed(body, Origin(**origin))
    for entry in feed.entries:
        if entry.keys.content not in known:
            _ = entry.body  # Made and remembered here, so that the one writer need not make it.
    return feed
