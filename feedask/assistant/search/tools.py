"""The three read-only tools. The command line, the model, the page and MCP all call these."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from feedask.assistant.question.bounds import read_bound
from feedask.assistant.question.source_names import resolve_source
from feedask.assistant.question.understanding import understand
from feedask.assistant.search.retrieval import Rankings, Retriever
from feedask.errors import FeedaskError, UsageError
from feedask.messages import Message, say
from feedask.models.catalog import are_ready
from feedask.settings import Settings
from feedask.store.library import Library
from feedask.store.records import Article, Filter, Passage
from feedask.text.plain import iso

if TYPE_CHECKING:
    from feedask.models.local import Models

PAGE_BYTES = 6000


def describe(article: Article, text: str) -> dict[str, Any]:
    return {
        "article_id": article.id,
        "url": article.url,
        "title": article.title,
        "source": article.source,
        "sources": article.source_names,
        "published_at": iso(article.published_at),
        "teaser": article.teaser,
        "text": text,
    }


@dataclass
class Results:
    items: list[Passage] | list[Article]
    undated_left_out: int = 0
    rankings: Rankings | None = None

    def as_json(self) -> dict[str, Any]:
        results = [
            describe(item, item.summary)
            if isinstance(item, Article)
            else describe(item.article, item.text.strip() or item.article.title)
            for item in self.items
        ]
        notes = [say("en", "undated_left_out", count=self.undated_left_out)] if self.undated_left_out else []
        return {
            "status": "found" if results else "not_found",
            "results": results,
            "undated_left_out": self.undated_left_out,
            "notes": notes,
        }


@dataclass
class Page:
    article: Article
    items: list[Passage] = field(default_factory=list)
    next_offset: int | None = None

    def as_json(self) -> dict[str, Any]:
        more = {
            "author": ", ".join(self.article.authors),
            "fetched_at": iso(self.article.fetched_at),
            "next_offset": self.next_offset,
        }
        return {"status": "found"} | describe(self.article, "".join(passage.text for passage in self.items)) | more


class UnknownArticleError(FeedaskError):
    status = "not_found"

    def __init__(self, article_id: int) -> None:
        super().__init__(Message("no_article", article_id=article_id))


def stored_passages(library: Library, article_id: int) -> list[Passage]:
    if not (passages := library.passages_of(article_id)):
        raise UnknownArticleError(article_id)
    return passages


class Tools:
    """The docstrings of the three are what a model reads about them."""

    def __init__(self, retriever: Retriever, now: datetime) -> None:
        retriever.library.require_articles()
        self.retriever = retriever
        self.library = retriever.library
        self.now = now
        self.scope = Filter()  # The user's own filter, which no call can widen.

    def search(
        self, query: str, limit: int = 5, since: str | None = None, until: str | None = None, source: str | None = None
    ) -> Results:
        """Find the stored passages that best match `query`: a few keywords, in the language of the feeds.
        `since` and `until` (YYYY-MM-DD, both included) limit the publish date. `source` is a source's name or tag."""
        within = self.filter(since, until, source)
        rankings = self.retriever.search(
            understand(query, self.library.sources.values(), self.now), within, _checked(limit)
        )
        return Results([hit.passage for hit in rankings.best(limit)], self.undated(within), rankings)

    def recent(
        self, limit: int = 10, since: str | None = None, until: str | None = None, source: str | None = None
    ) -> Results:
        """List the newest articles. `since`, `until` and `source` are as for search."""
        within = self.filter(since, until, source)
        return Results(self.library.recent(within, _checked(limit)), self.undated(within))

    def read(self, article_id: int, offset: int = 0) -> Page:
        """Read a stored article. If the result has a `next_offset`, pass it as `offset` for the rest."""
        passages = stored_passages(self.library, article_id)
        if not self._in_scope(passages[0].article):
            raise UnknownArticleError(article_id)
        length = sum(len(passage.text) for passage in passages)
        if not 0 <= offset <= length:
            raise UsageError(Message("bad_offset", length=length, article_id=article_id))
        page, start, size = Page(passages[0].article), 0, 0
        for passage in passages:
            if size >= PAGE_BYTES:
                page.next_offset = start
                break
            if (text := passage.text[max(offset - start, 0) :]) or not length:
                page.items.append(passage._replace(text=text))
                size += len(text.encode())
            start += len(passage.text)
        return page

    def filter(self, since: str | None, until: str | None, source: str | None) -> Filter:
        within = Filter(
            read_bound(since, self.now, is_end=False) if since else None,
            read_bound(until, self.now, is_end=True) if until else None,
            resolve_source(source, self.library.sources.values()) if source else None,
        )
        if within.since is not None and within.until is not None and within.since >= within.until:
            raise UsageError(Message("dates_reversed", since=since, until=until))
        return within.inside(self.scope)

    def _in_scope(self, article: Article) -> bool:
        ids = self.scope.source_ids
        return self.scope.admits(article.published_at) and (ids is None or not article.sources.keys().isdisjoint(ids))

    def undated(self, within: Filter) -> int:
        return self.library.count_undated(within) if within.is_dated else 0


@contextmanager
def open_tools(database: Path, settings: Settings, now: datetime) -> Iterator[Tools]:
    with Library.open(database) as library:
        yield Tools(Retriever(library, semantic_models(settings)), now)


def semantic_models(settings: Settings) -> "Models | None":
    if not settings.semantic or not are_ready():
        return None
    from feedask.models.local import MODELS

    return MODELS


def _checked(limit: int) -> int:
    if not 1 <= limit <= 10**9:
        raise UsageError(Message("bad_limit"))
    return limit
