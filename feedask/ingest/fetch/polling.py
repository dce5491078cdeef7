"""Get and parse one source, on the event loop and with no database."""

import asyncio
import hashlib
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import tzinfo
from pathlib import Path
from typing import Any

from feedask.errors import FeedaskError
from feedask.ingest.entries import Feed
from feedask.ingest.fetch.http import Fetcher, Request, Response
from feedask.ingest.parse.workers import Workers
from feedask.ingest.secrets import masked
from feedask.ingest.sources.source_list import Source, expand, secrets_of
from feedask.messages import Message
from feedask.settings import Settings
from feedask.store.records import SourceState


@dataclass
class Poll:
    """`feed` is None when nothing has changed. `state` is stored with the entries, never before them."""

    feed: Feed | None = None
    state: dict[str, Any] = field(default_factory=dict)
    is_folder: bool = False
    is_rezoned: bool = False


def request_for(source: Source, url: str | None = None, **more: Any) -> Request:
    configured = expand(source.url)
    headers = {name: expand(value) for name, value in source.headers.items()}
    return Request(url or configured, configured, headers, proxy=expand(source.proxy), **more)


def current_address(source: Source, state: SourceState | None) -> str | None:
    """Where a permanent redirect has led, if one has."""
    return secrets_of(source).unseal(state.moved_to) if state and state.moved_to else None


def parse_reply(reply: Response, source: Source, now: int) -> Feed:
    from feedask.ingest.parse.feeds import Origin, parse_feed

    secrets = secrets_of(source)
    try:
        return parse_feed(
            reply.body, Origin(now, reply.url, reply.headers.get("content-type"), source.timezone, secrets)
        )
    except FeedaskError as error:
        raise masked(error, secrets.after_redirect(reply.url)) from None


class Poller:
    def __init__(self, home: Path, fetcher: Fetcher, settings: Settings, now: int, force: bool) -> None:
        self._home, self._fetcher, self._now, self._force = home, fetcher, now, force
        self._max_mb, self._zone = settings.max_feed_mb, settings.zone
        self.workers = Workers()

    async def poll(self, source: Source, state: SourceState, known: set[int]) -> Poll:
        """`known` has the content hashes that are stored already, and need no indexing."""
        if source.url:
            return await self._poll_address(source, state, known)
        path = self._home / Path(source.path).expanduser()
        try:
            if path.is_dir():
                return await asyncio.to_thread(
                    _poll_folder, path, source, state, source.timezone or self._zone, self._now
                )
            if path.stat().st_size > self._max_mb * 2**20:
                raise FeedaskError(Message("feed_file_too_large", path=path, limit=self._max_mb))
            body = path.read_bytes()
        except OSError as error:
            raise FeedaskError(Message("cannot_read", path=error.filename, strerror=error.strerror)) from error
        return await self._parse_if_changed(body, source, state, known)

    async def _poll_address(self, source: Source, state: SourceState, known: set[int]) -> Poll:
        is_settled = not self._force and not _is_rezoned(source, state)
        stored = {"if-none-match": state.etag, "if-modified-since": state.last_modified}
        validators = {name: value for name, value in stored.items() if value and value.isascii() and is_settled}
        secrets, address = secrets_of(source), current_address(source, state)
        reply = await self._fetcher.get(request_for(source, address, validators=validators))
        sent = {"etag": reply.headers.get("etag"), "last_modified": reply.headers.get("last-modified")}
        sent = {name: value if value and secrets.mask(value) == value else None for name, value in sent.items()}
        if reply.status == 304:
            return Poll(state={name: value for name, value in sent.items() if value})
        content_type = reply.headers.get("content-type")
        try:
            poll = await self._parse_if_changed(
                reply.body, source, state, known, url=reply.url, content_type=content_type, secrets=secrets
            )
        except FeedaskError as error:
            raise masked(error, secrets.after_redirect(reply.url)) from None
        moved_to = reply.moved_to or address
        poll.state |= sent | {"moved_to": secrets.seal(moved_to) if moved_to else None}
        return poll

    async def _parse_if_changed(
        self, body: bytes, source: Source, state: SourceState, known: set[int], **origin: Any
    ) -> Poll:
        body_hash = f"{source.timezone} {hashlib.sha256(body).hexdigest()}"
        if body_hash == state.body_hash:
            return Poll()
        feed = await self.workers.parse(body, origin | {"now": self._now, "zone": source.timezone}, known)
        return Poll(feed, {"body_hash": body_hash}, is_rezoned=_is_rezoned(source, state))


def _is_rezoned(source: Source, state: SourceState) -> bool:
    """Whether its `timezone` has changed since it was parsed, so that its dates must be read again."""
    return bool(state.body_hash and not state.body_hash.startswith(f"{source.timezone} "))


def _poll_folder(path: Path, source: Source, state: SourceState, zone: tzinfo, now: int) -> Poll:
    from feedask.ingest.parse.notes import parse_folder, read_folder

    folder = read_folder(path)
    body_hash = f"{source.timezone} {folder.digest} {zone}"
    if body_hash == state.body_hash:
        return Poll()
    return Poll(parse_folder(folder, zone, now), {"body_hash": body_hash}, is_folder=True)


def new_fetcher(settings: Settings, clock: Callable[[], float] = time.time) -> Fetcher:
    return Fetcher(settings.fetch_seconds, settings.max_feed_mb, clock)
