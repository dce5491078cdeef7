"""GET an address, within a deadline, a size limit, a limit per host and the private-address guard."""

import asyncio
import base64
import socket
import ssl
import time
import urllib.request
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
from feedask.text.dates import seconds_to_wait

AGENT_NAME = "feedask"
USER_AGENT = f"{AGENT_NAME}/{__version__} (personal feed reader)"
PER_HOST = 4
MAX_REDIRECTS = 10
DEFAULT_REST_SECONDS, MAX_REST_SECONDS = 600, 7 * 86_400
_STATUS_CAUSES = {
    401: "login required",
    403: "access refused",
    404: "not found",
    410: "gone for good",
    429: "rate limited",
}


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
        for _ in range(MAX_REDIRECTS + 1):
            if before_each:
                await before_each(str(url))
            # Waiting for a turn at the host does not count against the deadline.
            async with self._slots[host_of(str(url))], asyncio.timeout(seconds_left):
                started = time.monotonic()
                status, headers, body = await self._send(url, configured, request)
                seconds_left -= time.monotonic() - started
            if status not in (301, 302, 303, 307, 308) or "location" not in headers:
                self._check_status(url, status, headers, bool(request.validators))
                return Response(status, headers, body, str(url), moved_to)
            url = url.join(headers["location"])
            if is_permanent := is_permanent and status in (301, 308):
                moved_to = str(url)
        raise FetchError(Message("too_many_redirects", limit=MAX_REDIRECTS))

    async def _send(self, url: httpx.URL, configured: httpx.URL, request: Request) -> tuple[int, httpx.Headers, bytes]:
        if url.scheme not in ("http", "https"):
            raise FetchError(Message("not_http"))
        if self.resting.get(host_of(str(url)), 0) > self._clock():
            raise HostRestingError(Message("host_resting", host=url.host))
        is_own = (url.host, url.port) == (configured.host, configured.port)
        headers = httpx.Headers({"user-agent": USER_AGENT, "accept": "*/*", "accept-encoding": "gzip, deflate"})
        headers.update(request.validators)
        if is_own and (url.scheme == "https" or configured.scheme == "http"):
            if configured.userinfo:
                login = base64.b64encode(f"{configured.username}:{configured.password}".encode())
                headers["authorization"] = f"Basic {login.decode()}"
            headers.update(request.headers)
        headers["host"] = url.netloc.decode()
        proxy = _proxy_for(url, request.proxy)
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
        too_large = FetchError(Message("reply_too_large", limit=self._max_mb))
        if int(reply.headers.get("content-length", 0)) > self._max_mb * 2**20:
            raise too_large
        if "," in reply.headers.get("content-encoding", ""):  # httpx would inflate a small chunk to gigabytes at once.
            raise FetchError(Message("compressed_twice"))
        body = bytearray()
        async for chunk in reply.aiter_bytes():
            body += chunk
            if len(body) > self._max_mb * 2**20:
                raise too_large
        return bytes(body)

    def _check_status(self, url: httpx.URL, status: int, headers: httpx.Headers, is_conditional: bool) -> None:
        if 200 <= status < 300 or (status == 304 and is_conditional):
            return
        if status == 429 or (status == 503 and "retry-after" in headers):
            wait = seconds_to_wait(headers.get("retry-after", ""), self._clock())
            self.resting[host_of(str(url))] = int(
                self._clock() + (DEFAULT_REST_SECONDS if wait is None else min(wait, MAX_REST_SECONDS))
            )
        cause = _STATUS_CAUSES.get(status, "server error" if status >= 500 else "unexpected reply")
        if headers.get("cf-mitigated") == "challenge":
            cause = "blocked by a Cloudflare browser check"
        raise FetchError(Message("http_status", cause=cause, status=status), status)

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        return httpx.create_ssl_context()

    @cached_property
    def _no_tls(self) -> ssl.SSLContext:
        """Trusts no certificate, and so is quick to make."""
        return ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def _proxy_for(url: httpx.URL, chosen: str) -> str | None:
    if chosen.lower() == "none":
        return None
    proxies = urllib.request.getproxies()
    general = proxies.get(url.scheme) or proxies.get("all")
    proxy = chosen or (None if not general or urllib.request.proxy_bypass(url.netloc.decode()) else general)
    return f"http://{proxy}" if proxy and "://" not in proxy else proxy


def _explain(error: BaseException, host: str) -> str:
    root = error
    while cause := root.__cause__ or root.__context__:
        if isinstance(root, socket.gaierror | ssl.SSLError):
            break
        root = cause
    if isinstance(root, socket.gaierror):
        return f"cannot find the host {host} (DNS)"
    if isinstance(root, ssl.SSLError):
        return f"TLS failed with {host}: {getattr(root, 'verify_message', None) or root.reason}"
    causes = {
        httpx.ProxyError: f"the proxy refused to connect to {host}",
        httpx.ConnectError: f"cannot connect to {host}, or to the proxy for it",
        httpx.DecodingError: "the compressed reply is damaged",
        httpx.LocalProtocolError: "a header has a value that HTTP does not allow",
        httpx.TransportError: f"the connection to {host} broke before the reply was complete",
    }
    return next(
        (text for kind, text in causes.items() if isinstance(error, kind)),
        "the address, a header or the proxy is not valid",
    )
