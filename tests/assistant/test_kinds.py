"""Requests for articles, with no chat model."""

import pytest

from feedask.assistant.question.kinds import FITTED, chances
from tests.support import content, item, rss


def post(title, text, day, author="Ada Quill", link=None):
    extra = f"<author>{author}</author>"
    return item(title, text, link or f"https://a.example/{day}", date=f"{day} Mar 2026 09:00:00 GMT", extra=extra)


@pytest.fixture
def bees(shelf):
    hives = [post(f"Hive diary {n}", f"The bees in hive {n} made {n * 3} jars of honey.", n) for n in range(1, 25)]
    others = [post("Bread", "Rye bread needs a sour starter.", 25, "Tom Reed"), post("Soup", "Leek soup is cheap.", 26)]
    shelf.put(Garden=hives + others)
    return shelf


@pytest.mark.parametrize(
    ("kind", "questions"),
    [
        ("greeting", ["hi", "Hello there!", "你好", "thanks"]),
        ("news", ["What's new this week?", "最近有什么新闻", "latest from The Orrery", "What happened yesterday?"]),
        ("fact", ["How many stops has the tram?", "Help with taxes", "星槎 X2 多少钱"]),
        ("summary", ["tl;dr of the tram opening article", "总结一下雾桥图书馆那篇文章"]),
        ("list", ["list the articles from The Orrery", "青梧科技发过哪些文章"]),
        ("count", ["how many articles has The Orrery published", "青梧科技发了几篇"]),
        ("topic", ["timeline of the tram", "anything on the ferry?"]),
        ("compare", ["what do the Quillhaven Gazette and Harbour Dispatch say about the bridge?"]),
    ],
)
def test_kinds_are_told_apart(samples, kind, questions):
    assert [samples.ask(question).kind for question in questions] == [kind] * len(questions)


def test_a_count_is_the_true_total_and_a_list_leads_to_the_rest(bees):
    assert bees.ask("How many articles are about bees?").total == 24
    first, rest = bees.ask("List all articles about bees"), bees.ask("List all articles about bees", "more")
    assert (first.total, len(first.claims), "4" in first.notes[-1]) == (24, 20, True)
    assert len({citation.article_id for citation in first.citations + rest.citations}) == 24


def test_a_list_by_author(bees):
    assert [citation.title for citation in bees.ask("what did Tom Reed write").citations] == ["Bread"]


def test_an_unknown_author_gets_the_nearest_names(bees):
    answer = bees.ask("list the posts by Tim Reid")
    assert (answer.claims, "Tom Reed" in f"{answer.answer} {answer.next_step}") == ([], True)


def test_a_half_remembered_article_is_found(samples):
    answer = samples.ask("that article about a bike lock and an angle grinder")
    assert answer.citations[0].url == "https://gadgets.example/bike-lock"


def test_a_summary_names_the_article_and_covers_it_in_order(shelf):
    stages = ["digging", "lining", "filling", "planting", "stocking", "cleaning"]
    body = "".join(
        f"<h2>{stage}</h2><p>The {stage} of the garden pond took {n + 2} days of steady work by the pond crew. "
        f"Rain fell on day {n + 20}. Somebody brought {n + 3} biscuits.</p>"
        for n, stage in enumerate(stages)
    )
    shelf.put(a=[item("Building a garden pond", link="https://a.example/pond", extra=content(body)), item("Otters")])
    answer = shelf.ask("summarise the garden pond article")
    places = [shelf.texts()[0].index(citation.quote) for citation in answer.citations[1:]]
    assert (answer.claims[0].text, places) == ("Building a garden pond", sorted(places))
    assert 3 <= len(places) <= 7
    assert places[-1] > len(shelf.texts()[0]) * 0.6


def test_a_timeline_is_dated_and_in_order_with_repeats_merged(samples):
    answer = samples.ask("timeline of the Quillhaven tram")
    dates = [claim.label[:10] for claim in answer.claims]
    assert dates == sorted(dates) != []
    assert sum("4 May" in claim.text for claim in answer.claims) == 1


def test_a_comparison_takes_each_source_in_turn_and_names_one_with_nothing(samples):
    both = samples.ask("what do the Quillhaven Gazette and Harbour Dispatch say about the Gullwing Bridge repair?")
    assert list(dict.fromkeys(c.source for c in both.citations)) == ["Quillhaven Gazette", "Harbour Dispatch"]
    one = samples.ask("what do the Quillhaven Gazette and The Orrery say about the Gullwing Bridge repair?")
    assert one.notes == ["The Orrery has nothing on this."]


def test_initials_that_match_a_feed_are_still_a_subject(shelf):
    shelf.put(
        **{
            "Google Developers Blog": rss(item("Widgets", "Widgets ship today.")),
            "b": [item("GDB 17", "GDB 17 is out.")],
        }
    )
    assert {citation.title for citation in shelf.ask("Any news about GDB?").citations} == {"GDB 17"}


