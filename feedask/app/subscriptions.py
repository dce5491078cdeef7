"""Manage a home's list of sources."""

import asyncio
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from feedask.app.status import source_health
from feedask.assistant.search.tools import describe
from feedask.errors import FeedaskError, UsageError, suggestion
from feedask.ingest.entries import Feed
from feedask.ingest.links import without_secrets
from feedask.ingest.sources.edits import add_sources, remove_source
from feedask.ingest.sources.opml import read_opml, write_opml
from feedask.ingest.sources.source_list import Source, feed_address, load_sources
from feedask.messages import Message
from feedask.settings import Home
from feedask.store.library import Library
from feedask.store.store_writer import open_writer
from feedask.text.files import write_atomically
from feedask.text.plain import iso, one_line
from feedask.text.terms import squash

STARTER = Path(__file__).parent.parent / "sources.yaml"


def start_home(home: Home) -> bool:
    """Put the starting list in the home, unless it has one. Says whether it did."""
    if home.sources_file.exists():
        return False
    write_atomically(home.sources_file, STARTER.read_text("utf-8"))
    return True


def add_source(
    home: Home, address: str, name: str = "", tags: tuple[str, ...] = (), full_text: str = "auto"
) -> tuple[Source, Feed]:
    """Find and read the feed first, so that only one that works is added."""
    from feedask.ingest.fetch.http import Fetcher
    from feedask.ingest.sources.discovery import discover

    try:
        url = feed_address(address)
    except ValueError:
        raise UsageError(Message("not_an_address")) from None
    settings = home.settings()
    url, feed = asyncio.run(
        discover(Fetcher(settings.fetch_seconds, settings.max_feed_mb, time.time), url, int(time.time()))
    )
    source = Source(
        one_line(name) or feed.title, url, tags=tuple(filter(None, map(one_line, tags))), full_text=full_text
    )
    if not add_sources(home.sources_file, [source]):
        raise FeedaskError(Message("listed_already", sources_file=home.sources_file))
    return source, feed


def drop_source(home: Home, wanted: str, *, delete_articles: bool) -> tuple[str, int]:
    """Remove the source with this name, address or key. Returns its name, and how many articles were deleted."""
    listed, known = load_sources(home.sources_file), source_health(home)
    keys = {
        wanted,
        *(s.key for s in listed if wanted == s.path or (s.url and wanted.rstrip("/") == s.url.rstrip("/"))),
    }
    matches = [each for each in known if each.key in keys or each.name == wanted]
    matches = matches or [each for each in known if squash(each.name) == squash(wanted) != ""]
    if len(matches) > 1:
        raise UsageError(Message("several_sources", wanted=wanted, choices=", ".join(m.key for m in matches)))
    if not matches:
        raise UsageError(Message("no_such_source", hint=suggestion(wanted, (each.name for each in known))))
    if not home.database.exists():
        remove_source(home.sources_file, matches[0].key)
        return matches[0].name, 0
    with open_writer(home.database) as writer, writer.transaction():
        deleted = 0
        if matches[0].id and delete_articles:
            deleted = writer.delete_source(matches[0].id)
        elif matches[0].id:
            writer.update_source(matches[0].id, listed=False)
        remove_source(home.sources_file, matches[0].key)
    return matches[0].name, deleted


def import_opml(home: Home, path: Path) -> dict[str, Any]:
    sources, skipped = read_opml(path)
    added = add_sources(home.sources_file, sources, spelling_counts=True)
    return {"found": len(sources), "added": len(added), "already_listed": len(sources) - len(added), "skipped": skipped}


def export_opml(home: Home, *, with_secrets: bool) -> tuple[str, list[str]]:
    """The list as OPML, and a line for each thing that was left out."""
    names = {each.key: each.name for each in source_health(home)}
    sources, notes = [], []
    for source in load_sources(home.sources_file):
        url = source.url if with_secrets else without_secrets(source.url)
        if not source.url:
            notes.append(f"{names[source.key]}: left out, since OPML has no place for a path")
            continue
        if url != source.url:
            notes.append(f"{names[source.key]}: credentials left out; --with-secrets keeps them")
        sources.append(replace(source, name=names[source.key], url=url))
    return write_opml(sources), notes


def export_articles(home: Home) -> Iterator[dict[str, Any]]:
    with Library.open(home.database) as library:
        for article in library.all_articles():
            more = {"author": article.author, "summary": article.summary, "fetched_at": iso(article.fetched_at)}
            yield describe(article, library.text_of(article.id)) | more
