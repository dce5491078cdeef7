"""The one shape that every feed format and Markdown file is turned into."""

import hashlib
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from feedask.ingest.links import link_identity
from feedask.store.articles import Body
from feedask.text.passages import without_headings
from feedask.text.plain import shorten

MAX_ARTICLE_LENGTH = 10_000_000
MAX_TITLE_LENGTH = 500
SUMMARY_BYTES = 400
FUTURE_SECONDS = 86_400  # A wrong zone can put a true date this far ahead.


def fingerprint(text: str) -> int:
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:8], signed=True)


def publish_time(moment: datetime | None, now: int) -> int | None:
    return int(moment.timestamp()) if moment and moment.timestamp() <= now + FUTURE_SECONDS else None


def summarize(text: str) -> str:
    """The opening words, on one line and with no heading."""
    opening = without_headings(text[: SUMMARY_BYTES * 3])
    return shorten(opening, len(opening.encode()[:SUMMARY_BYTES].decode(errors="ignore")))


@dataclass
class Entry:
    guid: str
    url: str
    title: str
    author: str
    summary: str
    text: str
    published_at: int | None
    teaser: bool = False

    @cached_property
    def keys(self) -> tuple[int | None, int | None, int]:
        """Hashes of its GUID, link and content. Any of them may change, or be shared with another entry."""
        guid = fingerprint(self.guid) if self.guid else None
        link = fingerprint(link_identity(self.url)) if self.url else None
        return guid, link, fingerprint(f"{self.title}\n{self.text}")

    @cached_property
    def body(self) -> Body:
        return Body.of(self.title, self.text)


@dataclass
class Feed:
    title: str
    language: str
    entries: list[Entry]
    held: int  # How many entries the feed had, the empty and the refused included.
    refused: list[str] = field(default_factory=list)
