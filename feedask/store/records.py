"""What the store gives back."""

from typing import NamedTuple


class Filter(NamedTuple):
    """Published from `since` and before `until`, and carried by one of the sources. None is no limit."""

    since: int | None = None
    until: int | None = None
    source_ids: tuple[int, ...] | None = None

    @property
    def is_dated(self) -> bool:
        return self.since is not None or self.until is not None

    def inside(self, outer: "Filter") -> "Filter":
        """What both admit."""
        since, until = ([each for each in pair if each is not None] for pair in zip(self[:2], outer[:2], strict=True))
        own, theirs = self.source_ids, outer.source_ids
        ids = theirs if own is None else own if theirs is None else tuple(set(own) & set(theirs))
        return Filter(max(since, default=None), min(until, default=None), ids)

    def admits(self, published_at: int | None) -> bool:
        if published_at is None:
            return not self.is_dated
        return (self.since is None or published_at >= self.since) and (self.until is None or published_at < self.until)


class Article(NamedTuple):
    id: int
    story_id: int
    url: str
    title: str
    author: str
    summary: str
    published_at: int | None
    fetched_at: int
    teaser: bool
    source: str
    sources: dict[int, str]  # Every source that carried it, by id.


class Passage(NamedTuple):
    id: int
    heading: str
    text: str
    is_first: bool
    article: Article


class SourceState(NamedTuple):
    id: int
    key: str
    name: str
    title: str | None
    host: str
    tags: list[str]
    listed: bool
    language: str | None
    etag: str | None
    last_modified: str | None
    body_hash: str | None
    moved_to: str | None
    last_success: int | None
    last_new: int | None
    last_error: str | None
    retry_at: int | None
    failures: int
    gone: bool


class Sighting(NamedTuple):
    """A stored entry, with what dedup needs of its article."""

    id: int
    source_id: int
    article_id: int
    guid: int | None
    link: int | None
    content: int
    title: str
    url: str
    published_at: int | None
    owner_id: int
    from_page: bool


class WantedPage(NamedTuple):
    article_id: int
    source_id: int
    url: str
    title: str
    summary: str
    tries: int
    is_stale: bool
