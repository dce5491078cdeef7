"""Read RSS and Atom, through feedparser, and JSON Feed, into one shape that is not yet cleaned."""

import io
import json
import re
from typing import Any, NamedTuple

import feedparser

from feedask.errors import FeedaskError
from feedask.ingest.entries import MAX_ARTICLE_LENGTH
from feedask.ingest.parse.html_text import html_to_text, tidy
from feedask.ingest.parse.not_feeds import NotAFeedError, describe_json, describe_markup
from feedask.messages import Message
from feedask.text.plain import is_web_link, printable

MAX_HEAD_LENGTH = 20_000
MAX_ENTITY_GROWTH = 5_000_000
_CONTROLS = bytes(code for code in range(32) if code not in b"\t\r\n")  # XML forbids them.
_REFERENCES = re.compile(r"&#(?:[xX][\da-fA-F]+|\d+);(?:&#(?:[xX][\da-fA-F]+|\d+);)*")


class Text(NamedTuple):
    value: str
    is_html: bool

    def clean(self) -> str:
        if len(self.value) > MAX_ARTICLE_LENGTH:
            raise FeedaskError(Message("entry_too_long", limit=MAX_ARTICLE_LENGTH))
        return html_to_text(self.value) if self.is_html else tidy(self.value)


class Item(NamedTuple):
    guid: str
    link: str
    title: Text
    authors: list[str]
    categories: list[str]
    summary: Text
    contents: list[Text]
    dates: list[str]
    is_media: bool
    caption: str = ""  # Of a picture or video.


class Channel(NamedTuple):
    title: Text
    site: str
    language: str
    items: list[Item]
    older_page: str
    generator: str = ""
    is_well_formed: bool = False


def read_channel(text: str) -> Channel:
    if not text:
        raise NotAFeedError(Message("is_empty"))
    return _json_channel(text) if text[0] in "{[" else _xml_channel(text)


def _xml_channel(text: str) -> Channel:
    text = _with_captions_apart(re.sub(r"^<\?xml[^>]*>", "", text))
    _refuse_entity_bomb(text)
    parsed = _feedparse(text)
    if not parsed.get("version") or (not parsed.entries and re.search(r"<html[\s>]", text[:2000], re.IGNORECASE)):
        raise describe_markup(text)
    if parsed.bozo and not parsed.entries and not re.search(r"</(?:rss|feed|rdf:RDF)>", text[-500:]):
        raise FeedaskError(Message("feed_cut_off"))
    head = parsed.feed
    entries = _recovered(text, parsed.entries) if parsed.bozo else parsed.entries
    links = {link.get("rel"): link.get("href") or "" for link in reversed(head.get("links", []))}
    site = next(filter(is_web_link, [links.get("alternate"), *links.values()]), None) or head.get("id", "")
    items = [_xml_item(entry, _xml_authors(head) if "atom" in parsed.version else []) for entry in entries]
    older_page = links.get("prev-archive") or links.get("next") or ""  # RFC 5005, sections 4 and 3.
    language, generator = head.get("language") or "", head.get("generator") or ""
    return Channel(_xml_text(head, "title"), site, language, items, older_page, generator, not parsed.bozo)


def _with_captions_apart(text: str) -> str:
    """feedparser takes Media RSS's description and title for the entry's own, but passes unknown elements through."""
    for prefix in set(re.findall(r"xmlns:(\w+)=.https?://search.yahoo.com/mrss", text)) | {"media"}:
        text = re.sub(rf"(</?){prefix}:(description|title)\b", r"\1caption\2", text)
    return re.sub(r"<captiondescription\s[^<>]*?(/?)>", r"<captiondescription\1>", text)


def _refuse_entity_bomb(text: str) -> None:
    if "<!ENTITY" not in text:
        return
    sizes = {name: len(value) for name, _, value in re.findall(r"<!ENTITY\s+(\w+)\s+([\"'])([^\"']*)", text)}
    if sum(sizes.get(name, 0) for name in re.findall(r"&(\w+);", text)) > MAX_ENTITY_GROWTH:
        raise FeedaskError(Message("entities_too_large", limit=MAX_ENTITY_GROWTH))


def _feedparse(text: str) -> Any:
    """`text` has no declaration, which would name the old encoding. feedparser would open bytes or str as a path."""
    stream = io.BytesIO(_REFERENCES.sub(_repair_references, text).encode().translate(None, _CONTROLS))
    headers = {"content-type": "application/xml; charset=utf-8"}
    try:
        return feedparser.parse(stream, response_headers=headers, sanitize_html=False, resolve_relative_uris=False)
    except Exception as error:  # Its lenient parser fails in many ways on what is hardly XML.
        raise FeedaskError(Message("xml_broken", error=type(error).__name__)) from error


