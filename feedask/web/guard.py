"""Refuse every request that is not the owner's, and tell the browser to run nothing but our files."""

import hashlib
import re
import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from feedask.messages import say
from feedask.settings import Home
from feedask.store.connection import make_private_folder
from feedask.text.files import MAX_USER_FILE_BYTES, write_atomically

MAX_BODY_BYTES = 64 * 1024
COOKIE_SECONDS = 400 * 86_400  # The longest that browsers keep one.
_OWN_HOST = re.compile(r"(?:127\.0\.0\.1|localhost|\[::1\])(?::\d+)?", re.IGNORECASE)
_HEADERS = {
    "cache-control": "no-store",  # Or Back would show a conversation as it was before its last questions.
    "content-security-policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
}


def page_key(home: Home) -> str:
    """Made once for a home, so that the cookie lasts across restarts."""
    make_private_folder(home.key_file.parent)
    if not home.key_file.exists() or not home.key_file.read_bytes().strip():
        write_atomically(home.key_file, secrets.token_urlsafe(32))
    return home.key_file.read_text().strip()


def language_of_visitor(request: HTTPConnection) -> str:
    preferred = request.cookies.get("language") or request.headers.get("accept-language", "")
    return "zh" if preferred.lower().startswith("zh") else "en"


class Guard:
    def __init__(self, app: ASGIApp, key: str) -> None:
        self._app, self._key = app, key
        # Cookies are shared by all ports, so each home's has a name of its own.
        self._cookie = f"feedask-{hashlib.sha256(key.encode()).hexdigest()[:8]}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        request = HTTPConnection(scope)
        brings_the_key = self._is_key(request.query_params.get("key", ""))
        objection = self._objection(request, brings_the_key)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                if brings_the_key and not objection:
                    headers.append(
                        "set-cookie",
                        f"{self._cookie}={self._key}; Max-Age={COOKIE_SECONDS}; Path=/; HttpOnly; SameSite=Strict",
                    )
            await send(message)

        refusal = objection and PlainTextResponse(say(language_of_visitor(request), objection[0]), objection[1])
        await (refusal or self._app)(scope, receive, send_with_headers)

    def _is_key(self, given: str) -> bool:
        return secrets.compare_digest(given.encode(errors="replace"), self._key.encode())

    def _objection(self, request: HTTPConnection, brings_the_key: bool) -> tuple[str, int] | None:
        """The key of a message, and a status."""
        headers = request.headers
        host, length = headers.get("host", ""), headers.get("content-length", "0")
        if not _OWN_HOST.fullmatch(host):  # Another name that resolves here is how DNS rebinding works.
            return "other_host", 403
        # The address may be opened from a file or from a terminal's link, which a browser calls another site.
        is_opening = brings_the_key and request.scope["method"] == "GET"
        is_same_site = is_opening or headers.get("sec-fetch-site", "none") in ("same-origin", "none")
        if not is_same_site or headers.get("origin", f"http://{host}") != f"http://{host}":
            return "other_site", 403
        if not brings_the_key and not self._is_key(request.cookies.get(self._cookie, "")):
            return "key_needed", 403
        if "transfer-encoding" in headers:
            return "length_needed", 411
        limit = MAX_USER_FILE_BYTES if request.url.path == "/sources/import" else MAX_BODY_BYTES
        return None if length.isdecimal() and int(length) <= limit else ("request_too_large", 413)
