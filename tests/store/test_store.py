import random
import resource
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from feedask.app.desk import Desk
from feedask.store.connection import ARTICLES, open_to_read
from feedask.store.library import Library
from feedask.store.records import Filter
from feedask.store.store_writer import open_writer
from tests.support import Shelf, item, rss

INGEST = [sys.executable, "-m", "feedask", "ingest"]


def sql(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(statement).fetchall()


def assert_sound(shelf):
    """The file is whole, and the keyword index has exactly the stored passages."""
    path = shelf.home.database
    assert sql(path, "PRAGMA integrity_check") == [("ok",)]
    if sql(path, "PRAGMA user_version") != [(0,)]:
        assert sql(path, "PRAGMA foreign_key_check") == []
        assert sql(path, "SELECT rowid FROM keywords ORDER BY 1") == sql(path, "SELECT id FROM passages ORDER BY 1")


def write_feeds(shelf, edition, feeds=6, articles=25):
    texts = [
        [f"Edition {edition} of report {f} {n}. " + "Plain words fill it. " * 70 for n in range(articles)]
        for f in range(feeds)
    ]
    for f, each in enumerate(texts):
        (shelf.path / f"{f}.xml").write_bytes(
            rss(*(item(f"R{f} {n}", text, guid=str(n)) for n, text in enumerate(each)))
        )
    shelf.list(*({"path": f"{f}.xml"} for f in range(feeds)))
    return sorted(text.strip() for each in texts for text in each)


def test_the_store_is_in_wal_mode_and_readers_cannot_write(samples):
    assert sql(samples.home.database, "PRAGMA journal_mode") == [("wal",)]
    with (
        closing(open_to_read(samples.home.database, ARTICLES)) as connection,
        pytest.raises(sqlite3.OperationalError, match="readonly"),
    ):
        connection.execute("DELETE FROM articles")


@pytest.mark.parametrize("command", [["ingest"], ["search", "tram"], ["status"]])
@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("PRAGMA user_version = 99", "newer"),
        ("PRAGMA application_id = 0", "not a feedask database"),
        (None, "not a database"),
    ],
)
def test_a_newer_or_foreign_database_is_refused_untouched(samples, cli, command, change, message):
    path = samples.home.database
    sql(path, change) if change else path.write_bytes(b"something else entirely" * 9)
    before = path.read_bytes()
    ran = cli(*command)
    assert (ran.code, message in ran.err, path.read_bytes() == before) == (1, True, True)


def test_a_second_ingest_leaves_while_asking_and_backing_up_work(samples, cli, tmp_path):
    with open_writer(samples.home.database) as writer, writer.transaction():
        writer.delete_source(1)
        assert "already running" in cli("ingest").err
        assert "Thistlewick" in cli("ask", "Who was elected mayor of Quillhaven?").out
        assert cli("backup", tmp_path / "copy").code == 0
    assert len(Shelf(tmp_path / "copy").articles()) == 60
    assert "exists already" in cli("backup", tmp_path / "copy").err


def test_fifty_kills_lose_nothing(shelf):
    rng, interrupted = random.Random(0), 0
    for edition in range(50):
        if edition % 5 == 0:
            shutil.rmtree(shelf.path / "data", ignore_errors=True)
        expected = write_feeds(shelf, edition)
        (lock := Path(f"{shelf.home.database}.lock")).unlink(missing_ok=True)
        process = subprocess.Popen(INGEST)
        while not lock.exists() and process.poll() is None:
            time.sleep(0.002)
        time.sleep(rng.uniform(0, 0.3))
        process.kill()
        interrupted += process.wait() == -signal.SIGKILL
        assert_sound(shelf)
        assert shelf.ingest().failed == 0
        assert sorted(shelf.texts()) == expected
    assert interrupted


def test_a_full_disk_is_named_and_the_next_run_completes_the_work(shelf):
    expected = write_feeds(shelf, 1, feeds=8)
    limit = 900_000
    ran = subprocess.run(
        INGEST,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
    )
    assert (ran.returncode, ran.stderr.count("\n"), "disk" in ran.stderr) == (1, 1, True)
    assert_sound(shelf)
    shelf.ingest()
    assert sorted(shelf.texts()) == expected


