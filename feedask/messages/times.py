"""Dates and ranges as a user reads them."""

from datetime import datetime, tzinfo

from feedask.messages import say


def day(language: str, moment: float | str | None, zone: tzinfo | None) -> str:
    """A timestamp or ISO time as a date in the user's zone."""
    if moment is None:
        return say(language, "date_unknown")
    seconds = datetime.fromisoformat(moment).timestamp() if isinstance(moment, str) else moment
    return datetime.fromtimestamp(seconds, zone).date().isoformat()


def minute(moment: str | None, zone: tzinfo | None) -> str:
    return f"{datetime.fromisoformat(moment).astimezone(zone):%Y-%m-%d %H:%M}" if moment else "–"


def range_note(language: str, since: int | None, until: int | None, zone: tzinfo | None) -> str:
    first, last = day(language, since, zone), day(language, until and until - 1, zone)
    key = "since" if until is None else "from_to"
    if since is None:
        key = "until"
    return say(language, "range", range=first if first == last else say(language, key, since=first, until=last))
