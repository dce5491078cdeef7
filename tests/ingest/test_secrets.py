import pytest

from feedask.ingest.secrets import Secrets
from tests.ingest.test_full_text import HTML, PAGE
from tests.support import item, rss

TOKEN = "k9Xq2mB7vT4zLp8Rw3Nc"


@pytest.mark.parametrize(
    ("address", "is_secret"),
    [
        (f"/{TOKEN}/feed", True),
        (f"/feed/{TOKEN}.xml", True),
        ("/feed?key=opensesameplease", True),
        ("/token/abc12345/feed", True),
        ("/acme/STM32F103C8T6_Bootloader/releases.atom", False),
        ("/me/ESP32CameraWebServer2024/commits.atom", False),
        ("/2024/03/my-10-best-posts-of-2023/feed", False),
        ("/feed?author=jonathan", False),
        ("/videos.xml?channel_id=UCX6OQ3DkcsbYNE6H8uQQuVA", False),
    ],
)
def test_what_is_secret(address, is_secret):
    assert bool(Secrets.of(f"https://a.example{address}").values) == is_secret


@pytest.mark.parametrize(
    "given",
    [
        {"url": f"/{TOKEN}/feed"},
        {"url": f"/feed?key={TOKEN}"},
        {"url": "/feed", "headers": {"Authorization": f"Bearer {TOKEN}"}},
    ],
)
def test_a_token_reaches_no_file_and_no_output_by_any_way(shelf, server, cli, given):
    moved = f"/moved/{TOKEN}"
    feed = rss(item(f"Otters return {TOKEN}", "Otters returned…", "/a"), title=f"Feed of {TOKEN}")
    server.routes |= {
        given["url"]: (301, {"location": moved}, b""),
        moved: feed,
        "/a": (200, HTML, PAGE[2].replace(b"holts", TOKEN.encode())),
    }
    headers = [part for name, value in given.get("headers", {}).items() for part in ("--header", f"{name}: {value}")]
    shown = [
        cli("add", server.url + given["url"], *headers),
        cli("ingest", "--json"),
        cli("ask", "otters"),
        cli("export", "--articles"),
    ]
    assert "survey 7" in shown[-1].out
    server.routes[moved] = f"<html><title>No access for {TOKEN}</title></html>".encode()
    shown += [cli(*command.split()) for command in ("ingest", "status --log", "doctor", "trace --json", "export")]
    assert server.paths().count(given["url"]) == 2, "the redirect is still remembered"
    assert ("left out" in shown[-1].err, TOKEN in str(shown)) == (True, False)
    assert [path.name for path in shelf.home.database.parent.iterdir() if TOKEN.encode() in path.read_bytes()] == []
