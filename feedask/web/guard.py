"""Refuse every request that is not the user's own, and tell the browser to run nothing but our files."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY_BYTES = 64 * 1024
_OWN_HOST = re.compile(r"(?:127\.0\.0\.1|localhost|\[::1\])(?::\d+)?", re.IGNORECASE)
_HEADERS = {
    "content-security-policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
}


def _objection(headers: Headers) -> tuple[str, int] | None:
    host, length = headers.get("host", ""), headers.get("content-length", "0")
    if not _OWN_HOST.fullmatch(host):  # Another name that resolves here is how DNS rebinding works.
        return "feedask answers only to 127.0.0.1 and localhost.", 403
    is_same_site = headers.get("sec-fetch-site", "none") in ("same-origin", "none")
    if not is_same_site or headers.get("origin", f"http://{host}") != f"http://{host}":
        return "feedask refuses requests from other sites. Type its address into the address bar.", 403
    if "transfer-encoding" in headers:
        return "The request must state its length.", 411
    if not length.isdecimal() or int(length) > MAX_BODY_BYTES:
        return f"The request is larger than the limit of {MAX_BODY_BYTES // 1024} KB.", 413
    return None


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        objection = _objection(Headers(scope=scope)) if scope["type"] == "http" else None
        await (PlainTextResponse(*objection) if objection else self._app)(scope, receive, send_with_headers)
