"""Bytes into text, and text into something that is safe to print."""

import re
from datetime import UTC, datetime
from pathlib import Path

from feedask.errors import UsageError

MAX_USER_FILE_BYTES = 32 << 20
# Control characters (terminal escapes among them), bidirectional overrides, lone surrogates and non-characters.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]")


def decode(body: bytes, content_type: str | None = None) -> str:
    """Decode as a browser would. Leading white space would hide an XML declaration."""
    from w3lib.encoding import html_to_unicode

    return html_to_unicode(content_type, body.lstrip())[1]


def read_user_file(path: Path) -> str:
    """A file that a person saved, whatever its encoding, with its lines as they are."""
    from w3lib.encoding import html_to_unicode

    try:
        if path.stat().st_size > MAX_USER_FILE_BYTES:
            raise UsageError(f"{path}: larger than the limit of {MAX_USER_FILE_BYTES >> 20} MB")
        return html_to_unicode(None, path.read_bytes())[1]
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from error


def read_settings_file(path: Path) -> str:
    """The same, with plain spaces for the wide and non-breaking ones that pasting and Chinese input bring."""
    return re.sub("\r(?!\n)", "\n", read_user_file(path).translate({0xA0: " ", 0x3000: " "}))


def write_atomically(path: Path, text: str) -> None:
    """Replace a file whole or not at all, keeping its permissions and any link to it."""
    import os
    import tempfile

    target = path.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    handle, name = tempfile.mkstemp(dir=target.parent, prefix=f".{target.name}.")
    draft = Path(name)
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(text.encode())
            file.flush()
            os.fsync(handle)
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def printable(text: str) -> str:
    return text if text.replace("\n", "").isprintable() else _UNPRINTABLE.sub("", text)  # The test is far quicker.


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def shorten(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def is_web_link(url: str | None) -> bool:
    return bool(url and re.match(r"https?://[^\s/]", url, re.IGNORECASE))


def iso(timestamp: float | None) -> str | None:
    return None if timestamp is None else datetime.fromtimestamp(int(timestamp), UTC).isoformat()
