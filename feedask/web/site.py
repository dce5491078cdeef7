"""What the routes share: the home, the clock, the running ingest, and rendering."""

import re
import threading
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response

from feedask.app import collecting
from feedask.app.desk import REASONS, Desk
from feedask.app.samples import SETTINGS as SAMPLE_SETTINGS
from feedask.errors import FeedaskError, UsageError
from feedask.ingest.run import Report
from feedask.messages import Message, say
from feedask.messages.times import minute
from feedask.render.html import templates
from feedask.settings import Home
from feedask.text.plain import iso

TEMPLATES = Path(__file__).with_name("templates")
PATIENCE_SECONDS = 3  # A short ingest is over before the page comes back.


class Collector:
    """Ingests in the background. A request during a run asks for one more, which sees any source added meanwhile."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._lock, self._idle = threading.Lock(), threading.Event()
        self._idle.set()
        self._is_wanted = False
        self.progress = ""
        self.report: Report | None = None
        self.error: str | None = None

    @property
    def is_running(self) -> bool:
        return not self._idle.is_set()

    def start(self) -> None:
        with self._lock:
            self._is_wanted = True
            if not self.is_running:
                self._idle.clear()
                threading.Thread(target=self._work, daemon=True).start()
        self._idle.wait(PATIENCE_SECONDS)

    def _work(self) -> None:
        while self._take_request():
            self.report, self.error, self.progress = None, None, ""
            try:
                self.report = collecting.ingest(self._home, progress=self._note)
            except Exception as error:  # Or the page would wait for ever.
                self.error = str(error)

    def _take_request(self) -> bool:
        with self._lock:
            is_wanted, self._is_wanted = self._is_wanted, False
            if not is_wanted:
                self._idle.set()
            return is_wanted

    def _note(self, stage: str, done: int, total: int) -> None:
        self.progress = f"{done} / {total}"


@dataclass
class Site:
    home: Home
    collector: Collector
    today: datetime | None = None  # The demo's fixed clock.
    stops: dict[str, threading.Event] = field(default_factory=dict)


class Visit:
    """One request, with its query and form values."""

    def __init__(self, request: Request, form: Mapping[str, Any]) -> None:
        self.site: Site = request.app.state.site
        self.home = self.site.home
        self._request = request
        self._values = {**request.query_params, **form, **request.path_params}
        preferred = request.cookies.get("language") or request.headers.get("accept-language", "")
        self.language = "zh" if preferred.lower().startswith("zh") else "en"

    @cached_property
    def desk(self) -> Desk:
        return Desk(self.home, SAMPLE_SETTINGS if self.site.today else None)

    @property
    def now(self) -> datetime:
        return self.site.today or self.desk.settings.now()

    def text(self, name: str) -> str:
        return str(self._values.get(name, "")).strip()

    def number(self, name: str) -> int:
        """0 where it is not given."""
        if not re.fullmatch(r"\d{0,18}", self.text(name)):
            raise UsageError(Message("not_a_number", name=name))
        return int(self.text(name) or 0)

    def label(self, key: str, **values: object) -> str:
        return say(self.language, key, **values)

    def render(self, template: str, **values: Any) -> str:
        shared = {
            "t": self.label,
            "given": self.text,
            "language": self.language,
            "url": self._request.url,
            "reasons": REASONS,
        }
        return templates(TEMPLATES).get_template(template).render(shared, minute=minute, iso=iso, **values)

    def page(self, template: str, **values: Any) -> HTMLResponse:
        return HTMLResponse(self.render(template, zone=self.now.tzinfo, **values))


def endpoint(handler: Callable[[Visit], Response]) -> Callable[[Request], Awaitable[Response]]:
    """Handlers block on SQLite and the network, so they run in a thread."""

    async def serve(request: Request) -> Response:
        visit = Visit(request, await request.form() if request.method == "POST" else {})
        try:
            return await run_in_threadpool(handler, visit)
        except (FeedaskError, OSError) as error:
            status = 404 if getattr(error, "status", "") == "not_found" else 400
            if request.headers.get("sec-fetch-dest") == "empty":  # Our script asked, and shows the text.
                return PlainTextResponse(str(error), status)
            return HTMLResponse(visit.render("error.html", error=str(error)), status)

    return serve
