from datetime import datetime
from types import SimpleNamespace
from zoneinfo import ZoneInfo

import pytest

from feedask.assistant.question.periods import find_periods
from feedask.assistant.question.wording import Wording

NOW = datetime(2026, 3, 18, 1, 30, tzinfo=ZoneInfo("Asia/Shanghai"))  # A Wednesday there, and still Tuesday in UTC.
NAMES = ["The Verge - All Posts", "usatoday.com", "The New York Times", "阮一峰的网络日志", "Go blog", "Fortune"]
SOURCES = [SimpleNamespace(id=n, name=name) for n, name in enumerate(NAMES)]


def read(text):
    return Wording(text, SOURCES, NOW).question()


@pytest.mark.parametrize(
    ("words", "since", "until"),
    [
        ("yesterday|昨天", "2026-03-17", "2026-03-18"),
        ("today|今天", "2026-03-18", "2026-03-19"),
        ("the day before yesterday|前天|2 days ago|两天前|on Monday|本周一", "2026-03-16", "2026-03-17"),
        ("this week|本周|這週", "2026-03-16", "2026-03-23"),
        ("last week|上周|上个星期", "2026-03-09", "2026-03-16"),
        ("last month|上个月|in February|2026年2月|Feb 2026", "2026-02-01", "2026-03-01"),
        ("in March|3月|this month", "2026-03-01", "2026-04-01"),
        ("in November|去年11月", "2025-11-01", "2025-12-01"),
        ("last year|去年|in 2025|2025年", "2025-01-01", "2026-01-01"),
        ("the last three days|最近三天|past 3 days|过去3天", "2026-03-15", "2026-03-18"),
        ("in March last year|去年3月", "2025-03-01", "2025-04-01"),
        ("between January and March 2025|2025年1月到3月|去年1月到3月", "2025-01-01", "2025-04-01"),
        ("from March 1 to 5,|3月1日到5日", "2026-03-01", "2026-03-06"),
        ("last weekend|上周末", "2026-03-14", "2026-03-16"),
        ("大前天|周日", "2026-03-15", "2026-03-16"),
        ("最近半年", "2025-09-18", "2026-03-18"),
        ("since 2025|2025年以来", "2025-01-01", None),
        ("before March 5|3月5日之前", None, "2026-03-05"),
        ("between January and February|1月到2月", "2026-01-01", "2026-03-01"),
        ("on October 22nd, 2023|2023-10-22", "2023-10-22", "2023-10-23"),
    ],
)
def test_time_words_go_by_the_users_clock(words, since, until):
    for each in words.split("|"):
        (period,) = find_periods(f"trams {each} please", NOW)
        assert [moment and moment.date().isoformat() for moment in period[:2]] == [since, until], each


@pytest.mark.parametrize(
    "text",
    [
        "May I ask about the RTX 2080?",
        "The Last of Us",
        "日本月球探测器",
        "最近日本",
        "最近天气",
        "最近周杰伦",
        "目前天然气价格",
        "on February 30",
    ],
)
def test_what_only_looks_like_a_time(text):
    assert find_periods(text, NOW) == []


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("What did the Verge say about phones?", {0}),
        ("According to USA Today, who won?", {1}),
        ("What does NYT think?", {2}),
        ("阮一峰怎么看 AI？", {3}),
        ("How did he make his fortune?", set()),
    ],
)
def test_sources_by_their_everyday_names(text, ids):
    question = read(text)
    assert (question.whole.source_ids, question.whole.periods) == (ids, ())


def test_a_source_named_after_its_subject_leaves_the_subject_in_the_search():
    assert "go" in read("How does Go handle errors?").whole.terms


def test_parts():
    assert [part.expects for part in read("When did the tram open, and how many stops has the line?").parts] == [
        "date",
        "number",
    ]
    compound = read("Does The Verge report that phone sales fell sharply, while Fortune says tablet prices rose again?")
    assert ([part.source_ids for part in compound.parts], compound.is_compound) == ([{0}, {5}], True)
    assert read("The tram opened this week. How long is it?").parts == ()


def test_a_chinese_question_about_english_names_is_chinese():
    assert read("Visual Studio Code Remote SSH 是什么").language == "zh"


def test_a_month_in_a_question_about_the_future_is_the_coming_one():
    (period,) = find_periods("What opens in May?", NOW)
    assert period.since.date().isoformat() == "2026-05-01"


def test_weekends_in_general_are_no_time_range():
    assert find_periods("deepseek周末便宜是从哪天开始", NOW) == []


def test_initials_name_no_source_where_they_are_the_subject():
    sources = [SimpleNamespace(id=1, name="Google Developers Blog")]
    question = Wording("Any news about GDB?", sources, NOW).question()
    assert (question.named_sources, "gdb" in question.whole.terms) == ((), True)


@pytest.mark.parametrize("text", ["회의록은 어디에 있나요?", "東京の天気はどうですか"])
def test_japanese_and_korean_are_not_answered_in_chinese(text):
    assert read(text).language == "en"


@pytest.mark.parametrize("word", ["网吧", "贴吧", "的确", "了解", "目的", "能源", "美的", "饿了么"])
def test_a_chinese_word_keeps_what_looks_like_a_particle(word):
    assert word[:2] in read(word).whole.terms
