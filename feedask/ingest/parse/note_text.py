"""A note's front matter and Markdown, Obsidian's additions included, into fields and plain text."""

import html
import re
from collections.abc import Sequence
from functools import cache

import yaml
from markdown_it import MarkdownIt
from markdown_it.token import Token

from feedask.ingest.parse.html_tags import KNOWN
from feedask.ingest.parse.html_text import html_to_text
from feedask.text.plain import one_line

Fields = dict[str, list[str]]
_FRONT_MATTER = re.compile(r"(?:---|\+\+\+)[ \t]*\n(.*?\n)??(?:---|\+\+\+|\.\.\.)[ \t]*(?:\n|$)", re.DOTALL)
_FIELD = re.compile(r"^([\w-]+(?: [\w-]+){0,2})[ \t]*[:：=][ \t]*(.*(?:\n(?:[ \t]+\S|- ).*)*)", re.MULTILINE)
_WIKI_LINK = re.compile(r"\[\[(?:[^\[\]|\n]*\|)?([^\[\]\n]*)\]\]")
_CODE_OR_COMMENT = re.compile(r"(^```(?s:.*?)(?:^```|\Z)|`[^`\n]+`)|%%(?s:.*?)%%", re.MULTILINE)
_CODE = re.compile(r"(^```(?s:.*?)(?:^```|\Z)|`[^`\n]+`)", re.MULTILINE)
_UNSHOWN = re.compile(
    r"!\[\[[^\[\]\n]*\]\]"  # an embedded file
    r"| \^[a-zA-Z\d-]+$"  # a block's id
    r"|\[\^[^\[\]\s]+\]:?"  # a footnote's mark
    r"|(?<=> )\[![\w-]+\][+-]?",  # a callout's type
    re.MULTILINE,
)


def split_front_matter(text: str) -> tuple[Fields, str]:
    """Fields are read one by one, since `title: Go: a review` is common and is not valid YAML."""
    matter = _FRONT_MATTER.match(text)
    if not matter:
        return {}, text
    others = _FIELD.sub("", matter[1] or "").splitlines()
    if any(line.strip() and not line.startswith(("#", "[", "]", " ")) for line in others):
        return {}, text  # Prose between two rules.
    return {key.lower(): _values(value) for key, value in _FIELD.findall(matter[1] or "")}, text[matter.end() :]


def _values(written: str) -> list[str]:
    try:
        is_yaml = written.startswith(tuple("\"'>|[\n")) and not written.startswith("[[")
        value = yaml.load(written[:2000], yaml.BaseLoader) if is_yaml else written
    except (yaml.YAMLError, RecursionError):
        value = written
    items = value if isinstance(value, list) else [value]
    return [one_line(_WIKI_LINK.sub(r"\1", item)) for item in items if isinstance(item, str) and item.strip()]


def markdown_to_text(markdown: str) -> str:
    without_comments = _CODE_OR_COMMENT.sub(lambda found: found[1] or "", markdown)
    pieces = [piece if n % 2 else _as_shown(piece) for n, piece in enumerate(_CODE.split(without_comments))]
    return html_to_text(_renderer().render("".join(pieces)))


def _as_shown(prose: str) -> str:
    return re.sub(r"==(?=\S)([^=\n]+)==", r"\1", _WIKI_LINK.sub(r"\1", _UNSHOWN.sub("", prose)))


@cache
def _renderer() -> MarkdownIt:
    def known_tags_only(_: object, tokens: Sequence[Token], n: int, *__: object) -> str:
        """The brackets of Vec<Note> are text."""
        return re.sub(
            r"</?([a-zA-Z][\w-]*)",
            lambda tag: tag[0] if tag[1].lower() in KNOWN else html.escape(tag[0]),
            tokens[n].content,
        )

    renderer = MarkdownIt("js-default", {"html": True})
    for rule in ("html_inline", "html_block"):
        renderer.add_render_rule(rule, known_tags_only)
    return renderer
