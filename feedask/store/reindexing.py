"""Fill an empty keyword index from the stored passages, for a migration that changes the terms."""

import multiprocessing
import os
import sqlite3
import sys
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ProcessPoolExecutor

from feedask.messages import Message
from feedask.processes import serve_parent
from feedask.text.passages import indexed

BATCH = 2000
WORKERS = min(os.cpu_count() or 1, 4)
Row = tuple[int, str, str]


def rebuild_keywords(connection: sqlite3.Connection) -> None:
    total = connection.execute("SELECT count(*) FROM passages").fetchone()[0]
    batches = _batches(connection)
    for n, rows in enumerate(_on_other_cores(batches) if total > 10 * BATCH else map(_index, batches)):
        connection.executemany("INSERT INTO keywords (rowid, context, body) VALUES (?, ?, ?)", rows)
        is_slow_or_watched = total > 10 * BATCH or sys.stderr.isatty()
        if is_slow_or_watched and n % 10 == 0:
            print(Message("upgrading", percent=100 * n * BATCH // total), file=sys.stderr, flush=True)


def _batches(connection: sqlite3.Connection) -> Iterator[list[Row]]:
    sql = """SELECT p.id, title || char(10) || authors || char(10) || categories || ' ' || heading, text
        FROM passages p JOIN articles a ON a.id = article_id WHERE p.id > ? ORDER BY p.id LIMIT ?"""
    last_id = 0
    while batch := connection.execute(sql, (last_id, BATCH)).fetchall():
        yield batch
        last_id = batch[-1][0]


def _index(batch: list[Row]) -> list[Row]:
    return [(passage_id, indexed(context), indexed(text)) for passage_id, context, text in batch]


def _on_other_cores(batches: Iterator[list[Row]]) -> Iterator[list[Row]]:
    with ProcessPoolExecutor(WORKERS, multiprocessing.get_context("spawn"), serve_parent) as pool:
        running: deque[Future[list[Row]]] = deque()
        for batch in batches:
            running.append(pool.submit(_index, batch))
            if len(running) > WORKERS:
                yield running.popleft().result()
        yield from (future.result() for future in running)
