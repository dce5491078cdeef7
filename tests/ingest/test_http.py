import asyncio
import base64
import gzip
import threading
import time
from email.utils import formatdate

import httpx
import pytest

from feedask.app.status import fetch_log, source_health
from feedask.ingest.fetch.http import PER_HOST, Fetcher, FetchError, Request
from feedask.ingest.fetch.private_addresses import looks_public
from feedask.store.store_writer import LOG_ROWS_PER_SOURCE, open_writer
from tests.support import DATE, drip, item, rss

FEED = rss(item("One", guid="1", date=DATE))


@pytest.fixture
def poll(shelf, server):
    shelf.list({"name": "s", "url": f"{server.url}/feed", "full_text": "never"})
    return lambda force=False: shelf.ingest(force).sources[0]


def test_validators_go_back_as_sent_and_304_is_success(poll, server):
    server.routes["/feed"] = (200, {"etag": 'W/"x"', "last-modified": DATE}, FEED)
    poll()
    server.routes["/feed"] = (304, {}, b"")
    assert poll().status == "not_modified"
    headers = server.seen[-1].headers
    assert (headers["if-none-match"], headers["if-modified-since"]) == ('W/"x"', DATE)
    assert headers["user-agent"].startswith("feedask/")


def test_force_sends_no_validators_and_still_skips_an_unchanged_body(poll, server):
    server.routes["/feed"] = (200, {"etag": '"x"'}, FEED)
    poll()
    assert poll(force=True).status == "not_modified"
    assert "if-none-match" not in server.seen[-1].headers


def test_validators_of_a_body_that_was_not_stored_are_not_kept(poll, server):
    server.routes["/feed"] = (200, {"etag": '"x"'}, b"<html>down</html>")
    assert poll().status == "error"
    poll()
    assert "if-none-match" not in server.seen[-1].headers


def test_one_bad_source_stops_no_other_and_is_logged(shelf, server, other_server, cli):
    server.routes["/good"] = FEED
    other_server.close()
    shelf.list(
        {"name": "down", "url": other_server.url},
        {"url": f"{server.url}/good"},
        {"name": "lost", "url": f"{server.url}/x"},
    )
    ran = cli("ingest", "--json")
    assert (ran.code, ran.json["new"], ran.json["failed"]) == (3, 1, 2)
    assert "down: cannot connect" in ran.err
    assert "not found (HTTP 404)" in cli("status").out
    assert sorted(row["status"] for row in fetch_log(shelf.home, 10)) == ["error", "error", "ok"]


@pytest.mark.parametrize(("status", "is_adopted"), [(301, True), (308, True), (302, False)])
def test_only_a_permanent_redirect_is_adopted(poll, server, status, is_adopted):
    server.routes |= {"/feed": (status, {"location": "/new"}, b""), "/new": FEED}
    poll(), poll()
    assert server.paths().count("/feed") == (1 if is_adopted else 2)


def test_a_permanent_redirect_to_a_maintenance_page_is_not_adopted(poll, server):
    server.routes |= {"/feed": (301, {"location": "/sorry"}, b""), "/sorry": b"<html>Sorry</html>"}
    assert poll().status == "error"
    server.routes["/feed"] = FEED
    assert poll().new == 1


def test_a_redirect_loop_ends(poll, server):
    server.routes["/feed"] = (302, {"location": "/feed"}, b"")
    assert "redirects" in poll().error


def test_410_stops_the_polling_until_forced(poll, server, shelf):
    server.routes["/feed"] = (410, {}, b"")
    assert "gone" in poll().error
    shelf.now += 10**7
    assert (poll().status, len(server.seen), source_health(shelf.home)[0].state) == ("skipped", 1, "gone")
    server.routes["/feed"] = FEED
    assert poll(force=True).status == "ok"


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_holds_for_the_whole_host_across_runs(poll, server, shelf, as_date):
    server.routes["*"] = (429, {"retry-after": formatdate(shelf.now + 7200, usegmt=True) if as_date else "7200"}, b"")
    poll()
    server.routes["*"] = FEED
    shelf.list({"url": f"{server.url}/another"}).now += 7100
    assert (poll().status, len(server.seen)) == ("skipped", 1)
    shelf.now += 200
    assert poll().status == "ok"