def test_a_name_with_the_stem_of_a_request_word_is_a_subject(shelf):
    shelf.put(a=[item("Go modules", "Go has modules."), item("Rust crates", "Rust has crates.")])
    assert [each.title for each in shelf.ask("list the articles about Go").citations] == ["Go modules"]


def test_a_list_is_not_widened_to_a_whole_source_by_one_stray_word(bees):
    assert bees.ask("list the Garden diary scribbles").total == 24


def test_a_sources_name_inside_a_title_is_no_filter(shelf):
    shelf.put(**{"Scripting News": [item("Outlines")], "b": [item("Shell scripting, part 1"), item("Soup")]})
    assert [each.title for each in shelf.ask("list the shell scripting posts").citations] == ["Shell scripting, part 1"]


def test_a_name_that_stems_to_a_small_word_is_matched_to_the_letter(shelf):
    strike = post("Drivers walk out", "Drivers at UPS began a strike on Monday.", 1)
    shelf.put(Wire=[strike, post("Prices go up", "Rents went up, and wages went up less.", 2)])
    assert [each["title"] for each in shelf.search("UPS")] == ["Drivers walk out"]
    assert [each.title for each in shelf.ask("what happened with UPS").citations] == ["Drivers walk out"]


def test_a_question_that_no_list_fits_does_not_list_the_whole_source(bees):
    answer = bees.ask("Garden 的养蜂原则有哪些")
    assert (answer.kind, answer.total) == ("fact", None)


@pytest.mark.parametrize(
    ("question", "source"),
    [
        ("what does the Gazette say about the bridge", "Quillhaven Gazette"),
        ("what did the dispatch say about the bridge", "Harbour Dispatch"),
        ("what did the Dispatch say the bridge repair cost", "Harbour Dispatch"),
    ],
)
def test_a_source_is_known_by_part_of_its_name(samples, question, source):
    assert samples.ask(question).citations[0].source == source


def test_the_post_is_a_source_only_with_its_capital(shelf):
    shelf.put(
        **{
            "Coast Post": [post("Ferry fares", "Ferry fares rise.", 1)],
            "Bay Courier": [post("Ferry trials", "The ferry passed its trials.", 2)],
        }
    )
    assert len(shelf.ask("what do the Courier and the Post say about the ferry").citations) == 2
    assert shelf.ask("summarise the post about ferry trials").citations[0].source == "Bay Courier"


@pytest.mark.parametrize("question", ["what did Ivo Marsh write", "王小二写了什么"])
def test_asking_what_a_stranger_wrote_gets_names_back(bees, question):
    answer = bees.ask(question)
    assert (answer.status, "Garden" in answer.answer) == ("clarify", True)


def test_a_mistyped_short_name_is_corrected(bees):
    assert bees.ask("list the posts by Tomm Red").total == 1


def test_a_timeline_cites_no_report_for_a_figure_that_it_lacks(shelf):
    def report(euros, link):
        return [
            post(
                "Gull Island ferry fares",
                f"A single ticket for the Gull Island ferry will cost {euros} euros.",
                18,
                link=link,
            )
        ]

    shelf.put(
        a=report(16, "https://a.example/1"), b=report(14, "https://b.example/1"), c=report(16, "https://c.example/1")
    )
    answer = shelf.ask("timeline of the ferry")
    cited = [[answer.citations[n - 1].quote for n in claim.citations] for claim in answer.claims]
    assert (len(cited), {len(set(quotes)) for quotes in cited}) == (2, {1})
    assert "Sources differ" in answer.notes[0]


def test_asking_who_wrote_something_unheard_of_is_refused(bees):
    assert bees.ask("三国演义是谁写的").status == "no_answer"


def test_a_relative_clause_describes_an_article_and_asks_nothing(samples):
    assert samples.ask("that article about a hacker who stole a crypto wallet").kind == "find"
    assert samples.ask("that article about the mayor, who is he?").kind == "fact"


def test_more_of_a_timeline_skips_no_story_when_one_took_two_lines(shelf):
    places = "Alder Birch Cedar Dunmore Elm Fern Gorse Hazel Ivy Juniper Kelp Larch".split()
    calls = [post(f"Ferry visits {name}", f"The ferry stopped at {name} pier.", n) for n, name in enumerate(places, 1)]

    def fares(euros, host):
        return post(
            "Gull Island ferry fares",
            f"A ferry ticket for the Gull Island ferry costs {euros} euros.",
            20,
            link=f"https://{host}.example/",
        )

    shelf.put(a=[*calls, fares(16, "a")], b=[fares(14, "b")])
    first, rest = shelf.ask("timeline of the ferry"), shelf.ask("timeline of the ferry", "more")
    assert len(first.claims) == 11
    assert len({each.article_id for each in first.citations + rest.citations}) == 14


def test_the_order_of_features_breaks_no_tie():
    rest = [0.0] * (len(FITTED) - 2)
    weights = {"a": [0.1, 0.3, *rest], "b": [0.2, 0.2, *rest], "c": [0.3, 0.1, *rest]}
    assert chances(["a", "b", "c"], weights) == chances(["c", "b", "a"], weights)
