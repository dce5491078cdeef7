"""What the routes share: the home, the clock, the running jobs, and rendering."""

import re
import threading
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData, UploadFile
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response

from feedask.app.desk import REASONS, Desk
from feedask.app.samples import SETTINGS as SAMPLE_SETTINGS
from feedask.errors import FeedaskError, UsageError
from feedask.messages import Message, catalogue, recognised, say, translated
from feedask.messages.times import minute
from feedask.render.html import templates
from feedask.settings import Home
from feedask.text.plain import iso
from feedask.web.guard import language_of_visitor
from feedask.web.jobs import Jobs

TEMPLATES = Path(__file__).with_name("templates")


@dataclass
class Site:
    home: Home
    jobs: Jobs
    today: datetime | None = None  # The demo's fixed clock.
    stops: dict[str, threading.Event] = field(default_factory=dict)
    summarising: threading.Lock = field(default_factory=threading.Lock)


class Visit:
    """One request, with its query and form values."""

    def __init__(self, request: Request, form: Mapping[str, Any]) -> None:
        self.site: Site = request.app.state.site
        self.home = self.site.home
        self._request = request
        self._values = {**request.query_params, **form, **request.path_params}
        self.language = language_of_visitor(request)
        self.problem = ""  # What went wrong, for the page that is shown again in place of an error page.
        self.upload = b""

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

    def explain(self, error: object) -> str:
        """An error in the visitor's language, and in the page's own words where the usual ones name a command."""
        cause = error.args[0] if isinstance(error, FeedaskError) else error
        message = recognised(cause if isinstance(cause, str) else str(cause))  # str() would lose a Message's key.
        if isinstance(message, Message) and f"page_{message.key}" in catalogue("en"):
            return self.label(f"page_{message.key}", **message.values)
        return str(translated(message, self.language))

    def render(self, template: str, **values: Any) -> str:
        shared = {
            "t": self.label,
            "given": self.text,
            "language": self.language,
            "url": self._request.url,
            "reasons": REASONS,
            "problem": self.problem,
            "explain": self.explain,
            "jobs": self.site.jobs,
            "back": self._request.url.path + f"?{self._request.url.query}" if self._request.method == "GET" else "/",
        }
        return templates(TEMPLATES).get_template(template).render(shared, minute=minute, iso=iso, **values)

    def page(self, template: str, **values: Any) -> HTMLResponse:
        return HTMLResponse(self.render(template, zone=self.now.tzinfo, **values))


Handler = Callable[[Visit], Response]


def endpoint(handler: Handler, on_error: Handler | None) -> Callable[[Request], Awaitable[Response]]:
    """Handlers block on SQLite and the network, so they run in a thread. `on_error` is the page that explains a
    failure."""

    def explained(visit: Visit) -> Response:
        with suppress(FeedaskError, OSError):
            if on_error:
                return on_error(visit)
        return HTMLResponse(visit.render("error.html"))

    async def serve(request: Request) -> Response:
        form = await request.form() if request.method == "POST" else FormData()
        visit = Visit(request, form)
        if isinstance(file := form.get("file"), UploadFile):
            visit.upload = await file.read()
        try:
            return await run_in_threadpool(handler, visit)
        except (FeedaskError, OSError) as error:
            status = 404 if getattr(error, "status", "") == "not_found" else 400
            visit.problem = visit.explain(error)
            if request.headers.get("sec-fetch-dest") == "empty":  # Our script asked, and shows the text.
                return PlainTextResponse(visit.problem, status)
            response = await run_in_threadpool(explained, visit)
            response.status_code = status
            return response

    return serve
