"""What the user has asked and said: runs, conversations, feedback, corrections, watches and the digest's place.

It has a file of its own, so that asking never waits for an ingest's write lock.
"""

import json
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from feedask.errors import FeedaskError
from feedask.messages import Message
from feedask.store.connection import HISTORY, naming_failures, open_to_read, open_to_write, write_transaction
from feedask.store.library import MAX_ID


class Run(NamedTuple):
    id: int
    conversation_id: int
    asked_at: str
    useful: bool | None
    reason: str | None
    comment: str | None
    answer: dict[str, Any]


class Correction(NamedTuple):
    id: int
    made_at: str
    question: str
    text: str

    @property
    def shown(self) -> str:
        return f"{self.question} → {self.text} ({self.made_at[:10]})"


class DigestMark(NamedTuple):
    last_article_id: int
    made_at: int
    last_fetched_at: int | None  # Of that article. If it differs now, the store has been rebuilt.


class Watch(NamedTuple):
    id: int
    made_at: int
    question: str


class Conversation(NamedTuple):
    id: int
    asked_at: str
    question: str  # The first one.
    turns: int


class History:
    def __init__(self, path: Path) -> None:
        self._path = path

    def _rows(self, sql: str, *values: object) -> list[Any]:
        if not (connection := open_to_read(self._path, HISTORY)):
            return []
        with naming_failures(self._path), closing(connection):
            return connection.execute(sql, _storable(values)).fetchall()

    def _change(self, sql: str, *values: object) -> int:
        with open_to_write(self._path, HISTORY) as database:
            database.execute("PRAGMA secure_delete = ON")  # What the user deletes must not linger in the file.
            return database.execute(sql, _storable(values)).rowcount

    def save_run(
        self, conversation_id: int | None, asked_at: str, answer: dict[str, Any], trace: list[dict[str, Any]]
    ) -> int:
        row = (conversation_id, asked_at, answer["question"], json.dumps(answer), json.dumps(trace))
        with open_to_write(self._path, HISTORY) as database, write_transaction(database):
            sql = "INSERT INTO runs (conversation_id, asked_at, question, answer, trace) VALUES (?, ?, ?, ?, ?)"
            run_id = database.conn.execute(sql, row).lastrowid
            database.conn.execute(
                "UPDATE runs SET conversation_id = id WHERE id = ? AND conversation_id IS NULL", [run_id]
            )
        return int(str(run_id))

    def _runs(self, tail: str, *values: object) -> list[Run]:
        rows = self._rows(f"SELECT {', '.join(Run._fields)} FROM runs {tail}", *values)
        return [
            Run._make((*row[:-1], json.loads(row[-1]) | {"run_id": row[0], "conversation_id": row[1]})) for row in rows
        ]

    def run(self, run_id: int | None = None) -> Run:
        """The latest, unless one is named."""
        if runs := self._runs("ORDER BY id DESC LIMIT 1") if run_id is None else self._runs("WHERE id = ?", run_id):
            return runs[0]
        raise FeedaskError(Message("nothing_asked") if run_id is None else Message("no_run", run_id=run_id))

    def trace(self, run_id: int) -> list[dict[str, Any]]:
        return [
            step for row in self._rows("SELECT trace FROM runs WHERE id = ?", run_id) for step in json.loads(row[0])
        ]

    def conversation(self, conversation_id: int) -> list[Run]:
        return self._runs("WHERE conversation_id = ? ORDER BY id", conversation_id)

    def conversations(
        self, limit: int, offset: int = 0, words: str = "", only_wrong: bool = False
    ) -> list[Conversation]:
        """The most lately used first. `words` are looked for in their questions."""
        sql = """SELECT id, asked_at, question, turns FROM runs JOIN (
            SELECT conversation_id AS first, count(*) AS turns, max(id) AS last FROM runs GROUP BY 1
            HAVING max(instr(lower(question), lower(?))) AND (NOT ? OR min(useful) = 0) ORDER BY last DESC LIMIT ?
            OFFSET ?
            ) ON id = first ORDER BY last DESC"""
        return list(map(Conversation._make, self._rows(sql, words, only_wrong, limit, offset)))

    def latest_conversation(self) -> int | None:
        return next((run.conversation_id for run in self._runs("ORDER BY id DESC LIMIT 1")), None)

    def delete_conversation(self, conversation_id: int) -> None:
        if not self._change("DELETE FROM runs WHERE conversation_id = ?", conversation_id):
            raise FeedaskError(Message("no_conversation", conversation_id=conversation_id))

    def rate(self, run_id: int, useful: bool, reason: str | None, comment: str | None) -> None:
        self._change(
            "UPDATE runs SET useful = ?, reason = ?, comment = ? WHERE id = ?", useful, reason, comment, run_id
        )

    def rated(self) -> list[Run]:
        return self._runs("WHERE useful IS NOT NULL ORDER BY id DESC")

    def add_correction(self, made_at: str, question: str, text: str) -> None:
        self._change("INSERT INTO corrections VALUES (NULL, ?, ?, ?)", made_at, question, text)

    def corrections(self) -> list[Correction]:
        return list(map(Correction._make, self._rows("SELECT * FROM corrections ORDER BY id")))

    def forget_correction(self, correction_id: int) -> None:
        """From the conversations too: the turn that made it goes, and so does each showing of it."""
        if not (note := next((each for each in self.corrections() if each.id == correction_id), None)):
            raise FeedaskError(Message("no_note", correction_id=correction_id))
        with open_to_write(self._path, HISTORY) as database:
            database.execute("PRAGMA secure_delete = ON")
            with write_transaction(database):
                execute = database.conn.execute
                execute("DELETE FROM corrections WHERE id = ?", [note.id])
                made = "asked_at = ? AND instr(question, ?) AND id != conversation_id"
                execute(f"DELETE FROM runs WHERE {made}", (note.made_at, note.text))
                execute(
                    """UPDATE runs SET answer = json_set(answer, '$.user_notes', (SELECT json_group_array(value)
                    FROM json_each(answer, '$.user_notes') WHERE value != ?)) WHERE json_array_length(answer,
                    '$.user_notes')""",
                    [note.shown],
                )

    def last_digest(self, tag: str) -> DigestMark | None:
        sql = "SELECT last_article_id, made_at, last_fetched_at FROM digests WHERE tag = ?"
        return next(map(DigestMark._make, self._rows(sql, tag)), None)

    def mark_digest(self, tag: str, mark: DigestMark) -> None:
        self._change("INSERT OR REPLACE INTO digests VALUES (?, ?, ?, ?)", tag, *mark)

    def watches(self) -> list[Watch]:
        return list(map(Watch._make, self._rows("SELECT * FROM watches ORDER BY id")))

    def add_watch(self, made_at: int, question: str) -> None:
        self._change("INSERT INTO watches VALUES (NULL, ?, ?)", made_at, question)

    def forget_watch(self, watch_id: int) -> None:
        if not self._change("DELETE FROM watches WHERE id = ?", watch_id):
            raise FeedaskError(Message("no_watch", watch_id=watch_id))

    def told(self, watch_id: int) -> set[str]:
        return {row[0] for row in self._rows("SELECT quote FROM watch_reports WHERE watch_id = ?", watch_id)}

    def mark_told(self, watch_id: int, quotes: list[str]) -> None:
        sql = "INSERT INTO watch_reports SELECT watches.id, value FROM watches, json_each(?) WHERE watches.id = ?"
        self._change(sql, json.dumps(quotes), watch_id)


def _storable(values: tuple[object, ...]) -> list[object]:
    """An ID too large for SQLite is just an unknown ID."""
    return [-1 if isinstance(value, int) and abs(value) > MAX_ID else value for value in values]
