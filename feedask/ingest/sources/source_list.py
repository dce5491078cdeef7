"""Read sources.yaml. Every value is taken as the text that was typed, so `name: No` is a name."""

import hashlib
import os
import re
from dataclasses import dataclass, field
from datetime import tzinfo
from pathlib import Path
from typing import NoReturn
from urllib.parse import urlsplit

import yaml

from feedask.errors import FeedaskError, UsageError, suggestion
from feedask.ingest.links import host_of
from feedask.ingest.secrets import Secrets
from feedask.messages import Message
from feedask.settings import find_zone
from feedask.text.files import read_settings_file
from feedask.text.plain import is_web_link, one_line

KEYS = ("name", "url", "path", "tags", "full_text", "timezone", "proxy", "headers")
FULL_TEXT = {"auto": "auto", "always": "always", "never": "never", "true": "always", "false": "never", "no": "never"}
_VARIABLE = re.compile(r"\$\{(\w+)\}")


@dataclass(frozen=True)
class Source:
    name: str = ""
    url: str = field(default="", repr=False)
    path: str = ""
    tags: tuple[str, ...] = ()
    full_text: str = "auto"
    timezone: tzinfo | None = None
    proxy: str = field(default="", repr=False)
    headers: dict[str, str] = field(default_factory=dict, repr=False)
    lines: range = range(0)  # Where it stands in the file, counted from 0.

    @property
    def key(self) -> str:
        return hashlib.sha256((self.url or self.path).encode()).hexdigest()[:16]

    @property
    def place(self) -> str:
        """Where it is, as far as that may be shown: any part of an address after the host can be a token."""
        return (host_of(self.url) or self.url.partition("/")[0]) if self.url else self.path


def expand(value: str) -> str:
    """Fill in each ${NAME} from the environment."""
    if missing := [name for name in _VARIABLE.findall(value) if name not in os.environ]:
        raise FeedaskError(Message("variable_unset", missing=missing[0]))
    return _VARIABLE.sub(lambda variable: os.environ[variable[1]], value)


def without_variables(url: str) -> str:
    """For an address from a page or an OPML file, whose ${NAME} would send its author the user's environment."""
    return url.replace("${", "$%7B")


def secrets_of(source: Source) -> Secrets:
    """What its address takes from the environment after the host is there to be kept secret too."""
    after_host = "".join(urlsplit(source.url)[2:]) if is_web_link(source.url) else ""
    variables = [expand(variable[0]) for variable in _VARIABLE.finditer(after_host)]
    return Secrets.of(expand(source.url), {name: expand(value) for name, value in source.headers.items()}, variables)


def feed_address(typed: str) -> str:
    """An address as people paste it, made whole. Raises ValueError if it is none."""
    url = re.sub(r"(?i)^feed:(//)?", "", re.sub("(?i)^feeds://", "https://", typed.strip()))
    if re.match(r"(?:[\w-]+(\.[\w-]+)+|localhost)(:\d+)?([/?]|$)", url):
        url = f"https://{url}"
    if not _VARIABLE.match(url) and not (is_web_link(url) and urlsplit(url).hostname):
        raise ValueError(typed)
    return url


def load_sources(path: Path) -> list[Source]:
    """The sources, each address once."""
    if not path.exists():
        raise UsageError(Message("no_source_list", path=path))
    unique: dict[str, Source] = {}
    for source in SourcesText(path, read_settings_file(path)).sources:
        unique.setdefault(source.key, source)
    return list(unique.values())