def _recovered(text: str, entries: list[Any]) -> list[Any]:
    """One unclosed tag or comment can swallow the entries after it. If some are missing, each is parsed alone."""
    first = re.search(r"<(?:item|entry)[\s>]", text[:MAX_HEAD_LENGTH])
    if not first:
        return entries
    head, rest = text[: first.start()], text[first.start() :]
    pieces = re.split(r"(?:(?<=</item>)|(?<=</entry>))\s*(?=<(?:item|entry)[\s>])", rest)
    if len(pieces) <= len(entries):
        return entries
    one_by_one = [entry for piece in pieces for entry in _feedparse(head + _closed(piece)).entries]
    return max(entries, one_by_one, key=len)


def _closed(entry: str) -> str:
    """The lenient parser keeps a text only when its element is closed, and no comment or CDATA is left open."""
    entry = re.sub(r"<!--(?!.*-->)|<!\[CDATA\[(?!.*\]\]>)", "", entry, count=1, flags=re.DOTALL)
    return re.sub(r"<(description|summary|title)>([^<]*)(?=</(?:item|entry)>)", r"<\1>\2</\1>", entry)


def _repair_references(run: re.Match[str]) -> str:
    """Join surrogate pairs and drop what XML forbids, since feedparser raises on those."""
    numbers = [number[:12] for number in re.findall(r"#(\w+)", run[0].lower())]
    codes = [int(number[1:], 16) if number[0] == "x" else int(number) for number in numbers]
    if all(0x20 <= code < 0xD800 or code in (9, 10, 13) for code in codes):
        return run[0]
    chars = "".join(chr(code) for code in codes if code <= 0x10FFFF)
    whole = chars.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return "".join(f"&#{ord(char)};" for char in printable(whole))


def _xml_text(element: Any, name: str) -> Text:
    kind = element.get(f"{name}_detail", {}).get("type", "text/html")
    return Text(str(element.get(name) or ""), "html" in kind)


def _xml_authors(element: Any) -> list[str]:
    named = [author.get("name") or author.get("email") or "" for author in element.get("authors", [])]
    return list(filter(None, named or [element.get("author")]))


def _xml_item(entry: Any, feed_authors: list[str]) -> Item:
    links = entry.get("links", [])
    enclosures = [link for link in links if link.get("rel") == "enclosure"]
    recordings = [link.get("href", "") for link in enclosures if link.get("type", "").startswith(("audio", "video"))]
    link = entry.get("feedburner_origlink") or entry.get("link") or ""
    if link == entry.get("id") and not is_web_link(link) and not any(link == each.get("href") for each in links):
        link = link if link.startswith("/") else ""  # feedparser copies a GUID into a missing link, address or not.
    contents = [Text(part.get("value", ""), "html" in part.get("type", "")) for part in entry.get("content", [])]
    dates = [dict.get(entry, name) or "" for name in ("published", "updated", "created")]
    is_media = bool(recordings or "yt_videoid" in entry)
    link = link or next(iter(recordings), "")
    return Item(
        guid=entry.get("id") or "",
        link=link,
        title=_xml_text(entry, "title" if "title" in entry else "captiontitle"),
        authors=_xml_authors(entry) or feed_authors,
        categories=[tag.get("label") or tag.get("term") or "" for tag in entry.get("tags", [])],
        summary=_xml_text(entry, "summary"),
        contents=contents,
        dates=dates,
        is_media=is_media,
        caption=str(entry.get("captiondescription") or ""),
    )


def _json_channel(text: str) -> Channel:
    try:
        feed = json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        raise FeedaskError(Message("json_broken", error=error)) from error
    if (
        not isinstance(feed, dict)
        or "jsonfeed" not in str(feed.get("version"))
        or not isinstance(feed.get("items"), list)
    ):
        raise describe_json(feed)
    items = [_json_item(item, feed) for item in feed["items"] if isinstance(item, dict)]
    site, language, older_page = (_field(feed, name) for name in ("home_page_url", "language", "next_url"))
    return Channel(Text(_field(feed, "title"), False), site, language, items, older_page)


def _field(record: object, name: str) -> str:
    value = record.get(name) if isinstance(record, dict) else None
    return printable(str(value)) if isinstance(value, str | int | float) else ""


def _json_item(item: dict[str, Any], feed: dict[str, Any]) -> Item:
    authors = item.get("authors") or item.get("author") or feed.get("authors") or feed.get("author")
    guid, tags = _field(item, "id"), item.get("tags")
    return Item(
        guid=guid,
        link=_field(item, "url") or _field(item, "external_url") or (guid if is_web_link(guid) else ""),
        title=Text(_field(item, "title"), False),
        authors=[_field(author, "name") for author in (authors if isinstance(authors, list) else [authors])],
        categories=[printable(str(tag)) for tag in tags] if isinstance(tags, list) else [],
        summary=Text(_field(item, "summary"), False),
        contents=[Text(_field(item, "content_html"), True), Text(_field(item, "content_text"), False)],
        dates=[_field(item, "date_published"), _field(item, "date_modified")],
        is_media=bool(item.get("attachments")),
    )
