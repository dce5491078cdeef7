"""Read the articles database."""

import json
import math
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from feedask.store.connection import ARTICLES, EmptyStoreError, naming_failures, open_to_read
from feedask.store.records import Article, Filter, Passage, SourceState, Version
from feedask.text.terms import is_cjk

_ARTICLE = """a.id, coalesce(a.story_id, a.id), a.url, a.title, a.summary, a.published_at, a.fetched_at,
    a.authors, a.categories, a.teaser, a.source_id,
    (SELECT group_concat(iif(is_credited, source_id, -source_id)) FROM entries WHERE article_id = a.id)"""
_OWNERS = "CROSS JOIN passages p INDEXED BY passage_owners ON p.id = keywords.rowid"
_JOINS = f"{_OWNERS} CROSS JOIN articles a ON a.id = p.article_id"
IN_LIST = "IN (SELECT value FROM json_each(?))"
SMALLEST_SAMPLE = 500  # In a tiny store every word would look common, or else unheard of.
MAX_ID = 2**63 - 1


class Library:
    """One read-only view of the store. It remembers counts, so open a new one for each request."""

    def __init__(self, path: Path, connection: sqlite3.Connection) -> None:
        self.path = path
        self._connection = connection
        self._frequencies: dict[str, int] = {}

    @classmethod
    def open(cls, path: Path) -> Self:
        connection = open_to_read(path, ARTICLES)
        if not connection:
            raise EmptyStoreError(path)
        return cls(path, connection)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._connection.close()

    def rows(self, sql: str, *values: object) -> list[Any]:
        with naming_failures(self.path):
            return self._connection.execute(sql, values).fetchall()

    def require_articles(self) -> None:
        if not self.rows("SELECT 1 FROM articles LIMIT 1"):
            raise EmptyStoreError(self.path)

    @cached_property
    def sources(self) -> dict[int, SourceState]:
        states = (SourceState(*row) for row in self.rows(f"SELECT {', '.join(SourceState._fields)} FROM sources"))
        return {state.id: state._replace(tags=json.loads(str(state.tags))) for state in states}

    @cached_property
    def passage_count(self) -> int:
        return int(self.rows("SELECT count(*) FROM passages")[0][0])

    def frequency(self, term: str) -> int:
        """How many passages hold the term."""
        if term not in self._frequencies:
            last = term + "\U0010ffff" if _is_prefix(term) else term
            found = self.rows("SELECT total(doc) FROM vocabulary WHERE term >= ? AND term <= ?", term, last)
            self._frequencies[term] = min(int(found[0][0]), self.passage_count)
        return self._frequencies[term]

    def rarity(self, term: str) -> float:
        """Inverse document frequency, scaled so that a term found nowhere has 1 whatever the store's size."""
        size = max(self.passage_count, SMALLEST_SAMPLE)
        return math.log((size + 1) / (self.frequency(term) + 0.5)) / math.log(2 * size + 2)

    def match(self, terms: Iterable[str], within: Filter, limit: int, required: Iterable[str] = ()) -> dict[int, float]:
        """The BM25 scores of the best passages, by id: of those with all of `required`, or else with any term."""
        required = list(required)
        query = " AND ".join(
            f"({each})" for each in (_query([*terms, *required[:1]], "OR"), _query(required, "AND")) if each
        )
        if not query:
            return {}
        condition, values = _where(within, is_for_matches=True)
        sql = f"""SELECT keywords.rowid, -bm25(keywords) AS score FROM keywords {_JOINS if values else ""}
            WHERE keywords MATCH ? AND {condition} ORDER BY score DESC LIMIT ?"""
        return dict(self.rows(sql, query, *values, limit))

    def ids_with_all(self, terms: Iterable[str], within: Filter, *, in_labels: bool = False) -> set[int]:
        """The articles in which one passage has every term, or whose title, labels and headings do."""
        if not (query := _query(terms, "AND")):
            return set()
        condition, values = _where(within, is_for_matches=True)
        joins = _JOINS if values else _OWNERS
        sql = f"SELECT DISTINCT p.article_id FROM keywords {joins} WHERE keywords MATCH ? AND {condition}"
        return {row[0] for row in self.rows(sql, f"context: ({query})" if in_labels else query, *values)}

    def best_of_each_article(self, terms: Iterable[str], within: Filter, limit: int, offset: int) -> list[int]:
        """For the articles in which one passage has every term, best first: the id of the best such passage."""
        condition, values = _where(within, is_for_matches=True)
        sql = f"""WITH found AS MATERIALIZED (SELECT p.article_id AS article, p.id AS passage, bm25(keywords) AS score
            FROM keywords {_JOINS if values else _OWNERS} WHERE keywords MATCH ? AND {condition})
            SELECT passage, min(score) FROM found GROUP BY article ORDER BY 2, 1 LIMIT ? OFFSET ?"""
        query = _query(terms, "AND")
        return [row[0] for row in self.rows(sql, query, *values, limit, min(offset, MAX_ID))] if query else []

    def known_terms(self, terms: Iterable[str]) -> dict[str, int]:
        """Those that the store has, each with its number of passages."""
        sql = "SELECT term, doc FROM json_each(?) CROSS JOIN vocabulary ON term = value"
        return dict(self.rows(sql, json.dumps(list(terms))))

    def bylines_with(self, words: Iterable[str]) -> list[str]:
        """The values of the authors column that hold any of the words, in any case."""
        sql = """SELECT authors FROM (SELECT DISTINCT authors FROM articles WHERE authors != '')
            WHERE EXISTS (SELECT 1 FROM json_each(?) WHERE instr(lower(authors), value))"""
        return [row[0] for row in self.rows(sql, json.dumps([word.lower() for word in words]))]

    def passage_ids(self, within: Filter) -> list[int]:
        condition, values = _where(within)
        sql = f"SELECT p.id FROM articles a CROSS JOIN passages p ON p.article_id = a.id WHERE {condition}"
        return [row[0] for row in self.rows(sql, *values)]

    def passages(self, ids: Iterable[int]) -> list[Passage]:
        return self._passages(f"p.id {IN_LIST}", json.dumps(list(ids)))

    def passages_of(self, article_id: int) -> list[Passage]:
        return self._passages("p.article_id = ?", article_id) if 0 < article_id <= MAX_ID else []

    def openings(self, articles: Sequence[Article]) -> list[Passage]:
        """The first passage of each article, in the same order."""
        firsts = f"p.id IN (SELECT min(id) FROM passages WHERE article_id {IN_LIST} GROUP BY article_id)"
        found = {p.article.id: p for p in self._passages(firsts, json.dumps([article.id for article in articles]))}
        return [found[article.id] for article in articles if article.id in found]

    def _passages(self, condition: str, value: object) -> list[Passage]:
        sql = f"""SELECT p.id, p.heading, p.text, p.id = (SELECT min(id) FROM passages WHERE article_id = a.id),
            {_ARTICLE} FROM passages p JOIN articles a ON a.id = p.article_id WHERE {condition} ORDER BY p.id"""
        return [Passage(row[0], row[1], row[2], row[3], self._article(row[4:])) for row in self.rows(sql, value)]

    def text_of(self, article_id: int) -> str:
        return "".join(
            row[0] for row in self.rows("SELECT text FROM passages WHERE article_id = ? ORDER BY id", article_id)
        )

    def versions_of(self, article_id: int) -> list[Version]:
        """The latest first."""
        sql = f"SELECT {', '.join(Version._fields)} FROM versions WHERE article_id = ? ORDER BY id DESC"
        return list(map(Version._make, self.rows(sql, article_id)))

    def recent(self, within: Filter, limit: int = -1, offset: int = 0) -> list[Article]:
        """Newest first. SQLite sorts NULL lowest, which puts the undated last."""
        condition, values = _where(within)
        order = "ORDER BY a.published_at DESC, a.fetched_at DESC LIMIT ? OFFSET ?"
        chosen = f"SELECT a.id FROM articles a WHERE {condition} {order}"
        ids = [row[0] for row in self.rows(chosen, *values, min(limit, MAX_ID), min(offset, MAX_ID))]
        return self.articles(ids)

    def articles(self, ids: Sequence[int]) -> list[Article]:
        """In the same order."""
        found = {article.id: article for article in self._articles(f"a.id {IN_LIST}", json.dumps(list(ids)))}
        return [found[article_id] for article_id in ids if article_id in found]

    def count(self, within: Filter) -> int:
        condition, values = _where(within)
        return int(self.rows(f"SELECT count(*) FROM articles a WHERE {condition}", *values)[0][0])

    def arrivals(self, after_id: int, within: Filter) -> list[int]:
        """Ids of what polls stored after the given article, newest first. The undated go by when they were fetched."""
        condition, values = _where(within._replace(since=None))
        is_fresh = "(a.published_at >= ? OR (a.published_at IS NULL AND a.fetched_at >= ?)) AND NOT a.is_backfilled"
        sql = (
            f"SELECT a.id FROM articles a WHERE +a.id > ? AND {is_fresh} AND {condition} ORDER BY +a.published_at DESC"
        )
        return [row[0] for row in self.rows(sql, after_id, within.since, within.since, *values)]

    def all_articles(self) -> Iterator[Article]:
        last = 0
        while batch := self._articles("a.id > ? ORDER BY a.id LIMIT 500", last):
            yield from batch
            last = batch[-1].id

    def _articles(self, tail: str, *values: object) -> list[Article]:
        return [self._article(row) for row in self.rows(f"SELECT {_ARTICLE} FROM articles a WHERE {tail}", *values)]

    def _article(self, row: Sequence[Any]) -> Article:
        *own, authors, categories, teaser, owner, carriers = row
        signed_ids = sorted(map(int, (carriers or str(owner)).split(",")))  # Negative for one that had an excerpt.
        credited = [owner, *(source_id for source_id in signed_ids if source_id > 0)]
        if not self.sources.keys() >= set(credited):  # An ingest has added a source meanwhile.
            del self.sources
        names = {source_id: self.sources[source_id].name for source_id in credited}
        lists = authors.splitlines(), categories.splitlines()
        return Article._make((*own, *lists, bool(teaser), names[owner], names, frozenset(map(abs, signed_ids))))

    def count_undated(self, within: Filter) -> int:
        condition, values = _where(within._replace(since=None, until=None))
        sql = f"SELECT count(*) FROM articles a WHERE published_at IS NULL AND {condition}"
        return int(self.rows(sql, *values)[0][0])

    def last_article_id(self) -> int:
        return int(self.rows("SELECT coalesce(max(id), 0) FROM articles")[0][0])

    def highest_id_ever(self) -> int:
        return int(self.rows("SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = 'articles'")[0][0])

    def article_count(self) -> int:
        return int(self.rows("SELECT count(*) FROM articles")[0][0])

    def counts_by_source(self) -> dict[int, int]:
        return dict(self.rows("SELECT source_id, count(*) FROM entries GROUP BY source_id"))

    def publish_times(self, since: int) -> list[int]:
        return [row[0] for row in self.rows("SELECT published_at FROM articles WHERE published_at >= ?", since)]

    def last_publish_times(self, source_id: int, count: int) -> list[int]:
        """The dates of the entries that a source brought last, newest first."""
        sql = """SELECT published_at FROM articles WHERE published_at IS NOT NULL AND id IN
            (SELECT id FROM articles WHERE source_id = ? ORDER BY id DESC LIMIT ?) ORDER BY 1 DESC"""
        return [row[0] for row in self.rows(sql, source_id, count)]

    def last_feed_size(self, source_id: int) -> int:
        sql = "SELECT entries FROM fetch_log WHERE source_id = ? AND status = 'ok' ORDER BY id DESC LIMIT 1"
        return next((row[0] for row in self.rows(sql, source_id)), 0)

    def fetch_log(self, limit: int) -> list[tuple[int, str, str, int, int, str | None]]:
        sql = """SELECT at, name, status, entries, new, detail FROM fetch_log JOIN sources s ON s.id = source_id
            ORDER BY fetch_log.id DESC LIMIT ?"""
        return self.rows(sql, limit)


