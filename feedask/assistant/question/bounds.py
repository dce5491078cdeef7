"""Read the dates given as options: since, until and now."""

import re
from datetime import datetime

from feedask.assistant.question.periods import find_periods, shift
from feedask.errors import UsageError
from feedask.messages import Message
from feedask.text.dates import is_ambiguous, parse_date


def read_bound(text: str, now: datetime, *, is_end: bool) -> int:
    """A `since` or `until` value as a timestamp. A day, month or year is included whole at either end."""
    text = text.strip()
    if short := re.fullmatch(r"(\d{1,4}) ?([hdw])", text, re.IGNORECASE):
        return int(shift(now, {"h": "hour", "d": "day", "w": "week"}[short[2].lower()], -int(short[1])).timestamp())
    periods = find_periods(text, now)
    if len(periods) == 1 and periods[0].end - periods[0].start == len(text) and (bound := periods[0].bounds[is_end]):
        return bound
    if moment := parse_date(text, now.tzinfo):
        return int(moment.timestamp()) + is_end * (1 if ":" in text or (text.isdecimal() and len(text) > 8) else 86_400)
    raise _unreadable(text, "2025-03-31, 2025-03, 7d or yesterday")


def read_moment(text: object, now: datetime) -> datetime:
    """The clock as `--now` or `asked_at` sets it. An offset in it stands for the user's zone."""
    if not text:
        return now
    try:
        moment: datetime | None = datetime.fromisoformat(str(text).strip())
    except ValueError:
        moment = (parsed := parse_date(str(text), now.tzinfo)) and parsed.astimezone(now.tzinfo)
    if not moment or not 1971 <= moment.year < 9000:
        raise _unreadable(str(text), "2025-03-31T09:00:00+08:00")
    return moment if moment.tzinfo else moment.replace(tzinfo=now.tzinfo)


def _unreadable(text: str, examples: str) -> UsageError:
    if is_ambiguous(text):
        return UsageError(Message("date_ambiguous", text=text[:80], examples=examples))
    return UsageError(Message("date_unreadable", text=text[:80], examples=examples))
