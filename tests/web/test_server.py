import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from feedask.app.desk import Desk
from tests.assistant.scripts import QUESTION
from tests.support import drip, item, rss, wait_until


def test_only_the_users_own_requests_are_served(serve, samples):
    client = serve().client()
    for headers in (
        {"host": "evil.example"},
        {"origin": "https://evil.example"},
        {"origin": "null"},
        {"sec-fetch-site": "same-site"},
    ):
        assert client.post("/ask", data={"question": QUESTION}, headers=headers).status_code == 403
    assert client.post("/ask", data={"question": "x" * 70_000}).status_code == 413
    assert not samples.home.history.exists()
    assert (
        client.get("/", headers={"host": "localhost:9000"})
        .headers["content-security-policy"]
        .startswith("default-src 'none'")
    )


def test_bad_input_gets_a_page_that_names_the_cause(serve, samples):
    client = serve().client()
    for path, status, words in (
        ("/article/999", 404, "no longer stored"),
        ("/article/x", 400, "whole number"),
        ("/browse?since=x", 400, "cannot be read"),
    ):
        reply = client.get(path)
        assert (reply.status_code, words in reply.text) == (status, True)
    assert client.post("/language", data={"back": "//evil.example"}).headers["location"] == "/"


def test_browse_filters(serve, samples):
    text = serve().client().get("/browse", params={"q": "Zorbit", "source": "Zorbit Blog", "until": "2026-01-20"}).text
    assert (text.count('class="headline"'), "</mark> 3.1 is" in text) == (1, True)


def test_leaving_the_page_ends_the_spending(serve, samples, model):
    with serve(**model.script(drip)).client().stream("POST", "/ask", data={"question": QUESTION}):
        wait_until(lambda: model.seen)
    wait_until(lambda: getattr(model, "hung_up", False), seconds=10)


def test_twenty_questions_at_once_during_an_ingest(serve, samples, server):
    client, answered = serve().client(), []
    big = rss(*(item(f"Filler {n}", f"Words about number {n}. " * 80) for n in range(1500)))
    server.routes |= {"/big": big, "/last": lambda _: wait_until(lambda: answered, 60) or rss()}
    samples.list({"url": f"{server.url}/big"}, {"url": f"{server.url}/last"})
    ingest = subprocess.Popen([sys.executable, "-m", "feedask", "ingest"])
    wait_until(lambda: server.seen)

    def ask(_):
        events = client.post("/ask", data={"question": QUESTION}, timeout=60).text.strip().split("\n\n")
        return json.loads(events[-1].removeprefix("data: "))["html"]

    with ThreadPoolExecutor(20) as pool:
        answered += pool.map(ask, range(20))
    assert ingest.wait() == 0
    assert all("4 May 2026" in html for html in answered)
    assert len(Desk(samples.home).history.conversations(50)) == 20
