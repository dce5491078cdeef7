"""Read a folder of Markdown files as a feed."""

import hashlib
import os
import re
from datetime import tzinfo
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from feedask.errors import FeedaskError
from feedask.ingest.entries import (
    MAX_ARTICLE_LENGTH,
    MAX_TITLE_LENGTH,
    Entry,
    Feed,
    distinct_labels,
    publish_times,
    summarize,
)
from feedask.ingest.links import article_link
from feedask.ingest.parse.note_text import Fields, markdown_to_text, split_front_matter
from feedask.messages import Message
from feedask.text.dates import is_ambiguous, parse_date
from feedask.text.files import decode_utf8
from feedask.text.plain import printable, shorten
from feedask.text.terms import language_of

_DATE_IN_A_NAME = re.compile(r"(?<!\d)((?:19|20)\d\d)[-_.年]?([01]\d)[-_.月]?([0-3]\d)(?!\d)")


class Folder(NamedTuple):
    path: Path
    files: dict[str, bytes]  # By relative path.
    dead_links: list[str]
    digest: str


def read_folder(folder: Path) -> Folder:
    """Linked folders are followed, each once. Raises OSError if any part cannot be read."""

    def fail(error: OSError) -> None:
        raise error

    files, dead_links, digest = {}, [], hashlib.sha256(bytes(folder))
    visited = set()
    for parent, folders, names in os.walk(folder, onerror=fail, followlinks=True):
        if (place := Path(parent).resolve()) in visited:
            folders.clear()
            continue
        visited.add(place)
        shown = (name for name in folders if not name.startswith("."))
        folders[:] = sorted(shown, key=lambda name: (Path(parent, name).is_symlink(), name))
        for path in (Path(parent, name) for name in sorted(names) if not name.startswith(".")):
            name = printable(path.relative_to(folder).as_posix())
            if path.suffix.lower() in (".md", ".markdown"):
                if path.stat().st_size > MAX_ARTICLE_LENGTH:
                    raise FeedaskError(Message("note_too_large", path=path, limit=MAX_ARTICLE_LENGTH))
                files[name] = path.read_bytes()
                digest.update(bytes(path) + b"\0" + files[name])
            elif not path.exists():
                dead_links.append(name)
                digest.update(bytes(path))
    return Folder(folder, files, dead_links, digest.hexdigest())


def parse_folder(folder: Folder, zone: tzinfo, now: int) -> Feed:
    feed = Feed(folder.path.name, "en", [], len(folder.files), unread_folders=folder.dead_links)
    feed.refused += [Message("dead_link", name=name) for name in folder.dead_links]
    for name, body in folder.files.items():
        fields, markdown = split_front_matter(printable("\n".join(decode_utf8(body).splitlines())).lstrip("\n"))
        text, path = markdown_to_text(markdown), PurePosixPath(name)
        heading = None if "excalidraw-plugin" in fields else re.match(r"# (.+)", text)
        title = shorten(_first(fields, "title") or (heading[1] if heading else path.stem), MAX_TITLE_LENGTH)
        written = _first(fields, "date", "published", "created", "date created")
        moment = parse_date(written, zone)
        if written and not moment:
            why = "note_date_ambiguous" if is_ambiguous(written) else "note_date_unreadable"
            feed.refused.append(Message(why, name=name, date=written))
        if not written and (named := _DATE_IN_A_NAME.search(path.stem)):
            moment = parse_date("-".join(named.groups()), zone)
        published_at, claimed_at = publish_times([moment], now)
        labels = [
            each for key in ("aliases", "alias", "tags", "categories", "description") for each in fields.get(key, [])
        ]
        feed.entries.append(
            Entry(
                guid=name,
                url=article_link(_first(fields, "link", "url", "source"), "") or (folder.path / name).as_uri(),
                title=title,
                authors=distinct_labels(fields.get("author") or fields.get("authors", [])),
                summary=summarize(text),
                text=text,
                published_at=published_at,
                categories=distinct_labels(label for label in [*labels, *path.parts[:-1], path.stem] if label != title),
                claimed_at=claimed_at,
            )
        )
    feed.language = language_of(" ".join(entry.summary[:30] for entry in feed.entries))
    return feed


def _first(fields: Fields, *keys: str) -> str:
    return next((fields[key][0] for key in keys if fields.get(key)), "")
