"""Small real parts for tests: feeds, a loopback HTTP server, a scripted model server, and homes."""

import contextlib
import json
import threading
import time
from datetime import UTC, datetime
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from feedask.app import collecting
from feedask.assistant.pipeline import Asking, Assistant
from feedask.assistant.search.tools import open_tools
from feedask.settings import Home, Settings
from feedask.store.library import Library

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"
NOW = datetime(2026, 3, 20, 18, tzinfo=UTC)
DATE = "Mon, 16 Mar 2026 09:00:00 GMT"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the real feeds are not beside this checkout")


def item(title="Title", text="", link=None, guid=None, date=None, extra=""):
    fields = {"title": title, "description": text, "link": link, "guid": guid, "pubDate": date}
    return "<item>" + "".join(f"<{k}>{escape(v)}</{k}>" for k, v in fields.items() if v is not None) + f"{extra}</item>"


def content(html):
    return f'<c:encoded xmlns:c="http://purl.org/rss/1.0/modules/content/">{escape(html)}</c:encoded>'


def rss(*items, title="Feed", encoding="utf-8"):
    head = f'<?xml version="1.0" encoding="{encoding}"?><rss version="2.0"><channel><title>{escape(title)}</title>'
    return f"{head}{''.join(items)}</channel></rss>".encode(encoding)


class Shelf:
    """A home, with short ways to fill it and look inside."""

    def __init__(self, path):
        path.mkdir(parents=True, exist_ok=True)
        self.home, self.path, self.now = Home(path), path, NOW.timestamp()

    def list(self, *sources):
        self.home.sources_file.write_text("sources:\n" + "".join(f"  - {json.dumps(s)}\n" for s in sources))
        return self

    def ingest(self, force=False):
        return collecting.ingest(self.home, force, clock=lambda: self.now)

    def put(self, **feeds):
        """Write feed files, each named after its source, list them all and ingest."""
        for name, items in feeds.items():
            (self.path / f"{name}.xml").write_bytes(items if isinstance(items, bytes) else rss(*items))
        return self.list(*({"name": p.stem, "path": p.name} for p in sorted(self.path.glob("*.xml")))).ingest()

    def articles(self):
        with Library.open(self.home.database) as library:
            return list(library.all_articles())

    def texts(self):
        with Library.open(self.home.database) as library:
            return [library.text_of(article.id) for article in library.all_articles()]

    def versions(self):
        with Library.open(self.home.database) as library:
            return [each.text for article in library.all_articles() for each in library.versions_of(article.id)]

    def tool(self, name, *arguments, **options):
        with open_tools(self.home.database, self.home.settings(), NOW) as tools:
            return getattr(tools, name)(*arguments, **options).as_json()

    def search(self, query, **options):
        return self.tool("search", query, **options)["results"]

    def ask(self, *questions, asking=None, **settings):
        turns = []
        for question in questions:
            assistant = Assistant(self.home.database, Settings(**settings))
            turns.append(assistant.ask(question, asking or Asking(NOW, turns)).answer)
        return turns[-1]


class Server(ThreadingHTTPServer):
    """`routes` maps a path to a body, to (status, headers, body), or to a function of the handler."""

    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.routes, self.seen = {}, []
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def paths(self):
        return [request.path for request in self.seen]

    def close(self):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.body = self.rfile.read(int(self.headers.get("content-length", 0)))
        self.server.seen.append(self)
        route = self.server.routes.get(self.path, self.server.routes.get("*", (404, {}, b"")))
        with contextlib.suppress(ConnectionError):
            if (reply := route(self) if callable(route) else route) is not None:
                status, headers, body = reply if isinstance(reply, tuple) else (200, {}, reply)
                self.send_response(status)
                for name, value in ({"content-length": len(body)} | headers).items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(body)

    do_POST = do_GET

    def log_message(self, *_):
        pass


def drip(handler):
    """Send blank lines for up to 20 s, and note when the client hangs up."""
    handler.send_response(200)
    handler.send_header("content-type", "application/json")
    handler.end_headers()
    try:
        for _ in range(400):
            handler.wfile.write(b"\n")
            time.sleep(0.05)
    except ConnectionError:
        handler.server.hung_up = True


def wait_until(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


def says(content, finish="stop", usage=None, **message):
    choice = {"index": 0, "finish_reason": finish, "message": {"role": "assistant", "content": content, **message}}
    return {"choices": [choice], "usage": {"prompt_tokens": 900, "completion_tokens": 50} if usage is None else usage}


def call(name="search", id="c1", arguments=None, extra=None, **given):
    function = {"name": name, "arguments": json.dumps(given) if given else arguments}
    return {"id": id, "type": "function", "function": function, **(extra or {})}


def calls(*tool_calls, finish="tool_calls", **message):
    return says(None, finish, tool_calls=list(tool_calls), **message)


def refuses(status, message="", headers=None, **error):
    return status, headers or {}, json.dumps({"error": {"message": message, **error}}).encode()


def _is_second_reading(request):
    return b"You check sentences against" in request.body


class Model(Server):
    """Replies from a script, repeating the last one. Second readings have a script of their own."""

    def script(self, *replies, readings=(None,)):
        waiting = {False: list(replies), True: [each or says("") for each in readings]}

        def reply(handler):
            steps = waiting[_is_second_reading(handler)]
            step = steps.pop(0) if len(steps) > 1 else steps[0]
            step = step(handler) if callable(step) else step
            is_json = isinstance(step, dict)
            return (200, {"content-type": "application/json"}, json.dumps(step).encode()) if is_json else step

        self.seen.clear()
        self.routes["*"] = reply
        return {"model": "scripted", "base_url": f"{self.url}/v1"}

    @property
    def requests(self):
        return [json.loads(request.body) for request in self.seen if not _is_second_reading(request)]

    @property
    def readings(self):
        return [json.loads(request.body) for request in self.seen if _is_second_reading(request)]

    def results(self, n=-1):
        return [json.loads(m["content"]) for m in self.requests[n]["messages"] if m["role"] == "tool"]
