"""Ingest a home."""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from feedask.app.semantic import embed, fetch_lacking_models
from feedask.errors import UsageError
from feedask.ingest.fetch.polling import new_fetcher
from feedask.ingest.run import Ingest, Report
from feedask.ingest.sources.source_list import load_sources
from feedask.messages import Message
from feedask.models.catalog import are_ready
from feedask.progress import Progress, no_progress
from feedask.settings import Home, Settings
from feedask.store.store_writer import open_writer

if TYPE_CHECKING:
    from feedask.ingest.backfill import Backfilled


def ingest(
    home: Home,
    force: bool = False,
    progress: Progress = no_progress,
    clock: Callable[[], float] = time.time,
    settings: Settings | None = None,
    try_failing: bool = False,
) -> Report:
    """`try_failing` does not wait out our own back-off. A host that has asked for a pause still gets it."""
    settings, sources = settings or home.settings(), load_sources(home.sources_file)
    fetcher = new_fetcher(settings, clock)
    with open_writer(home.database) as writer:
        if try_failing:
            writer.end_back_offs()
        report = Ingest(home, settings, writer, fetcher, int(clock()), force).run(sources, progress)
        if settings.semantic:
            fetch_lacking_models(home, report.warnings.append, progress)
        if settings.semantic and are_ready():
            report.unembedded = embed(writer, settings.embed_seconds, progress)
    return report


def backfill(
    home: Home, wanted: str | None, max_pages: int | None = None, progress: Progress = no_progress
) -> list["Backfilled"]:
    """Older entries, from one source or from all that have an address."""
    from feedask.app.subscriptions import find_source
    from feedask.ingest.backfill import MAX_PAGES, Backfill

    settings, sources, now = home.settings(), load_sources(home.sources_file), int(time.time())
    key = find_source(home, wanted).key if wanted else None
    chosen = [source for source in sources if source.url and key in (None, source.key)]
    if wanted and not chosen:
        raise UsageError(Message("backfill_needs_address"))
    with open_writer(home.database) as writer:
        # The newest entries first, by a usual poll, so that they count as news and the older ones do not.
        Ingest(home, replace(settings, full_text_seconds=0), writer, new_fetcher(settings), now, False).run(
            sources, progress, only=chosen
        )
        fetcher = new_fetcher(settings)
        fetcher.resting = writer.resting_hosts(now)
        states = {state.key: state for state in writer.view().sources.values()}
        results = [
            Backfill(writer, fetcher, source, states[source.key], now).run(max_pages or MAX_PAGES, progress)
            for source in chosen
        ]
        with writer.transaction():
            writer.save_resting_hosts(fetcher.resting)
        if settings.semantic and are_ready():
            embed(writer, settings.embed_seconds, progress)
    return results