def test_one_failure_costs_no_poll_and_more_back_off(poll, server, shelf):
    server.routes["/feed"] = (500, {}, b"")
    assert [poll().status for _ in range(3)] == ["error", "error", "skipped"]
    server.routes["/feed"] = FEED
    shelf.now += 1000
    assert (poll().status, source_health(shelf.home)[0].failures) == ("ok", 0)


def test_a_feed_that_died_quietly_is_pointed_out(poll, server, shelf):
    server.routes["/feed"] = FEED
    poll()
    assert [source_health(shelf.home, shelf.now + days * 86_400)[0].state for days in (0, 90)] == ["ok", "quiet"]


def test_the_log_is_bounded(shelf):
    shelf.put(a=[item()])
    with open_writer(shelf.home.database) as writer:
        for n in range(LOG_ROWS_PER_SOURCE + 20):
            writer.log(1, n, "ok", None)
    assert len(fetch_log(shelf.home, 1000)) == LOG_ROWS_PER_SOURCE


def test_the_deadline_holds_against_a_dripping_server(poll, server, monkeypatch):
    monkeypatch.setenv("FEEDASK_FETCH_SECONDS", "0.3")
    server.routes["/feed"] = drip
    assert "timed out" in poll().error


def test_the_size_limit_applies_after_decompression(poll, server, monkeypatch):
    server.routes["/feed"] = (200, {"content-encoding": "gzip"}, gzip.compress(rss(item(text=" " * 2_000_000))))
    monkeypatch.setenv("FEEDASK_MAX_FEED_MB", "1")
    assert "limit of 1 MB" in poll().error
    monkeypatch.setenv("FEEDASK_MAX_FEED_MB", "3")
    assert poll().new == 1


def test_a_reply_that_breaks_off_is_an_error(poll, server):
    server.routes["/feed"] = (200, {"content-length": 10_000}, FEED)
    assert "broke" in poll().error


def test_one_host_gets_only_a_few_requests_at_once(shelf, server):
    active, most, lock = set(), [0], threading.Lock()

    def slowly(handler):
        with lock:
            active.add(handler)
            most[0] = max(most[0], len(active))
        time.sleep(0.15)
        active.discard(handler)
        return FEED

    server.routes["*"] = slowly
    shelf.list(*({"url": f"{server.url}/{n}"} for n in range(12))).ingest()
    assert 1 < most[0] <= PER_HOST


def test_headers_come_from_the_environment_and_never_follow_a_redirect(shelf, server, other_server, monkeypatch):
    server.routes["*"], other_server.routes["*"] = (301, {"location": other_server.url}, b""), FEED
    shelf.list({"url": server.url.replace("//", "//me:pw@"), "headers": {"X-Key": "${FEED_KEY}"}})
    assert "FEED_KEY is not set" in shelf.ingest().sources[0].error
    monkeypatch.setenv("FEED_KEY", "s3cret")
    shelf.ingest(), shelf.ingest()
    first = server.seen[0].headers
    assert (first["x-key"], first["authorization"]) == ("s3cret", "Basic " + base64.b64encode(b"me:pw").decode())
    assert [(r.headers["x-key"], r.headers["authorization"]) for r in other_server.seen] == [(None, None)] * 2


def test_secrets_in_an_address_are_never_shown(shelf, server, cli):
    secrets = ["hunter2pass", "tok3n-value", "a1b2c3d4e5f6a7b8c9d0e1f2"]
    url = f"http://me:{secrets[0]}@127.0.0.1:{server.server_port}/{secrets[2]}/feed?token={secrets[1]}"
    server.routes["*"] = rss(item("Otters", f"See ?t={secrets[1]}", f"post?token={secrets[1]}"), title="")
    shelf.list({"url": url, "full_text": "never"})
    commands = [
        "ingest --json",
        "status",
        "status --log --json",
        "search otters",
        "ask otters",
        "trace --json",
        "export --articles",
        "doctor",
    ]
    shown = [cli(*command.split()) for command in commands]
    server.routes["*"] = (500, {}, b"")
    shown += [cli(*command.split()) for command in commands]
    assert "Otters" in str(shown)
    assert [secret for secret in secrets if secret in str(shown)] == []
    assert [secret for secret in secrets[:2] if secret in cli("export").out] == []