@pytest.mark.parametrize("fixture", ["format-1", "format-2"])
def test_every_released_format_opens_whole(shelf, fixture):
    shutil.copytree(Path(__file__).with_name(fixture), shelf.path, dirs_exist_ok=True)
    assert [(a.title, list(a.sources.values()), a.published_at) for a in shelf.articles()] == [
        ("Otters return", ["River", "Coast"], 1773651600),
        ("水獺回来了", ["River"], None),
    ]
    assert shelf.texts() == [
        "Nine otters won back the weir.\n\n## C++\n\nVersion 3.12 counts them.",
        "河里有九只水獺。",
    ]
    assert [[r["article_id"] for r in shelf.search(query)] for query in ("winning otter", "C++ 3.12", "水獭")] == [
        [1],
        [1],
        [2],
    ]
    desk = Desk(shelf.home)
    assert desk.conversation(1)[0].citations[0].quote == "Nine otters won back the weir."
    assert (desk.feedback_report()["useful"], desk.history.corrections()[0].text) == (1, "ten")
    shelf.put(later=[item("Later")])
    with open_writer(shelf.home.database) as writer, writer.transaction():
        writer.delete_source(1), writer.delete_source(2)
    assert sql(shelf.home.database, "SELECT term FROM vocabulary") == [("later",)]


def test_format_2_keeps_its_versions_and_watches(shelf, cli):
    shutil.copytree(Path(__file__).with_name("format-2"), shelf.path, dirs_exist_ok=True)
    assert (shelf.versions(), cli("watch", "--json").json["watches"][0]["question"]) == (["Nine otters."], "otters")


def test_a_migration_that_is_killed_leaves_format_1_and_runs_again(shelf):
    shutil.copytree(Path(__file__).with_name("format-1"), shelf.path, dirs_exist_ok=True)
    dying = (
        "import os, feedask.cli as c, feedask.store.schema as s; s.rebuild_keywords = lambda _: os._exit(9); c.main()"
    )
    assert subprocess.run([sys.executable, "-c", dying, "recent"]).returncode == 9
    assert sql(shelf.home.database, "PRAGMA user_version") == [(1,)]
    assert len(shelf.search("otters")) == 1
    assert_sound(shelf)


def test_entries_that_format_1_misread_are_mended_with_no_duplicate(shelf):
    shelf.put(a=[item("Mill", "A long caption under a picture of the old mill at dusk.", "https://a.example/1", "g")])
    sql(shelf.home.database, "UPDATE entries SET is_unmended = 1")
    shelf.put(a=[item("Mill", "It shut.", "https://a.example/1", "g")])
    assert (shelf.texts(), len(shelf.versions())) == (["It shut."], 1)


def test_an_article_that_two_feeds_carry_is_mended_as_one(shelf):
    def publish(text):
        shelf.put(**{name: [item("Mill", text * 3, "https://a.example/1", "g")] for name in "ab"})

    publish("The old mill by the weir closed in 19871. ")
    sql(shelf.home.database, "UPDATE entries SET is_unmended = 1")
    publish("The old mill by the weir closed in 1987. ")
    assert [(article.id, article.source_names) for article in shelf.articles()] == [(1, ["a", "b"])]
    assert "19871" not in shelf.texts()[0]


def test_a_long_list_of_articles_does_not_multiply_a_searchs_work(shelf):
    shelf.put(a=[item(f"Tram {n}", f"Tram number {n} runs.") for n in range(300)])
    steps = []
    with closing(sqlite3.connect(shelf.home.database)) as connection:
        connection.set_progress_handler(lambda: steps.append(1), 100)
        library = Library(shelf.home.database, connection)
        library.match(["tram"], Filter(), 5)
        unfiltered = len(steps)
        assert len(library.match(["tram"], Filter(article_ids=tuple(range(1, 301))), 5)) == 5
    assert len(steps) - unfiltered < 5 * unfiltered
