"""Ingest a home, and keep its vectors up to date."""

import math
import time
from collections.abc import Callable
from pathlib import Path

from feedask.ingest.fetch.http import Fetcher
from feedask.ingest.run import Ingest, Progress, Report
from feedask.ingest.sources.source_list import load_sources
from feedask.models.catalog import are_installed
from feedask.settings import Home, Settings
from feedask.store.store_writer import StoreWriter, open_writer


def no_progress(stage: str, done: int, total: int) -> None:
    pass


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
        if settings.semantic and not are_installed():
            report.warnings.append(
                "semantic mode is on but its models are missing; run `feedask semantic on` (or `off`)"
            )
        elif settings.semantic:
            report.unembedded = _embed(writer, settings.embed_seconds, progress)
    return report


def turn_semantic_on(home: Home) -> None:
    from feedask.models.install import install_models

    folder = home.settings().models_folder
    install_models(home.path / Path(folder).expanduser() if folder else None)
    home.save_setting("semantic", True)


def embed_all(home: Home, progress: Progress = no_progress) -> None:
    if home.database.exists():
        with open_writer(home.database) as writer:
            _embed(writer, math.inf, progress)


def _embed(writer: StoreWriter, seconds: float, progress: Progress) -> int:
    from feedask.models.vector_index import embed_backlog

    return embed_backlog(writer, seconds, lambda done, total: progress("passages", done, total))
