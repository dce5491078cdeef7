"""HTML into text, with headings, lists, tables and code marked as in Markdown."""

import html
import re
from collections import Counter

from selectolax.lexbor import LexborHTMLParser, LexborNode

from feedask.errors import FeedaskError
from feedask.messages import Message
from feedask.text.plain import printable

MAX_NESTING = 2000  # The HTML parser's time grows with the square of the depth.
STRUCTURED_DEPTH = 100  # Below this depth the words are kept, but not their structure.
_SKIPPED = {"script", "style", "head", "template", "noscript", "nav", "iframe", "svg", "button", "select", "-comment"}
_BLOCKS = {"p", "div", "section", "article", "blockquote", "figure", "figcaption", "header", "footer", "main", "aside"}
_BLOCKS |= {
    "dl",
    "dt",
    "dd",
    "hr",
    "details",
    "summary",
    "center",
    "address",
    "form",
    "caption",
    "tr",
    "td",
    "th",
    "li",
}
_HEADINGS = {f"h{level}": "#" * level for level in range(1, 7)}
_NEVER_CLOSED = {
    "p",
    "br",
    "img",
    "li",
    "td",
    "th",
    "tr",
    "dd",
    "dt",
    "hr",
    "input",
    "option",
    "meta",
    "link",
    "source",
}
_TAG = re.compile(r"<(/?[a-zA-Z][\w:-]*)")


def html_to_text(markup: str) -> str:
    if not _TAG.search(markup) and "<!--" not in markup:
        return tidy(unescape(markup))
    if markup.count("<") > MAX_NESTING and _nesting(markup) > MAX_NESTING:
        raise FeedaskError(Message("html_too_deep", limit=MAX_NESTING))
    body = LexborHTMLParser(markup).body
    # Kept spaces travel as \x00, which the parser never lets through, so that tidying leaves them alone.
    return printable(_tidy_spaces(_inner(body, 0)).replace("\x00", " ")) if body else ""


def unescape(text: str) -> str:
    """Whole references only: the "&reg" of "&region=" is none."""
    return re.sub(r"&#?\w{1,32};", lambda reference: html.unescape(reference[0]), text)


def tidy(text: str) -> str:
    return printable(_tidy_spaces(text))


def _tidy_spaces(text: str) -> str:
    lines = "\n".join(" ".join(line.split()) for line in text.splitlines())
    return re.sub(r"\n\n\n+", "\n\n", lines).strip()


def _nesting(markup: str) -> int:
    depth = deepest = 0
    open_tags: Counter[str] = Counter()
    for tag in _TAG.findall(markup.lower()):
        name = tag.lstrip("/")
        if name not in _NEVER_CLOSED and (name == tag or open_tags[name]):
            step = 1 if name == tag else -1
            open_tags[name] += step
            deepest = max(deepest, depth := depth + step)
    return deepest


def _inner(node: LexborNode, depth: int) -> str:
    if depth > STRUCTURED_DEPTH:
        return node.text(separator=" ")
    return "".join([_render(child, depth + 1) for child in node.iter(include_text=True)])


def _render(node: LexborNode, depth: int) -> str:
    tag = node.tag
    if tag == "-text":
        return (node.text_content or "").replace("\n", " ").replace("\r", " ")
    if tag in _BLOCKS:
        return f"\n\n{_inner(node, depth)}\n\n"
    if tag in _SKIPPED:
        return ""
    if tag == "br":
        return "\n"
    if tag in _HEADINGS:
        words = " ".join(_inner(node, depth).split())
        return f"\n\n{_HEADINGS[tag]} {words}\n\n" if words else ""
    if tag in ("sup", "del", "s", "strike"):  # Unmarked, 10<sup>6</sup> would be 106, and a struck price would stand.
        words = _inner(node, depth).strip()
        return f" ~~{words}~~ " * bool(words) if tag != "sup" else "^" * (words.lstrip("-−").isdecimal()) + words
    if tag == "pre":
        return _code(node)
    if tag in ("ul", "ol"):
        return _list(node, depth)
    if tag == "table":
        return _table(node, depth)
    return _inner(node, depth)


def _code(node: LexborNode) -> str:
    for line_break in node.css("br"):
        line_break.replace_with("\n")
    code = node.text().strip("\r\n").rstrip().expandtabs(4).replace(" ", "\x00")
    return f"\n\n```\n{code}\n```\n\n" if code else ""


def _list(node: LexborNode, depth: int) -> str:
    items = [_render(child, depth + 1) for child in node.iter(include_text=True)]
    lines, start = [], node.attributes.get("start") or ""
    for number, item in enumerate(filter(str.strip, items), int(start[:9]) if start.isdecimal() else 1):
        first, *rest = (line.strip() for line in item.split("\n") if line.strip())
        lines += [f"{number}. {first}" if node.tag == "ol" else f"- {first}", *(f"\x00\x00{line}" for line in rest)]
    return "\n\n" + "\n".join(lines) + "\n\n"


def _table(node: LexborNode, depth: int) -> str:
    rows = [
        [_inner(cell, depth + 3) for cell in row.iter()] if row.tag == "tr" else [row.text()]
        for part in node.iter()
        for row in ([part] if part.tag == "caption" else part.iter())
    ]
    if all(len(row) < 2 for row in rows) or any("\n\n" in cell.strip() for row in rows for cell in row):
        return "".join(f"\n\n{cell}\n\n" for row in rows for cell in row)  # A page layout, as newsletters have.
    lines = ("| " + " | ".join(" ".join(cell.split()) for cell in row) + " |" for row in rows if "".join(row).strip())
    return "\n\n" + "\n".join(lines) + "\n\n"
