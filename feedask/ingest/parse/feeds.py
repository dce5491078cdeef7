"""A feed's bytes into clean entries."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import tzinfo
from urllib.parse import urljoin

from feedask.errors import FeedaskError
from feedask.ingest.entries import (
    LANGUAGE_SAMPLE,
    MAX_TITLE_LENGTH,
    Entry,
    Feed,
    distinct_labels,
    publish_times,
    summarize,
)
from feedask.ingest.links import article_link, public_base
from feedask.ingest.parse.formats import Channel, Item, Text, read_channel
from feedask.ingest.parse.html_tags import has_markup, title_has_markup
from feedask.ingest.parse.html_text import unescape
from feedask.ingest.secrets import Secrets
from feedask.messages import Message
from feedask.text.dates import parse_date
from feedask.text.files import decode, decode_utf8
from feedask.text.plain import is_web_link, one_line, shorten
from feedask.text.terms import language_of

TEASER_BYTES, CUT_OFF_BYTES = 400, 2000
_CUT_OFF = re.compile(
    r"(?:…|\.\.\.|read more|continue reading.{0,120}"
    r"|阅读全文|閱讀全文|查看全文|阅读更多|appeared first on .{1,80})\W*$",
    re.IGNORECASE,
)
_CLOSING_LINK = re.compile(r"<a\s[^<>]*>((?:(?!</?a\b).)*)</a>(?:<[^<>]*>|&\w+;|\W)*+$", re.IGNORECASE | re.DOTALL)
_TO_THE_REST = re.compile(
    r"\b(?:read|see|view|continue|keep)\b.{0,30}\b(?:full|rest|more|on|reading|whole|entire)\b"
    r"|^\W*(?:more|full \w+)\W*$|全文|[继繼][续續][阅閱][读讀]|[阅閱][读讀]更多|weiterlesen|lire la suite",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Origin:
    """What is known of a feed besides its bytes."""

    now: int
    url: str = ""
    content_type: str | None = None
    zone: tzinfo | None = None
    secrets: Secrets = field(default_factory=Secrets)


def parse_feed(body: bytes, origin: Origin) -> Feed:
    is_json = body[:100].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{")
    text = decode_utf8(body) if is_json else decode(body, origin.content_type)
    return _Cleaner(read_channel(text.lstrip("\ufeff \t\r\n")), origin).feed()


class _Cleaner:
    def __init__(self, channel: Channel, origin: Origin) -> None:
        self.channel = channel
        self.origin = origin
        self.secrets = origin.secrets.after_redirect(origin.url)
        self.base = public_base(origin.url) if origin.url else article_link(channel.site, "")
        self.language = _language(channel)

    def feed(self) -> Feed:
        feed = Feed(self._title(self.channel.title), self.language, [], len(self.channel.items))
        if self.channel.older_page and self.origin.url:
            with suppress(ValueError):
                feed.older_page = urljoin(self.origin.url, self.channel.older_page)
        feed.is_wordpress = "wordpress" in self.channel.generator.lower()
        feed.is_well_formed = self.channel.is_well_formed
        for number, item in enumerate(self.channel.items, 1):
            try:
                entry = self._entry(item)
            except FeedaskError as error:
                feed.refused.append(Message("entry_left_out", number=number, cause=str(error)))
                continue
            if entry.title or entry.text or entry.url:
                feed.entries.append(entry)
        return feed

    def _entry(self, item: Item) -> Entry:
        cleaned = {part: self.secrets.mask(part.clean()) for part in {item.summary, *item.contents}}
        fullest = max([*item.contents, item.summary], key=lambda part: len(cleaned[part]))
        text = cleaned[fullest] or self.secrets.mask(Text(item.caption, has_markup(item.caption)).clean())
        url, title = self._link(item), self._title(item.title)
        # An untitled short post is whole, and so is a short one that the feed gives as its content.
        has_content = any(part.value and part.is_html for part in item.contents)
        is_short = len(text.encode()) < TEASER_BYTES and bool(title) and not has_content
        moments = (parse_date(date, self.origin.zone, chinese=self.language == "zh") for date in item.dates)
        published_at, claimed_at = publish_times(moments, self.origin.now)
        return Entry(
            guid=item.guid.strip(),
            url=url,
            title=title,
            authors=self._labels(item.authors),
            summary=summarize(cleaned[item.summary] or text),
            text=text,
            published_at=published_at,
            teaser=bool(url) and not item.is_media and (is_short or not text or _stops_short(text, fullest.value)),
            categories=self._labels(item.categories),
            claimed_at=claimed_at,
        )

    def _link(self, item: Item) -> str:
        is_permalink = item.link == item.guid and is_web_link(self.channel.site)
        return self.secrets.mask_link(article_link(item.link, self.channel.site if is_permalink else self.base))

    def _labels(self, labels: list[str]) -> list[str]:
        return distinct_labels(self.secrets.mask(unescape(label)) for label in labels)

    def _title(self, title: Text) -> str:
        written = self.secrets.mask(title.value)[:5000]
        is_markup = title_has_markup(written) and (title.is_html or "<br" in written)
        text = Text(written, True).clean() if is_markup else unescape(written)
        return shorten(one_line(self.secrets.mask(text)), MAX_TITLE_LENGTH)


def _language(channel: Channel) -> str:
    """Many feeds declare the wrong one, so the script decides where it can."""
    samples = (f"{item.title.value} {item.summary.value[:1000]}" for item in channel.items[:LANGUAGE_SAMPLE])
    counts = Counter(language_of(re.sub("<[^>]*>?", " ", sample)) for sample in samples)
    by_script = max(counts, key=counts.__getitem__, default="en")
    declared = channel.language[:2].lower()
    if by_script == "zh" and declared == "ja":
        return declared
    is_another_alphabet = by_script == "en" and declared.isalpha() and declared != "zh"
    return declared if is_another_alphabet else by_script


def _stops_short(text: str, markup: str) -> bool:
    if len(text.encode()) < CUT_OFF_BYTES and _CUT_OFF.search(text[-160:]):
        return True
    link = _CLOSING_LINK.search(markup[-1500:])
    return bool(link and _TO_THE_REST.search(re.sub("<[^<>]*>", "", link[1])))
