import os
import subprocess
import sys
from pathlib import Path

import pytest

from feedask.app.subscriptions import STARTER
from feedask.ingest.schedule import cron_line
from feedask.ingest.sources.source_list import load_sources
from tests.support import Shelf, item, rss

CLEAN = """# Mine
sources:
  - name: No  # a name, not a boolean
    url: https://a.example/feed
    tags: [tech, 新闻]

  # The end
"""
OPML = """<opml><body><outline text="Tech"><outline text="Empty"/><outline text="Go">
<outline text="R&D" xmlUrl="https://a.example/?a=1&copy=2"/></outline></outline>
<outline xmlUrl="https://b.example/feed"/><outline type="rss" text="Dead"/></body></opml>"""


def listed(shelf):
    return [(s.name, s.url, s.tags) for s in load_sources(shelf.home.sources_file)]


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode(),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace(": ", ":\xa0").encode("utf-16"),
        CLEAN.replace("url", "URL")
        .replace("sources", "Sources")
        .replace("[tech, 新闻]", "tech，新闻")
        .replace("https://", "")
        .encode(),
        (CLEAN + "  -\n  - url: https://a.example/feed\n").encode(),
    ],
    ids=["clean", "windows", "utf-16", "hurried", "empty row and repeat"],
)
def test_sources_read_the_same_however_they_are_saved(shelf, saved):
    shelf.home.sources_file.write_bytes(saved)
    assert listed(shelf) == [("No", "https://a.example/feed", ("tech", "新闻"))]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sources:\n  - name: A\n    ulr: https://a.example", "line 3: unknown key 'ulr'; did you mean 'url'?"),
        ("source:\n  - url: https://a.example", "line 1: unknown key 'source'; did you mean 'sources'?"),
        ("sources:\n\t- url: https://a.example", "line 2: indent with spaces"),
        ("sources:\n  - name: A", "line 2: a source needs either `url` or `path`"),
        ("sources:\n  - url: ftp://a.example", "line 2: `url` must start with http"),
        ("sources:\n  - path: a\n    path: b", "line 3: `path` is given twice"),
        ("sources:\n  - path: a\n    full_text: nevr", "line 3: unknown full_text 'nevr'; did you mean 'never'?"),
        ("sources:\n  - path: a\n    timezone: Asia/Shangai", "did you mean 'Asia/Shanghai'?"),
        ("sources:\n  - url：https://a.example", "line 2: write a source as"),
        ("sources: " + "[" * 500_000, "nesting depth"),
    ],
    ids=lambda value: value[-25:],
)
def test_a_mistyped_file_gets_one_clear_line(shelf, cli, text, message):
    shelf.home.sources_file.write_text(text)
    ran = cli("ingest")
    assert (ran.code, ran.err.count("\n")) == (2, 1)
    assert str(shelf.home.sources_file) in ran.err
    assert message in ran.err


def test_a_source_may_state_its_zone_even_later(shelf):
    (shelf.path / "a.xml").write_bytes(rss(item(date="2026-03-05 10:00:00")))
    shelf.list({"path": "a.xml"}).ingest()
    shelf.list({"path": "a.xml", "timezone": "Asia/Tokyo"}).ingest()
    assert shelf.tool("recent")["results"][0]["published_at"] == "2026-03-05T01:00:00+00:00"


def test_init_writes_the_starting_list_and_never_overwrites(shelf, cli):
    assert str(shelf.path) in cli("init", "--keyword-only").out
    assert (shelf.home.sources_file.read_bytes(), len(listed(shelf))) == (STARTER.read_bytes(), 9)
    shelf.home.sources_file.write_text(CLEAN)
    cli("init", "--keyword-only")
    assert (shelf.home.sources_file.read_text(), shelf.home.settings().semantic) == (CLEAN, False)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_add_finds_the_feed_and_add_then_remove_restores_the_file(shelf, server, cli, newline):
    shelf.home.sources_file.write_bytes(before := CLEAN.replace("\n", newline).encode())
    server.routes["/"] = b"<html>" + b"".join(
        b'<link rel="alternate" type="application/atom+xml" href="/%s">' % n for n in (b"comments", b"f")
    )
    server.routes["/comments"] = rss()
    server.routes["/f"] = rss(item("First post"), title="It's: #1")
    assert "First post" in cli("add", server.url, "--tag", "yes").out
    assert listed(shelf)[1] == ("It's: #1", f"{server.url}/f", ("yes",))
    assert "already" in cli("add", f"{server.url}/f").err
    assert cli("remove", "it's: #1").code == 0
    assert shelf.home.sources_file.read_bytes() == before


