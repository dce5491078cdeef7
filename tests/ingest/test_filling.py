"""Finding a site's feed, and fetching its older entries."""

import json

import httpx
import pytest

from feedask.ingest import backfill
from feedask.ingest.sources.source_list import feed_address, load_sources
from feedask.proxies import proxy_for
from tests.support import DATE, NOW, item, rss

ALTERNATE = '<link rel="alternate" type="application/rss+xml" href="{}">'


@pytest.fixture(autouse=True)
def no_pause(monkeypatch):
    monkeypatch.setattr(backfill, "PAUSE_SECONDS", 0)


def archive(n, older, relation="next"):
    link = f'<a:link xmlns:a="http://www.w3.org/2005/Atom" rel="{relation}" href="{older}"/>' if older else ""
    return rss(link, item(f"Post {n}", date=DATE))


def json_page(n, older):
    return json.dumps({"version": "jsonfeed", "next_url": older, "items": [{"id": n, "title": f"Post {n}"}]}).encode()


PAGED = {
    "rfc 5005 paged": {"/f": archive(1, "/2"), "/2": archive(2, "/3"), "/3": archive(3, "")},
    "rfc 5005 archived": {
        "/f": archive(1, "/2", "prev-archive"),
        "/2": archive(2, "/3", "prev-archive"),
        "/3": archive(3, "/2"),
    },
    "json feed": {"/f": json_page(1, "/2"), "/2": json_page(2, "/3"), "/3": json_page(3, None)},
    "wordpress": {
        "/f": rss("<generator>https://wordpress.org/?v=6</generator>", item("Post 1", date=DATE)),
        **{f"/f?paged={n}": rss("<generator>WordPress</generator>", item(f"Post {n}", date=DATE)) for n in (2, 3)},
    },
}


@pytest.mark.parametrize("kind", PAGED)
def test_backfill_goes_on_where_it_stopped_and_floods_no_digest(shelf, server, cli, kind):
    server.routes |= PAGED[kind]
    shelf.list({"name": "s", "url": f"{server.url}/f", "full_text": "never"})
    runs = [cli("backfill", "s", *limit, "--json").json["sources"][0] for limit in (["--max-pages", 1], [], [])]
    assert [(run["status"], run["new"]) for run in runs] == [("more", 1), ("done", 1), ("done", 0)]
    assert [claim["text"] for claim in cli("digest", "--now", NOW.isoformat(), "--json").json["claims"]] == ["Post 1"]


def test_backfill_stops_where_a_page_repeats_and_says_when_there_are_none(shelf, server, cli):
    server.routes["*"] = rss(item("Post"))
    shelf.list({"url": f"{server.url}/feed/"}, {"url": f"{server.url}/plain.xml"})
    assert [each["status"] for each in cli("backfill", "--json").json["sources"]] == ["done", "unsupported"]
    assert [path for path in server.paths() if "paged" in path] == ["/feed/?paged=2"]


@pytest.mark.parametrize(
    ("page", "found"),
    [
        ('<a href="/subscribe/all">RSS</a>', "/subscribe/all"),
        ("", "/blog/index.xml"),
        (f"<script>{'x' * 700_000}</script>{ALTERNATE.format('/late')}", "/late"),
        (ALTERNATE.format("/all") + ALTERNATE.format("/blog/own"), "/blog/own"),
    ],
    ids=["anchor", "section", "after a long script", "the section's own"],
)
def test_discovery(shelf, server, cli, page, found):
    server.routes |= {"/blog": f"<html>{page}</html>".encode(), found: rss(), "/all": rss(), "/index.xml": rss()}
    added = cli("add", f"{server.url}/blog".replace("//", "//me:pw@"), "--json").json
    assert load_sources(shelf.home.sources_file)[0].url == server.url.replace("//", "//me:pw@") + found
    assert added["others"] == ([f"{server.url}/all"] if "own" in found else [])