@pytest.mark.parametrize("in_environment", [True, False])
def test_proxies(shelf, server, other_server, monkeypatch, in_environment):
    other_server.routes["*"] = FEED
    if in_environment:
        monkeypatch.setenv("http_proxy", other_server.url)
    assert (
        shelf.list({"url": f"{server.url}/feed", "proxy": "" if in_environment else other_server.url}).ingest().new == 1
    )
    assert (other_server.paths(), server.seen) == ([f"{server.url}/feed"], [])


def follow_link(addresses, url="https://page.example/a", redirect=None, **options):
    """Nothing leaves the process: names are resolved from a table, and a stand-in transport takes the requests."""
    sent = []

    async def resolve(host):
        return addresses[host]

    def reply(request):
        sent.append(request)
        return (
            httpx.Response(302, headers={"location": redirect}) if redirect and len(sent) == 1 else httpx.Response(200)
        )

    fetcher = Fetcher(5, 1, time.time, resolve, httpx.MockTransport(reply))
    try:
        asyncio.run(fetcher.get(Request(url, "https://feed.example/rss", **{"from_content": True} | options)))
    except FetchError as error:
        return sent, str(error)
    return sent, None


@pytest.mark.parametrize(
    "address", ["127.0.0.2", "10.0.0.5", "192.168.1.1", "169.254.1.1", "::1", "::ffff:10.0.0.5", "fe80::1", "0.0.0.0"]
)
def test_a_link_may_not_reach_a_private_address(address):
    assert follow_link({"page.example": ["198.18.0.7", address]}) == ([], "refused: page.example is a private address")


def test_the_connection_goes_to_the_address_that_was_checked_and_fake_ips_pass():
    (request,), error = follow_link({"page.example": ["198.18.0.7"]})
    assert (request.url.host, request.headers["host"], request.extensions["sni_hostname"], error) == (
        "198.18.0.7",
        "page.example",
        "page.example",
        None,
    )


@pytest.mark.parametrize("options", [{}, {"url": "https://feed.example/rss", "from_content": False}])
def test_a_redirect_from_outside_may_not_reach_a_private_address(options):
    sent, error = follow_link(
        {"page.example": ["198.18.0.7"], "inner.example": ["10.0.0.5"]}, redirect="http://inner.example/", **options
    )
    assert (len(sent), error) == (1, "refused: inner.example is a private address")


def test_behind_a_proxy_the_address_is_judged_by_its_own_host():
    assert follow_link({}, proxy="http://127.0.0.1:1")[1] is None
    assert follow_link({}, "http://localhost/", proxy="http://127.0.0.1:1")[0] == []
    assert not any(map(looks_public, ["0x7f.1", "2130706433", "nas", "printer.local", "10.1.1.1", "LOCALHOST."]))


def test_a_validator_that_is_not_ascii_breaks_nothing(poll, server):
    server.routes["/feed"] = (200, {"etag": '"café"'}, FEED)
    assert [poll().status, poll().status] == ["ok", "not_modified"]


def test_one_failure_does_not_forget_a_move(poll, server):
    server.routes |= {"/feed": (301, {"location": "/new"}, b""), "/new": FEED}
    poll()
    server.routes |= {"/feed": (410, {}, b""), "/new": (500, {}, b"")}
    poll()
    server.routes["/new"] = FEED
    assert poll().status == "not_modified"


def test_a_whole_address_may_come_from_the_environment(shelf, server, monkeypatch):
    server.routes["*"] = FEED
    monkeypatch.setenv("FEED", server.url)
    assert shelf.list({"url": "${FEED}"}).ingest().new == 1