@pytest.mark.parametrize("before", [None, "", "sources: []\n", "sources:\n", "sources:\n- path: a\n  tags:\n  - x"])
def test_add_to_any_shape_of_file(shelf, server, cli, before):
    if before is not None:
        shelf.home.sources_file.write_text(before)
    server.routes |= {"/": b"<html></html>", "/rss.xml": rss()}
    cli("add", server.url)
    assert listed(shelf)[-1] == ("Feed", f"{server.url}/rss.xml", ())


def test_add_refuses_a_site_with_no_feed(shelf, server, cli):
    server.routes["/"] = b"<html><title>For sale</title></html>"
    ran = cli("add", server.url)
    assert (ran.code, "For sale" in ran.err, shelf.home.sources_file.exists()) == (1, True, False)


def test_remove_keeps_articles_unless_told_and_never_takes_another_sources(shelf, cli):
    both = item("Shared", "Same.", "https://a.example/1")
    shelf.put(a=[both, item("Walrus")], b=[both])
    cli("remove", "a")
    assert len(shelf.articles()) == 2
    assert cli("remove", "a", "--delete-articles", "--json").json["deleted"] == 1
    assert ([(a.title, a.source) for a in shelf.articles()], shelf.search("walrus")) == ([("Shared", "b")], [])


@pytest.mark.parametrize(
    "saved",
    [OPML.encode(), OPML.replace("\n", "\r\n").replace("xmlUrl", "XMLURL").encode("utf-16")],
    ids=["clean", "windows"],
)
def test_opml_imports_what_it_can_and_survives_a_round_trip(shelf, cli, tmp_path, saved):
    (path := tmp_path / "list.opml").write_bytes(saved)
    assert "Skipped line 3, 'Dead'" in cli("import", path).err
    assert listed(shelf) == [
        ("R&D", "https://a.example/?a=1&copy=2", ("Tech", "Go")),
        ("", "https://b.example/feed", ()),
    ]
    assert cli("import", path, "--json").json["added"] == 0
    before = [each[1:] for each in listed(shelf)]
    path.write_text(cli("export").out)
    shelf.home.sources_file.unlink()
    cli("import", path)
    assert [each[1:] for each in listed(shelf)] == before


def test_schedule_touches_no_other_line(shelf, tmp_path):
    others = "MAILTO=me\n0  0 * * *   /bin/job   #kept as typed\nLAST=1\n"
    (table := tmp_path / "table").write_text(others)
    (fake := tmp_path / "crontab").write_text(
        f'#!/bin/sh\nif [ "$1" = -l ]; then cat {table}; else cp "$1" {table}; fi\n'
    )
    fake.chmod(0o755)
    environment = os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}"}

    def schedule(*options):
        return subprocess.run(
            [sys.executable, "-m", "feedask", "schedule", *options], env=environment, capture_output=True, text=True
        ).stdout

    schedule("--install")
    line = schedule("--install", "--every", "30")
    assert table.read_text() == others + line
    schedule("--remove")
    assert table.read_text() == others


def test_the_cron_line_runs_silently_in_a_bare_environment(tmp_path, cli):
    shelf = Shelf(tmp_path / "my 100% 家")
    (shelf.path / "a.xml").write_bytes(rss(item("中文")))
    shelf.list({"path": "a.xml"})
    command = cli("--home", shelf.path, "schedule").out.split(" ", 5)[5]
    assert "%" not in command.replace("\\%", "")
    ran = subprocess.run(
        ["/bin/sh", "-c", command.replace("\\%", "%")], env={"PATH": "/usr/bin:/bin"}, cwd="/", capture_output=True
    )
    assert (ran.returncode, ran.stdout, ran.stderr, len(shelf.articles())) == (0, b"", b"", 1)


def test_an_address_from_outside_cannot_read_the_environment(shelf, server, cli, tmp_path, monkeypatch):
    monkeypatch.setenv("PRIVATE", "hunter2")
    server.routes |= {"/": b'<html><link rel="alternate" type="application/rss+xml" href="/a?${PRIVATE}">', "*": rss()}
    (path := tmp_path / "list.opml").write_text(f'<opml><outline xmlUrl="{server.url}/b?${{PRIVATE}}"/></opml>')
    cli("add", server.url), cli("import", path)
    assert [source.status for source in shelf.ingest().sources] == ["ok", "ok"]
    assert "hunter2" not in str(server.paths())


@pytest.mark.parametrize("minutes", [0, -60, 7])
def test_an_interval_that_cron_cannot_keep_is_refused(cli, minutes):
    assert "--every must be" in cli("schedule", "--every", minutes).err


def test_windows_gets_a_scheduled_task_in_its_own_quoting():
    line = cron_line(Path("C:/My Feeds"), 30, on_windows=True)
    assert (line.startswith("schtasks /Create"), '\\"C:/My Feeds\\"' in line, "'" in line) == (True, True, False)


def test_deeply_nested_settings_are_refused(shelf, cli):
    shelf.home.settings_file.write_text("extra_body = " + "[" * 100_000)
    assert cli("status").code == 2
