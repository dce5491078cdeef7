"""A feed's bytes into entries: RSS and Atom through feedparser, and JSON Feed."""

import html
import io
import json
import re
from collections import Counter
from dataclasses import dataclass
from datetime import tzinfo
from typing import Any, NamedTuple

import feedparser

from feedask.errors import FeedaskError
from feedask.ingest.entries import MAX_ARTICLE_LENGTH, MAX_TITLE_LENGTH, Entry, Feed, summarize
from feedask.ingest.html_text import html_to_text, tidy
from feedask.ingest.links import article_link, public_base, secrets_in
from feedask.ingest.not_feeds import NotAFeedError, describe_json, describe_markup
from feedask.text.dates import parse_date
from feedask.text.plain import decode, is_web_link, one_line, printable, shorten
from feedask.text.terms import language_of

FUTURE_SECONDS = 86_400  # A wrong zone can put a true date this far ahead.
TEASER_BYTES, CUT_OFF_BYTES = 400, 2000
_CUT_OFF = re.compile(
    r"(?:…|\.\.\.|read more|continue reading.{0,120}"
    r"|阅读全文|閱讀全文|查看全文|阅读更多|appeared first on .{1,80})\W*$",
    re.I,
)
_CONTROLS = bytes(code for code in range(32) if code not in b"\t\r\n")  # XML forbids them.
_REFERENCES = re.compile(r"&#(?:[xX][\da-fA-F]+|\d+);(?:&#(?:[xX][\da-fA-F]+|\d+);)*")


@dataclass(frozen=True)
class Origin:
    """What is known of a feed besides its bytes."""

    now: int
    url: str = ""
    content_type: str | None = None
    zone: tzinfo | None = None


class _Text(NamedTuple):
    value: str
    is_html: bool

    def clean(self) -> str:
        if len(self.value) > MAX_ARTICLE_LENGTH:
            raise FeedaskError(f"it is longer than the limit of {MAX_ARTICLE_LENGTH:,} characters")
        return html_to_text(self.value) if self.is_html else tidy(html.unescape(self.value))


class _Item(NamedTuple):
    guid: str
    link: str
    title: _Text
    author: str
    summary: _Text
    contents: list[_Text]
    dates: list[str]
    is_media: bool


class _Channel(NamedTuple):
    title: _Text
    site: str
    language: str
    items: list[_Item]


def parse_feed(body: bytes, origin: Origin) -> Feed:
    text = decode(body, origin.content_type).lstrip("\ufeff \t\r\n")
    if not text:
        raise NotAFeedError("it is empty")
    channel = _json_channel(text) if text[0] in "{[" else _xml_channel(text, origin)
    return _Cleaner(channel, origin).feed()


def _xml_channel(text: str, origin: Origin) -> _Channel:
    # The declaration would name the old encoding. feedparser opens bytes or str as a path, so it gets a stream.
    xml = _REFERENCES.sub(_repair_references, re.sub(r"^<\?xml[^>]*>", "", text)).encode().translate(None, _CONTROLS)
    headers = {"content-type": "application/xml; charset=utf-8"}
    try:
        parsed = feedparser.parse(
            io.BytesIO(xml), response_headers=headers, sanitize_html=False, resolve_relative_uris=False
        )
    except Exception as error:  # Its lenient parser fails in many ways on what is hardly XML.
        raise FeedaskError(f"the XML is too broken to read ({type(error).__name__})") from error
    if not parsed.get("version") or (not parsed.entries and re.search(r"<html[\s>]", text[:2000], re.IGNORECASE)):
        raise describe_markup(text, origin.url)
    if parsed.bozo and not parsed.entries and not re.search(r"</(?:rss|feed|rdf:RDF)>", text[-500:]):
        raise FeedaskError("the feed is cut off before its first entry")
    head = parsed.feed
    site = next((link["href"] for link in head.get("links", []) if is_web_link(link.get("href"))), head.get("id", ""))
    return _Channel(_xml_text(head, "title"), site, head.get("language") or "", list(map(_xml_item, parsed.entries)))


def _repair_references(run: re.Match[str]) -> str:
    """Join surrogate pairs and drop what XML forbids, since feedparser raises on those."""
    numbers = [number[:12] for number in re.findall(r"#(\w+)", run[0].lower())]
    codes = [int(number[1:], 16) if number[0] == "x" else int(number) for number in numbers]
    if all(0x20 <= code < 0xD800 or code in (9, 10, 13) for code in codes):
        return run[0]
    chars = "".join(chr(code) for code in codes if code <= 0x10FFFF)
    whole = chars.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return "".join(f"&#{ord(char)};" for char in printable(whole))


