from datetime import timedelta

import pytest

from tests.support import DATE, NOW, item, says

DIGEST = ["digest", "--now", NOW.isoformat()]
BLURB = "Welcome to the weekly letter, where we round things up. "
BLURB += "Forward it to a friend, and write back to us. Thanks for reading, as ever. "


def lines(answer):
    """The links that each story cites."""
    stories = (
        {answer["citations"][n - 1]["url"] for n in claim["citations"]} for claim in answer["claims"] if claim["label"]
    )
    return list(stories)


def test_each_story_has_its_link_source_and_a_sentence_and_is_told_once(samples, cli):
    out = cli(*DIGEST).out
    assert "- Quillhaven tram to open on 4 May\n  The Quillhaven tram will open to passengers on 4 May 2026" in out
    assert "https://gazette.example/tram-opening" in out
    assert cli(*DIGEST).out == ""
    assert {c["source"] for c in cli(*DIGEST, "--tag", "science", "--json").json["citations"]} == {"The Orrery"}


@pytest.mark.parametrize(
    ("one", "other", "is_one_story"),
    [
        ("Storm Ulla closes Verrick harbour overnight", "Verrick harbour closed overnight by Storm Ulla", True),
        ("Notes on gardening", "Notes on compilers", False),
        ("Verrick council budget 2025 approved", "Verrick council budget 2026 approved", False),
    ],
)
def test_reports_share_a_line_only_when_they_are_one_story(shelf, cli, one, other, is_one_story):
    shelf.put(
        a=[item(one, "Boats stayed in.", "https://a.example/", date=DATE)],
        b=[item(other, "Nobody sailed.", "https://b.example/", date=DATE)],
    )
    assert len(lines(cli(*DIGEST, "--json").json)) == (1 if is_one_story else 2)


def test_a_shared_blurb_joins_nothing(shelf, cli):
    shelf.put(
        **{
            name: [item(title, f"{BLURB}{title}.", f"https://{name}.example/", date=DATE)]
            for name, title in {"a": "Bees", "b": "Taxes"}.items()
        }
    )
    assert len(lines(cli(*DIGEST, "--json").json)) == 2


def test_every_source_gets_a_line_and_what_is_left_out_is_counted(shelf, cli):
    feeds = {f"calm{n}": [item(f"Rare {n}", link=f"https://calm.example/{n}", date=DATE)] for n in range(35)}
    shelf.put(busy=[item(f"Bulletin {n}", link=f"https://busy.example/{n}", date=DATE) for n in range(200)], **feeds)
    answer = cli(*DIGEST, "--json").json
    assert (len({c["source"] for c in answer["citations"]}), answer["total"], answer["left_out"]) == (36, 235, 199)
    assert len(cli(*answer["next_step"].split("feedask ")[1].split(), "--json").json["results"]) == 235


def test_a_digest_by_a_model_is_verified_and_drops_no_story(samples, cli, model, monkeypatch):
    digest = [*DIGEST, "--since", "7d", "--json"]
    articles = {c["article_id"] for c in cli(*digest).json["citations"]}
    for reply in (
        "- Comet Pellucid will pass closest to Earth on 21 April. [p1]\n- Aliens landed on 9 March. [p1]",
        "NOT_IN_FEEDS",
    ):
        for key, value in model.script(says(reply)).items():
            monkeypatch.setenv(f"FEEDASK_{key.upper()}", value)
        answer = cli(*digest).json
        assert ({c["article_id"] for c in answer["citations"]}, "Aliens" in answer["answer"]) == (articles, False)


def test_neither_a_clock_that_is_ahead_nor_a_rebuilt_store_makes_it_skip(shelf, cli):
    shelf.put(a=[item("One", date=DATE), item("Two", date=DATE)])
    cli("digest", "--now", (NOW + timedelta(9000)).isoformat())
    assert "One" in cli(*DIGEST).out
    shelf.home.database.unlink()
    shelf.now += 60
    shelf.put(a=[item("Three", date=DATE), item("Four", date=DATE)])
    assert "Three" in cli(*DIGEST).out


def test_a_watched_question_opens_the_digest_once_and_spends_nothing(samples, cli):
    cli("watch", "Who won the Quillhaven chess championship?"), cli("watch", "any news about otters")
    assert cli(*DIGEST, "--json").json["watched"] == []
    winner = "Mirela Quist won the Quillhaven chess championship on Sunday."
    samples.put(later=[item("Chess final", winner, "https://later.example/chess", date=DATE)])
    [watched] = cli(*DIGEST, "--since", "7d", "--json").json["watched"]
    assert (watched["id"], watched["citations"][0]["quote"]) == (1, winner)
    assert cli(*DIGEST).out.startswith(f"You were watching: Who won the Quillhaven chess championship?\n- {winner}")
    samples.put(
        last=[item("Otters are back", "Nine otters now live at the weir.", date=DATE), item("Again", winner, date=DATE)]
    )
    assert [each["id"] for each in cli(*DIGEST, "--json").json["watched"]] == [2]
    assert [each["id"] for each in cli("watch", "--forget", 1, "--json").json["watches"]] == [2]
