"""A poll never destroys text, and a source is credited only with what it published."""

import random
from contextlib import suppress

import pytest

from feedask.app import subscriptions
from feedask.app.status import fetch_log, source_health
from feedask.ingest.saving import Saver
from feedask.store.articles import LATEST_VERSIONS
from feedask.store.library import Library
from feedask.store.store_writer import open_writer
from tests.support import DATE, item, rss

LINK, LATER = "https://a.example/story", "Tue, 17 Mar 2026 09:00:00 GMT"
LONG = " ".join(f"Survey {n} counted the otters along the bank, and found their holts dry." for n in range(80))


@pytest.mark.parametrize("less", ["This post is for paid subscribers", LONG[:500] + "…", LONG[:4000], ""])
@pytest.mark.parametrize("date", [DATE, None])
def test_a_shrunken_text_never_displaces_the_full_one(shelf, less, date):
    shelf.put(a=[item("Otters", LONG, LINK, "g", date)])
    shelf.put(a=[item("Otters", less, LINK, "g", date)])
    assert shelf.texts() == [LONG]


def test_a_file_that_is_cut_off_in_an_entry_loses_nothing(shelf):
    whole = rss(item("Otters", LONG, LINK, "g", DATE))
    shelf.put(a=whole)
    shelf.put(a=whole[:700])
    assert LONG in shelf.texts()


@pytest.mark.parametrize(
    "texts",
    [
        ("It is 12 degrees and dry in town.", "It is 15 degrees and dry in town."),
        ("Trains are late.", "Lifts are shut."),
    ],
)
def test_a_daily_entry_under_one_identity_is_an_article_a_day(shelf, texts):
    for text, date in zip(texts, (DATE, LATER), strict=True):
        shelf.put(a=[item("Today", text, LINK, "g", date)])
    assert [(r["text"], r["published_at"][:10]) for r in shelf.tool("recent")["results"]] == [
        (texts[1], "2026-03-17"),
        (texts[0], "2026-03-16"),
    ]


@pytest.mark.parametrize("guid", ["g", None])
def test_unrelated_texts_under_one_link_stay_apart(shelf, guid):
    shelf.put(a=[item("Ferry", "The ferry sails at noon from the north pier.", LINK, guid, DATE)])
    shelf.put(a=[item("Bread", "Rye loaves won the first prize at the fair.", LINK, guid, DATE)])
    assert len(shelf.articles()) == 2


@pytest.mark.parametrize("link", [LINK, LINK + "-renamed", None])
def test_a_retitled_short_post_with_a_new_guid_is_one_article(shelf, link):
    shelf.put(a=[item("Old", "Otters hold hands.", link and LINK, "old", DATE)])
    shelf.put(a=[item("New", "Otters hold hands.", link, "new", DATE)])
    assert [article.title for article in shelf.articles()] == ["New"]


def test_an_edit_leaves_the_earlier_text_readable(shelf, cli):
    for price in (3, 30):
        shelf.put(a=[item("Fares", f"A ticket costs {price} dollars.", LINK, "g", DATE)])
    assert [cli("read", 1, "--version", n, "--json").json["text"] for n in (0, 1)] == [
        "A ticket costs 30 dollars.",
        "A ticket costs 3 dollars.",
    ]
    assert "from 0 to 1" in cli("read", 1, "--version", 2).err


def test_a_feed_that_rewrites_itself_keeps_its_first_and_latest_texts_and_one_result(shelf):
    for n in range(LATEST_VERSIONS + 10):
        shelf.put(a=[item("Otters", f"Otters swim. Built at {n:03}.", LINK, "g", DATE)])
    assert (len(shelf.versions()), shelf.versions()[-1][-4:], len(shelf.search("otters"))) == (
        LATEST_VERSIONS + 1,
        "000.",
        1,
    )


def test_when_one_of_two_sources_edits_each_is_credited_with_its_own(shelf):
    three, thirty = (item("Fares", f"A ticket costs {price} dollars.", LINK, "g", DATE) for price in (3, 30))
    shelf.put(a=[three], b=[three])
    shelf.put(a=[thirty])
    assert {r["text"][-11:]: r["sources"] for r in shelf.search("ticket")} == {
        " 3 dollars.": ["b"],
        "30 dollars.": ["a"],
    }


def test_deleting_the_source_of_a_full_text_leaves_the_other_its_teaser(shelf, cli):
    shelf.put(a=[item("Otters", LONG[:100] + "…", LINK)], b=[item("Otters", LONG, LINK)])
    cli("remove", "b", "--delete-articles")
    assert (shelf.texts(), shelf.articles()[0].source_names, LONG in shelf.versions()) == (
        [LONG[:100] + "…"],
        ["a"],
        False,
    )


