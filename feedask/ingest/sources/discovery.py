"""Find the feed at an address, which may be that of a site's home page."""

from urllib.parse import urljoin

from feedask.errors import FeedaskError
from feedask.ingest.entries import Feed
from feedask.ingest.fetch.http import Fetcher
from feedask.ingest.fetch.polling import request_for
from feedask.ingest.parse.feeds import Origin, parse_feed
from feedask.ingest.parse.not_feeds import NotAFeedError
from feedask.ingest.sources.source_list import Source, without_variables

USUAL_PATHS = ("feed", "/feed", "/rss.xml", "/atom.xml", "/feed.xml", "/index.xml", "/rss")
MAX_OFFERS = 5


async def discover(fetcher: Fetcher, url: str, now: int) -> tuple[str, Feed]:
    """The feed's address and its content."""

    async def read(address: str | None) -> Feed:
        reply = await fetcher.get(request_for(Source(url=url), address, from_content=bool(address)))
        return parse_feed(reply.body, Origin(now, reply.url, reply.headers.get("content-type")))

    try:
        return url, await read(None)
    except NotAFeedError as page:
        for address in dict.fromkeys(
            [*map(without_variables, page.offered[:MAX_OFFERS]), *(urljoin(url, path) for path in USUAL_PATHS)]
        ):
            try:
                return address, await read(address)
            except FeedaskError:
                continue
        raise FeedaskError(
            f"{str(page).partition('; it links')[0]}; no feed that it links to, or at the usual paths, could be read"
        ) from page
