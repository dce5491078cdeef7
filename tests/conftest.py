import io
import json
import os
import shutil
import sqlite3
import sys
from typing import NamedTuple

import pytest

from feedask.app.samples import sample_home
from feedask.cli import main
from tests.support import Model, Server, Shelf


def pytest_report_header():
    return f"SQLite {sqlite3.sqlite_version}"


@pytest.fixture(autouse=True)
def own_environment(request, monkeypatch, tmp_path):
    """No test sees the developer's home or key, and none that stays on loopback sees a proxy."""
    is_local = not any(request.node.get_closest_marker(name) for name in ("models", "install"))
    for name in list(os.environ):
        if name.startswith(("FEEDASK_", "OPENAI_")) or (is_local and name.lower().endswith("_proxy")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("FEEDASK_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("FEEDASK_TIMEZONE", "UTC")


@pytest.fixture
def shelf(tmp_path):
    return Shelf(tmp_path / "home")


@pytest.fixture(scope="session")
def ingested_samples():
    with sample_home() as home:
        yield home.path


@pytest.fixture
def samples(shelf, ingested_samples):
    shutil.copytree(ingested_samples, shelf.path, dirs_exist_ok=True)
    return shelf


def _serving(kind):
    @pytest.fixture
    def fixture():
        running = kind()
        yield running
        running.close()

    return fixture


server, other_server, model, other_model = map(_serving, (Server, Server, Model, Model))


class Ran(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def lines(self):
        return list(map(json.loads, self.out.splitlines()))


@pytest.fixture
def cli(monkeypatch, capsys):
    def run(*arguments, stdin=""):
        monkeypatch.setattr(sys, "argv", ["feedask", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode()), "utf-8"))
        with pytest.raises(SystemExit) as stopped:
            main()
        return Ran(int(stopped.value.code or 0), *capsys.readouterr())

    return run
