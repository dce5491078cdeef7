"""Read a folder of Markdown files as a feed."""

import hashlib
import os
import re
from datetime import tzinfo
from pathlib import Path

import yaml
from markdown_it import MarkdownIt

from feedask.errors import FeedaskError
from feedask.ingest.entries import MAX_ARTICLE_LENGTH, MAX_TITLE_LENGTH, Entry, Feed, publish_time, summarize
from feedask.ingest.links import article_link
from feedask.ingest.parse.html_text import html_to_text
from feedask.messages import Message
from feedask.text.dates import is_ambiguous, parse_date
from feedask.text.files import decode
from feedask.text.plain import one_line, printable, shorten
from feedask.text.terms import language_of

_FRONT_MATTER = re.compile(r"(?:---|\+\+\+)[ \t]*\n(.*?\n)??(?:---|\+\+\+|\.\.\.)[ \t]*(?:\n|$)", re.DOTALL)
_FIELD = re.compile(r"^(\w+)[ \t]*[:：=][ \t]*(.*(?:\n[ \t]+\S.*)*)", re.MULTILINE)


def read_files(folder: Path) -> tuple[dict[str, bytes], str]:
    """Each file's bytes by relative path, and a hash of them all. Raises OSError if any part cannot be read."""

    def fail(error: OSError) -> None:
        raise error

    files, digest = {}, hashlib.sha256(bytes(folder))
    for parent, folders, names in os.walk(folder, onerror=fail):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(names):
            if name.lower().endswith((".md", ".markdown")) and not name.startswith("."):
                path = Path(parent, name)
                if path.stat().st_size > MAX_ARTICLE_LENGTH:
                    raise FeedaskError(Message("note_too_large", path=path, limit=MAX_ARTICLE_LENGTH))
                files[printable(path.relative_to(folder).as_posix())] = body = path.read_bytes()
                digest.update(bytes(path) + b"\0" + body)
    return files, digest.hexdigest()


def parse_folder(folder: Path, files: dict[str, bytes], zone: tzinfo | None, now: int) -> Feed:
    feed = Feed(folder.name, "en", [], len(files))
    renderer = MarkdownIt("js-default", {"html": False})
    for name, body in files.items():
        fields, markdown = _split(printable("\n".join(decode(body).splitlines())))
        text = html_to_text(renderer.render(markdown))
        heading = re.match(r"# (.+)", text)
        title = shorten(fields.get("title") or (heading[1] if heading else Path(name).stem), MAX_TITLE_LENGTH)
        written = fields.get("date") or fields.get("published") or ""
        moment = parse_date(written, zone, chinese=language_of(text) == "zh")
        if written and not moment:
            cause = "is ambiguous" if is_ambiguous(written) else "cannot be read"
            feed.refused.append(f"{name}: the date '{written}' {cause}, so the note is undated; write it as 2024-03-05")
        link = fields.get("link") or fields.get("url") or fields.get("source") or ""
        url = article_link(link, "", []) or (folder / name).as_uri()
        published = publish_time(moment, now)
        feed.entries.append(Entry(name, url, title, fields.get("author", ""), summarize(text), text, published))
    feed.language = language_of(" ".join(entry.summary[:30] for entry in feed.entries))
    return feed


def _split(text: str) -> tuple[dict[str, str], str]:
    """Fields are read one by one, since `title: Go: a review` is common and is not valid YAML."""
    matter = _FRONT_MATTER.match(text)
    fields = {key.lower(): _value(value) for key, value in _FIELD.findall(matter[1] or "")} if matter else {}
    return fields, text[matter.end() :] if matter and (fields or not matter[1]) else text


def _value(written: str) -> str:
    try:
        value = yaml.load(written[:2000], yaml.BaseLoader) if written.startswith(tuple("\"'>|")) else None
    except (yaml.YAMLError, RecursionError):
        value = None
    return one_line(value if isinstance(value, str) else written)
