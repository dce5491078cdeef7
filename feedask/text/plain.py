"""Text made safe and short enough to print."""

import re
from datetime import UTC, datetime

# Control characters (and whole colour codes), bidirectional overrides, lone surrogates and non-characters.
_UNPRINTABLE = re.compile(
    "\x1b\\[[\\d;]*m|[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)


def printable(text: str) -> str:
    return text if text.replace("\n", "").isprintable() else _UNPRINTABLE.sub("", text)  # The test is far quicker.


def head(text: str, size: int) -> str:
    """As much as fits in so many bytes."""
    return text[:size].encode()[:size].decode(errors="ignore")


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def shorten(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def is_web_link(url: str | None) -> bool:
    return bool(url and re.match(r"https?://[^\s/]", url, re.IGNORECASE))


def iso(timestamp: float | None) -> str | None:
    return None if timestamp is None else datetime.fromtimestamp(int(timestamp), UTC).isoformat()
