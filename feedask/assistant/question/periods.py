"""Resolve time words, English and Chinese, against the user's clock and zone. Weeks start on Monday."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta
from typing import NamedTuple

from feedask.text.numbers import CHINESE_NUMBER, MONTH, NUMBER_WORDS, WEEKDAYS, month_number, small_number

Range = tuple[datetime, datetime]
_COUNT = rf"\d{{1,4}}|{'|'.join(NUMBER_WORDS)}|{CHINESE_NUMBER}|a few|few|couple of|an?|几"
_VAGUE_COUNTS = {"a": 1, "an": 1, "couple of": 2, "few": 3, "a few": 3, "几": 3, "": 1}
CHINESE_UNITS = {"小时": "hour", "天": "day", "日": "day", "月": "month", "年": "year"}
CHINESE_UNITS |= dict.fromkeys(["周", "星期", "礼拜"], "week")
_UNIT = f"hour|day|week|month|year|{'|'.join(CHINESE_UNITS)}"
_STEPS = {"this": 0, "last": -1, "这": 0, "本": 0, "今": 0, "上": -1, "昨": -1, "去": -1, "上上": -2, "前": -2}
_YEAR = r"(?:19|20)\d\d"
_YEARS_TRIED = range(-130, 3)
_DAY = r"[0-3]?\d"
_LEADS = re.compile(
    r"(?:\b(since|after|before|until|from|between|in|on|during|for|over)(?: the)? |(自从|自|从))$", re.IGNORECASE
)
_TRAILS = re.compile("以来|[以之]后|至今|[以之]前")
_JOINS = re.compile(r" (?:and|to|until) | ?[到至] ?")
_TO_A_DAY = re.compile(r"(?: (?:to|and) |[-–到至])([0-3]?\d)(?:[日号]|(?:st|nd|rd|th)?\b(?! ?[\w月]))")
_FUTURE = re.compile(
    r"\b(?:will|going to|upcoming|coming|next|due|^(?:what|who|which \w+) (?!is|has|does|news)\w+s)\b|[将將]"
    r"|[会會要](?![议員员])",
    re.I,
)
_PAST_TENSE = re.compile(r"\b(?:did|was|were|had|last|since|posts|articles|\w{3,}ed)\b|[了过]", re.IGNORECASE)
_TRADITIONAL = str.maketrans("週這個過來從後兩幾號禮時０１２３４５６７８９", "周这个过来从后两几号礼时0123456789")


class Period(NamedTuple):
    since: datetime | None
    until: datetime | None  # Exclusive.
    start: int  # Where its words are in the question.
    end: int
    is_relative: bool  # "Last week" is never in the article, but "2021" may be.

    @property
    def bounds(self) -> tuple[int | None, int | None]:
        return int(self.since.timestamp()) if self.since else None, int(self.until.timestamp()) if self.until else None


def shift(moment: datetime, unit: str, steps: int) -> datetime:
    if unit not in ("month", "year"):
        return moment + timedelta(**{f"{unit}s": steps})
    from dateutil.relativedelta import relativedelta

    return moment + relativedelta(months=steps * (12 if unit == "year" else 1))


def _whole(unit: str, moment: datetime, steps: int = 0) -> Range:
    """The calendar day, week, month or year that is `steps` away from the one that holds `moment`."""
    start = moment.replace(minute=0, second=0, microsecond=0, hour=moment.hour if unit == "hour" else 0)
    days_in = {"week": start.weekday(), "month": start.day - 1, "year": start.timetuple().tm_yday - 1}
    start -= timedelta(days_in.get(unit, 0))
    return shift(start, unit, steps), shift(start, unit, steps + 1)


def _count_and_unit(match: re.Match[str]) -> tuple[int, str]:
    count, unit = (match["count"] or "").lower(), match["unit"].lower()
    return _VAGUE_COUNTS.get(count) or small_number(count), CHINESE_UNITS.get(unit, unit)


def _past(match: re.Match[str], now: datetime) -> Range:
    count, unit = _count_and_unit(match)
    return shift(now, unit, -count), now + timedelta(seconds=1)


def _past_half(match: re.Match[str], now: datetime) -> Range:
    return shift(now, "month", -6) if match["unit"] == "年" else shift(now, "day", -15), now + timedelta(seconds=1)


def _weekend(match: re.Match[str], now: datetime) -> Range:
    """The latest one that has begun, or the one before if "last" is said during a weekend."""
    is_under_way = now.weekday() >= 5 and not (match["step"] or match["zh_step"])
    end = _whole("week", now, 0 if is_under_way else -1)[1]
    return end - timedelta(2), end


def _ago(match: re.Match[str], now: datetime) -> Range:
    count, unit = _count_and_unit(match)
    return _whole(unit, now, -count)


def _step(match: re.Match[str], now: datetime) -> Range:
    return _whole(CHINESE_UNITS.get(match["unit"], match["unit"].lower()), now, _STEPS[match["step"].lower()])


def _weekday(match: re.Match[str], now: datetime) -> Range:
    name, step = match["name"].lower(), (match["step"] or "").lower()
    if name.isascii():
        back = (now.weekday() - WEEKDAYS.index(name)) % 7
        return _whole("day", now, -7 if back == 0 and step == "last" else -back)
    back = now.weekday() - min("一二三四五六日天".index(name), 6)
    return _whole("day", now, 7 * _STEPS[step] - back if step else -(back % 7))


def _looks_ahead(text: str) -> bool:
    """The coming May is meant by "What opens in May?", and the last one by "What opened in May?"."""
    return bool(_FUTURE.search(text)) and not _PAST_TENSE.search(text)


def _calendar(match: re.Match[str], now: datetime) -> Range:
    """With no year given, the latest such date that is not in the future, or the next if the question looks ahead."""
    given = match.groupdict()
    year, month, day = (given.get("year") or "").lower(), (given.get("month") or "").lower(), given.get("day")
    number = month_number(month) if month.isalpha() and month.isascii() else small_number(month or "1")
    year_number = int(year) if year.isdecimal() else now.year + _STEPS.get(year, 0)
    day_number = small_number(day or "1")
    if not year and _looks_ahead(match.string):
        is_over = (number, day_number if day else 31) < (now.month, now.day)
        year_number += 1 if is_over else 0
    elif not year and (number, day_number) > (now.month, now.day):
        year_number -= 1
    finest = next(unit for unit in ("day", "month", "year") if given.get(unit))
    return _whole(finest, datetime(year_number, number, day_number, tzinfo=now.tzinfo))


_ZH_MONTH_DAY = (
    rf"(?P<month>[01]?\d|十[一二]?|[一二三四五六七八九]) ?月份?(?: ?(?P<day>{_DAY}|{CHINESE_NUMBER}) ?[日号])?"
)
_ZH_WEEKDAY = r"(?:(?P<step>上上|[上这本])个?|(?<![下每]))(?:周|星期|礼拜)(?P<name>[一二三四五六日天])(?![些共本气])"
_PAST = (
    rf"(?:\b(?:past|previous|(?<=the )last|last(?= (?:{_COUNT}) )) |(?:最近|过去|这(?=[两三几])|近)的? ?(?={_COUNT}))"
)
_AFTER_A_LEAD = "^|" + "|".join(
    rf"(?<=\b{word} )" for word in "in since during before after between from and to".split()
)
# Tried in order. Each has its pattern, its reader, and whether it is relative to now.
_RULES: list[tuple[str, Callable[[re.Match[str], datetime], Range], bool]] = [
    (rf"(?<!\d)(?P<year>{_YEAR})[-/.](?P<month>[01]?\d)[-/.](?P<day>{_DAY})(?!\d)", _calendar, False),
    (rf"(?<!\d)(?P<year>{_YEAR})[-/](?P<month>0\d|1[012])(?![\d/-])", _calendar, False),
    (rf"\b(?P<month>{MONTH})\.? (?P<day>{_DAY})(?:st|nd|rd|th)?\b(?:,? (?P<year>{_YEAR})\b)?", _calendar, False),
    (rf"\b(?P<day>{_DAY})(?:st|nd|rd|th)? (?:of )?(?P<month>{MONTH})\b(?:,? (?P<year>{_YEAR})\b)?", _calendar, False),
    (rf"\b(?P<month>{MONTH}),? (?:of )?(?P<year>this|last) year\b", _calendar, True),
    (rf"\b(?P<month>{MONTH}),? (?:of )?(?P<year>{_YEAR})\b", _calendar, False),
    (rf"(?P<year>[今去前])年{_ZH_MONTH_DAY}", _calendar, True),
    (rf"(?:(?P<year>{_YEAR}) ?年 ?|(?<![\d十])){_ZH_MONTH_DAY}", _calendar, False),
    (r"(?:最近|过去|近|这)半(?P<unit>年|个月)[内来里]?", _past_half, True),
    (r"\b(?:(?P<step>last)|this|over the) weekend\b|(?:(?P<zh_step>上)|[这本])个?周末", _weekend, True),
    (r"大前天", lambda _, now: _whole("day", now, -3), True),
    (rf"{_PAST}(?:(?P<count>{_COUNT}) ?个? ?)?(?P<unit>{_UNIT})s?(?![a-z]| of)[内来里]?", _past, True),
    (rf"(?<![a-z\d])(?P<count>{_COUNT}) ?个?(?P<unit>{_UNIT})(?:s? ago\b|前)", _ago, True),
    (rf"\b(?P<step>last|on|since) (?P<name>{'|'.join(WEEKDAYS)})\b", _weekday, True),
    (_ZH_WEEKDAY, _weekday, True),
    (r"\b(?P<step>this|last) (?P<unit>week|month|year)\b(?:['’]s)?", _step, True),
    (r"(?<![日基成资版以马线])(?P<step>上上|[这本上])一?个?(?P<unit>周|星期|礼拜|月)", _step, True),
    (r"(?<![目此之以提\d])(?P<step>[今昨前去])(?P<unit>[天年]|(?<=[今昨])日(?!头条))", _step, True),
    (r"\b(?:the )?day before yesterday\b", lambda _, now: _whole("day", now, -2), True),
    (r"\byesterday\b(?:['’]s)?|\blast night\b|昨晚", lambda _, now: _whole("day", now, -1), True),
    (r"(?<!usa )\btoday\b(?:['’]s)?|\bthis morning\b|\btonight\b|今[早晚]", lambda _, now: _whole("day", now), True),
    (rf"(?:{_AFTER_A_LEAD}|(?<=\blast ))(?P<month>{MONTH})\b(?! i\b)", _calendar, False),
    (rf"(?:{_AFTER_A_LEAD}|(?=\d+ ?年))(?<!\d)(?P<year>{_YEAR})(?!\d)(?: ?年)?", _calendar, False),
]  # fmt: skip
_ANY_TIME_WORD = re.compile(
    rf"day|week|year|month|hour|night|morning|\d{{4}}|\b{MONTH}\b|[天日周週期拜月年时時晚早]", re.IGNORECASE
)


def find_periods(text: str, now: datetime) -> list[Period]:
    """Every period that the text names, in order."""
    if not _ANY_TIME_WORD.search(text):
        return []
    text = unread = text.translate(_TRADITIONAL)
    found = []
    for pattern, read, is_relative in _RULES:
        for match in re.finditer(pattern, unread, re.IGNORECASE):
            with suppress(ValueError, OverflowError):  # 30 February, or 9999 years ago.
                found.append(Period(*read(match, now), *match.span(), is_relative))
            unread = unread[: match.start()] + "\0" * len(match[0]) + unread[match.end() :]
    periods: list[Period] = []
    for period in sorted(found, key=lambda each: each.start):
        goes_on = periods and _JOINS.fullmatch(text, periods[-1].end, period.start)
        if goes_on and (both := _joined(periods[-1], period, text)):
            periods[-1] = both
        else:
            periods.append(_opened(period, text))
    return periods


def _joined(first: Period, second: Period, text: str) -> Period | None:
    """From the start of one to the end of the other. An end that names no year takes it from the other."""
    since, until = first.since, second.until
    if not since or not until:
        return None
    first_has_year, second_has_year = (
        each.is_relative or re.search(_YEAR, text[each.start : each.end]) for each in (first, second)
    )
    if not first_has_year:
        starts = (shift(since, "year", years) for years in _YEARS_TRIED)
        since = max((start for start in starts if start < until), default=since)
    elif not second_has_year:
        ends = (shift(until, "year", years) for years in _YEARS_TRIED)
        until = min((end for end in ends if end > since), default=until)
    return first._replace(since=since, until=until, end=second.end) if since < until else None


def _opened(period: Period, text: str) -> Period:
    """Take in the word before or after it, which may leave one end open."""
    if period.since and (last := _TO_A_DAY.match(text, period.end)) and int(last[1]) > period.since.day:
        period = period._replace(until=period.since + timedelta(int(last[1]) - period.since.day + 1), end=last.end())
    lead, trail = _LEADS.search(text, 0, period.start), _TRAILS.match(text, period.end)
    words = f"{lead[0] if lead else text[period.start : period.start + 6]}{trail[0] if trail else ''}".lower()
    period = period._replace(start=lead.start() if lead else period.start, end=trail.end() if trail else period.end)
    if re.search("since|以来|至今|自", words):
        return period._replace(until=None)
    if re.search("after|后$", words):
        return period._replace(since=period.until, until=None)
    if re.search("^before|[以之]前$", words):
        return period._replace(since=None, until=period.since)
    return period._replace(since=None) if "until" in words else period