def test_a_linked_feeds_own_error_is_reported(server, cli):
    server.routes |= {"/": f"<html>{ALTERNATE.format('/f')}".encode(), "/f": (401, {}, b"")}
    assert "login required" in cli("add", server.url).err


def test_addresses_as_people_paste_them(server, cli):
    assert [feed_address(f"{scheme}a.example/f") for scheme in ("feed://", "feeds://", "feed:https://")] == [
        "https://a.example/f"
    ] * 3
    server.routes["/"] = rss()
    assert cli("add", server.url.removeprefix("http://")).code == 0


def test_a_fetch_asks_for_a_feed_and_keeps_its_cookies_to_itself(shelf, server):
    server.routes["/f"] = lambda request: (
        rss(item()) if request.headers["cookie"] == "seen=1" else (302, {"location": "/f", "set-cookie": "seen=1"}, b"")
    )
    assert shelf.list({"url": f"{server.url}/f"}).ingest().new == 1
    shelf.ingest()
    assert [request.headers["cookie"] for request in server.seen] == [None, "seen=1"] * 2
    assert "application/atom+xml" in server.seen[0].headers["accept"]


def test_on_a_rationed_host_every_feed_gets_its_turn(shelf, server):
    shelf.list(*({"url": f"{server.url}/{n}"} for n in range(20)))
    for _ in range(5):
        ration = iter(range(6))
        server.routes["*"] = lambda request, ration=ration: (
            (429, {}, b"") if next(ration, None) is None else rss(item(request.path))
        )
        shelf.ingest()
        shelf.now += 3600
    assert len(shelf.articles()) == 20


def test_export_and_force_use_an_adopted_redirect(shelf, server, cli):
    server.routes |= {"/old": (301, {"location": "/new"}, b""), "/new": rss()}
    shelf.list({"url": f"{server.url}/old"}).ingest()
    shelf.ingest(force=True)
    assert (server.paths().count("/old"), f"{server.url}/new" in cli("export").out) == (1, True)


@pytest.mark.parametrize(
    ("host", "is_direct"),
    [("10.1.2.3", True), ("feeds.corp.example", True), ("11.1.2.3", False), ("notcorp.example", False)],
)
def test_no_proxy(monkeypatch, host, is_direct):
    monkeypatch.setenv("all_proxy", "socks://127.0.0.1:1")
    monkeypatch.setenv("no_proxy", "10.0.0.0/8, *.corp.example")
    assert proxy_for(httpx.URL(f"http://{host}/")) == (None if is_direct else "socks5://127.0.0.1:1")


@pytest.mark.parametrize(
    "written",
    [
        "  - path: a.xml  # mine\n    timezone: Asia/Tokyo\n    tags:\n      - old\n",
        "- {path: a.xml, timezone: Asia/Tokyo, tags: [old]}\n",
    ],
)
def test_rename_and_tag_change_only_their_own_keys(shelf, cli, written):
    (shelf.path / "a.xml").write_bytes(rss(item()))
    shelf.home.sources_file.write_text(f"sources:\n{written}")
    shelf.ingest()
    cli("rename", "Feed", "It's: new"), cli("tag", "It's: new", "tech", "新闻"), cli("tag", "a.xml", "old", "--remove")
    [source] = load_sources(shelf.home.sources_file)
    assert (source.name, source.tags, str(source.timezone)) == ("It's: new", ("tech", "新闻"), "Asia/Tokyo")
    assert shelf.tool("recent", source="tech")["results"][0]["source"] == "It's: new"
    assert ("# mine" in shelf.home.sources_file.read_text()) == ("# mine" in written)


def test_another_sites_link_needs_two_signs_to_be_taken_for_a_feed(server, cli):
    other = server.url.replace("127.0.0.1", "localhost")
    links = f'<a href="{other}/about">What is RSS?</a><a href="{other}/data.xml">Data</a><a href="/rss.xml">News</a>'
    server.routes |= {"/": f"<html>{links}".encode(), "/rss.xml": rss()}
    assert cli("add", server.url, "--json").json["others"] == []
