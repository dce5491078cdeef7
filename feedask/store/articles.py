"""Write articles together with their passages, keywords and story groups. The caller holds the transaction."""

import json
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

from feedask.store.library import IN_LIST
from feedask.store.records import Keys, Sighting, WantedPage
from feedask.text.passages import Cut, cut_passages, index_rows
from feedask.text.plain import head
from feedask.text.sketch import are_near_identical, bands, sketch

if TYPE_CHECKING:
    from sqlite_utils import Database

LATEST_VERSIONS = 20  # Kept for each article and source, besides the first.
PAGE_IS_STALE = 2  # In from_page: the text is the page's, and the entry has been edited since.


class Body(NamedTuple):
    """An article's text, ready to store. Making it is the slow part, and needs no database."""

    cuts: list[Cut]
    keywords: list[tuple[str, str]]
    sketch: bytes

    @classmethod
    def of(cls, labels: str, text: str) -> "Body":
        cuts = cut_passages(text)
        return cls(cuts, index_rows(labels, cuts), sketch(text))


class ArticleWriter:
    """Runs for every entry, so it uses plain statements: sqlite-utils' table methods read the schema each call."""

    def __init__(self, database: "Database") -> None:
        self._execute = database.conn.execute
        self._execute_many = database.conn.executemany
        self._unindexed: list[tuple[int | None, str, str]] = []

    def contents_of(self, source_id: int) -> set[int]:
        return {row[0] for row in self._execute("SELECT content FROM entries WHERE source_id = ?", [source_id])}

    def sightings(self, source_id: int, keys: Iterable[Keys]) -> list[Sighting]:
        """Stored entries that share a link or content with one of `keys`, or a GUID within the source."""
        guids, links, contents = (json.dumps(column) for column in list(zip(*keys, strict=True)) or [()] * 3)
        condition = f"(e.source_id = ? AND guid {IN_LIST}) OR link {IN_LIST} OR content {IN_LIST}"
        return self._sightings(condition, source_id, guids, links, contents)

    def sightings_dated(self, source_id: int, published_at: int) -> list[Sighting]:
        return self._sightings("+e.source_id = ? AND published_at = ?", source_id, published_at)

    def sightings_of(self, source_id: int) -> list[Sighting]:
        return self._sightings("e.source_id = ?", source_id)

    def _sightings(self, condition: str, *values: object) -> list[Sighting]:
        sql = f"""SELECT e.id, e.source_id, article_id, guid, link, content, title, url, published_at, a.source_id,
            from_page, is_credited, is_unmended FROM entries e JOIN articles a ON a.id = article_id
            WHERE {condition} ORDER BY e.id"""
        return [Sighting(*row) for row in self._execute(sql, values)]

    def add_sighting(self, source_id: int, article_id: int, keys: Keys, is_credited: bool = True) -> None:
        self._execute(
            "INSERT INTO entries VALUES (NULL, ?, ?, ?, ?, ?, ?, 0)", (source_id, article_id, *keys, is_credited)
        )

    def update_sighting(self, sighting_id: int, keys: Keys) -> None:
        sql = "UPDATE entries SET guid = ?, link = ?, content = ?, is_unmended = 0 WHERE id = ?"
        self._execute(sql, (*keys, sighting_id))

    def drop_sighting(self, sighting: Sighting) -> None:
        """If the text was that source's, it is now that of another which published it too."""
        self._execute("DELETE FROM entries WHERE id = ?", [sighting.id])
        if credited := self.credited(sighting.article_id):
            sql = "UPDATE articles SET source_id = ? WHERE id = ? AND source_id = ?"
            self._execute(sql, (credited[0], sighting.article_id, sighting.source_id))

    def credited(self, article_id: int) -> list[int]:
        sql = "SELECT source_id FROM entries WHERE article_id = ? AND is_credited ORDER BY source_id"
        return [row[0] for row in self._execute(sql, [article_id])]

    def credit(self, article_id: int, source_id: int) -> None:
        self._execute(
            "UPDATE entries SET is_credited = 1 WHERE article_id = ? AND source_id = ?", (article_id, source_id)
        )

    def replace_text(self, article_id: int, source_id: int, fields: dict[str, Any], body: Body, now: int) -> None:
        """Make this source's text the current one. The old one is kept, for each source that published it."""
        title, text = self._current(article_id)
        for publisher in self.credited(article_id):
            self.keep_version(article_id, publisher, now, title, text)
        self._execute("UPDATE entries SET is_credited = (source_id = ?) WHERE article_id = ?", (source_id, article_id))
        self.update(article_id, fields | {"source_id": source_id}, body)

    def keep_version(self, article_id: int, source_id: int, now: int, title: str, text: str) -> None:
        own, values = "article_id = ? AND source_id = ?", (article_id, source_id)
        if self._execute(
            f"SELECT 1 FROM versions WHERE {own} AND title = ? AND text = ?", (*values, title, text)
        ).fetchone():
            return
        self._execute("INSERT INTO versions VALUES (NULL, ?, ?, ?, ?, ?)", (*values, now, title, text))
        ids = [row[0] for row in self._execute(f"SELECT id FROM versions WHERE {own} ORDER BY id", values)]
        self._execute(f"DELETE FROM versions WHERE id {IN_LIST}", [str(ids[1:-LATEST_VERSIONS])])

    def copy_versions(self, article_id: int, source_id: int, to_article_id: int) -> None:
        sql = """INSERT INTO versions SELECT NULL, ?, source_id, kept_at, title, text FROM versions
            WHERE article_id = ? AND source_id = ? ORDER BY id"""
        self._execute(sql, (to_article_id, article_id, source_id))

    def _current(self, article_id: int) -> tuple[str, str]:
        title = self._execute("SELECT title FROM articles WHERE id = ?", [article_id]).fetchone()[0]
        passages = self._execute("SELECT text FROM passages WHERE article_id = ? ORDER BY id", [article_id])
        return title, "".join(row[0] for row in passages)

    def add(self, fields: dict[str, Any], body: Body) -> int:
        fields = fields | {"sketch": body.sketch, "story_id": self._story_of(body.sketch)}
        sql = f"INSERT INTO articles ({', '.join(fields)}) VALUES ({', '.join('?' * len(fields))})"
        article_id = self._execute(sql, list(fields.values())).lastrowid
        assert article_id
        self._add_body(article_id, body)
        return article_id

    def update(self, article_id: int, fields: dict[str, Any], body: Body | None = None) -> None:
        """For a new title, authors or categories with no new `body`, use `relabel`: they are indexed."""
        if body:
            self._remove_body(article_id)
            self._add_body(article_id, body)
            fields = fields | {"sketch": body.sketch}
        assignments = ", ".join(f"{name} = ?" for name in fields)
        self._execute(f"UPDATE articles SET {assignments} WHERE id = ?", [*fields.values(), article_id])

    def relabel(self, article_id: int, fields: dict[str, Any]) -> None:
        """Index it afresh, and keep its passages and their vectors."""
        self._unindex(article_id)
        self.update(article_id, fields)
        self._unindexed += self._index_rows(article_id)
        self.write_keywords()

    def date_what_has_come(self, latest: int) -> None:
        """A date that looked like the future, perhaps to a wrong clock, counts once it no longer does."""
        sql = """UPDATE articles SET published_at = coalesce(published_at, claimed_at), claimed_at = NULL
            WHERE claimed_at <= ?"""
        self._execute(sql, [latest])

    def join_story(self, article_id: int, other_id: int) -> None:
        sql = "UPDATE articles SET story_id = (SELECT coalesce(story_id, id) FROM articles WHERE id = ?) WHERE id = ?"
        self._execute(sql, (other_id, article_id))

    def forget(self, sighting: Sighting) -> bool:
        """Remove an entry, and the text that only its source published. Says whether the article went."""
        article_id = sighting.article_id
        self.drop_sighting(sighting)
        if self.credited(article_id):
            return False
        carrier = self._execute("SELECT source_id FROM entries WHERE article_id = ?", [article_id]).fetchone()
        if not carrier:
            self._remove_body(article_id)
            self._execute("DELETE FROM articles WHERE id = ?", [article_id])
            return True
        # Another source published an excerpt, which is now all there is. Format 1 kept only the title of one.
        sql = "SELECT title, text FROM versions WHERE article_id = ? AND source_id = ? ORDER BY length(text) DESC"
        title, text = self._execute(sql, (article_id, carrier[0])).fetchone() or (sighting.title, "")
        fields = {
            "title": title,
            "summary": head(text, 400),
            "authors": "",
            "categories": "",
            "teaser": True,
            "from_page": 0,
        }
        self.replace_text(article_id, carrier[0], fields, Body.of(title, text), 0)
        return False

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

    def _index_rows(self, article_id: int) -> list[tuple[int, str, str]]:
        labels = self._execute("SELECT title, authors, categories FROM articles WHERE id = ?", [article_id]).fetchone()
        rows = self._execute("SELECT id, heading, text FROM passages WHERE article_id = ?", [article_id]).fetchall()
        keywords = index_rows("\n".join(labels), [Cut(*row[1:]) for row in rows])
        return [(row[0], *terms) for row, terms in zip(rows, keywords, strict=True)]

    def _unindex(self, article_id: int) -> None:
        """A contentless index must be told the terms that it is to drop."""
        rows = self._index_rows(article_id)
        if self._unindexed and rows[-1][0] >= (self._unindexed[0][0] or 0):
            self.write_keywords()
        self._execute_many("INSERT INTO keywords (keywords, rowid, context, body) VALUES ('delete', ?, ?, ?)", rows)

    def _remove_body(self, article_id: int) -> None:
        sketched = self._execute("SELECT sketch FROM articles WHERE id = ?", [article_id]).fetchone()[0]
        self._unindex(article_id)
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
