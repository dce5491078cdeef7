"""Manage a home's list of sources."""

import asyncio
import re
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from feedask.app.status import library_if_any, source_health
from feedask.assistant.search.tools import describe
from feedask.errors import FeedaskError, UsageError, suggestion
from feedask.ingest.fetch.polling import current_address, new_fetcher
from feedask.ingest.links import host_of
from feedask.ingest.secrets import Secrets, without_secrets
from feedask.ingest.sources.edits import add_sources, change_source, remove_source
from feedask.ingest.sources.health import SourceHealth
from feedask.ingest.sources.opml import read_opml, write_opml
from feedask.ingest.sources.roster import FRESH_START, display_name
from feedask.ingest.sources.source_list import Source, feed_address, load_sources
from feedask.messages import Message
from feedask.settings import Home
from feedask.store.library import Library
from feedask.store.store_writer import StoreWriter, edit_store
from feedask.text.files import write_atomically
from feedask.text.plain import iso, one_line
from feedask.text.terms import squash

if TYPE_CHECKING:
    from feedask.ingest.sources.discovery import Discovered

STARTER = Path(__file__).parent.parent / "sources.yaml"


def start_home(home: Home) -> bool:
    """Put the starting list in the home, unless it has one. Says whether it did."""
    if home.sources_file.exists():
        return False
    write_atomically(home.sources_file, STARTER.read_text("utf-8"))
    return True


def add_source(home: Home, address: str, wanted: Source) -> tuple[Source, "Discovered"]:
    """Find and read the feed first, so that only one that works is added. `wanted` has all but its address."""
    found = _discover(home, address, wanted)
    tags = tuple(dict.fromkeys(filter(None, map(one_line, wanted.tags))))
    source = replace(wanted, name=one_line(wanted.name) or found.feed.title, url=found.url, tags=tags)
    if wanted.headers and host_of(found.url) != host_of(feed_address(address)):
        source = replace(source, headers={})  # They were meant for the site that was typed.
    if not add_sources(home.sources_file, [source]):
        raise FeedaskError(Message("listed_already", sources_file=home.sources_file))
    return source, found


def _discover(home: Home, address: str, wanted: Source) -> "Discovered":
    from feedask.ingest.sources.discovery import discover

    try:
        source = replace(wanted, url=feed_address(address))
    except ValueError:
        raise UsageError(Message("not_an_address")) from None
    has_scheme = bool(re.search("https?:|feeds:", address, re.IGNORECASE))
    return asyncio.run(discover(new_fetcher(home.settings()), source, int(time.time()), may_try_http=not has_scheme))


def find_source(home: Home, wanted: str) -> SourceHealth:
    """By its name, address or key."""
    listed, known = load_sources(home.sources_file), source_health(home)
    keys = {wanted, *(s.key for s in listed if wanted == s.path or (s.url and wanted.rstrip("/") == s.url.rstrip("/")))}
    matches = [each for each in known if each.key in keys or wanted in (each.name, each.label)]
    matches = matches or [each for each in known if squash(wanted) and squash(each.name) == squash(wanted)]
    if len(matches) > 1:
        raise UsageError(Message("several_sources", wanted=wanted, choices=", ".join(m.label for m in matches)))
    if not matches:
        raise UsageError(Message("no_such_source", hint=suggestion(wanted, (each.label for each in known))))
    return matches[0]


@contextmanager
def _changing(home: Home) -> Iterator[StoreWriter | None]:
    """Change the list and the store together, or neither. It does not wait for a running ingest to end."""
    before = home.sources_file.read_bytes()
    try:
        with edit_store(home.database) if home.database.exists() else nullcontext() as writer:
            yield writer
    except BaseException:
        if home.sources_file.read_bytes() != before:
            home.sources_file.write_bytes(before)
        raise


def drop_source(home: Home, wanted: str, *, delete_articles: bool) -> tuple[str, int]:
    """Returns its name, and how many articles were deleted."""
    source, deleted = find_source(home, wanted), 0
    with _changing(home) as writer:
        if not delete_articles:
            _remember_removed(home, source.key)
        remove_source(home.sources_file, source.key)
        if writer and source.id and delete_articles:
            deleted = writer.delete_source(source.id)
        elif writer and source.id:
            writer.update_source(source.id, listed=False)
    if delete_articles and home.removed_file.exists():
        remove_source(home.removed_file, source.key)
    return source.name, deleted


