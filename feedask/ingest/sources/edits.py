"""Add to and remove from sources.yaml by whole lines, so that the user's comments and layout stay."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

import yaml
from filelock import FileLock

from feedask.errors import UsageError
from feedask.ingest.links import link_identity
from feedask.ingest.sources.source_list import Source, SourcesText
from feedask.messages import Message
from feedask.text.files import read_settings_file, write_atomically

Edit = Callable[[SourcesText, list[str]], list[Source]]


def add_sources(path: Path, wanted: Sequence[Source], *, spelling_counts: bool = False) -> list[Source]:
    """Append those that are not listed yet, and return them."""

    def identity(source: Source) -> str:
        return source.key if spelling_counts or source.path else link_identity(source.url)

    def append(parsed: SourcesText, lines: list[str]) -> list[Source]:
        listed = set(map(identity, parsed.sources))
        new = [source for source in wanted if identity(source) not in listed]
        if parsed.sources:
            last = parsed.sources[-1].lines
            at, indent = last.stop, lines[_dash_line(lines, last)].partition("-")[0]
        elif parsed.list_key:
            at, indent = parsed.list_key.start_mark.line + 1, "  "
            lines[at - 1] = re.sub(r" *\[ *\]", "", lines[at - 1], count=1)
        else:
            lines.append("sources:")
            at, indent = len(lines), "  "
        lines[at:at] = [indent + line for source in new for line in _as_yaml(source)]
        return new

    return _edit(path, append, growth=1)


def remove_source(path: Path, key: str) -> None:
    def cut(parsed: SourcesText, lines: list[str]) -> list[Source]:
        doomed = [source for source in parsed.sources if source.key == key]
        for source in reversed(doomed):
            span = slice(_dash_line(lines, source.lines), source.lines.stop)
            lines[span] = [line for line in lines[span] if line.lstrip().startswith("#")]
        return doomed

    _edit(path, cut, growth=-1)


def _edit(path: Path, edit: Edit, growth: int) -> list[Source]:
    (path.parent / "data").mkdir(parents=True, exist_ok=True)
    with FileLock(path.parent / "data" / "sources.lock"):
        text = read_settings_file(path) if path.exists() else ""
        parsed, lines = SourcesText(path, text), text.splitlines()
        by_hand = UsageError(Message("list_not_editable", path=path))
        if parsed.sources and getattr(parsed.list_node, "flow_style", False):
            raise by_hand
        if changed := edit(parsed, lines):
            newline = "\r\n" if "\r\n" in text else "\n"
            text = newline.join(lines) + newline
            if len(SourcesText(path, text).sources) != len(parsed.sources) + growth * len(changed):
                raise by_hand
            write_atomically(path, text)
        return changed


def _dash_line(lines: list[str], span: range) -> int:
    return next(n for n in range(span.start, -1, -1) if lines[n].lstrip().startswith("-"))


def _as_yaml(source: Source) -> list[str]:
    values = {"name": source.name, "url": source.url, "path": source.path, "tags": source.tags}
    values["full_text"] = source.full_text if source.full_text != "auto" else ""
    lines = [f"{key}: {_inline(value)}" for key, value in values.items() if value]
    return [f"- {lines[0]}", *(f"  {line}" for line in lines[1:])]


def _inline(value: object) -> str:
    return yaml.safe_dump(value, allow_unicode=True, width=10**6, default_flow_style=True).splitlines()[0]
