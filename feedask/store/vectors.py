"""Store and read passage vectors, each tied to the model that made it."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from feedask.store.library import Library

if TYPE_CHECKING:
    from feedask.store.store_writer import StoreWriter

_UNEMBEDDED = "NOT EXISTS (SELECT 1 FROM vectors WHERE passage_id = p.id AND model = ?)"


def count_embedded(library: Library, model: str) -> int:
    return int(library.rows("SELECT count(*) FROM vectors INDEXED BY vectors_by_passage WHERE model = ?", model)[0][0])


def unembedded(library: Library, model: str) -> list[int]:
    """Ids of the passages that have no vector yet, those of the newest articles first."""
    sql = f"""SELECT p.id FROM articles a CROSS JOIN passages p ON p.article_id = a.id WHERE {_UNEMBEDDED}
        ORDER BY a.published_at DESC, a.fetched_at DESC"""
    return [row[0] for row in library.rows(sql, model)]


def save_vectors(writer: "StoreWriter", model: str, vectors: Iterable[tuple[int, bytes]]) -> None:
    rows = ({"passage_id": passage_id, "model": model, "data": data} for passage_id, data in vectors)
    writer.database.table("vectors").insert_all(rows)


def drop_other_models(writer: "StoreWriter", model: str) -> None:
    sql = "DELETE FROM vectors WHERE id IN (SELECT id FROM vectors INDEXED BY vectors_by_passage WHERE model != ?)"
    writer.database.execute(sql, [model])


def vectors_after(library: Library, model: str, last_id: int) -> Iterator[list[tuple[int, int, bytes]]]:
    """Batches of vector id, passage id and data. Ids only grow, so a reader can pick up where it stopped."""
    sql = "SELECT id, passage_id, data FROM vectors WHERE id > ? AND model = ? ORDER BY id LIMIT 256"
    while batch := library.rows(sql, last_id, model):
        yield batch
        last_id = batch[-1][0]
