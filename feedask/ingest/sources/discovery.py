"""Find the feed at an address, which may be that of a page of the site."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple
from urllib.parse import urljoin, urlsplit

from selectolax.lexbor import LexborHTMLParser

from feedask.errors import FeedaskError
from feedask.ingest.entries import Feed
from feedask.ingest.fetch.http import Fetcher, FetchError
from feedask.ingest.fetch.polling import parse_reply, request_for
from feedask.ingest.links import article_link, host_of, public_base
from feedask.ingest.parse.not_feeds import NotAFeedError
from feedask.ingest.secrets import without_secrets
from feedask.ingest.sources.source_list import Source, secrets_of, without_variables
from feedask.messages import Message
from feedask.text.files import decode

USUAL_NAMES = ("feed", "rss.xml", "atom.xml", "feed.xml", "index.xml", "rss")
MAX_OFFERS = 5
_FEED_TYPE = re.compile(r"rss|atom|feed\+json|^application/json$", re.IGNORECASE)
_FEED_PATH = re.compile(r"(?:^|[/.=_-])(?:rss2?|atom|feeds?)(?:\.xml|\.json|\.php|/)?$|\.xml$", re.IGNORECASE)
_FEED_WORDS = re.compile(r"\b(?:rss|atom|feed)\b|订阅|訂閱", re.IGNORECASE)


class Discovered(NamedTuple):
    url: str
    feed: Feed
    others: list[str]  # The other feeds that the page offers, fit to show.


async def discover(fetcher: Fetcher, source: Source, now: int, *, may_try_http: bool = False) -> Discovered:
    """`may_try_http` is for an address that was typed with no scheme, and has no secret to expose."""
    try:
        page = await fetcher.get(request_for(source))
    except FetchError as error:
        if error.http_status or not may_try_http or secrets_of(source).values:
            raise
        return await discover(fetcher, replace(source, url=source.url.replace("https:", "http:", 1)), now)
    try:
        return Discovered(source.url, parse_reply(page, source, now), [])
    except NotAFeedError as error:
        not_a_feed = error
    offered = _offered(decode(page.body, page.headers.get("content-type")), page.url)[:MAX_OFFERS]
    failures = []
    for address in dict.fromkeys([*offered, *_usual(page.url)]):
        try:
            feed = parse_reply(await fetcher.get(request_for(source, address, from_content=True)), source, now)
        except FeedaskError as error:
            failures += [error] if address in offered else []
            continue
        others = [without_secrets(other) for other in offered if other != address]
        return Discovered(_with_login(without_variables(address), source.url), feed, others)
    if failures:
        raise FeedaskError(Message("linked_feed_failed", cause=failures[0].args[0]))
    raise FeedaskError(Message("no_feed_found", cause=not_a_feed.args[0]))


def _offered(markup: str, url: str) -> list[str]:
    """The feeds that a page links to: its own section's first, and those of comments last."""
    page = LexborHTMLParser(markup)
    base = page.css_first("base[href]")
    base_url = article_link(base.attributes["href"] or "", url) if base else url
    titles: dict[str, str] = {}
    for node in [*page.css("link[rel~=alternate i][href]"), *page.css("a[href]")]:
        attributes = node.attributes
        address = article_link(attributes["href"] or "", base_url or url)
        is_feed = bool(_FEED_TYPE.search(attributes.get("type") or ""))
        if node.tag == "a" and not is_feed:
            # One sign will do for a link within the site. One that leads elsewhere needs both.
            signs = (_FEED_WORDS.search(node.text()[:40]), _FEED_PATH.search(address))
            is_feed = any(signs) if host_of(address) == host_of(url) else all(signs)
        if is_feed and address and "/wp-json/" not in address and "sitemap" not in address:
            titles.setdefault(address, attributes.get("title") or "")
    section = urlsplit(url).path.rstrip("/")

    def is_for_comments(address: str) -> bool:
        return bool(re.search("comment|评论", f"{titles[address]} {address}", re.IGNORECASE))

    return sorted(titles, key=lambda each: (is_for_comments(each), not urlsplit(each).path.startswith(section)))


def _usual(url: str) -> Iterator[str]:
    path = urlsplit(url).path
    section = path if "." in path.rpartition("/")[2] else f"{path.rstrip('/')}/"
    for folder in (section, "/"):
        yield from (urljoin(urljoin(public_base(url), folder), name) for name in USUAL_NAMES)


def _with_login(address: str, typed: str) -> str:
    """A feed on the site that was typed with a login needs that login too."""
    given, found = urlsplit(typed), urlsplit(address)
    is_same_site = host_of(address) == host_of(typed) and found.scheme in ("https", given.scheme)
    return found._replace(netloc=given.netloc).geturl() if is_same_site else address
