"""Store and read passage vectors, each tied to the model that made it."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from feedask.store.library import IN_LIST, Library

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
    sql = "INSERT INTO vectors SELECT NULL, id, ?, ? FROM passages WHERE id = ?"  # It may have been deleted meanwhile.
    writer.database.conn.executemany(sql, ((model, data, passage_id) for passage_id, data in vectors))


def drop_other_models(writer: "StoreWriter", model: str) -> None:
    sql = "DELETE FROM vectors WHERE id IN (SELECT id FROM vectors INDEXED BY vectors_by_passage WHERE model != ?)"
    if writer.database.execute(sql, [model]).rowcount:
        writer.database.execute("DELETE FROM vector_signs")


def vectors_after(library: Library, model: str, last_id: int, size: int) -> Iterator[list[tuple[int, int, bytes]]]:
    """Batches of vector id, passage id and data. Ids only grow, so a reader can pick up where it stopped."""
    sql = "SELECT id, passage_id, data FROM vectors WHERE id > ? AND model = ? ORDER BY id LIMIT ?"
    while batch := library.rows(sql, last_id, model, size):
        yield batch
        last_id = batch[-1][0]


def vectors_of(library: Library, model: str, passage_ids: list[int]) -> list[tuple[int, int, bytes]]:
    sql = f"SELECT id, passage_id, data FROM vectors WHERE passage_id {IN_LIST} AND model = ?"
    return library.rows(sql, str(passage_ids), model)


def last_signed_id(library: Library) -> int:
    return int(library.rows("SELECT coalesce(max(last_vector_id), 0) FROM vector_signs")[0][0])


def save_signs(writer: "StoreWriter", last_vector_id: int, passage_ids: bytes, signs: bytes) -> None:
    writer.database.execute("INSERT INTO vector_signs VALUES (?, ?, ?)", (last_vector_id, passage_ids, signs))


def signs_after(library: Library, last_id: int) -> list[tuple[int, bytes, bytes]]:
    return library.rows("SELECT * FROM vector_signs WHERE last_vector_id > ? ORDER BY 1", last_id)
