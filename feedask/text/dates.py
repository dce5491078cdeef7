"""Read a written date. Unknown is better than wrong."""

import re
from contextlib import suppress
from datetime import UTC, datetime, tzinfo
from zoneinfo import ZoneInfo

FIRST_HONEST_YEAR = 1971  # Year 1 and 1970 are what programs write when they have no date.
MAX_DATE_LENGTH = 80
# The two spellings that nearly all feeds use. The standard library reads them a hundred times faster.
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?)?")
_RFC_822 = re.compile(r"\w+, +\d\d? [A-Z][a-z]{2} \d{4} \d\d:\d\d(?::\d\d)? (?:GMT|UTC?|Z|[ECMP]DT|[EMP]ST|[+-]\d{4})")
_YEAR_LAST = re.compile(r"(?<![\d./-])(\d\d?)([./-]) ?(\d\d?)\2 ?\d{2,4}(?![\d./-])")
_OFFSET_BEFORE_YEAR = re.compile(r"([+-]\d{4}) (\d{4})$")
_ZONE_NAME = re.compile(r"\b[A-Z][a-z]+/[A-Za-z_/]+$")
_LEADING_WEEKDAY = re.compile(r"^[^\W\d]+\.?, *")


def parse_date(text: str, zone: tzinfo | None = None, *, chinese: bool = False) -> datetime | None:
    """The moment that `text` names. With no zone in it, `zone` applies, else China's for Chinese text, else UTC."""
    text = " ".join(text.split())
    if not text or len(text) > MAX_DATE_LENGTH or is_ambiguous(text):
        return None
    zone = zone or (ZoneInfo("Asia/Shanghai") if chinese else UTC)
    with suppress(ValueError, OverflowError, KeyError, OSError):
        if named := _ZONE_NAME.search(text):
            zone, text = ZoneInfo(named[0]), text[: named.start()]
        # CST is China or the central US, and IST India, Ireland or Israel: the source's zone decides.
        if (name := text[-3:]) in ("CST", "IST") and name in (
            datetime(2020, month, 1, tzinfo=zone).tzname() for month in (1, 7)
        ):
            text = text[:-3].rstrip()
        elif name == "IST":
            return None
        moment = _read(text, zone)
        if moment and moment.year >= FIRST_HONEST_YEAR:
            return (moment if moment.tzinfo else moment.replace(tzinfo=zone)).astimezone(UTC)
    return None


def seconds_to_wait(retry_after: str, now: float) -> float | None:
    """A Retry-After header is a number of seconds or a date."""
    if retry_after.strip().replace(".", "", 1).isdecimal():
        return float(retry_after)
    return moment.timestamp() - now if (moment := parse_date(retry_after)) else None


def is_ambiguous(text: str) -> bool:
    """01/02/2024 is January in some countries and February in others. With dots, the day always comes first."""
    if re.match(r"\d\d([./-])\d\d?\1\d\d?(?!\d)", text):  # Any of the three may be the year.
        return True
    found = _YEAR_LAST.search(text)
    return bool(
        found and found[2] != "." and int(found[1]) != int(found[3]) and max(int(found[1]), int(found[3])) <= 12
    )


def _read(text: str, zone: tzinfo) -> datetime | None:
    if _ISO.fullmatch(text) or re.fullmatch(r"\d{8}", text):
        return datetime.fromisoformat(text)
    if re.fullmatch(r"\d{10}(\d{3})?", text):
        return datetime.fromtimestamp(int(text[:10]), UTC)
    if _RFC_822.fullmatch(text) and text.split()[3] >= str(FIRST_HONEST_YEAR):
        from email.utils import parsedate_to_datetime

        with suppress(ValueError):  # A month in another language.
            moment = parsedate_to_datetime(text)
            return moment if moment.tzinfo else moment.replace(tzinfo=UTC)  # -0000
    return _read_unusual(text) if len(re.findall(r"\d+", text)) > 1 else None


def _read_unusual(text: str) -> datetime | None:
    import dateparser

    text = _LEADING_WEEKDAY.sub("", _OFFSET_BEFORE_YEAR.sub(r"\2 \1", text))
    settings: dict[str, object] = {"STRICT_PARSING": True, "PARSERS": ["absolute-time"]}
    if re.match(r"\d{4}\D", text):
        settings["DATE_ORDER"] = "YMD"
    elif (numeric := _YEAR_LAST.search(text)) and numeric[2] == ".":
        settings["DATE_ORDER"] = "DMY"
    # Trying all 200 languages takes a second for each date that cannot be read.
    languages = ["en", "zh", "zh-Hant", "ja", "ko", "de", "fr", "es", "pt", "it", "nl", "ru", "pl", "sv", "tr"]
    return dateparser.parse(text, languages=languages, settings=settings)
