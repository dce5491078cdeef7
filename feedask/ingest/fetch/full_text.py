"""Fetch the pages behind teasers, newest first, for as long as the run's allowance lasts."""

import asyncio
import time
import warnings
from concurrent.futures import FIRST_COMPLETED, Future, wait
from itertools import islice
from typing import TYPE_CHECKING
from urllib.parse import urljoin

from anyio.from_thread import BlockingPortal
from selectolax.lexbor import LexborHTMLParser

from feedask.errors import FeedaskError
from feedask.ingest.fetch.http import ACCEPT_PAGE, AGENT_NAME, Fetcher, FetchError, HostRestingError
from feedask.ingest.fetch.polling import request_for
from feedask.ingest.likeness import has_shrunk
from feedask.ingest.links import host_of
from feedask.ingest.parse.html_hidden import remove_furniture
from feedask.ingest.parse.html_text import html_to_text
from feedask.ingest.sources.source_list import Source, secrets_of
from feedask.messages import Message
from feedask.progress import Progress
from feedask.store.articles import Body
from feedask.store.records import WantedPage
from feedask.store.store_writer import StoreWriter
from feedask.text.files import decode
from feedask.text.passages import without_headings
from feedask.text.terms import terms

if TYPE_CHECKING:
    from protego import Protego

IN_FLIGHT = 8
PAGES_PER_RUN = 2000
MAX_TRIES = 3
RETRY_SECONDS = 3600
MAX_PAGE_BYTES = 5_000_000
ON_TOPIC = 0.4  # The share of the title's or teaser's terms that a page must have. A cookie wall has few.


def fetch_pages(
    writer: StoreWriter,
    portal: BlockingPortal,
    fetcher: Fetcher,
    sources: dict[int, Source],
    now: int,
    seconds: float,
    progress: Progress,
) -> int:
    """Returns how many articles got their full text."""
    always, auto = ([n for n, s in sources.items() if s.url and s.full_text == mode] for mode in ("always", "auto"))
    wanted = writer.articles.wanting_pages(always, auto, now, MAX_TRIES, PAGES_PER_RUN)
    deadline = time.monotonic() + seconds
    reader, waiting = _PageReader(fetcher), iter(wanted)
    running: dict[Future[str], WantedPage] = {}
    stored = finished = 0
    while (left := deadline - time.monotonic()) > 0:
        for row in islice(waiting, IN_FLIGHT - len(running)):
            running[portal.start_task_soon(reader.read, sources[row.source_id], row.url)] = row
        if not running:
            break
        for future in wait(running, left, FIRST_COMPLETED).done:
            stored += _store(writer, running.pop(future), future, now)
            progress("pages", finished := finished + 1, len(wanted))
    for future in running:
        future.cancel()
    return stored


def _store(writer: StoreWriter, row: WantedPage, outcome: Future[str], now: int) -> bool:
    error = outcome.exception()
    if isinstance(error, HostRestingError):
        return False
    with writer.transaction():
        library = writer.view()
        if not (found := library.articles([row.article_id])) or row.source_id not in found[0].sources:
            return False  # It has been removed meanwhile.
        page, stored = "" if error else outcome.result(), library.text_of(row.article_id)
        if is_better(page, row.title, row.summary if row.is_stale else stored) and not has_shrunk(page, stored):
            fields = {"teaser": False, "from_page": True}
            if page == stored:
                writer.articles.update(row.article_id, fields)
            else:
                writer.articles.replace_text(row.article_id, row.source_id, fields, Body.of(found[0].labels, page), now)
            return True
        may_pass = isinstance(error, FetchError) and (error.http_status or 500) in (408, 429, *range(500, 600))
        tries = row.tries + 1 if may_pass else MAX_TRIES
        writer.articles.update(row.article_id, {"page_tries": tries, "page_retry_at": now + RETRY_SECONDS * row.tries})
        cause = error if isinstance(error, FeedaskError) else Message("page_no_fuller")
        writer.log(row.source_id, now, "page_error", Message("of_article", article_id=row.article_id, cause=cause))
    return False


def is_better(page: str, title: str, stored: str) -> bool:
    page = without_headings(page).removeprefix(f"{title} ")  # A paywall has the headline too.
    on_page = set(terms(page))
    expected = [set(terms(text)) for text in (title, stored) if text.strip()]
    is_on_topic = any(len(each & on_page) >= ON_TOPIC * len(each) for each in expected) or not expected
    return len(page) > len(stored) * 1.2 + 40 and is_on_topic


class _PageReader:
    def __init__(self, fetcher: Fetcher) -> None:
        self._fetcher = fetcher
        self._rules: dict[str, asyncio.Task[Protego]] = {}

    async def read(self, source: Source, url: str) -> str:
        async def ask_robots(address: str) -> None:
            robots = urljoin(address, "/robots.txt")
            if robots not in self._rules:
                self._rules[robots] = asyncio.create_task(self._load_rules(source, robots))
            if not (await self._rules[robots]).can_fetch(address, AGENT_NAME):
                raise FeedaskError(Message("robots_forbid", address=host_of(address)))

        reply = await self._fetcher.get(
            request_for(source, url, from_content=True, accept=ACCEPT_PAGE), before_each=ask_robots
        )
        content_type = reply.headers.get("content-type", "text/html")
        if "html" not in content_type or len(reply.body) > MAX_PAGE_BYTES:
            raise FeedaskError(Message("not_a_page", limit=MAX_PAGE_BYTES // 10**6))
        return secrets_of(source).mask(await asyncio.to_thread(_extract, decode(reply.body, content_type)))

    async def _load_rules(self, source: Source, url: str) -> "Protego":
        from protego import Protego

        try:
            reply = await self._fetcher.get(request_for(source, url, from_content=True))
        except FetchError as error:
            # RFC 9309, 2.3.1: a missing file allows everything, and an unreachable one nothing.
            if error.http_status and 400 <= error.http_status < 500 and error.http_status != 429:
                return Protego.parse("")
            raise
        return Protego.parse(decode(reply.body[:500_000]))


def _extract(page: str) -> str:
    # Its own downloader, which is not used, warns on import, and cron would mail that.
    warnings.filterwarnings("ignore", "SOCKS support in urllib3")
    import trafilatura

    tree = LexborHTMLParser(page)
    remove_furniture(tree, page)
    return html_to_text(
        trafilatura.extract(tree.html, output_format="html", include_comments=False, include_formatting=True) or ""
    )
