"""Write articles together with their passages, keywords and story groups. The caller holds the transaction."""

import json
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

from feedask.store.library import IN_LIST
from feedask.store.records import Sighting, WantedPage
from feedask.text.passages import Cut, cut_passages, index_rows
from feedask.text.sketch import are_near_identical, bands, sketch

if TYPE_CHECKING:
    from sqlite_utils import Database

PAGE_IS_STALE = 2  # In from_page: the text is the page's, and the entry has been edited since.


class Body(NamedTuple):
    """An article's text, ready to store. Making it is the slow part, and needs no database."""

    cuts: list[Cut]
    keywords: list[tuple[str, str]]
    sketch: bytes

    @classmethod
    def of(cls, title: str, text: str) -> "Body":
        cuts = cut_passages(text)
        return cls(cuts, index_rows(title, cuts), sketch(text))


class ArticleWriter:
    """Runs for every entry, so it uses plain statements: sqlite-utils' table methods read the schema each call."""

    def __init__(self, database: "Database") -> None:
        self._execute = database.conn.execute
        self._execute_many = database.conn.executemany
        self._unindexed: list[tuple[int | None, str, str]] = []

    def contents_of(self, source_id: int) -> set[int]:
        return {row[0] for row in self._execute("SELECT content FROM entries WHERE source_id = ?", [source_id])}

    def sightings(self, source_id: int, keys: Iterable[tuple[int | None, int | None, int]]) -> list[Sighting]:
        """Stored entries that share a link or content with one of `keys`, or a GUID within the source."""
        guids, links, contents = (json.dumps(column) for column in list(zip(*keys, strict=True)) or [()] * 3)
        condition = f"(e.source_id = ? AND guid {IN_LIST}) OR link {IN_LIST} OR content {IN_LIST}"
        return self._sightings(condition, source_id, guids, links, contents)

    def sightings_of(self, source_id: int) -> list[Sighting]:
        return self._sightings("e.source_id = ?", source_id)

    def _sightings(self, condition: str, *values: object) -> list[Sighting]:
        sql = f"""SELECT e.id, e.source_id, article_id, guid, link, content, title, url, published_at, a.source_id,
            from_page FROM entries e JOIN articles a ON a.id = article_id WHERE {condition} ORDER BY e.id"""
        return [Sighting(*row) for row in self._execute(sql, values)]

    def save_sighting(
        self, sighting_id: int | None, source_id: int, article_id: int, keys: tuple[int | None, ...]
    ) -> None:
        if sighting_id:
            self._execute("UPDATE entries SET guid = ?, link = ?, content = ? WHERE id = ?", (*keys, sighting_id))
        else:
            self._execute("INSERT INTO entries VALUES (NULL, ?, ?, ?, ?, ?)", (source_id, article_id, *keys))

    def add(self, fields: dict[str, Any], body: Body) -> int:
        fields = fields | {"sketch": body.sketch, "story_id": self._story_of(body.sketch)}
        sql = f"INSERT INTO articles ({', '.join(fields)}) VALUES ({', '.join('?' * len(fields))})"
        article_id = self._execute(sql, list(fields.values())).lastrowid
        assert article_id
        self._add_body(article_id, body)
        return article_id

    def update(self, article_id: int, fields: dict[str, Any], body: Body | None = None) -> None:
        """A new title needs `body` too, since the title is indexed with each passage."""
        if body:
            self._remove_body(article_id)
            self._add_body(article_id, body)
            fields = fields | {"sketch": body.sketch}
        assignments = ", ".join(f"{name} = ?" for name in fields)
        self._execute(f"UPDATE articles SET {assignments} WHERE id = ?", [*fields.values(), article_id])

    def join_story(self, article_id: int, other_id: int) -> None:
        sql = "UPDATE articles SET story_id = (SELECT coalesce(story_id, id) FROM articles WHERE id = ?) WHERE id = ?"
        self._execute(sql, (other_id, article_id))

    def forget(self, sighting: Sighting) -> bool:
        """Remove an entry, and its article unless another source carries it. Says whether the article went."""
        self._execute("DELETE FROM entries WHERE id = ?", [sighting.id])
        carrier = self._execute("SELECT source_id FROM entries WHERE article_id = ?", [sighting.article_id]).fetchone()
        if not carrier:
            self._remove_body(sighting.article_id)
            self._execute("DELETE FROM articles WHERE id = ?", [sighting.article_id])
        elif sighting.owner_id == sighting.source_id:
            self.update(sighting.article_id, {"source_id": carrier[0]})
        return not carrier

    def write_keywords(self) -> None:
        """Call before the commit. Rows go in together, since other statements make FTS5 write a small segment."""
        self._execute_many("INSERT INTO keywords (rowid, context, body) VALUES (?, ?, ?)", self._unindexed)
        self._unindexed.clear()

    def _add_body(self, article_id: int, body: Body) -> None:
        for cut, keywords in zip(body.cuts, body.keywords, strict=True):
            row = self._execute("INSERT INTO passages VALUES (NULL, ?, ?, ?)", (article_id, *cut))
            self._unindexed.append((row.lastrowid, *keywords))
        rows = [(band, article_id) for band in bands(body.sketch)]
        self._execute_many("INSERT OR IGNORE INTO sketch_bands VALUES (?, ?)", rows)

    def _remove_body(self, article_id: int) -> None:
        title, sketched = self._execute("SELECT title, sketch FROM articles WHERE id = ?", [article_id]).fetchone()
        rows = self._execute("SELECT id, heading, text FROM passages WHERE article_id = ?", [article_id]).fetchall()
        if self._unindexed and rows[-1][0] >= self._unindexed[0][0]:
            self.write_keywords()
        # A contentless index must be told the terms that it is to drop.
        keywords = index_rows(title, [Cut(*row[1:]) for row in rows])
        self._execute_many(
            "INSERT INTO keywords (keywords, rowid, context, body) VALUES ('delete', ?, ?, ?)",
            [(row[0], *terms) for row, terms in zip(rows, keywords, strict=True)],
        )
        self._execute("DELETE FROM passages WHERE article_id = ?", [article_id])
        stale = [(band, article_id) for band in bands(sketched)]
        self._execute_many("DELETE FROM sketch_bands WHERE band = ? AND article_id = ?", stale)

    def _story_of(self, sketched: bytes) -> int | None:
        sql = f"""SELECT coalesce(story_id, id), sketch FROM sketch_bands JOIN articles ON id = article_id
            WHERE band {IN_LIST}"""
        candidates = self._execute(sql, [str(bands(sketched))])
        return next((story for story, other in candidates if are_near_identical(sketched, other)), None)

    def wanting_pages(
        self, always: list[int], for_teasers: list[int], now: int, max_tries: int, limit: int
    ) -> list[WantedPage]:
        """The articles whose page is to be fetched, newest first, given the ids of the sources in each mode."""
        sql = f"""SELECT id, source_id, url, title, summary, page_tries, from_page FROM articles WHERE (
            (source_id {IN_LIST} AND teaser IN (0, 1) AND from_page IN (0, {PAGE_IS_STALE}))
            OR (source_id {IN_LIST} AND teaser = 1)
            OR (source_id {IN_LIST} AND teaser = 0 AND from_page = {PAGE_IS_STALE})
            ) AND page_tries < ? AND page_retry_at <= ? AND url LIKE 'http%'
            ORDER BY coalesce(published_at, fetched_at) DESC LIMIT ?"""
        values = (str(always), str(for_teasers), str(for_teasers), max_tries, now, limit)
        return list(map(WantedPage._make, self._execute(sql, values)))
