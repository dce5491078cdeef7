"""Read and write the files that people keep."""

import re
from pathlib import Path

from feedask.errors import UsageError
from feedask.messages import Message

MAX_USER_FILE_BYTES = 32 << 20


def decode(body: bytes, content_type: str | None = None) -> str:
    """Decode as a browser would. Leading white space would hide an XML declaration."""
    from w3lib.encoding import html_to_unicode

    return html_to_unicode(content_type, re.sub(rb"^\s+(?=<)", b"", body))[1]


def decode_utf8(body: bytes) -> str:
    """For what declares no encoding of its own. Only a byte order mark says otherwise."""
    return decode(body, "text/plain; charset=utf-8")


def read_user_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_USER_FILE_BYTES:
            raise UsageError(Message("file_too_large", path=path, limit=MAX_USER_FILE_BYTES >> 20))
        return path.read_bytes()
    except OSError as error:
        raise UsageError(Message("cannot_read", path=path, strerror=error.strerror)) from error


def read_user_file(path: Path) -> str:
    """A file that a person saved, with its lines as they are."""
    return decode_utf8(read_user_bytes(path))


def read_settings_file(path: Path) -> str:
    """The same, with plain spaces for the wide and non-breaking ones that pasting and Chinese input bring."""
    return re.sub("\r(?!\n)", "\n", read_user_file(path).translate({0xA0: " ", 0x3000: " "}))


def write_atomically(path: Path, text: str) -> None:
    """Replace a file whole or not at all, keeping any link to it. Only its owner can read it."""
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
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