def _remember_removed(home: Home, key: str) -> None:
    """The store never holds an address, so a list of its own keeps what `restore_source` needs."""
    removed = [source for source in load_sources(home.sources_file) if source.key == key]
    add_sources(home.removed_file, removed, spelling_counts=True)


def restorable(home: Home) -> dict[str, Source]:
    return {source.key: source for source in load_sources(home.removed_file)} if home.removed_file.exists() else {}


def restore_source(home: Home, key: str) -> None:
    if not (source := restorable(home).get(key)):
        raise UsageError(Message("not_restorable"))
    add_sources(home.sources_file, [source], spelling_counts=True)
    remove_source(home.removed_file, key)


def edit_source(
    home: Home, wanted: str, name: str | None = None, tags: Sequence[str] | None = None, address: str = ""
) -> str:
    """Rename or tag a source, or say where it has moved to. Returns its name."""
    found = find_source(home, wanted)
    if not (source := next((each for each in load_sources(home.sources_file) if each.key == found.key), None)):
        raise UsageError(Message("source_removed", name=found.name))
    values: dict[str, Any] = {}
    if name is not None:
        values["name"] = one_line(name)
    if tags is not None:
        values["tags"] = tuple(dict.fromkeys(filter(None, map(one_line, tags))))
    if address:
        values |= {"url": _discover(home, address, replace(source, headers={})).url, "path": ""}
    changed = replace(source, **values)
    if changed.key != source.key and any(each.key == changed.key for each in source_health(home)):
        raise FeedaskError(Message("listed_already", sources_file=home.sources_file))
    if address and changed.place != source.place:
        values["headers"] = {}  # They were meant for the old host.
    with _changing(home) as writer:
        change_source(home.sources_file, source.key, values)
        if writer and found.id:
            shown = display_name(changed, writer.view().sources[found.id].title)
            writer.update_source(found.id, key=changed.key, name=shown, host=changed.place, tags=changed.tags)
            if address:
                writer.update_source(found.id, **FRESH_START)
    return changed.name or found.name


def import_opml(home: Home, path: Path, body: bytes) -> dict[str, Any]:
    sources, skipped = read_opml(path, body)
    added = add_sources(home.sources_file, sources, spelling_counts=True)
    return {"found": len(sources), "added": len(added), "already_listed": len(sources) - len(added), "skipped": skipped}


def export_opml(home: Home, *, with_secrets: bool) -> tuple[str, list[str]]:
    """The list as OPML, and a line for each thing that was left out."""
    names = {each.key: each.name for each in source_health(home)}
    with library_if_any(home) as library:
        states = {state.key: state for state in library.sources.values()} if library else {}
    sources: list[Source] = []
    notes: list[str] = []
    for source in load_sources(home.sources_file):
        name = names[source.key]
        if not source.url:
            notes.append(Message("export_no_path", name=name))
            continue
        # An address with variables stays as it is written, and one with a login stays where that login belongs.
        is_plain = "${" not in source.url and "@" not in source.url and not source.headers
        url = (current_address(source, states.get(source.key)) if is_plain else None) or source.url
        if source.headers:
            notes.append(Message("export_no_headers", name=name))
        if not with_secrets and without_secrets(url) != url:
            notes.append(Message("export_no_secrets", name=name))
            url, name = without_secrets(url), Secrets.of(url).mask(name)
        sources.append(replace(source, name=name, url=url))
    return write_opml(sources), notes


def export_articles(home: Home) -> Iterator[dict[str, Any]]:
    with Library.open(home.database) as library:
        for article in library.all_articles():
            more = {
                "author": ", ".join(article.authors),
                "categories": article.categories,
                "summary": article.summary,
                "fetched_at": iso(article.fetched_at),
            }
            yield describe(article, library.text_of(article.id)) | more
