"""Put the routes together and serve them on loopback."""

import socket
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
from feedask.web import ask_page, reading_pages, sources_page
from feedask.web.guard import Guard
from feedask.web.site import Collector, Site, endpoint

PAGES = {
    "/": ask_page.start,
    "/c/{id}": ask_page.conversation,
    "/history": ask_page.history,
    "/browse": reading_pages.browse,
    "/article/{id}": reading_pages.article,
    "/digest": reading_pages.digest,
    "/sources": sources_page.overview,
    "/sources/progress": sources_page.progress,
    "/style.css": lambda visit: FileResponse(STYLE),
}
ACTIONS = {
    "/ask": ask_page.ask,
    "/stop": ask_page.stop,
    "/feedback": ask_page.feedback,
    "/golden": ask_page.golden,
    "/history/delete": ask_page.delete,
    "/digest": reading_pages.summarised_digest,
    "/language": reading_pages.switch_language,
    "/sources/add": sources_page.add,
    "/sources/remove": sources_page.remove,
    "/sources/ingest": sources_page.ingest,
}


def create_app(home: Home, today: datetime | None = None) -> Starlette:
    routes = [
        *(Route(path, endpoint(handler)) for path, handler in PAGES.items()),
        *(Route(path, endpoint(handler), methods=["POST"]) for path, handler in ACTIONS.items()),
        Mount("/static", StaticFiles(directory=Path(__file__).with_name("static"))),
    ]
    app = Starlette(routes=routes, middleware=[Middleware(Guard)])
    app.state.site = Site(home, Collector(home), today)
    return app


def run(home: Home, port: int, today: datetime | None = None, open_browser: bool = False) -> None:
    settings = home.settings()
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise FeedaskError(Message("port_taken", port=port)) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # asyncio sets this only on sockets that it made.
    address = f"http://127.0.0.1:{listener.getsockname()[1]}"
    print(f"Serving {home.path} at {address} (Ctrl-C stops it)", flush=True)

    warm_up(settings)
    if open_browser:
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    config = uvicorn.Config(
        create_app(home, today), log_level="warning", ws="none", proxy_headers=False, timeout_graceful_shutdown=2
    )
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])
