"""The state of a home."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from datetime import date, datetime, timedelta
from typing import Any

from feedask.ingest.sources.health import SourceHealth, check_sources
from feedask.ingest.sources.source_list import load_sources
from feedask.models.catalog import EMBEDDER
from feedask.settings import Home
from feedask.store.connection import EmptyStoreError
from feedask.store.library import Library
from feedask.store.vectors import count_embedded
from feedask.text.plain import iso


@contextmanager
def library_if_any(home: Home) -> Iterator[Library | None]:
    try:
        library = Library.open(home.database)
    except EmptyStoreError:
        yield None
    else:
        with library:
            yield library


def source_health(home: Home, now: float | None = None) -> list[SourceHealth]:
    with library_if_any(home) as library:
        return check_sources(
            load_sources(home.sources_file) if home.sources_file.exists() else [], library, int(now or time.time())
        )


def status(home: Home) -> dict[str, Any]:
    settings = home.settings()
    with library_if_any(home) as library:
        articles = library.article_count() if library else 0
        backlog = library.passage_count - count_embedded(library, EMBEDDER.name) if library and settings.semantic else 0
    times = ("last_success", "last_new", "next_try")
    return {
        "home": str(home.path),
        "mode": "semantic" if settings.semantic else "keyword",
        "model": settings.model,
        "articles": articles,
        "unembedded": backlog,
        "sources": [asdict(each) | {name: iso(getattr(each, name)) for name in times} for each in source_health(home)],
    }


def fetch_log(home: Home, limit: int) -> list[dict[str, Any]]:
    with library_if_any(home) as library:
        rows = library.fetch_log(limit) if library else []
    return [
        dict(zip(("at", "source", "status", "entries", "new", "detail"), (iso(at), *rest), strict=True))
        for at, *rest in rows
    ]


def articles_per_day(home: Home, now: datetime, days: int) -> list[tuple[date, int]]:
    with library_if_any(home) as library:
        times = library.publish_times(int((now - timedelta(days)).timestamp())) if library else []
    counts = Counter(datetime.fromtimestamp(each, now.tzinfo).date() for each in times)
    return [(day := now.date() - timedelta(back), counts[day]) for back in reversed(range(days))]


def stored_count(home: Home) -> int:
    with library_if_any(home) as library:
        return library.article_count() if library else 0
