"""Write to the articles database: sources, the fetch log, and transactions over articles."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from feedask.errors import FeedaskError
from feedask.messages import Message
from feedask.store.articles import ArticleWriter
from feedask.store.connection import ARTICLES, make_private_folder, open_to_write, write_transaction
from feedask.store.library import Library
from feedask.store.records import SourceState

if TYPE_CHECKING:
    from sqlite_utils import Database

LOG_ROWS_PER_SOURCE = 100
CLOCK_SLACK_SECONDS = 60


class StoreWriter:
    def __init__(self, path: Path, database: "Database") -> None:
        self.path = path
        self.database = database
        self.articles = ArticleWriter(database)

    def view(self) -> Library:
        """A fresh reader that sees this writer's changes."""
        return Library(self.path, self.database.conn)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self.articles = ArticleWriter(self.database)
        with write_transaction(self.database):
            yield
            self.articles.write_keywords()

    def add_source(self, **fields: Any) -> int:
        sql = "INSERT INTO sources (key, name, host, tags, listed) VALUES (:key, :name, :host, :tags, 1)"
        return self.database.execute(sql, _encoded(fields)).lastrowid or 0

    def update_source(self, source_id: int, **fields: Any) -> None:
        assignments = ", ".join(f"{name} = :{name}" for name in fields)
        self.database.execute(f"UPDATE sources SET {assignments} WHERE id = :id", _encoded(fields) | {"id": source_id})

    def is_listed(self, state: SourceState) -> bool:
        sql = "SELECT 1 FROM sources WHERE id = ? AND key = ? AND listed"
        return bool(self.database.execute(sql, (state.id, state.key)).fetchone())

    def merge_source(self, old_id: int, new_id: int) -> None:
        for table in ("articles", "entries", "versions", "fetch_log"):
            self.database.execute(f"UPDATE {table} SET source_id = ? WHERE source_id = ?", (new_id, old_id))
        self.database.execute("DELETE FROM sources WHERE id = ?", [old_id])

    def delete_source(self, source_id: int) -> int:
        """Remove a source with the articles that only it carried, and count them."""
        deleted = sum(map(self.articles.forget, self.articles.sightings_of(source_id)))
        self.database.execute("DELETE FROM sources WHERE id = ?", [source_id])
        return deleted

    def log(self, source_id: int, at: int, status: str, detail: str | None, entries: int = 0, new: int = 0) -> None:
        self.database.execute(
            "INSERT INTO fetch_log VALUES (NULL, ?, ?, ?, ?, ?, ?)", (source_id, at, status, entries, new, detail)
        )
        self.database.execute(
            """DELETE FROM fetch_log WHERE id IN
            (SELECT id FROM fetch_log WHERE source_id = ? ORDER BY id DESC LIMIT -1 OFFSET ?)""",
            (source_id, LOG_ROWS_PER_SOURCE),
        )

    def resting_hosts(self, now: int) -> dict[str, int]:
        return dict(self.database.execute("SELECT host, retry_at FROM hosts WHERE retry_at > ?", [now]))

    def save_resting_hosts(self, hosts: dict[str, int]) -> None:
        self.database.execute("DELETE FROM hosts")
        self.database.conn.executemany("INSERT INTO hosts VALUES (?, ?)", hosts.items())

    def end_back_offs(self) -> None:
        self.database.execute("UPDATE sources SET retry_at = NULL, gone = 0")

    def forget_future_waits(self, now: int) -> None:
        """A wait that was set at a time that has not yet come was set by a wrong clock."""
        set_later = (
            "SELECT max(at) > :now FROM fetch_log WHERE id IN (SELECT max(id) FROM fetch_log GROUP BY source_id)"
        )
        if self.database.execute(set_later, {"now": now + CLOCK_SLACK_SECONDS}).fetchone()[0]:
            self.database.execute("DELETE FROM hosts")
            self.database.execute("UPDATE sources SET retry_at = NULL")
            self.database.execute("UPDATE articles SET page_retry_at = 0 WHERE page_retry_at > ?", [now])
            self.database.execute("UPDATE fetch_log SET at = min(at, ?)", [now])


def _encoded(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: json.dumps(value) if name == "tags" else value for name, value in fields.items()}


@contextmanager
def open_writer(path: Path) -> Iterator[StoreWriter]:
    """For long work, of which one runs at a time. The system frees the lock when its process ends, however it ends."""
    from filelock import FileLock, Timeout

    make_private_folder(path.parent)
    try:
        lock = FileLock(f"{path}.lock").acquire(blocking=False)
    except Timeout:
        raise FeedaskError(Message("ingest_running", path=path)) from None
    with lock, open_to_write(path, ARTICLES) as database:
        yield StoreWriter(path, database)


@contextmanager
def edit_store(path: Path) -> Iterator[StoreWriter]:
    """One transaction, which fits between those of a running ingest."""
    with open_to_write(path, ARTICLES) as database:
        database.execute("PRAGMA secure_delete = ON")
        writer = StoreWriter(path, database)
        with writer.transaction():
            yield writer