def _is_prefix(term: str) -> bool:
    return len(term) == 1 and is_cjk(term)


def _query(terms: Iterable[str], operator: str) -> str:
    """Each term is quoted, so that none can be an operator."""
    return f" {operator} ".join(map(_quoted, terms))


def _quoted(term: str) -> str:
    quoted = '"' + term.replace('"', '""') + '"'
    return f"{quoted}*" if _is_prefix(term) else quoted


def _where(within: Filter, *, is_for_matches: bool = False) -> tuple[str, list[object]]:
    # A plus keeps a list from driving a lookup. SQLite would otherwise try every listed id for each keyword match.
    article_id = "+a.id" if is_for_matches else "a.id"
    sources = None if within.source_ids is None else json.dumps(within.source_ids)
    limits = {
        "a.published_at >= ?": within.since,
        "a.published_at < ?": within.until,
        f"+a.id IN (SELECT article_id FROM entries WHERE source_id {IN_LIST})": sources,
        f"a.authors {IN_LIST}": None if within.bylines is None else json.dumps(within.bylines),
        f"{article_id} {IN_LIST}": None if within.article_ids is None else json.dumps(within.article_ids),
    }
    used = {condition: value for condition, value in limits.items() if value is not None}
    return " AND ".join(used) or "1", list(used.values())
