"""Serve feeds over loopback, and time whole processes."""

import json
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import NamedTuple

from feedask.eval.golden import load_golden

FEEDASK = str(Path(sys.executable).with_name("feedask"))


class Timing(NamedTuple):
    seconds: float
    megabytes: float  # Of the largest single process.
    output: str


def timed(command: Sequence[object], stdin: str = "") -> Timing:
    started = time.perf_counter()
    with subprocess.Popen(list(map(str, command)), stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdin and process.stdout
        process.stdin.write(stdin)
        process.stdin.close()
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{command} failed")
    return Timing(time.perf_counter() - started, usage.ru_maxrss / 1024, output)


def serve(body_of: Callable[[str], bytes], delay: float = 0) -> str:
    """Start a server that sends no validators, and return its address."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            time.sleep(delay)
            body = body_of(self.path[1:])
            self.send_response(200)
            self.send_header("content-type", "application/rss+xml")
            self.send_header("content-length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_: object) -> None:
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.socket.listen(128)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}"


def serve_folder(folder: Path) -> list[str]:
    address = serve(lambda name: (folder / name).read_bytes())
    return [f"{address}/{path.relative_to(folder)}" for path in sorted(folder.rglob("*.xml"))]


def list_sources(home: Path, urls: Iterable[str]) -> None:
    home.mkdir(parents=True, exist_ok=True)
    (home / "sources.yaml").write_text(json.dumps({"sources": [{"url": url, "full_text": "never"} for url in urls]}))


def mixed_questions(files: Iterable[str], count: int) -> list[str]:
    """The first questions of each file in turn."""
    turns = zip_longest(*(load_golden(Path(file)) for file in files))
    return [golden.question for golden in islice(filter(None, chain.from_iterable(turns)), count)]
