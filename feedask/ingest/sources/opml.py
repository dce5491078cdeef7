"""Read and write OPML subscription lists. Folders are tags."""

import re
from dataclasses import replace
from html import escape
from html.parser import HTMLParser
from pathlib import Path

from feedask.errors import UsageError
from feedask.ingest.sources.source_list import Source, feed_address, without_variables
from feedask.messages import Message
from feedask.text.files import decode
from feedask.text.plain import one_line

MAX_NESTING = 100


class _Outlines(HTMLParser):
    """An HTML parser, because lists in the wild have bare `&` and stray quotes, on which XML parsers lose feeds."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.path = path
        self.is_opml = False
        self.folders: list[str] = []
        self.sources: dict[str, Source] = {}
        self.skipped: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.is_opml |= tag in ("opml", "outline")
        if tag != "outline":
            return
        values = {name: one_line(value or "") for name, value in reversed(attrs)}
        name = values.get("title") or values.get("text") or ""
        if "xmlurl" in values or values.get("type", "").lower() in ("rss", "atom"):
            self._add(name, values.get("xmlurl", ""), values.get("category", ""))
            name = ""
        self.folders.append(name)
        if len(list(filter(None, self.folders))) > MAX_NESTING:
            raise UsageError(Message("opml_too_deep", path=self.path, limit=MAX_NESTING))

    def handle_endtag(self, tag: str) -> None:
        if tag == "outline" and self.folders:
            self.folders.pop()

    def _add(self, name: str, address: str, categories: str) -> None:
        try:
            url = feed_address(without_variables(address))
        except ValueError:
            self.skipped.append(f"line {self.getpos()[0]}, '{name}': it has no http(s) address")
            return
        source = self.sources.get(url) or Source(name=name, url=url)
        tags = [*source.tags, *self.folders, *(category.strip("/ ") for category in categories.split(","))]
        self.sources[url] = replace(source, tags=tuple(dict.fromkeys(filter(None, tags))))


def read_opml(path: Path, body: bytes) -> tuple[list[Source], list[str]]:
    """The feeds, each address once, and a line for each that had to be skipped."""
    parser = _Outlines(path)
    # HTML reads the "&copy" of "&copyright=1" as an entity even without its semicolon.
    text = re.sub(r"&(?!#?\w+;)", "&amp;", decode(body))
    # Unescaped markup in a description would end the outline before its address.
    parser.feed(re.sub(r"</?(?:a|b|i|p|br|em|strong|img|span|div)\b[^<>]*>", "", text))
    parser.close()
    if not parser.is_opml:
        raise UsageError(Message("not_opml", path=path))
    return list(parser.sources.values()), parser.skipped


def write_opml(sources: list[Source]) -> str:
    """A feed stands in the folder of its first tag, and lists the others as its category."""
    lines = [
        '<?xml version="1.0" encoding="utf-8"?>',
        '<opml version="2.0">',
        "  <head><title>feedask</title></head>",
        "  <body>",
    ]
    folders: dict[str, list[str]] = {}
    for source in sources:
        category = f' category="{escape(",".join(source.tags[1:]))}"' if len(source.tags) > 1 else ""
        outline = f'<outline type="rss" text="{escape(source.name)}" xmlUrl="{escape(source.url)}"{category}/>'
        folders.setdefault(source.tags[0] if source.tags else "", []).append(outline)
    for folder, outlines in folders.items():
        wrapped = [f'<outline text="{escape(folder)}">', *(f"  {line}" for line in outlines), "</outline>"]
        lines += (f"    {line}" for line in (wrapped if folder else outlines))
    return "\n".join([*lines, "  </body>", "</opml>", ""])
