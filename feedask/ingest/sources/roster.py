"""Match the sources in sources.yaml with those in the store. A source is its address."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from feedask.ingest.sources.source_list import Source
from feedask.store.records import Sighting, SourceState
from feedask.store.store_writer import StoreWriter

_FORGOTTEN = ("etag", "last_modified", "body_hash", "moved_to", "retry_at", "last_error", "backfill_next")
FRESH_START = dict.fromkeys(_FORGOTTEN) | {"failures": 0, "gone": False}


def match_states(sources: list[Source], states: Iterable[SourceState]) -> list[SourceState | None]:
    by_key = {state.key: state for state in states}
    return [by_key.get(source.key) for source in sources]


def adopt_predecessor(
    writer: StoreWriter, source_id: int, stored: list[Sighting], size: int, *, is_folder: bool
) -> bool:
    """A new source is one that is no longer listed, moved, if it has most of that one's last entries and little else.

    `stored` has the entries that are like the `size` entries just read. In doubt, the old source stays as it was.
    """
    library = writer.view()
    new = library.sources[source_id]
    if new.last_success:
        return False
    shared = Counter(old.source_id for old in stored if not library.sources[old.source_id].listed)
    for old_id, common in shared.most_common():
        old = library.sources[old_id]
        likenesses = (old.name == new.name) + (old.title == new.title)
        is_mostly_shared = 2 * common > max(size, library.last_feed_size(old_id))
        has_moved_on = likenesses == 2 and common > 1 and not is_folder
        if has_moved_on or (is_mostly_shared and (likenesses or is_folder)):
            writer.merge_source(old_id, source_id)
            return True
    return False


def display_name(source: Source, title: str | None) -> str:
    return source.name or title or source.place


def enrol(writer: StoreWriter, sources: list[Source]) -> list[SourceState]:
    """Record the list as it now stands, and return each source's state."""
    ids = []
    with writer.transaction():
        states = writer.view().sources
        for source, state in zip(sources, match_states(sources, states.values()), strict=True):
            name = display_name(source, state.title if state else None)
            fields: dict[str, Any] = {"key": source.key, "name": name, "host": source.place, "tags": list(source.tags)}
            ids.append(state.id if state else writer.add_source(**fields))
            if state and not state.listed:
                writer.update_source(state.id, **fields, **FRESH_START, listed=True)
            elif state and (state.name, state.tags) != (name, fields["tags"]):
                writer.update_source(state.id, **fields)
        for state in states.values():
            if state.listed and state.id not in ids:
                writer.update_source(state.id, listed=False)
        states = writer.view().sources
    return [states[source_id] for source_id in ids]