@pytest.mark.parametrize("name", ["a", "blog"])
def test_a_feed_that_carries_one_article_of_a_removed_one_takes_no_other(shelf, cli, name):
    entries = [item(f"Post {n}", f"{LONG[:100]} {n}", f"{LINK}/{n}") for n in range(50)]
    shelf.put(a=entries)
    cli("remove", "a")
    (shelf.path / "blog").write_bytes(rss(entries[0]))
    shelf.list({"name": name, "path": "blog"}).ingest()
    assert cli("remove", "blog", "--delete-articles", "--json").json["deleted"] == 0
    assert len(shelf.articles()) == 50


def test_a_folder_that_takes_a_feeds_name_deletes_nothing(shelf):
    shelf.put(a=[item("Otters", "Otters swim.")])
    (shelf.path / "notes").mkdir()
    (shelf.path / "notes/n.md").write_text("Walrus")
    shelf.list({"name": "a", "path": "notes"}).ingest()
    assert shelf.texts() == ["Otters swim.", "Walrus"]


def test_an_empty_folder_deletes_nothing_and_a_deletion_is_counted(shelf):
    (notes := shelf.path / "notes").mkdir()
    for name in "ab":
        (notes / f"{name}.md").write_text(name)
    shelf.list({"path": "notes"}).ingest()
    (notes / "a.md").unlink()
    assert (shelf.ingest().deleted, fetch_log(shelf.home, 1)[0]["detail"]) == (1, "notes deleted with their files: 1")
    (notes / "b.md").unlink()
    assert ("not mounted" in shelf.ingest().sources[0].error, shelf.texts()) == (True, ["b"])


def test_two_sources_of_one_name_are_told_apart_and_named_once(shelf, cli):
    for name in "ab":
        (shelf.path / f"{name}.xml").write_bytes(rss(item("Otters", LONG, LINK), item(name), title="Twin"))
    shelf.list({"path": "a.xml"}, {"path": "b.xml"}).ingest()
    assert [each.label for each in source_health(shelf.home)] == ["Twin (a.xml)", "Twin (b.xml)"]
    assert "Twin, Twin" not in cli("search", "otters").out
    assert len(shelf.tool("recent", source="Twin (b.xml)")["results"]) == 2
    assert cli("remove", "Twin (b.xml)").code == 0


def test_a_wrong_clock_suspends_no_feed_and_leaves_nothing_undated(shelf, server):
    right, server.routes["*"] = shelf.now, (429, {}, b"")
    shelf.list({"url": server.url, "full_text": "never"}).now = right + 365 * 86_400
    shelf.ingest()
    server.routes["*"], shelf.now = rss(item("Otters", date=DATE)), right - 3650 * 86_400
    assert shelf.ingest().new == 1
    server.routes["*"], shelf.now = rss(), right
    shelf.ingest()
    assert shelf.articles()[0].published_at == 1773651600


def test_remove_works_during_an_ingest_and_that_source_stores_no_more(shelf, server, cli):
    shelf.list({"name": "slow", "url": server.url, "full_text": "never"})
    server.routes["*"] = lambda _: subscriptions.drop_source(shelf.home, "slow", delete_articles=True) and rss(item())
    assert (shelf.ingest().sources[0].status, shelf.articles()) == ("skipped", [])


def test_a_removal_that_fails_changes_nothing(shelf, cli):
    shelf.put(a=[item()])
    shelf.home.sources_file.write_text("sources: [{name: a, path: a.xml}]")
    assert (cli("remove", "a", "--delete-articles").code, len(shelf.articles())) == (2, 1)


def test_a_backup_is_private_checked_and_readable_where_nothing_can_be_written(samples, cli, tmp_path):
    cli("ask", "When does the tram open?"), cli("backup", copy := tmp_path / "copy")
    everything = [copy, *copy.rglob("*"), samples.home.database, samples.home.history, samples.home.database.parent]
    assert [path.name for path in everything if path.stat().st_mode & 0o077] == []
    assert cli("--home", copy, "search", "tram").code == 0
    assert sorted(path.name for path in (copy / "data").iterdir()) == ["feedask.db", "history.db"]
    with open_writer(samples.home.database), samples.home.database.open("r+b") as file:
        file.seek(16384 * 12)
        file.write(b"\xff" * 16384 * 4)
    assert (cli("backup", tmp_path / "bad").code, (tmp_path / "bad").exists()) == (1, False)


