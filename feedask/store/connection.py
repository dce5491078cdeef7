"""Open a database, refusing one that is foreign or newer. Reading needs plain sqlite3 only, which starts fast."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

from feedask.errors import FeedaskError
from feedask.messages import Message

if TYPE_CHECKING:
    from sqlite_utils import Database

BUSY_SECONDS = 30


@dataclass(frozen=True)
class Format:
    name: str
    application_id: int
    version: int


ARTICLES = Format("articles", 0x46_41_53_4B, 2)
HISTORY = Format("history", 0x46_41_53_48, 2)


class EmptyStoreError(FeedaskError):
    def __init__(self, path: Path) -> None:
        super().__init__(Message("store_empty", path=path))


def open_to_read(path: Path, kind: Format) -> sqlite3.Connection | None:
    """A connection that cannot write, or None where nothing has been stored."""
    if not path.exists():
        return None
    with naming_failures(path):
        # With an empty authority, since SQLite refuses the server's name that as_uri() puts there for a UNC path.
        address = f"file:///{quote(os.fsencode(path.as_posix().removeprefix('/')))}?mode=ro"
        connection = sqlite3.connect(address, uri=True, timeout=BUSY_SECONDS, check_same_thread=False)
        version = _checked_version(connection, path, kind)
    if version == 0:
        connection.close()
        return None
    if version < kind.version:
        connection.close()
        with open_to_write(path, kind):  # Migrates it.
            return open_to_read(path, kind)
    return connection


@contextmanager
def open_to_write(path: Path, kind: Format) -> Iterator["Database"]:
    from sqlite_utils import Database

    make_private_folder(path.parent)
    with naming_failures(path):
        if _stored_version(path, kind) < kind.version:
            from feedask.store.schema import migrate

            migrate(path, kind.name, kind.application_id)
    with naming_failures(path), closing(sqlite3.connect(path, timeout=BUSY_SECONDS)) as connection:
        database = Database(connection, execute_plugins=False)
        database.enable_wal()  # A backup comes without it.
        # With WAL, NORMAL cannot corrupt the file; a power cut may undo the last commits, which the next run repeats.
        connection.executescript("PRAGMA foreign_keys = ON; PRAGMA synchronous = NORMAL; PRAGMA cache_size = -32000")
        yield database


def make_private_folder(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    if folder.stat().st_mode & 0o077:
        folder.chmod(0o700)


@contextmanager
def write_transaction(database: "Database") -> Iterator[None]:
    """Takes the write lock first: one that starts by reading fails, and does not wait, on a busy file."""
    database.conn.execute("BEGIN IMMEDIATE")
    with database.conn:
        yield


def _stored_version(path: Path, kind: Format) -> int:
    if not path.exists():
        return 0
    with closing(sqlite3.connect(path, timeout=BUSY_SECONDS)) as connection:
        return _checked_version(connection, path, kind)


def _checked_version(connection: sqlite3.Connection, path: Path, kind: Format) -> int:
    application, version, tables = connection.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if application != kind.application_id and (application or tables):
        raise FeedaskError(Message("foreign_database", path=path))
    if version > kind.version:
        raise FeedaskError(Message("newer_format", path=path, version=version, other_version=kind.version))
    return int(version)


@contextmanager
def naming_failures(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        raise FeedaskError(Message("cannot_use", path=path, error=error)) from error


def copy_database(path: Path, kind: Format, target: Path) -> None:
    """Write a consistent, checked copy, even while another process writes."""
    if not (connection := open_to_read(path, kind)):
        return
    make_private_folder(target.parent)
    target.touch(0o600)
    with naming_failures(path), closing(connection), closing(sqlite3.connect(target)) as copy:
        connection.backup(copy)
        copy.execute("PRAGMA journal_mode = DELETE")  # A reader of a WAL file must write beside it.
        if (verdict := copy.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
            raise FeedaskError(Message("store_damaged", path=path, damage=verdict))


def find_damage(path: Path, kind: Format) -> str | None:
    if not (connection := open_to_read(path, kind)):
        return None
    with naming_failures(path), closing(connection):
        verdict: str = connection.execute("PRAGMA quick_check(1)").fetchone()[0]
    return None if verdict == "ok" else verdict
