import json
import subprocess
import sys
import tomllib

import httpx
import pytest

from tests.assistant.scripts import GOOD
from tests.support import ROOT, item, rss

pytestmark = pytest.mark.install


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_the_commands_work_in_a_clean_environment(origin, tmp_path, shelf, model, monkeypatch):
    def run(*command):
        return subprocess.run(command, cwd=tmp_path, check=True, stdout=subprocess.PIPE, text=True).stdout

    package = f"git+{ROOT.as_uri()}"
    if origin == "wheel":
        run(sys.executable, "-m", "build", "--outdir", tmp_path, ROOT)
        package = next(tmp_path.glob("*.whl"))
    run(sys.executable, "-m", "venv", "env")
    # Only the wheel is held to the pinned versions. A user's install takes the newest that the ranges allow.
    pins = ["--constraint", ROOT / "constraints.txt"] if origin == "wheel" else []
    run("env/bin/pip", "install", "--quiet", package, *pins)
    feedask = tmp_path / "env/bin/feedask"

    assert "4 May 2026" in run(feedask, "demo")
    run("env/bin/python", "-c", "import onnxruntime")
    run(feedask, "init", "--keyword-only")
    assert "Go blog" in shelf.home.sources_file.read_text("utf-8")
    (shelf.path / "a.xml").write_bytes(rss(item("Otters", "Nine otters live at the weir.")))
    shelf.list({"path": "a.xml"})
    assert json.loads(run(feedask, "ingest", "--json"))["new"] == 1
    assert "Nine otters" in run(feedask, "ask", "How many otters live at the weir?")
    assert json.loads(run(feedask, "eval", "--json", "--html", "report.html"))["questions"] >= 40
    with subprocess.Popen(
        [feedask, "serve", "--port", "0", "--no-browser"], cwd=tmp_path, stdout=subprocess.PIPE, text=True
    ) as server:
        address = next(word for word in server.stdout.readline().split() if word.startswith("http"))
        with httpx.Client(base_url=address.partition("?")[0], trust_env=False, follow_redirects=True) as client:
            statuses = [client.get(path).status_code for path in (address, "/style.css", "/static/app.js")]
        server.kill()
    assert statuses == [200] * 3
    for key, value in model.script(GOOD).items():
        monkeypatch.setenv(f"FEEDASK_{key.upper()}", value)
    run(feedask, "ask", "How many otters live at the weir?")
    assert "NOT_IN_FEEDS" in model.requests[0]["messages"][0]["content"]

    # Then with the libraries that an install on Alpine gets.
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["optional-dependencies"]
    run("env/bin/pip", "uninstall", "--quiet", "--yes", *extras["native"])
    run("env/bin/pip", "install", "--quiet", *extras["musl"])
    assert "keyword mode works" in subprocess.run([feedask, "init"], capture_output=True, text=True, check=True).stderr
    (shelf.path / "a.xml").write_bytes(rss(item("水獺", "壩下住著九隻水獺。")))
    run(feedask, "ingest")
    assert "九隻水獺" in run(feedask, "search", "水獭")
