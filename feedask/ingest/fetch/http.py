"""GET an address, within a deadline, a size limit, a limit per host and the private-address guard."""

import asyncio
import base64
import gzip
import io
import socket
import ssl
import time
import zlib
from collections import defaultdict
from collections.abc import Awaitable, Callable
from contextlib import aclosing
from dataclasses import dataclass, field
from functools import cached_property
from ipaddress import ip_address
from typing import NamedTuple

import httpx

from feedask import __version__
from feedask.errors import FeedaskError
from feedask.ingest.fetch.private_addresses import Resolver, is_public, looks_public, system_resolver
from feedask.ingest.links import host_of
from feedask.messages import Message
from feedask.proxies import proxy_for
from feedask.text.dates import seconds_to_wait

AGENT_NAME = "feedask"
USER_AGENT = f"{AGENT_NAME}/{__version__} (personal feed reader)"
PER_HOST = 4
MAX_REDIRECTS = 10
DEFAULT_REST_SECONDS, MAX_REST_SECONDS = 600, 7 * 86_400
ACCEPT_FEED = "application/atom+xml, application/rss+xml, application/feed+json, application/xml;q=0.9, */*;q=0.8"
ACCEPT_PAGE = "text/html, application/xhtml+xml, */*;q=0.8"
_NAMED_STATUSES = (401, 403, 404, 410, 429)


class FetchError(FeedaskError):
    def __init__(self, cause: str, status: int | None = None) -> None:
        super().__init__(cause)
        self.http_status = status


class HostRestingError(FetchError):
    """Nothing was sent, because the host has asked for a pause."""


@dataclass(frozen=True)
class Request:
    url: str = field(repr=False)
    configured: str = field(repr=False)  # The source's own address. It may be private, and only it gets the headers.
    headers: dict[str, str] = field(default_factory=dict, repr=False)
    validators: dict[str, str] = field(default_factory=dict)
    proxy: str = field(default="", repr=False)
    accept: str = ACCEPT_FEED
    from_content: bool = False  # Whether the address was found in a feed or page.


class Response(NamedTuple):
    status: int
    headers: httpx.Headers
    body: bytes
    url: str
    moved_to: str | None  # Where permanent redirects, and only those, led.