class SourcesText:
    def __init__(self, path: Path, text: str) -> None:
        self.path = path
        self.list_key: yaml.Node | None = None
        self.list_node: yaml.Node | None = None
        if root := self._compose(text):
            self._mapping(root, ("sources",), "the file must start with `sources:`")
            self.list_key, self.list_node = root.value[0] if root.value else (None, None)
        if self.list_node and self.list_node.value and not isinstance(self.list_node, yaml.SequenceNode):
            self._fail(self.list_node, "`sources:` must be a list; start each source with `- `")
        self.sources = [self._source(item) for item in (self.list_node.value if self.list_node else []) if item.value]

    def node_of(self, source: Source) -> yaml.Node:
        items: list[yaml.Node] = self.list_node.value if self.list_node else []
        return next(item for item in items if item.start_mark.line == source.lines.start)

    def _compose(self, text: str) -> yaml.Node | None:
        loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
        try:
            root: yaml.Node | None = yaml.compose(text, loader)
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line if error.problem_mark else 0
            has_tab = "\t" in "".join(text.splitlines()[line : line + 1])
            cause = (
                "indent with spaces, not tabs" if has_tab else f"{error.problem}; check indentation, colons and quotes"
            )
            raise UsageError(Message("on_line", path=self.path, line=line + 1, cause=cause)) from error
        except (yaml.YAMLError, RecursionError) as error:
            raise UsageError(f"{self.path}: {str(error).splitlines()[0]}") from error
        return root if root and root.value else None

    def _source(self, item: yaml.Node) -> Source:
        is_bare_address = isinstance(item, yaml.ScalarNode) and is_web_link(item.value)
        expected = "write a source as `- url: ADDRESS`, with a space after an ordinary colon"
        nodes = {"url": item} if is_bare_address else self._mapping(item, KEYS, expected)
        values = {key: self._text(node) for key, node in nodes.items() if key not in ("tags", "headers")}
        if bool(values.get("url")) == bool(values.get("path")):
            self._fail(item, "a source needs either `url` or `path`")
        try:
            url = feed_address(values["url"]) if values.get("url") else ""
        except ValueError:
            self._fail(nodes["url"], "`url` must start with http:// or https://; for a file, use `path`")
        if (full_text := values.get("full_text", "").lower() or "auto") not in FULL_TEXT:
            self._fail(
                nodes["full_text"], f"unknown full_text '{full_text}'; {suggestion(full_text, list(FULL_TEXT)[:3])}"
            )
        zone = values.get("timezone")
        headers = self._mapping(nodes["headers"], None, "write headers as `Name: value`") if "headers" in nodes else {}
        return Source(
            name=values.get("name", ""),
            url=url,
            path=values.get("path", ""),
            tags=self._tags(nodes["tags"]) if "tags" in nodes else (),
            full_text=FULL_TEXT[full_text],
            timezone=find_zone(zone, self._where(nodes["timezone"])) if zone else None,
            proxy=values.get("proxy", ""),
            headers={name: self._text(node) for name, node in headers.items()},
            lines=range(item.start_mark.line, _last_line(item) + 1),
        )

    def _mapping(self, node: yaml.Node, keys: tuple[str, ...] | None, expected: str) -> dict[str, yaml.Node]:
        if node.value and not isinstance(node, yaml.MappingNode):
            self._fail(node, expected)
        found: dict[str, yaml.Node] = {}
        for key_node, value in node.value:
            key = self._text(key_node).lower()
            if keys and (key := re.sub("[- ]", "_", key)) not in keys:
                shown = re.split("[:：]", key)[0]  # What follows a mistyped colon may be an address with a token.
                self._fail(key_node, f"unknown key '{shown}'; {suggestion(shown, keys)}" if shown == key else expected)
            if key in found:
                self._fail(key_node, f"`{key}` is given twice; each source starts with `- `")
            found[key] = value
        return found

    def _tags(self, node: yaml.Node) -> tuple[str, ...]:
        is_list = isinstance(node, yaml.SequenceNode)
        tags = map(self._text, node.value) if is_list else map(str.strip, re.split("[,，]", self._text(node)))
        return tuple(dict.fromkeys(filter(None, tags)))

    def _text(self, node: yaml.Node) -> str:
        if not isinstance(node, yaml.ScalarNode):
            self._fail(node, "expected plain text here; put it in quotes")
        return "" if not node.style and node.value in ("~", "null") else one_line(node.value)

    def _where(self, node: yaml.Node) -> str:
        return f"{self.path}, line {node.start_mark.line + 1}"

    def _fail(self, node: yaml.Node, cause: str) -> NoReturn:
        raise UsageError(f"{self._where(node)}: {cause}")


def _last_line(node: yaml.Node) -> int:
    """A block's own end mark lies past the comments that follow it, so go by its last value."""
    if isinstance(node, yaml.CollectionNode) and not node.flow_style:
        return max(map(_last_line, node.value if isinstance(node, yaml.SequenceNode) else sum(node.value, ())))
    return int(node.end_mark.line - (node.end_mark.column == 0))
