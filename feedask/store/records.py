"""What the store gives back."""

from typing import NamedTuple, TypeVar

T = TypeVar("T")


class Filter(NamedTuple):
    """Published from `since` and before `until`, and carried by one of the sources. None is no limit."""

    since: int | None = None
    until: int | None = None
    source_ids: tuple[int, ...] | None = None
    bylines: tuple[str, ...] | None = None  # Whole values of the authors column.
    article_ids: tuple[int, ...] | None = None

    @property
    def is_dated(self) -> bool:
        return self.since is not None or self.until is not None

    def inside(self, outer: "Filter") -> "Filter":
        """What both admit."""
        since = [each for each in (self.since, outer.since) if each is not None]
        until = [each for each in (self.until, outer.until) if each is not None]
        return Filter(
            max(since, default=None),
            min(until, default=None),
            _in_both(self.source_ids, outer.source_ids),
            _in_both(self.bylines, outer.bylines),
            _in_both(self.article_ids, outer.article_ids),
        )

    def admits(self, published_at: int | None) -> bool:
        if published_at is None:
            return not self.is_dated
        return (self.since is None or published_at >= self.since) and (self.until is None or published_at < self.until)


def _in_both(one: tuple[T, ...] | None, other: tuple[T, ...] | None) -> tuple[T, ...] | None:
    if one is None or other is None:
        return other if one is None else one
    return tuple(set(one) & set(other))


class Article(NamedTuple):
    id: int
    story_id: int
    url: str
    title: str
    summary: str
    published_at: int | None
    fetched_at: int
    authors: list[str]
    categories: list[str]
    teaser: bool
    source: str
    sources: dict[int, str]  # Every source that published this text, by id.
    carrier_ids: frozenset[int]  # These, and those that published an excerpt of it.

    @property
    def source_names(self) -> list[str]:
        return list(dict.fromkeys(self.sources.values()))

    @property
    def labels(self) -> str:
        """What it is found by, besides its text."""
        return "\n".join([self.title, *self.authors, *self.categories])


class Version(NamedTuple):
    """A text that a source published, and that is not the article's current one."""

    id: int
    source_id: int
    kept_at: int
    title: str
    text: str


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
    backfill_next: str | None  # The next older page to fetch. Empty when there is none left.


class Keys(NamedTuple):
    """Hashes of what identifies an entry. Any of them may change, or be shared with another entry."""

    guid: int | None
    link: int | None
    content: int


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
    is_credited: bool  # Whether its source published the current text, and not only an excerpt.
    is_unmended: bool  # Whether it was last read by the parser of format 1.


class WantedPage(NamedTuple):
    article_id: int
    source_id: int
    url: str
    title: str
    summary: str
    tries: int
    is_stale: bool
