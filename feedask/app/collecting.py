"""Ingest a home."""

import time
from collections.abc import Callable

from feedask.app.semantic import embed, fetch_lacking_models, no_progress
from feedask.ingest.fetch.http import Fetcher
from feedask.ingest.run import Ingest, Progress, Report
from feedask.ingest.sources.source_list import load_sources
from feedask.models.catalog import are_ready
from feedask.settings import Home, Settings
from feedask.store.store_writer import open_writer


def ingest(
    home: Home,
    force: bool = False,
    progress: Progress = no_progress,
    clock: Callable[[], float] = time.time,
    settings: Settings | None = None,
) -> Report:
    settings, sources = settings or home.settings(), load_sources(home.sources_file)
    fetcher = Fetcher(settings.fetch_seconds, settings.max_feed_mb, clock)
    with open_writer(home.database) as writer:
        report = Ingest(home, settings, writer, fetcher, int(clock()), force).run(sources, progress)
        if settings.semantic:
            fetch_lacking_models(home, report.warnings.append, progress)
        if settings.semantic and are_ready():
            report.unembedded = embed(writer, settings.embed_seconds, progress)
    return report