def _xml_text(element: Any, name: str) -> _Text:
    kind = element.get(f"{name}_detail", {}).get("type", "text/html")
    return _Text(element.get(name) or "", "html" in kind)


def _xml_item(entry: Any) -> _Item:
    links = entry.get("links", [])
    enclosures = [link for link in links if link.get("rel") == "enclosure"]
    recordings = [link.get("href", "") for link in enclosures if link.get("type", "").startswith(("audio", "video"))]
    link = entry.get("feedburner_origlink") or entry.get("link") or ""
    if link == entry.get("id") and not is_web_link(link) and not any(link == each.get("href") for each in links):
        link = ""  # feedparser copies a GUID into a missing link.
    contents = [_Text(part.get("value", ""), "html" in part.get("type", "")) for part in entry.get("content", [])]
    dates = [dict.get(entry, name) or "" for name in ("published", "updated", "created")]
    is_media = bool(recordings or "yt_videoid" in entry)
    link = link or next(iter(recordings), "")
    title, summary = _xml_text(entry, "title"), _xml_text(entry, "summary")
    return _Item(entry.get("id") or "", link, title, entry.get("author") or "", summary, contents, dates, is_media)


def _json_channel(text: str) -> _Channel:
    try:
        feed = json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        raise FeedaskError(f"the JSON cannot be read: {error}") from error
    if (
        not isinstance(feed, dict)
        or "jsonfeed" not in str(feed.get("version"))
        or not isinstance(feed.get("items"), list)
    ):
        raise describe_json(feed)
    items = [_json_item(item, feed) for item in feed["items"] if isinstance(item, dict)]
    return _Channel(_Text(_field(feed, "title"), False), _field(feed, "home_page_url"), _field(feed, "language"), items)


def _field(record: object, name: str) -> str:
    value = record.get(name) if isinstance(record, dict) else None
    return printable(str(value)) if isinstance(value, str | int | float) else ""


def _json_item(item: dict[str, Any], feed: dict[str, Any]) -> _Item:
    authors = item.get("authors") or item.get("author") or feed.get("authors") or feed.get("author")
    guid = _field(item, "id")
    return _Item(
        guid=guid,
        link=_field(item, "url") or _field(item, "external_url") or guid * is_web_link(guid),
        title=_Text(_field(item, "title"), False),
        author=", ".join(_field(author, "name") for author in (authors if isinstance(authors, list) else [authors])),
        summary=_Text(_field(item, "summary"), False),
        contents=[_Text(_field(item, "content_html"), True), _Text(_field(item, "content_text"), False)],
        dates=[_field(item, "date_published"), _field(item, "date_modified")],
        is_media=bool(item.get("attachments")),
    )


class _Cleaner:
    def __init__(self, channel: _Channel, origin: Origin) -> None:
        self.channel = channel
        self.origin = origin
        self.secrets = secrets_in(origin.url)
        self.base = public_base(origin.url) if origin.url else article_link(channel.site, "", [])
        samples = (
            re.sub("<[^>]*>?", " ", f"{item.title.value} {item.summary.value[:1000]}") for item in channel.items[:20]
        )
        seen = Counter(map(language_of, samples)).most_common(1)
        language, declared = seen[0][0] if seen else "en", channel.language[:2].lower()
        # Many feeds declare the wrong language, so the script decides where it can.
        self.language = declared if language == "en" and declared.isalpha() and declared != "zh" else language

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

    def _entry(self, item: _Item) -> Entry:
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

    def _title(self, title: _Text) -> str:
        return shorten(one_line(self._unsecret(title._replace(value=title.value[:5000]).clean())), MAX_TITLE_LENGTH)

    def _unsecret(self, text: str) -> str:
        for secret in self.secrets:
            if not secret.isalpha():  # A plain word, as in ?key=python, is no token and must stay in the articles.
                text = text.replace(secret, "***")
        return text

    def _date(self, item: _Item) -> int | None:
        for text in item.dates:
            moment = parse_date(text, self.origin.zone, chinese=self.language == "zh")
            if moment and moment.timestamp() <= self.origin.now + FUTURE_SECONDS:
                return int(moment.timestamp())
        return None
