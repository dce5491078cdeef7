"""Write to the articles database: sources, the fetch log, and transactions over articles."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from feedask.errors import FeedaskError
from feedask.messages import Message
from feedask.store.articles import ArticleWriter
from feedask.store.connection import ARTICLES, open_to_write
from feedask.store.library import Library

if TYPE_CHECKING:
    from sqlite_utils import Database

LOG_ROWS_PER_SOURCE = 100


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
        with self.database.atomic():
            yield
            self.articles.write_keywords()

    def add_source(self, **fields: Any) -> int:
        sql = "INSERT INTO sources (key, name, host, tags, listed) VALUES (:key, :name, :host, :tags, 1)"
        return self.database.execute(sql, _encoded(fields)).lastrowid or 0

    def update_source(self, source_id: int, **fields: Any) -> None:
        assignments = ", ".join(f"{name} = :{name}" for name in fields)
        self.database.execute(f"UPDATE sources SET {assignments} WHERE id = :id", _encoded(fields) | {"id": source_id})

    def merge_source(self, old_id: int, new_id: int) -> None:
        for table in ("articles", "entries", "fetch_log"):
            self.database.execute(f"UPDATE {table} SET source_id = ? WHERE source_id = ?", (new_id, old_id))
        self.database.table("sources").delete(old_id)

    def delete_source(self, source_id: int) -> int:
        """Remove a source with the articles that only it carried, and count them."""
        deleted = sum(map(self.articles.forget, self.articles.sightings_of(source_id)))
        self.database.table("sources").delete(source_id)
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
        self.database.table("hosts").delete_where()
        self.database.table("hosts").insert_all({"host": host, "retry_at": at} for host, at in hosts.items())


def _encoded(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: json.dumps(value) if name == "tags" else value for name, value in fields.items()}


@contextmanager
def open_writer(path: Path) -> Iterator[StoreWriter]:
    """The store's one writer. The system frees the lock when its process ends, however it ends."""
    from filelock import FileLock, Timeout

    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(f"{path}.lock").acquire(blocking=False)
    except Timeout:
        raise FeedaskError(Message("ingest_running", path=path)) from None
    with lock, open_to_write(path, ARTICLES) as database:
        yield StoreWriter(path, database)
