import subprocess
import sys

import pytest

from feedask.app.status import fetch_log
from tests.support import DATE, drip, item, rss

HTML = {"content-type": "text/html; charset=utf-8"}
PARAGRAPHS = "".join(
    f"<p>Otters returned to the river this spring, and survey {n} counted their holts along the bank.</p>"
    for n in range(8)
)
PAGE = (
    200,
    HTML,
    f"<html><body><nav>Home</nav><article><h1>Otters return</h1>{PARAGRAPHS}</article></body></html>".encode(),
)


@pytest.fixture
def run(shelf, server):
    def ingest(*links, mode="auto", text="Otters returned…"):
        dates = [DATE.replace("16 Mar", f"{10 + n} Mar") for n in range(len(links))]
        server.routes["/feed"] = rss(
            *(item("Otters return", text, link, date=date) for link, date in zip(links, dates, strict=True))
        )
        return shelf.list({"url": f"{server.url}/feed", "full_text": mode}).ingest()

    server.routes["*"], server.routes["/robots.txt"] = PAGE, (404, {}, b"")
    return ingest


def test_a_teaser_gets_its_page_once_and_again_when_it_is_edited(run, shelf, server):
    assert [run("/a").pages, run("/a").pages] == [1, 0]
    server.routes["/a"] = (200, HTML, PAGE[2].replace(b"holts", b"dens"))
    run("/a", text="Otters have returned…")
    assert "survey 7" in shelf.search("dens")[0]["text"]
    assert "Home" not in shelf.texts()[0]
    assert (shelf.articles()[0].teaser, server.paths().count("/a")) == (False, 2)


@pytest.mark.parametrize(
    ("mode", "text", "pages"),
    [("never", "Otters…", 0), ("auto", "Otters swim. " * 35, 0), ("always", "Otters swim. " * 35, 1)],
)
def test_modes(run, server, mode, text, pages):
    assert (run("/a", mode=mode, text=text).pages, server.paths().count("/a")) == (pages, pages)


def test_a_file_source_never_touches_the_network(shelf, server):
    shelf.put(a=[item("Otters", "Otters…", f"{server.url}/a")])
    assert (server.seen, shelf.articles()[0].teaser) == ([], True)


@pytest.mark.parametrize("link", ["/private/a", "/hop"])
def test_robots_txt_is_obeyed_even_after_a_redirect(run, server, link):
    server.routes |= {
        "/robots.txt": b"User-agent: feedask\nDisallow: /private",
        "/hop": (302, {"location": "/private/a"}, b""),
    }
    assert run(link).pages == 0
    assert "/private/a" not in server.paths()


def test_an_unreachable_robots_txt_allows_nothing_until_it_is_back(run, server):
    server.routes["/robots.txt"] = (500, {}, b"")
    assert (run("/a").pages, "/a" in server.paths()) == (0, False)
    server.routes["/robots.txt"] = b""
    assert run("/a").pages == 1


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (
            (
                200,
                HTML,
                b"<html><body><h1>Otters return</h1><p>"
                + b"We value your privacy and need your consent for cookies. " * 20,
            ),
            "no fuller text",
        ),
        ((403, {}, b""), "HTTP 403"),
        ((200, {"content-type": "application/pdf"}, b"%PDF"), "not a web page"),
    ],
    ids=["cookie wall", "refused", "pdf"],
)
def test_something_worse_is_logged_and_the_teaser_stays(run, shelf, server, reply, cause):
    server.routes["/a"] = reply
    assert run("/a").exit_code == 0
    assert (shelf.texts(), shelf.articles()[0].teaser) == (["Otters returned…"], True)
    assert cause in fetch_log(shelf.home, 1)[0]["detail"]


def test_a_link_to_another_local_server_is_refused(run, shelf, server, other_server):
    server.routes["/hop"] = (302, {"location": f"{other_server.url}/b"}, b"")
    run(f"{other_server.url}/a", "/hop")
    assert other_server.seen == []
    assert all("private address" in row["detail"] for row in fetch_log(shelf.home, 2))


def test_the_allowance_ends_the_run_and_the_next_resumes_newest_first(run, shelf, server, monkeypatch):
    links = [f"/{n}" for n in range(10)]
    monkeypatch.setenv("FEEDASK_FULL_TEXT_SECONDS", "1")
    server.routes["*"] = drip
    assert run(*links).pages == 0
    assert not {"/0", "/1"} & set(server.paths())
    monkeypatch.delenv("FEEDASK_FULL_TEXT_SECONDS")
    server.routes["*"] = PAGE
    assert run(*links).pages == 10


def test_fetching_pages_is_silent(shelf, server):
    server.routes |= {"/feed": rss(item("Otters return", "Otters…", "/a")), "/a": PAGE}
    shelf.list({"url": f"{server.url}/feed"})
    ran = subprocess.run([sys.executable, "-m", "feedask", "ingest"], capture_output=True)
    assert (ran.stdout, ran.stderr, shelf.articles()[0].teaser) == (b"", b"", False)


def test_a_page_that_has_become_a_paywall_displaces_nothing(run, shelf, server):
    run("/a")
    full = shelf.texts()
    server.routes["/a"] = (
        200,
        HTML,
        b"<html><body><article><p>" + b"Otters returned to the river, for subscribers only. " * 4,
    )
    run("/a", text="Otters have returned…")
    assert (server.paths().count("/a"), shelf.texts()) == (2, full)
