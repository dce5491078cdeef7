"""Match the sources in sources.yaml with those in the store, which outlive a new name or a new address."""

from collections.abc import Iterable
from typing import Any

from feedask.ingest.sources.source_list import Source
from feedask.store.records import SourceState
from feedask.store.store_writer import StoreWriter

_FRESH_START = dict.fromkeys(("etag", "last_modified", "body_hash", "moved_to", "retry_at")) | {
    "failures": 0,
    "gone": False,
}


def match_states(sources: list[Source], states: Iterable[SourceState]) -> list[SourceState | None]:
    """Each source's stored self: the one with its address, else one with its name whose address has gone."""
    by_key = {state.key: state for state in states}
    matched = [by_key.pop(source.key, None) for source in sources]
    by_name = {state.name: state for state in by_key.values()}
    return [state or by_name.pop(source.name, None) for source, state in zip(sources, matched, strict=True)]


def display_name(source: Source, title: str | None) -> str:
    return source.name or title or source.place


def enrol(writer: StoreWriter, sources: list[Source]) -> list[SourceState]:
    """Record the list as it now stands, and return each source's state."""
    states = writer.view().sources
    ids = []
    with writer.transaction():
        for source, state in zip(sources, match_states(sources, states.values()), strict=True):
            name = display_name(source, state.title if state else None)
            fields: dict[str, Any] = {"key": source.key, "name": name, "host": source.place, "tags": list(source.tags)}
            ids.append(state.id if state else writer.add_source(**fields))
            if state and (not state.listed or state.key != source.key):
                writer.update_source(state.id, **fields, **_FRESH_START, listed=True)
            elif state and (state.name, state.tags) != (name, fields["tags"]):
                writer.update_source(state.id, **fields)
        for state in states.values():
            if state.listed and state.id not in ids:
                writer.update_source(state.id, listed=False)
    states = writer.view().sources
    return [states[source_id] for source_id in ids]
