"""A feed's bytes into clean entries."""

import re
from collections import Counter
from dataclasses import dataclass
from datetime import tzinfo

from feedask.errors import FeedaskError
from feedask.ingest.entries import MAX_TITLE_LENGTH, Entry, Feed, publish_time, summarize
from feedask.ingest.links import article_link, public_base, secrets_in
from feedask.ingest.parse.formats import Channel, Item, Text, read_channel
from feedask.ingest.parse.html_text import unescape
from feedask.text.dates import parse_date
from feedask.text.files import decode
from feedask.text.plain import one_line, shorten
from feedask.text.terms import language_of

TEASER_BYTES, CUT_OFF_BYTES = 400, 2000
_CUT_OFF = re.compile(
    r"(?:…|\.\.\.|read more|continue reading.{0,120}"
    r"|阅读全文|閱讀全文|查看全文|阅读更多|appeared first on .{1,80})\W*$",
    re.I,
)


@dataclass(frozen=True)
class Origin:
    """What is known of a feed besides its bytes."""

    now: int
    url: str = ""
    content_type: str | None = None
    zone: tzinfo | None = None
    secrets: tuple[str, ...] = ()


def parse_feed(body: bytes, origin: Origin) -> Feed:
    text = decode(body, origin.content_type).lstrip("\ufeff \t\r\n")
    return _Cleaner(read_channel(text, origin.url), origin).feed()


class _Cleaner:
    def __init__(self, channel: Channel, origin: Origin) -> None:
        self.channel = channel
        self.origin = origin
        self.secrets = [*secrets_in(origin.url), *origin.secrets]
        self.base = public_base(origin.url) if origin.url else article_link(channel.site, "", [])
        samples = (
            re.sub("<[^>]*>?", " ", f"{item.title.value} {item.summary.value[:1000]}") for item in channel.items[:20]
        )
        seen = Counter(map(language_of, samples)).most_common(1)
        language, declared = seen[0][0] if seen else "en", channel.language[:2].lower()
        # Many feeds declare the wrong language, so the script decides where it can.
        is_plausible = (
            declared == "ja" if language == "zh" else language == "en" and declared.isalpha() and declared != "zh"
        )
        self.language = declared if is_plausible else language

    def feed(self) -> Feed:
        feed = Feed(self._title(self.channel.title), self.language, [], len(self.channel.items))
        for number, item in enumerate(self.channel.items, 1):
            try:
                entry = self._entry(item)
            except FeedaskError as error:
                feed.refused.append(f"entry {number} was left out: {error}")
                continue
            if entry.title or entry.text or entry.url:
                feed.entries.append(entry)
        return feed

    def _entry(self, item: Item) -> Entry:
        cleaned = {part: self._unsecret(part.clean()) for part in {item.summary, *item.contents}}
        summary = cleaned[item.summary]
        text = max([*(cleaned[part] for part in item.contents), summary], key=len)
        url = self._unsecret(article_link(item.link, self.base, self.secrets))
        title, size = self._title(item.title), len(text.encode())
        # An untitled short post is whole, and so is a short one that the feed gives as its content.
        is_short = (
            size < TEASER_BYTES and bool(title) and not any(part.value and part.is_html for part in item.contents)
        )
        is_cut_off = size < CUT_OFF_BYTES and bool(_CUT_OFF.search(text[-160:]))
        teaser = bool(url) and not item.is_media and (is_short or is_cut_off or not text)
        author = shorten(one_line(item.author), MAX_TITLE_LENGTH)
        return Entry(item.guid.strip(), url, title, author, summarize(summary or text), text, self._date(item), teaser)

    def _title(self, title: Text) -> str:
        return shorten(
            one_line(
                self._unsecret(
                    title._replace(value=title.value[:5000] if title.is_html else unescape(title.value[:5000])).clean()
                )
            ),
            MAX_TITLE_LENGTH,
        )

    def _unsecret(self, text: str) -> str:
        for secret in self.secrets:
            text = text.replace(secret, "***")
        return text

    def _date(self, item: Item) -> int | None:
        for text in item.dates:
            moment = parse_date(text, self.origin.zone, chinese=self.language == "zh")
            if published := publish_time(moment, self.origin.now):
                return published
        return None
