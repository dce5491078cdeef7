import time

import pytest

from tests.support import DATE, item, rss

LATER = "Tue, 17 Mar 2026 09:00:00 GMT"
LINK = "https://a.example/story"
STORY = (
    "The harbour board met on Monday, and it approved the new breakwater. The work will take two summers, "
    "the chair said, and it will employ local crews. The budget is {} million crowns. Fishing groups welcomed "
    "the plan, although some asked for a wider entrance. A public hearing follows next month, in the old customs house."
)


def test_a_second_run_adds_nothing(shelf):
    assert shelf.put(a=[item("One", link=LINK)]).new == 1
    report = shelf.ingest()
    assert (report.new, report.sources[0].status, len(shelf.articles())) == (0, "not_modified", 1)


@pytest.mark.parametrize(
    "again",
    [
        {"guid": "random-2", "link": LINK},
        {"guid": "g", "link": "http://www.a.example/story/"},
        {"guid": "x", "link": LINK + "?utm_source=rss&fbclid=1"},
        {"guid": "g", "link": "https://a.example/new/path"},
        {"guid": "other", "link": "https://moved.example/1"},
        {"guid": None, "link": None},
    ],
)
def test_one_article_whatever_happens_to_its_guid_or_link(shelf, again):
    shelf.put(a=[item("Breakwater", STORY, LINK, "g", DATE)])
    assert shelf.put(a=[item("Breakwater", STORY, date=DATE, **again)]).new == 0
    assert len(shelf.articles()) == 1


@pytest.mark.parametrize("shared", ["guid", "link", "title"])
@pytest.mark.parametrize("at_once", [True, False])
def test_different_articles_stay_apart_whatever_they_share(shelf, shared, at_once):
    one = {"title": "Ferry", "text": "The ferry sails at noon.", "link": LINK, "guid": "1", "date": DATE}
    two = {"title": "Bread", "text": "Rye loaves won a prize.", "link": LINK + "2", "guid": "2", "date": LATER}
    two[shared] = one[shared]
    shelf.put(a=[item(**one)] + [item(**two)] * at_once)
    shelf.put(a=[item(**two)])
    assert sorted(shelf.texts()) == ["Rye loaves won a prize.", "The ferry sails at noon."]


def test_a_daily_report_at_one_link_keeps_every_day(shelf):
    shelf.put(a=[item("Report", STORY.format(4), LINK, "mon", DATE)])
    shelf.put(a=[item("Report", STORY.format(5), LINK, "tue", LATER)])
    assert len(shelf.articles()) == 2


def test_fragments_and_meaningful_parameters_tell_articles_apart(shelf):
    assert shelf.put(a=[item("Same", link=LINK + end) for end in ("#1", "#2", "?id=1", "?id=2")]).new == 4


def test_an_entry_repeated_in_one_feed(shelf):
    report = shelf.put(a=[item("One", "Text.", LINK, "g")] * 2)
    assert (report.new, report.duplicates, report.sources[0].entries) == (1, 1, 2)


def test_an_edit_is_reindexed_and_keeps_its_id_and_first_date(shelf):
    shelf.put(a=[item("Old title", f"{STORY} About walruses.", LINK, "g", DATE)])
    assert shelf.put(a=[item("Old title", f"{STORY} About penguins.", LINK, "g", LATER)]).updated == 1
    assert shelf.search("walruses") == []
    assert [(r["article_id"], r["published_at"][:10]) for r in shelf.search("penguins")] == [(1, "2026-03-16")]


def test_dates_that_are_renewed_on_every_build_change_nothing(shelf):
    shelf.put(a=[item("One", "Text.", LINK, date=DATE)])
    report = shelf.put(a=[item("One", "Text.", LINK, date=LATER)])
    assert (report.new, report.updated, shelf.tool("recent")["results"][0]["published_at"][:10]) == (0, 0, "2026-03-16")


def test_what_leaves_the_feed_stays_and_an_old_date_can_still_be_new(shelf):
    shelf.put(a=[item("Newer", link=LINK, date=LATER)])
    shelf.put(a=[item("Older", link=LINK + "2", date=DATE)])
    assert [article.title for article in shelf.articles()] == ["Newer", "Older"]


def test_a_feed_that_shrinks_to_teasers_loses_no_text(shelf):
    shelf.put(a=[item("Breakwater", STORY * 2, LINK, "g")])
    shelf.put(a=[item("Breakwater", "The harbour board met…", LINK, "g")])
    assert shelf.texts() == [STORY * 2]


