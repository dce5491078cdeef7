"""Read the dates given as options: since, until and now."""

import re
from datetime import datetime

from feedask.assistant.question.periods import find_periods, shift
from feedask.errors import UsageError
from feedask.messages import Message


def read_bound(text: str, now: datetime, *, is_end: bool) -> int:
    """A `since` or `until` value as a timestamp. A day, month or year is included whole at either end."""
    text = text.strip()
    if short := re.fullmatch(r"(\d{1,4}) ?([hdw])", text, re.IGNORECASE):
        return int(shift(now, {"h": "hour", "d": "day", "w": "week"}[short[2].lower()], -int(short[1])).timestamp())
    periods = find_periods(text, now)
    if len(periods) == 1 and periods[0].end - periods[0].start == len(text):
        since, until = periods[0].bounds
        if bound := until if is_end else since:
            return bound
    if moment := _other_spelling(text, now):
        has_a_time = ":" in text or (text.isdecimal() and len(text) > 8)
        length = 1 if has_a_time else 86_400
        return int(moment.timestamp()) + (length if is_end else 0)
    raise _unreadable(text, "2025-03-31, 2025-03, 7d or yesterday")


def read_moment(text: object, now: datetime) -> datetime:
    """The clock as `--now` or `asked_at` sets it. An offset in it stands for the user's zone."""
    if not text:
        return now
    try:
        moment: datetime | None = datetime.fromisoformat(str(text).strip())
    except ValueError:
        moment = _other_spelling(str(text), now)
    if not moment or not 1971 <= moment.year < 9000:
        raise _unreadable(str(text), "2025-03-31T09:00:00+08:00")
    return moment if moment.tzinfo else moment.replace(tzinfo=now.tzinfo)


def _other_spelling(text: str, now: datetime) -> datetime | None:
    from feedask.text.dates import parse_date

    moment = parse_date(text, now.tzinfo)
    return moment and moment.astimezone(now.tzinfo)


def _unreadable(text: str, examples: str) -> UsageError:
    from feedask.text.dates import is_ambiguous

    if is_ambiguous(text):
        return UsageError(Message("date_ambiguous", text=text[:80], examples=examples))
    return UsageError(Message("date_unreadable", text=text[:80], examples=examples))