@pytest.mark.parametrize("path", ["notes", "."])
def test_a_backup_takes_the_notes_that_lie_in_the_home(shelf, cli, path):
    (shelf.path / "notes").mkdir()
    (shelf.path / "notes/otters.md").write_text("Nine otters live at the weir.")
    shelf.list({"path": path}, {"path": "../elsewhere"}).ingest()
    assert "elsewhere" in cli("backup", copy := shelf.path / "copy").err
    assert (copy / "notes/otters.md").read_text() == "Nine otters live at the weir."
    assert (copy.stat().st_mode & 0o077, [each.name for each in copy.rglob("*.md")]) == (0, ["otters.md"])
    assert cli("--home", copy, "ingest", "--json").json["sources"][0]["status"] == "ok"


class Publishers:
    """Three feeds that do at random what real ones do, and a record of all that each has put out."""

    def __init__(self, shelf, rng):
        self.shelf, self.rng, self.count = shelf, rng, 0
        self.feeds = {name: [] for name in "abc"}
        self.names, self.paths = ({name: name for name in "abc"} for _ in range(2))
        self.listed, self.published = set("abc"), {name: set() for name in "abc"}

    def text(self):
        self.count += 1
        words = (
            f"{self.rng.choice(['ka', 'lo', 'mi'])}{chr(97 + self.rng.randrange(26))}x"
            for _ in range(self.rng.choice([4, 40, 200]))
        )
        return f"{' '.join(words)} {self.count}."

    def step(self):
        rng = self.rng
        name = rng.choice("abc")
        entries, action = (
            self.feeds[name],
            rng.choice(
                ["add", "add", "copy", "edit", "cut", "reuse", "retitle", "drop", "rename", "move", "remove", "restore"]
            ),
        )
        entry = rng.choice(entries) if entries else {"title": "", "text": ""}
        if action == "add":
            entries.append(
                {
                    "text": self.text(),
                    "title": f"T{self.count}",
                    "link": f"{LINK}/{self.count}",
                    "guid": str(self.count),
                    "date": rng.choice([DATE, None]),
                }
            )
        elif action == "copy":
            entries += [dict(each) for each in self.feeds[rng.choice("abc")][-1:] if each not in entries]
        elif action in ("edit", "cut", "reuse"):
            entry["text"] = {
                "edit": f"{entry['text']} {self.text()[-12:]}",
                "cut": entry["text"][:25],
                "reuse": self.text(),
            }[action].strip()
            entry["date"] = rng.choice([entry.get("date"), LATER])
        elif action == "retitle":
            entry["title"] += " again"
        elif action == "drop":
            del entries[:1]
        elif action in ("rename", "move"):
            (self.names if action == "rename" else self.paths)[name] += name
        else:
            (self.listed.discard if action == "remove" else self.listed.add)(name)

    def poll(self):
        for name in self.listed:
            (self.shelf.path / self.paths[name]).write_bytes(
                rss(*(item(**each) for each in self.feeds[name]), title=name)
            )
        self.shelf.list(
            *({"name": self.names[name], "path": self.paths[name]} for name in sorted(self.listed))
        ).ingest()
        for name in self.listed:
            self.published[name] |= {each["text"] for each in self.feeds[name]}

    def delete(self, name):
        for source in source_health(self.shelf.home):
            if source.name[0] == name:
                subscriptions.drop_source(self.shelf.home, source.key, delete_articles=True)
        self.listed.discard(name)
        self.published[name] = set()


@pytest.mark.parametrize("seed", range(25))
def test_whatever_happens_every_text_stays_readable_and_rightly_credited(shelf, monkeypatch, seed):
    world, save = Publishers(shelf, rng := random.Random(seed)), Saver.save_feed

    def save_then_die(*arguments):
        save(*arguments)
        raise KeyboardInterrupt

    for _ in range(14):
        for _ in range(rng.randint(1, 5)):
            world.step()
        if rng.random() < 0.2:
            with monkeypatch.context() as killing, suppress(KeyboardInterrupt):
                killing.setattr(Saver, "save_feed", save_then_die)
                world.poll()
        world.poll()
        if rng.random() < 0.1:
            world.delete(rng.choice("abc"))
        with Library.open(shelf.home.database) as library:
            credited = {name: set() for name in "abc"}
            for article in library.all_articles():
                for source in article.source_names:
                    credited[source[0]].add(library.text_of(article.id))
                for version in library.versions_of(article.id):
                    credited[library.sources[version.source_id].name[0]].add(version.text)
        assert credited == world.published
