import random
from unicodedata import normalize

import pytest

from feedask.assistant.search.registry import MAX_LIMIT, REGISTRY, Registry, Tool
from feedask.assistant.search.tools import Tools
from feedask.errors import UsageError
from tests.support import DATE, item

TEXTS = [
    "We like C++ a lot",
    "C# is fine",
    "Plain C code",
    "Moving to .NET",
    "A net for fish",
    "Python 3.12 is out",
    "Python 3.1 is old",
]
TEXTS += ["今天京东发布财报", "他家的猫很胖", "我喜欢熊貓", "GPT-4o发布了", "ＲＵＳＴ　语言", "She was running"]
TEXTS += [
    "Now v3.13.0",
    "Built on Node.js",
    "Łódź and Tromsø",
    normalize("NFD", "회의록은 금요일"),
    "美的发布空调",
    "他很美",
    "贴吧关了",
    "饿了么融资",
]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("c++", [0]),
        ("C#", [1]),
        (".net", [3]),
        ("3.12", [5]),
        ("京东", [7]),
        ("京東", [7]),
        ("猫", [8, 9]),
        ("熊猫", [9]),
        ("ｇｐｔ-4o", [10]),
        ("rust", [11]),
        ("runs", [12]),
        ("ran", [12]),
        ("zebra", []),
        ("3.13", [13]),
        ("nodejs", [14]),
        ("Lodz", [15]),
        ("tromso", [15]),
        ("회의록", [16]),
        ("美的", [17]),
        ("贴吧", [19]),
        ("饿了么", [20]),
        ('"plain C"', [2]),
        ('"code plain"', []),
        ('"a net for fish"', [4]),
        ('"net for a fish"', []),
    ],
)
def test_search_finds(shelf, query, expected):
    shelf.put(a=[item("", text) for text in TEXTS])
    found = shelf.tool("search", query)
    assert sorted(r["article_id"] - 1 for r in found["results"]) == expected
    assert found["status"] == ("found" if expected else "not_found")


def test_any_query_is_just_text(samples):
    rng = random.Random(0)
    pieces = [
        "'",
        "*",
        "NEAR(",
        " OR ",
        " NOT ",
        "body:",
        "^",
        "-",
        "{",
        ")",
        "\\",
        "%",
        ";",
        "?",
        "，",
        "\0",
        "2024-13-",
        "月",
        "上周",
        " ",
    ]
    for _ in range(150):
        query = "".join(rng.choices(pieces, k=5)) + " Thistlewick " + "".join(rng.choices(pieces, k=5))
        assert any("Thistlewick" in result["text"] for result in samples.search(query, limit=10)), query
        assert samples.tool("search", query.replace("*", '"').replace("^", '"'))["status"] != "error"


def test_dates_are_hard_filters_that_count_what_they_leave_out(samples):
    found = samples.tool("search", "Zorbit", limit=50, since="2026-02-05", until="February 19, 2026")
    assert sorted({r["published_at"][:10] for r in found["results"]}) == ["2026-02-05", "2026-02-12", "2026-02-19"]
    assert found["undated_left_out"] == 1


@pytest.mark.parametrize(
    ("source", "expected"), [("the orrery", {"The Orrery"}), ("ORRERY", {"The Orrery"}), ("life", {"山海小誌"})]
)
def test_a_source_filter_takes_a_name_an_alias_or_a_tag(samples, source, expected):
    assert {r["source"] for r in samples.tool("recent", source=source)["results"]} == expected


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"source": "Orery"}, "did you mean 'The Orrery'"),
        ({"since": "whenever"}, "cannot be read"),
        ({"since": "01/02/2026"}, "ambiguous"),
        ({"since": "2026-03", "until": "2026-01"}, "is after"),
        ({"limit": 0}, "limit"),
    ],
)
def test_a_bad_filter_is_an_error_and_never_an_empty_result(samples, options, message):
    with pytest.raises(UsageError, match=message):
        samples.tool("recent", **options)


def test_recent_is_newest_first_with_the_undated_last(samples):
    dates = [r["published_at"] for r in samples.tool("recent", limit=1000)["results"]]
    assert (len(dates), dates[-1], dates[:-1]) == (60, None, sorted(dates[:-1], reverse=True))


def test_read_pages_through_the_whole_text(shelf):
    shelf.put(a=[item("Long", "".join(f"<p>第{n}段。Paragraph {n} is here.</p>" for n in range(900)), date=DATE)])
    pages = [shelf.tool("read", 1)]
    while pages[-1]["next_offset"]:
        pages.append(shelf.tool("read", 1, pages[-1]["next_offset"]))
    assert len(pages) > 3
    assert "".join(page["text"] for page in pages) == shelf.texts()[0]
    assert shelf.tool("read", 1, 5)["text"].startswith(shelf.texts()[0][5:50])


def test_the_schema_comes_from_the_signature():
    assert REGISTRY.find("read").schema == {
        "type": "object",
        "properties": {
            "article_id": {"type": "integer"},
            "offset": {"type": "integer"},
            "version": {"type": "integer"},
        },
        "required": ["article_id"],
    }


def test_a_models_arguments_are_coerced_and_its_limit_capped():
    valid = REGISTRY.find("search").validate({"query": 2024, "limit": "500", "since": "None"})
    assert (valid["query"], valid["limit"], valid["since"]) == ("2024", MAX_LIMIT, None)
    assert REGISTRY.find("recent").schema["properties"]["limit"]["maximum"] == MAX_LIMIT


def test_only_read_only_tools_can_be_offered():
    with pytest.raises(ValueError, match="read-only"):
        Registry(Tool(Tools.read, version=1, read_only=False))


def test_a_mistyped_word_is_corrected_from_the_store_and_that_is_shown(samples):
    found = samples.tool("search", "Thistlewik mayor")
    assert ("Thistlewick" in found["results"][0]["text"], found["notes"]) == (True, ["“Thistlewick” for “Thistlewik”"])
    assert samples.ask("Who discovered Comet Pelucid?").understood == "Who discovered Comet Pellucid?"
    assert samples.tool("search", "cheap comedy tickets")["notes"] == []


def test_author_total_paging_and_titles(shelf):
    shelf.put(
        a=[
            item(f"Otters {n}", "Otters swim. " * 300, extra=f"<author>{'Ann Lee' if n % 2 else 'Bo Annan'}</author>")
            for n in range(25)
        ]
    )
    pages = [shelf.tool("recent", 10, author="ann", offset=offset) for offset in (0, 10)]
    assert [(page["total"], len(page["results"]), page["next_offset"]) for page in pages] == [
        (12, 10, 10),
        (12, 2, None),
    ]
    titles = [r for offset in (0, 20) for r in shelf.search("otters", limit=20, offset=offset, titles_only=True)]
    assert (len({r["article_id"] for r in titles}), {r["text"] for r in titles}) == (25, {""})
    with pytest.raises(UsageError, match="nearest names: Ann Lee"):
        shelf.tool("recent", author="Anne Leigh")
