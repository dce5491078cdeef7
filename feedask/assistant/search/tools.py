"""The three read-only tools. The command line, the model, the page and MCP all call these."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from feedask.assistant.question.bounds import read_bound
from feedask.assistant.question.parsed import Question
from feedask.assistant.question.source_names import resolve_source
from feedask.assistant.question.wording import checked_question, read_wording
from feedask.assistant.search.retrieval import PHRASE_CANDIDATES, Rankings, Retriever
from feedask.errors import FeedaskError, UsageError
from feedask.messages import Message, say
from feedask.models.catalog import semantic_models
from feedask.settings import Settings
from feedask.store.library import Library
from feedask.store.records import Article, Filter, Passage, Version
from feedask.text.passages import cut_passages, table_header
from feedask.text.plain import iso

PAGE_BYTES = 6000


def describe(article: Article, text: str) -> dict[str, Any]:
    return {
        "article_id": article.id,
        "url": article.url,
        "title": article.title,
        "source": article.source,
        "sources": article.source_names,
        "authors": article.authors,
        "published_at": iso(article.published_at),
        "teaser": article.teaser,
        "text": text,
    }


@dataclass
class Results:
    items: list[Passage] | list[Article]
    total: int
    next_offset: int | None = None
    undated_left_out: int = 0
    titles_only: bool = False
    rankings: Rankings | None = None
    respelled: dict[str, str] = field(default_factory=dict)

    def notes(self, language: str = "en") -> list[str]:
        notes = [say(language, "respelled", wrong=wrong, right=right) for wrong, right in self.respelled.items()]
        if self.undated_left_out:
            notes.append(say(language, "undated_left_out", count=self.undated_left_out))
        return notes

    def as_json(self) -> dict[str, Any]:
        return {
            "status": "found" if self.items else "not_found",
            "results": list(map(self._described, self.items)),
            "total": self.total,
            "next_offset": self.next_offset,
            "undated_left_out": self.undated_left_out,
            "notes": self.notes(),
        }

    def _described(self, item: Passage | Article) -> dict[str, Any]:
        if isinstance(item, Article):
            return describe(item, "" if self.titles_only else item.summary)
        return describe(item.article, "" if self.titles_only else with_header(item) or item.article.title)


def with_header(passage: Passage) -> str:
    """Its text, under the header of any table that it goes on with."""
    return f"{table_header(passage.heading)}\n{passage.text.strip()}".strip()


@dataclass
class Page:
    article: Article
    items: list[Passage] = field(default_factory=list)
    next_offset: int | None = None
    versions: int = 0  # How many other texts of it are kept.

    def as_json(self) -> dict[str, Any]:
        more = {
            "author": ", ".join(self.article.authors),
            "categories": self.article.categories,
            "versions": self.versions,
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


def version_passages(library: Library, article: Article, version: Version) -> list[Passage]:
    """An earlier text, credited to the source that published it."""
    name = library.sources[version.source_id].name
    earlier = article._replace(title=version.title, source=name, sources={version.source_id: name})
    return [Passage(-n, *cut, n == 1, earlier) for n, cut in enumerate(cut_passages(version.text), 1)]


def articles_with_words(question: Question, retriever: Retriever, within: Filter) -> set[int]:
    """The ids of the articles that have all the words of a query, and its phrases."""
    with_words = retriever.library.ids_with_all(question.whole.terms, within)
    if not question.phrases:
        return with_words
    held = retriever.with_phrases(question.phrases, [], within, PHRASE_CANDIDATES)
    return with_words & {passage.article.id for passage in retriever.library.passages(held)}


class Tools:
    """The docstrings of the three are what a model reads about them."""

    def __init__(self, retriever: Retriever, now: datetime, scope: Filter | None = None) -> None:
        retriever.library.require_articles()
        self.retriever = retriever
        self.library = retriever.library
        self.now = now
        self.scope = scope or Filter()  # The user's own filter, which no call can widen.

    def search(
        self,
        query: str,
        limit: int = 5,
        since: str | None = None,
        until: str | None = None,
        source: str | None = None,
        author: str | None = None,
        offset: int = 0,
        titles_only: bool = False,
    ) -> Results:
        """Find the stored passages that best match `query`: a few keywords, in the language of the feeds. Words in
        double quotes must match as a phrase. `since` and `until` (YYYY-MM-DD, both included) limit the publish date.
        `source` is a source's name or tag. `total` counts the articles that have all the words, and `titles_only`
        lists those. For more, pass the result's `next_offset` as `offset`."""
        within, end = self.filter(since, until, source, author), _end(offset, limit)
        _, question = read_wording(checked_question(query), self.library, self.now)
        matching = articles_with_words(question, self.retriever, within)
        rankings = None
        if titles_only:
            narrowed = within._replace(article_ids=tuple(matching)) if question.phrases else within
            ids = self.library.best_of_each_article(question.whole.terms, narrowed, limit, offset)
            found, has_more = sorted(self.library.passages(ids), key=lambda p: ids.index(p.id)), end < len(matching)
        else:
            rankings = self.retriever.search(question, within, end)
            best = [hit.passage for hit in rankings.best(end + 1)]
            found, has_more = best[offset:end], len(best) > end
        next_offset, undated = end if has_more else None, self.undated(within)
        return Results(found, len(matching), next_offset, undated, titles_only, rankings, question.respelled)

    def recent(
        self,
        limit: int = 10,
        since: str | None = None,
        until: str | None = None,
        source: str | None = None,
        author: str | None = None,
        offset: int = 0,
        titles_only: bool = False,
    ) -> Results:
        """List the newest articles, and count in `total` all that fit. The arguments are as for search."""
        within, end = self.filter(since, until, source, author), _end(offset, limit)
        articles, total = self.library.recent(within, limit, offset), self.library.count(within)
        return Results(articles, total, end if end < total else None, self.undated(within), titles_only)

    def read(self, article_id: int, offset: int = 0, version: int = 0) -> Page:
        """Read a stored article. If the result has a `next_offset`, pass it as `offset` for the rest.
        `version` is 0 for its current text, or up to the result's `versions` for an earlier one."""
        passages = stored_passages(self.library, article_id)
        if not self._in_scope(passages[0].article):
            raise UnknownArticleError(article_id)
        versions = self.library.versions_of(article_id)
        if not 0 <= version <= len(versions):
            raise UsageError(Message("bad_version", count=len(versions), article_id=article_id))
        if version:
            passages = version_passages(self.library, passages[0].article, versions[version - 1])
        length = sum(len(passage.text) for passage in passages)
        if not 0 <= offset <= length:
            raise UsageError(Message("bad_offset", length=length, article_id=article_id))
        page, start, size = Page(passages[0].article, versions=len(versions)), 0, 0
        for passage in passages:
            if size >= PAGE_BYTES:
                page.next_offset = start
                break
            if (text := passage.text[max(offset - start, 0) :]) or not length:
                page.items.append(passage._replace(text=text))
                size += len(text.encode())
            start += len(passage.text)
        return page

    def filter(self, since: str | None, until: str | None, source: str | None, author: str | None = None) -> Filter:
        within = Filter(
            read_bound(since, self.now, is_end=False) if since else None,
            read_bound(until, self.now, is_end=True) if until else None,
            resolve_source(source, self.library.sources.values()) if source else None,
            self._bylines_of(author) if author else None,
        )
        if within.since is not None and within.until is not None and within.since >= within.until:
            raise UsageError(Message("dates_reversed", since=since, until=until))
        return within.inside(self.scope)

    def _bylines_of(self, author: str) -> tuple[str, ...]:
        from feedask.assistant.question.credits import resolve_author

        return resolve_author(author, self.library)

    def narrowed(self, within: Filter) -> "Tools":
        return Tools(self.retriever, self.now, within.inside(self.scope))

    def _in_scope(self, article: Article) -> bool:
        ids = self.scope.source_ids
        return self.scope.admits(article.published_at) and (ids is None or not article.carrier_ids.isdisjoint(ids))

    def undated(self, within: Filter) -> int:
        return self.library.count_undated(within) if within.is_dated else 0


@contextmanager
def open_tools(database: Path, settings: Settings, now: datetime) -> Iterator[Tools]:
    with Library.open(database) as library:
        yield Tools(Retriever(library, semantic_models(settings)), now)


def _end(offset: int, limit: int) -> int:
    if not 1 <= limit <= 10**9:
        raise UsageError(Message("bad_limit"))
    if not 0 <= offset <= 10**9:
        raise UsageError(Message("bad_list_offset"))
    return offset + limit
