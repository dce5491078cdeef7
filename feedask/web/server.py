"""Put the routes together and serve them on loopback."""

import mimetypes
import os
import socket
import sys
import threading
import webbrowser
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.responses import FileResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from feedask.app.semantic import warm_up
from feedask.errors import FeedaskError
from feedask.messages import Message
from feedask.render.html import STYLE
from feedask.settings import Home
from feedask.text.files import write_atomically
from feedask.web import ask_page, digest_page, history_page, reading_pages, sources_page
from feedask.web.guard import Guard, page_key
from feedask.web.jobs import Jobs
from feedask.web.site import Handler, Site, endpoint

# Each address has its handler, and the page on which a failure of that is explained.
PAGES: dict[str, tuple[Handler, Handler | None]] = {
    "/": (ask_page.start, None),
    "/c/{id}": (ask_page.conversation, ask_page.start),
    "/history": (history_page.history, None),
    "/golden": (history_page.golden_questions, None),
    "/browse": (reading_pages.browse, reading_pages.browse_form),
    "/article/{id}": (reading_pages.article, reading_pages.browse_form),
    "/digest": (digest_page.digest, digest_page.digest_form),
    "/sources": (sources_page.overview, None),
    "/sources/progress": (sources_page.progress, None),
    "/sources/export": (sources_page.export, sources_page.overview),
    "/style.css": (lambda visit: FileResponse(STYLE, media_type="text/css"), None),
}
ACTIONS: dict[str, tuple[Handler, Handler | None]] = {
    "/ask": (ask_page.ask, ask_page.start),
    "/stop": (ask_page.stop, None),
    "/feedback": (ask_page.feedback, None),
    "/watch": (digest_page.watch, digest_page.digest_form),
    "/watch/forget": (digest_page.forget_watch, digest_page.digest_form),
    "/golden": (history_page.add_golden_question, None),
    "/golden/change": (history_page.change_golden_question, history_page.golden_questions),
    "/history/delete": (history_page.delete, history_page.history),
    "/digest": (digest_page.summarise, digest_page.digest_form),
    "/language": (reading_pages.switch_language, None),
    "/sources/add": (sources_page.add, sources_page.where_it_was_typed),
    "/sources/import": (sources_page.import_list, sources_page.where_it_was_typed),
    "/sources/ingest": (sources_page.ingest, sources_page.where_it_was_typed),
    "/sources/change": (sources_page.change, sources_page.overview),
    "/sources/remove": (sources_page.remove, sources_page.overview),
    "/sources/restore": (sources_page.restore, sources_page.overview),
    "/sources/backfill": (sources_page.backfill, sources_page.overview),
    "/sources/semantic": (sources_page.semantic_on, sources_page.overview),
}


def create_app(home: Home, today: datetime | None = None) -> Starlette:
    # Windows takes these from its registry, where they are often text/plain, which a browser will not run.
    for suffix, media_type in {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}.items():
        mimetypes.add_type(media_type, suffix)
    routes = [
        *(Route(path, endpoint(*handlers)) for path, handlers in PAGES.items()),
        *(Route(path, endpoint(*handlers), methods=["POST"]) for path, handlers in ACTIONS.items()),
        Mount("/static", StaticFiles(directory=Path(__file__).with_name("static"))),
    ]
    app = Starlette(routes=routes, middleware=[Middleware(Guard, page_key(home))])
    app.state.site = Site(home, Jobs(), today)
    return app


def open_in_browser(home: Home, address: str) -> None:
    """Through a private file, since any account can read a browser's command line."""
    has_a_screen = sys.platform in ("darwin", "win32") or any(
        map(os.environ.get, ("BROWSER", "DISPLAY", "WAYLAND_DISPLAY"))
    )
    if has_a_screen:
        opener = home.key_file.with_name("open-page.html")
        write_atomically(
            opener, f'<meta http-equiv="refresh" content="0;url={address}"><a href="{address}">feedask</a>'
        )
        threading.Thread(target=webbrowser.open, args=[opener.as_uri()], daemon=True).start()


def run(home: Home, port: int, today: datetime | None = None, open_browser: bool = True) -> None:
    settings = home.settings()
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise FeedaskError(Message("port_taken", port=port)) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # asyncio sets this only on sockets that it made.
    address = f"http://127.0.0.1:{listener.getsockname()[1]}/?key={page_key(home)}"
    print(Message("serving", path=home.path, address=address), flush=True)

    warm_up(settings)
    if open_browser:
        open_in_browser(home, address)
    config = uvicorn.Config(
        create_app(home, today), log_level="warning", ws="none", proxy_headers=False, timeout_graceful_shutdown=2
    )
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])
