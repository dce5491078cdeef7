"""How each source is doing."""

from collections import Counter
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from itertools import pairwise
from statistics import median

from feedask.ingest.sources.roster import display_name, match_states
from feedask.ingest.sources.source_list import Source
from feedask.store.library import Library
from feedask.store.records import SourceState

QUIET_SECONDS = 30 * 86_400
QUIET_GAPS = 5  # A feed is quiet after this many of its usual gaps with no article, and a month at least.


class Health(StrEnum):
    OK = auto()
    NEW = auto()
    QUIET = auto()
    FAILING = auto()
    GONE = auto()
    REMOVED = auto()


@dataclass(frozen=True)
class SourceHealth:
    key: str
    name: str
    place: str
    tags: list[str]
    state: Health
    id: int | None = None
    articles: int = 0
    last_success: int | None = None
    last_new: int | None = None
    failures: int = 0
    error: str | None = None
    next_try: int | None = None
    label: str = ""  # Its name, and where another source has that too, what tells them apart.


def check_sources(sources: list[Source], library: Library | None, now: int) -> list[SourceHealth]:
    """The listed sources in order, then those that were removed but still have articles."""
    if not library:
        return _told_apart(list(map(_not_polled, sources)))
    counts = library.counts_by_source()

    def health(state: SourceState, source: Source | None) -> SourceHealth:
        return SourceHealth(
            key=source.key if source else state.key,
            name=display_name(source, state.title) if source else state.name,
            place=state.host,
            tags=list(source.tags) if source else state.tags,
            state=_verdict(state, library, now) if source else Health.REMOVED,
            id=state.id,
            articles=counts.get(state.id, 0),
            last_success=state.last_success,
            last_new=state.last_new,
            failures=state.failures,
            error=state.last_error,
            next_try=state.retry_at if (state.retry_at or 0) > now else None,
        )

    states = match_states(sources, library.sources.values())
    listed = [
        health(state, source) if state else _not_polled(source) for source, state in zip(sources, states, strict=True)
    ]
    removed = library.sources.keys() & counts.keys() - {state.id for state in states if state}
    return _told_apart(listed + [health(library.sources[source_id], None) for source_id in sorted(removed)])


def _told_apart(sources: list[SourceHealth]) -> list[SourceHealth]:
    names, places = Counter(each.name for each in sources), Counter((each.name, each.place) for each in sources)

    def label(source: SourceHealth) -> str:
        detail = source.place.rpartition("/")[2] if places[source.name, source.place] == 1 else source.key
        return source.name if names[source.name] == 1 else f"{source.name} ({detail})"

    return [replace(source, label=label(source)) for source in sources]


def _not_polled(source: Source) -> SourceHealth:
    return SourceHealth(source.key, display_name(source, None), source.place, list(source.tags), Health.NEW)


def _verdict(state: SourceState, library: Library, now: int) -> Health:
    if state.failures:
        return Health.GONE if state.gone else Health.FAILING
    if not state.last_success:
        return Health.NEW
    times = library.last_publish_times(state.id, 200)
    usual_gap = median([newer - older for newer, older in pairwise(times)] or [0])
    latest = times[0] if times else state.last_new or 0
    return Health.QUIET if now - latest > max(QUIET_SECONDS, QUIET_GAPS * usual_gap) else Health.OK