class Fetcher:
    """Messages name the host at most: the rest of an address, which httpx's own messages repeat, may be a token."""

    def __init__(
        self,
        seconds: float,
        max_mb: float,
        clock: Callable[[], float],
        resolver: Resolver = system_resolver,
        transport: httpx.AsyncBaseTransport | None = None,
    ) -> None:
        self.resting: dict[str, int] = {}
        self._seconds, self._max_mb, self._clock = seconds, max_mb, clock
        self._resolver, self._transport = resolver, transport
        self._slots: dict[str, asyncio.Semaphore] = defaultdict(lambda: asyncio.Semaphore(PER_HOST))

    async def get(self, request: Request, before_each: Callable[[str], Awaitable[None]] | None = None) -> Response:
        """`before_each` sees every address, redirects included, and may refuse it by raising."""
        try:
            return await self._follow(request, before_each)
        except TimeoutError:
            raise FetchError(Message("timed_out", seconds=self._seconds)) from None
        except (httpx.HTTPError, httpx.InvalidURL, OSError, ValueError, OverflowError) as error:
            raise FetchError(_explain(error, host_of(request.url))) from error

    async def _follow(self, request: Request, before_each: Callable[[str], Awaitable[None]] | None) -> Response:
        url, configured = httpx.URL(request.url), httpx.URL(request.configured)
        moved_to, is_permanent, seconds_left = None, True, self._seconds
        cookies = httpx.Cookies()  # Some sites set one and redirect, to see whether it comes back.
        for _ in range(MAX_REDIRECTS + 1):
            if before_each:
                await before_each(str(url))
            # Waiting for a turn at the host does not count against the deadline.
            async with self._slots[host_of(str(url))], asyncio.timeout(seconds_left):
                started = time.monotonic()
                status, headers, body = await self._send(url, configured, request, cookies)
                seconds_left -= time.monotonic() - started
            cookies.extract_cookies(httpx.Response(status, headers=headers, request=httpx.Request("GET", url)))
            if status not in (301, 302, 303, 307, 308) or "location" not in headers:
                self._check_status(url, status, headers, bool(request.validators))
                return Response(status, headers, body, str(url), moved_to)
            url = url.join(headers["location"])
            if is_permanent := is_permanent and status in (301, 308):
                moved_to = str(url)
        raise FetchError(Message("too_many_redirects", limit=MAX_REDIRECTS))

    async def _send(
        self, url: httpx.URL, configured: httpx.URL, request: Request, cookies: httpx.Cookies
    ) -> tuple[int, httpx.Headers, bytes]:
        if url.scheme not in ("http", "https"):
            raise FetchError(Message("not_http"))
        if self.resting.get(host_of(str(url)), 0) > self._clock():
            raise HostRestingError(Message("host_resting", host=url.host))
        is_own = (url.host, url.port) == (configured.host, configured.port)
        headers = httpx.Headers({"user-agent": USER_AGENT, "accept": request.accept, "accept-encoding": "gzip"})
        headers.update(request.validators)
        if is_own and (url.scheme == "https" or configured.scheme == "http"):
            if configured.userinfo:
                login = base64.b64encode(f"{configured.username}:{configured.password}".encode())
                headers["authorization"] = f"Basic {login.decode()}"
            headers.update(request.headers)
        if cookies and (returned := httpx.Request("GET", url, cookies=cookies).headers.get("cookie")):
            headers["cookie"] = "; ".join(filter(None, [headers.get("cookie"), returned]))
        headers["host"] = url.netloc.decode()
        proxy = proxy_for(url, request.proxy)
        *others, last = [url.host] if is_own else await self._allowed_addresses(url, configured, request, proxy)
        for address in others:
            try:
                return await self._exchange(url, address, headers, proxy)
            except httpx.ConnectError:
                continue
        return await self._exchange(url, last, headers, proxy)

    async def _allowed_addresses(
        self, url: httpx.URL, configured: httpx.URL, request: Request, proxy: str | None
    ) -> list[str]:
        """The connection goes to an address that was checked here, so a second DNS answer cannot change it."""
        addresses = [url.host] if proxy else await self._resolver(url.host)
        if looks_public(url.host) if proxy else all(map(is_public, addresses)):
            return sorted(addresses, key=lambda address: ":" in address)
        # A server on the user's own network may send its feed elsewhere on that network.
        is_own_redirect = not request.from_content and not proxy and not looks_public(configured.host)
        if is_own_redirect and not any(ip_address(address).is_link_local for address in addresses):
            return addresses
        raise FetchError(Message("private_address", host=url.host))

    async def _exchange(
        self, url: httpx.URL, address: str, headers: httpx.Headers, proxy: str | None
    ) -> tuple[int, httpx.Headers, bytes]:
        # A transport for each request: a pooled connection to an IP address could be reused under another name.
        needs_tls = url.scheme == "https" or str(proxy).startswith("https")
        transport = self._transport or httpx.AsyncHTTPTransport(
            verify=self._tls if needs_tls else self._no_tls, proxy=proxy
        )
        target = url.copy_with(host=address, userinfo=b"")
        extensions = {"sni_hostname": url.raw_host.decode()} if address != url.host else {}
        async with transport:
            sent = httpx.Request("GET", target, headers=headers, extensions=extensions)
            async with aclosing(await transport.handle_async_request(sent)) as reply:
                return reply.status_code, reply.headers, await self._read(reply) if reply.is_success else b""

    async def _read(self, reply: httpx.Response) -> bytes:
        limit, too_large = int(self._max_mb * 2**20), FetchError(Message("reply_too_large", limit=self._max_mb))
        if int(reply.headers.get("content-length", 0)) > limit:
            raise too_large
        if "," in reply.headers.get("content-encoding", ""):  # httpx would inflate a small chunk to gigabytes at once.
            raise FetchError(Message("compressed_twice"))
        # httpx stops at the end of gzip's first member, and takes a cut-off stream for a whole one.
        is_gzip = reply.headers.get("content-encoding", "").lower() in ("gzip", "x-gzip")
        body = bytearray()
        async for chunk in reply.aiter_raw() if is_gzip else reply.aiter_bytes():
            body += chunk
            if len(body) > limit:
                raise too_large
        whole = _gunzip(bytes(body), limit + 1) if is_gzip else bytes(body)
        if len(whole) > limit:
            raise too_large
        return whole

    def _check_status(self, url: httpx.URL, status: int, headers: httpx.Headers, is_conditional: bool) -> None:
        if 200 <= status < 300 or (status == 304 and is_conditional):
            return
        if status == 429 or (status == 503 and "retry-after" in headers):
            wait = seconds_to_wait(headers.get("retry-after", ""), self._clock())
            rest = DEFAULT_REST_SECONDS if wait is None else min(wait, MAX_REST_SECONDS)
            self.resting[host_of(str(url))] = int(self._clock() + rest)
        cause = Message("http_500" if status >= 500 else "http_other")
        if status in _NAMED_STATUSES:
            cause = Message(f"http_{status}")
        if headers.get("cf-mitigated") == "challenge":
            cause = Message("cloudflare")
        raise FetchError(Message("http_status", cause=cause, status=status), status)

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        return httpx.create_ssl_context()

    @cached_property
    def _no_tls(self) -> ssl.SSLContext:
        """Trusts no certificate, and so is quick to make."""
        return ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def _gunzip(body: bytes, limit: int) -> bytes:
    try:
        return gzip.GzipFile(fileobj=io.BytesIO(body)).read(limit)
    except (OSError, EOFError, zlib.error) as error:
        raise FetchError(Message("compression_damaged")) from error


def _explain(error: BaseException, host: str) -> str:
    root = error
    while cause := root.__cause__ or root.__context__:
        if isinstance(root, socket.gaierror | ssl.SSLError):
            break
        root = cause
    if isinstance(root, socket.gaierror):
        return Message("no_dns", host=host)
    if isinstance(root, ssl.SSLError):
        return Message("tls_failed", host=host, cause=getattr(root, "verify_message", None) or root.reason)
    causes = {
        httpx.ProxyError: "proxy_refused",
        httpx.ConnectError: "cannot_connect",
        httpx.DecodingError: "compression_damaged",
        httpx.LocalProtocolError: "bad_header",
        httpx.TransportError: "connection_broke",
    }
    return Message(next((key for kind, key in causes.items() if isinstance(error, kind)), "bad_request"), host=host)
