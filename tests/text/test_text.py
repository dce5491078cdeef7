import csv
import random
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from feedask.text.dates import parse_date
from feedask.text.figures import figures
from feedask.text.passages import MAX_PASSAGE_BYTES, cut_passages
from feedask.text.plain import printable
from feedask.text.quotable import is_prose, needs_context
from feedask.text.sentences import sentences
from feedask.text.terms import terms
from feedask.text.words import content_terms
from tests.support import SHARED, needs_shared

PIECES = [
    "word ",
    "Mr. ",
    "句子。",
    "3.12",
    ". ",
    "\n",
    "\n\n",
    "## Head\n",
    "```\n",
    "😀",
    "长" * 500,
    "x" * 1500,
    "! ",
    "万",
    "点",
    "月",
    "十",
]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Running runners won", ["run", "runner", "win"]),
        ("won't", ["not"]),
        ("GPT-4o发布了", ["gpt", "4o", "发布", "布了"]),
        ("ＧＰＴ－４ｏ", ["gpt", "4o"]),
        ("C++, C# and .NET", ["c++", "c#", ".net"]),
        ("Python 3.12, v3.12.", ["python", "3.12", "v", "3.12"]),
        ("1,200 cafés", ["1200", "cafe"]),
        ("軟體", ["软体"]),
    ],
)
def test_terms(text, expected):
    assert terms(text) == expected


def test_sentences_survive_abbreviations_decimals_and_quotes():
    text = 'Dr. Lee paid $3.50 in the U.S. on Jan. 5. "Why?" she asked. 他说：“好。”然后走了。\nNext line'
    expected = [
        "Dr. Lee paid $3.50 in the U.S. on Jan. 5.",
        '"Why?" she asked.',
        "他说：“好。”",
        "然后走了。",
        "Next line",
    ]
    assert sentences(text) == expected


def test_passages_start_at_headings_and_keep_their_path():
    cuts = cut_passages("".join(f"{h}\n\n{'Some words here. ' * 8}\n\n" for h in ("# A", "## B", "## C", "# D")))
    assert [cut.heading for cut in cuts] == ["A", "A > B", "A > C", "D"]


def test_a_comment_in_code_is_no_heading():
    assert [cut.heading for cut in cut_passages("Intro. " * 20 + "\n```\n# comment\n```")] == [""]


@pytest.mark.parametrize("seed", range(40))
def test_any_text_is_cut_without_loss_and_within_the_limit(seed):
    text = "".join(random.Random(seed).choices(PIECES, k=80))
    cuts = cut_passages(text)
    assert "".join(cut.text for cut in cuts) == text
    assert max(len(cut.text.encode()) for cut in cuts) <= MAX_PASSAGE_BYTES
    assert "".join("".join(sentences(text)).split()) == "".join(text.split())
    assert all(figure.key for figure in figures(text))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("1,200", "1200"),
        ("1.2 million", "120万"),
        ("$3bn", "30亿"),
        ("twenty-five", "二十五"),
        ("两万五", "25,000"),
        ("三点五亿", "350 million"),
        ("$3.50", "$3.5"),
        ("5 March 2024", "3月5日 2024"),
        ("2024-03-05", "March 5th, 2024"),
        ("on Monday", "周一"),
    ],
)
def test_spellings_of_one_figure(one, other):
    assert {f.key for f in figures(one)} == {f.key for f in figures(other)} != set()


def test_figures_that_only_look_alike():
    assert figures("3.10")[0].key != figures("3.1")[0].key
    assert figures("They may march") == []
    assert not any(f.is_exact for f in figures("one of the first, 一些人十分高兴"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Tue, 05 Mar 2024 10:00:00 +0800", "2024-03-05T02:00"),
        ("Tue, 05 Mar 2024 10:00:00 -0000", "2024-03-05T10:00"),
        ("2024/03/05", "2024-03-05T00:00"),
        ("2024.03.05", "2024-03-05T00:00"),
        ("2024年3月5日", "2024-03-05T00:00"),
        ("05.03.2024", "2024-03-05T00:00"),
        ("25/03/2024", "2024-03-25T00:00"),
        ("Tue, 05 Mar 2024 10:00:00 JST", "2024-03-05T01:00"),
        ("Mar 5, 2024 08:15 PM", "2024-03-05T20:15"),
        ("Di, 05 Mär 2024 10:00:00 +0100", "2024-03-05T09:00"),
        ("1709632800", "2024-03-05T10:00"),
    ],
)
def test_dates(text, expected):
    assert parse_date(text) == datetime.fromisoformat(expected).replace(tzinfo=UTC)


@pytest.mark.parametrize(
    "text",
    [
        "01/02/2024",
        "24-03-15",
        "5 Mar 2024 10:00 IST",
        "0001-01-01",
        "Thu, 01 Jan 1970 00:00:00 GMT",
        "3月5日 10:00",
        "soon",
        "2024-13-45",
    ],
)
def test_a_date_with_no_honest_reading_is_unknown(text):
    assert parse_date(text) is None


def test_the_source_decides_a_missing_or_ambiguous_zone():
    assert parse_date("2024-03-05 10:00", ZoneInfo("Asia/Tokyo")).hour == 1
    assert parse_date("Tue, 05 Mar 2024 10:00:00 CST", chinese=True).hour == 2
    assert parse_date("Tue, 05 Mar 2024 10:00:00 CST").hour == 16


@needs_shared
def test_real_date_spellings():
    with (SHARED / "feeds/dates.tsv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            moment = parse_date(row["text"])
            assert (f"{moment:%Y-%m-%dT%H:%M:%SZ}" if moment else "unknown") in row["expected_utc"], row["text"]


@pytest.mark.parametrize(
    "crumb", ["Home > News > World > Today", "Share this on your networks now", "## A heading of five words", "Menu"]
)
def test_furniture_is_not_prose(crumb):
    assert not is_prose(crumb)


def test_pronouns_need_context():
    assert all(map(needs_context, ["It runs daily.", "But he left.", "“Fine,” she said.", "它的屋顶是茶园。"]))
    assert not any(map(needs_context, ["Italy won.", "IT budgets grew.", "Here is the plan.", "其他人走了。"]))


@pytest.mark.parametrize(
    ("text", "expected"),
    [("who owns it", ["own"]), ("what did the WHO do", ["who"]), ("WHO IS THE MAYOR", ["mayor"]), ("didn't he", [])],
)
def test_only_function_words_themselves_are_dropped(text, expected):
    assert content_terms(text) == expected


def test_a_colour_code_goes_whole():
    assert printable("\x1b[1;32mpassed\x1b[0m [32m]") == "passed [32m]"
