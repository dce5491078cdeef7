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
from feedask.store.connection import make_private_folder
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


def change_source(path: Path, key: str, values: dict[str, object]) -> None:
    """Set some of a source's keys, and leave its other lines alone. An empty value removes its key."""

    def change(parsed: SourcesText, lines: list[str]) -> list[Source]:
        source = next(source for source in parsed.sources if source.key == key)
        start = _dash_line(lines, source.lines)
        indent = lines[start].partition("-")[0]
        kept = _lines_without(parsed.node_of(source), source, lines, set(values))
        block = [*(f"{name}: {_inline(value)}" for name, value in values.items() if value), *kept]
        lines[start : source.lines.stop] = [
            f"{indent}- {block[0]}",
            *(f"{indent}  {line}".rstrip() for line in block[1:]),
        ]
        return [source]

    _edit(path, change, growth=0)


def _edit(path: Path, edit: Edit, growth: int) -> list[Source]:
    data = path.parent if path.parent.name == "data" and path.name != "sources.yaml" else path.parent / "data"
    make_private_folder(data)
    with FileLock(data / "sources.lock"):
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


def _lines_without(item: yaml.Node, source: Source, lines: list[str], keys: set[str]) -> list[str]:
    """A source's lines, unindented, but for those of the given keys. Comments stay."""
    if not isinstance(item, yaml.MappingNode) or item.flow_style:  # A bare address, or one line in braces.
        written = yaml.load(yaml.serialize(item), yaml.BaseLoader)
        fields = written if isinstance(written, dict) else {"url": written}
        return [f"{name}: {_inline(value)}" for name, value in fields.items() if name.lower() not in keys]
    names = [name for name, _ in item.value]
    ends = [*(name.start_mark.line for name in names[1:]), source.lines.stop]
    margin = re.compile(rf"^[ -]{{0,{item.start_mark.column}}}")
    return [
        margin.sub("", line)
        for name, end in zip(names, ends, strict=True)
        for line in lines[name.start_mark.line : end]
        if name.value.lower() not in keys or line.lstrip().startswith("#")
    ]


def _dash_line(lines: list[str], span: range) -> int:
    return next(n for n in range(span.start, -1, -1) if lines[n].lstrip().startswith("-"))


def _as_yaml(source: Source) -> list[str]:
    values = {
        "name": source.name,
        "url": source.url,
        "path": source.path,
        "tags": source.tags,
        "headers": source.headers,
    }
    values |= {"proxy": source.proxy, "timezone": str(source.timezone or "").replace("UTC+", "+").replace("UTC-", "-")}
    values["full_text"] = source.full_text if source.full_text != "auto" else ""
    lines = [f"{key}: {_inline(value)}" for key, value in values.items() if value]
    return [f"- {lines[0]}", *(f"  {line}" for line in lines[1:])]


def _inline(value: object) -> str:
    return yaml.safe_dump(value, allow_unicode=True, width=10**6, default_flow_style=True).splitlines()[0]
