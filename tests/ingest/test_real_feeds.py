import csv

from feedask.app.status import source_health
from tests.support import SHARED, Shelf, needs_shared

pytestmark = needs_shared
FEEDS = SHARED / "feeds"
DIFFERENT = {
    "real/en-pcmag-dvorak.xml": 10,  # The eleventh is an empty item.
    "real/fr-undeclared-latin1-psychologie.xml": 9,  # One has no title, link or text.
    "real/en-scripting-news.xml": 50,  # Two different untitled posts share a GUID and link.
}


def manifest(folder):
    with (FEEDS / "MANIFEST.tsv").open(encoding="utf-8") as file:
        return [row for row in csv.DictReader(file, delimiter="\t") if row["file"].startswith(folder)]


def test_every_real_feed_is_stored_to_its_count(shelf, server):
    rows = manifest("real/")
    server.routes["*"] = lambda handler: (FEEDS / handler.path[1:]).read_bytes()
    report = shelf.list(*({"url": f"{server.url}/{row['file']}", "full_text": "never"} for row in rows)).ingest()
    assert [source.entries for source in report.sources] == [int(row["entries"]) for row in rows]
    assert [each.articles for each in source_health(shelf.home)] == [
        DIFFERENT.get(row["file"], int(row["distinct_entries"])) for row in rows
    ]


def test_the_series_ends_with_every_article_and_its_last_text(shelf, tmp_path):
    for path in sorted((FEEDS / "series").iterdir()):
        shelf.put(blog=path.read_bytes())
    fresh = Shelf(tmp_path / "fresh")
    fresh.put(blog=path.read_bytes())
    assert len(shelf.articles()) == 209
    assert set(fresh.texts()) <= set(shelf.texts())


def test_every_opml_file_imports_to_its_count(shelf, cli):
    for row in manifest("opml/"):
        shelf.home.sources_file.unlink(missing_ok=True)
        assert cli("import", FEEDS / row["file"], "--json").json["added"] == int(row["entries"]), row["file"]


def test_everything_that_is_not_a_feed_is_named(shelf):
    report = shelf.list(*({"path": str(FEEDS / row["file"])} for row in manifest("not-feeds/"))).ingest()
    assert all(source.error.startswith("not a feed: it is a ") for source in report.sources)