@pytest.mark.parametrize("texts", [(STORY, STORY), (STORY[:60] + "…", STORY), (STORY, STORY[:60] + "…")])
def test_a_story_in_two_feeds_is_one_article_with_the_fuller_text(shelf, texts):
    shelf.put(a=[item("Breakwater", texts[0], LINK)])
    assert shelf.put(b=[item("Breakwater", texts[1], LINK + "?utm_medium=b")]).duplicates == 1
    assert shelf.texts() == [STORY]
    publishers = [name for name, text in zip("ab", texts, strict=True) if text == STORY]
    for source in (None, "a", "b"):
        assert [sorted(r["sources"]) for r in shelf.search("breakwater", source=source)] == [publishers]


def test_a_comment_on_a_link_is_not_the_linked_article(shelf):
    assert (
        shelf.put(
            a=[item("Breakwater", STORY, LINK)], b=[item("What a waste", "I doubt this will ever be built.", LINK)]
        ).new
        == 2
    )


def test_copies_that_differ_in_one_number_are_grouped_and_both_found(shelf):
    shelf.put(
        a=[item("Breakwater", STORY.format(40), LINK)], b=[item("Breakwater", STORY.format(45), "https://b.example/1")]
    )
    assert len({article.story_id for article in shelf.articles()}) == 1
    assert len(shelf.search("breakwater budget")) == 2
    assert shelf.ask("What is the budget for the breakwater?").confidence != "high"


def test_a_syndicated_copy_that_adds_nothing_is_one_result(shelf):
    copy = item("Breakwater approved", STORY.format(40) + " Used with permission.", "https://b.example/1")
    shelf.put(a=[item("Breakwater", STORY.format(40), LINK)], b=[copy])
    assert (len(shelf.articles()), len(shelf.search("breakwater")), len(shelf.search("breakwater", source="b"))) == (
        2,
        1,
        1,
    )


@pytest.mark.parametrize(
    "source", [{"name": "new", "path": "a.xml"}, {"name": "a", "path": "moved"}, {"name": "new", "path": "moved"}]
)
def test_a_new_name_or_address_loses_and_duplicates_nothing(shelf, source):
    shelf.put(a=[item("Left the feed", guid="1"), item("Still there", guid="2")])
    shelf.put(a=[item("Still there", guid="2")])
    (shelf.path / "moved").write_bytes((shelf.path / "a.xml").read_bytes())
    assert shelf.list(source).ingest().new == 0
    assert [list(article.sources.values()) for article in shelf.articles()] == [[source["name"]]] * 2


@pytest.mark.parametrize(
    ("one", "two"),
    [
        (
            ("Quake hits port", "Walls fell.", "https://a.example/", "1"),
            ("Bakery wins", "Rye won.", "https://a.example/", "1"),
        ),
        (("Alert", "Trains are late.", LINK, "inc-1"), ("Alert", "Lifts are shut.", LINK, "inc-2")),
        (("Bulletin", STORY, LINK, "1", DATE), ("Bulletin", STORY, LINK + "2", "2", LATER)),
    ],
    ids=["reused guid and home page", "shared link and title", "boilerplate"],
)
def test_a_new_entry_never_overwrites_one_that_has_left(shelf, one, two):
    shelf.put(a=[item(*one)])
    assert shelf.put(a=[item(*two)]).new == 1


def test_a_new_title_and_slug_are_an_edit(shelf):
    shelf.put(a=[item("Old", STORY, LINK, "g", DATE)])
    assert shelf.put(a=[item("New", STORY + " More.", LINK + "-new", "g", DATE)]).updated == 1


def test_a_feed_that_starts_cutting_its_posts_loses_no_text(shelf):
    shelf.put(a=[item("Breakwater", STORY * 2, LINK, "g")])
    shelf.put(a=[item("Breakwater", (STORY * 2)[:-100] + " […]", LINK, "g")])
    assert shelf.texts() == [STORY * 2]


def test_the_source_listed_first_is_credited_whichever_replies_first(shelf, server):
    feed = rss(item("Breakwater", STORY, LINK))
    server.routes |= {"/slow": lambda _: time.sleep(0.3) or feed, "/fast": feed}
    shelf.list(
        *({"name": name, "url": f"{server.url}/{name}", "full_text": "never"} for name in ("slow", "fast"))
    ).ingest()
    assert list(shelf.articles()[0].sources.values()) == ["slow", "fast"]
