"""Read and write the files that people keep."""

import re
from pathlib import Path

from feedask.errors import UsageError
from feedask.messages import Message

MAX_USER_FILE_BYTES = 32 << 20


def decode(body: bytes, content_type: str | None = None) -> str:
    """Decode as a browser would. Leading white space would hide an XML declaration."""
    from w3lib.encoding import html_to_unicode

    return html_to_unicode(content_type, body.lstrip())[1]


def read_user_file(path: Path) -> str:
    """A file that a person saved, whatever its encoding, with its lines as they are."""
    from w3lib.encoding import html_to_unicode

    try:
        if path.stat().st_size > MAX_USER_FILE_BYTES:
            raise UsageError(Message("file_too_large", path=path, limit=MAX_USER_FILE_BYTES >> 20))
        return html_to_unicode(None, path.read_bytes())[1]
    except OSError as error:
        raise UsageError(Message("cannot_read", path=path, strerror=error.strerror)) from error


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
