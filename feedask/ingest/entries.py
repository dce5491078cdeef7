"""The one shape that every feed format and Markdown file is turned into."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from feedask.ingest.links import link_identity
from feedask.store.articles import Body
from feedask.store.records import Keys
from feedask.text.passages import without_headings
from feedask.text.plain import head, one_line, shorten

MAX_ARTICLE_LENGTH = 10_000_000
MAX_TITLE_LENGTH = 500
MAX_LABELS = 200
SUMMARY_BYTES = 400
LANGUAGE_SAMPLE = 20  # So many of its first entries decide a feed's language.
FUTURE_SECONDS = 86_400  # A wrong zone can put a true date this far ahead.


def fingerprint(text: str) -> int:
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:8], signed=True)


def publish_times(moments: Iterable[datetime | None], now: int) -> tuple[int | None, int | None]:
    """The first that is not in the future. Failing that, the first that is."""
    claimed_at = None
    for moment in filter(None, moments):
        if moment.timestamp() <= now + FUTURE_SECONDS:
            return int(moment.timestamp()), None
        claimed_at = claimed_at or int(moment.timestamp())
    return None, claimed_at


def distinct_labels(labels: Iterable[str]) -> list[str]:
    cleaned = (shorten(one_line(label), MAX_TITLE_LENGTH) for label in labels)
    return list(dict.fromkeys(filter(None, cleaned)))[:MAX_LABELS]


def summarize(text: str) -> str:
    """The opening words, on one line and with no heading."""
    opening = without_headings(text[: SUMMARY_BYTES * 3])
    return shorten(opening, len(head(opening, SUMMARY_BYTES)))


@dataclass
class Entry:
    guid: str
    url: str
    title: str
    authors: list[str]
    summary: str
    text: str
    published_at: int | None
    teaser: bool = False
    categories: list[str] = field(default_factory=list)
    claimed_at: int | None = None  # Its date, where that is in the future.

    @cached_property
    def keys(self) -> Keys:
        guid = fingerprint(self.guid) if self.guid else None
        link = fingerprint(link_identity(self.url)) if self.url else None
        return Keys(guid, link, fingerprint(f"{self.title}\n{self.text}"))

    @cached_property
    def body(self) -> Body:
        return Body.of("\n".join([self.title, *self.authors, *self.categories]), self.text)


@dataclass
class Feed:
    title: str
    language: str
    entries: list[Entry]
    held: int  # How many entries the feed had, the empty and the refused included.
    refused: list[str] = field(default_factory=list)
    older_page: str = ""  # Where the feed says that its earlier entries are.
    is_wordpress: bool = False
    is_well_formed: bool = False  # Whether it is XML that needed no lenient parsing.
    unread_folders: list[str] = field(default_factory=list)
