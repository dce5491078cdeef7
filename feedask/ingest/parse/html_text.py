"""HTML into the text that a reader sees, with headings, lists, quotations, tables and code marked as in Markdown."""

import html
import re
from collections import Counter
from collections.abc import Callable
from itertools import chain

from selectolax.lexbor import LexborHTMLParser, LexborNode

from feedask.errors import FeedaskError
from feedask.ingest.parse.html_hidden import remove_furniture
from feedask.ingest.parse.html_tags import BLOCKS, NEVER_CLOSED, UNSHOWN, has_markup
from feedask.messages import Message
from feedask.text.plain import printable

MAX_NESTING = 2000  # The HTML parser's time grows with the square of the depth.
STRUCTURED_DEPTH = 100  # Below this depth the words are kept, but not their structure.
MAX_CELL_LENGTH, MAX_SPAN = 500, 50
KEPT_SPACE = "\x00"  # The parser never lets this through, so it can stand for a space that tidying must leave alone.
_TAG = re.compile(r"<(/?)([a-z][\w:-]*+)[^<>]*?(/?)>")
# A non-joiner after a letter is part of the spelling, in Persian for one.
_INVISIBLE = re.compile("[\u00ad\u034f\u200b\u2060\u200c](?<!\\w\u200c)")
_MATH_JOINERS = {"msup": "^", "msub": "_", "msubsup": "_^", "mfrac": "/"}


def html_to_text(markup: str) -> str:
    if not has_markup(markup):
        markup = unescape(markup)
        is_escaped_twice = has_markup(markup) and (markup.lstrip().startswith("<") or markup.rstrip().endswith(">"))
        if not is_escaped_twice:
            return tidy(markup)
    if markup.count("<") > MAX_NESTING and _nesting(markup) > MAX_NESTING:
        raise FeedaskError(Message("html_too_deep", limit=MAX_NESTING))
    page = LexborHTMLParser(markup)
    remove_furniture(page, markup)
    if not page.body:
        return ""
    text = _tidy_spaces(_inner(page.body, 0)) or _tidy_spaces(_picture_words(page))
    return printable(text.replace(KEPT_SPACE, " "))


def unescape(text: str) -> str:
    """Whole references only: the "&reg" of "&region=" is none."""
    return re.sub(r"&#?\w{1,32};", lambda reference: html.unescape(reference[0]), text)


def tidy(text: str) -> str:
    """Plain text keeps its lines, and their indentation beyond what they all have."""
    lines = printable(_INVISIBLE.sub("", text)).strip("\n").expandtabs(4).splitlines()
    indents = [len(line) - len(line.lstrip()) for line in lines]
    shared = min((indent for indent, line in zip(indents, lines, strict=True) if line.strip()), default=0)
    kept = (
        KEPT_SPACE * (indent - shared) + line if line.strip() else ""
        for indent, line in zip(indents, lines, strict=True)
    )
    return re.sub(f"{KEPT_SPACE} ", KEPT_SPACE, _tidy_spaces("\n".join(kept))).replace(KEPT_SPACE, " ").strip()


def _tidy_spaces(text: str) -> str:
    visible = text if text.isascii() else _INVISIBLE.sub("", text)
    lines = "\n".join([" ".join(line.split()) for line in visible.splitlines()])
    return re.sub(r"\n\n\n+", "\n\n", lines).strip()


def _nesting(markup: str) -> int:
    depth = deepest = 0
    open_tags: Counter[str] = Counter()
    for closes, name, closes_itself in _TAG.findall(markup.lower()):
        # Only in SVG and MathML does a slash close an element.
        is_empty = name in NEVER_CLOSED or (closes_itself and (open_tags["svg"] or open_tags["math"]))
        if not is_empty and (not closes or open_tags[name]):
            step = -1 if closes else 1
            open_tags[name] += step
            deepest = max(deepest, depth := depth + step)
    return deepest


def _picture_words(page: LexborHTMLParser) -> str:
    """For a post that is only a picture, such as a comic."""
    words = (picture.attributes.get(name) or "" for picture in page.css("img") for name in ("alt", "title"))
    return "\n\n".join(dict.fromkeys(words))


def _inner(node: LexborNode, depth: int) -> str:
    if depth > STRUCTURED_DEPTH:
        return node.text(separator=" ")
    return "".join([_render(child, depth + 1) for child in node.iter(include_text=True)])


def _render(node: LexborNode, depth: int) -> str:
    tag = node.tag or ""
    if tag == "-text":
        return (node.text_content or "").replace("\n", " ").replace("\r", " ")
    if tag in BLOCKS:
        return f"\n\n{_inner(node, depth)}\n\n"
    if tag == "br":
        return "\n"
    if tag in _RENDERERS:
        return _RENDERERS[tag](node, depth)
    return "" if tag in UNSHOWN else _inner(node, depth)


def _heading(node: LexborNode, depth: int) -> str:
    words = " ".join(_inner(node, depth).split())
    return f"\n\n{'#' * int(str(node.tag)[1])} {words}\n\n" if words else ""


def _raised(node: LexborNode, depth: int) -> str:
    """Unmarked, 10<sup>6</sup> would read as 106."""
    words = _inner(node, depth)
    return f"^{words.lstrip()}" if words.strip().lstrip("-−+")[:1].isdecimal() else words


def _lowered(node: LexborNode, depth: int) -> str:
    follows_a_digit = node.prev and node.prev.text()[-1:].isdecimal()
    return f"_{_inner(node, depth)}" if follows_a_digit else _inner(node, depth)


def _struck(node: LexborNode, depth: int) -> str:
    """Unmarked, a struck price would stand."""
    words = _inner(node, depth).strip()
    return f" ~~{words}~~ " if words else ""


def _picture(node: LexborNode, depth: int) -> str:
    """Only an emoji or a formula is read as part of the sentence."""
    attributes = node.attributes
    is_writing = re.search("emoji|smiley|latex|math|equation", attributes.get("class") or "")
    return attributes.get("alt") or "" if is_writing else ""


def _script(node: LexborNode, depth: int) -> str:
    return node.text() if (node.attributes.get("type") or "").startswith("math/tex") else ""


def _formula(node: LexborNode, depth: int) -> str:
    parts = [_render(child, depth + 1).strip() for child in node.iter()]
    grouped = [part if re.fullmatch(r"[-−]?[\w.]*", part) else f"({part})" for part in parts]
    joiners = [*_MATH_JOINERS[str(node.tag)], *[""] * len(parts)]
    return "".join(part + joiner for part, joiner in zip(grouped, joiners, strict=False))


def _root(node: LexborNode, depth: int) -> str:
    return f"√({_inner(node, depth).strip()})"


def _quotation(node: LexborNode, depth: int) -> str:
    text = _tidy_spaces(_inner(node, depth))
    if "```" in text:  # A fence must start its line.
        return f"\n\n{text}\n\n"
    return "\n\n" + "\n".join(f"> {line}" if line else "" for line in text.split("\n")) + "\n\n"


def _code(node: LexborNode, depth: int) -> str:
    code = _code_lines(node, depth).strip("\r\n").rstrip().expandtabs(4).replace(" ", KEPT_SPACE)
    return f"\n\n```\n{code}\n```\n\n" if code else ""


def _code_lines(node: LexborNode, depth: int) -> str:
    """Highlighters give each line an element of its own, and may leave the line breaks to their style sheet."""
    if depth > STRUCTURED_DEPTH:
        return node.text()
    pieces: list[str] = []
    is_line_open = False
    for child in node.iter(include_text=True):
        if child.tag == "-text":
            text = child.text_content or ""
            text = text.removeprefix("\n") if is_line_open else text
        elif child.tag == "br":
            text = "" if is_line_open else "\n"
        else:
            text = "" if child.tag in UNSHOWN else _code_lines(child, depth + 1)
        is_line_open = _is_a_line(child) and not text.endswith("\n")
        pieces.append(f"{text}\n" if is_line_open else text)
    return "".join(pieces)


def _is_a_line(node: LexborNode) -> bool:
    if node.tag == "span":
        return "line" in (node.attributes.get("class") or "").split()
    return node.tag in ("div", "p", "li", "tr", "code")


def _list(node: LexborNode, depth: int) -> str:
    items = [_tidy_spaces(_render(child, depth + 1)) for child in node.iter(include_text=True)]
    lines, start = [], node.attributes.get("start") or ""
    for number, item in enumerate(filter(None, items), int(start[:9]) if start.isdecimal() else 1):
        marker = f"{number}. " if node.tag == "ol" else "- "
        words, fence, code = item.partition("```")
        first, *rest = list(filter(None, words.split("\n"))) or [""]
        lines += [marker + first, *(KEPT_SPACE * len(marker) + line for line in rest)]
        if fence:  # It stays at the margin, where the passage cutter looks for it.
            lines += ["", fence + code, ""]
    return "\n\n" + "\n".join(lines) + "\n\n"


def _table(node: LexborNode, depth: int) -> str:
    captions = [_inner(part, depth + 1) for part in node.iter() if part.tag == "caption"]
    rows = [list(row.iter()) for part in node.iter() for row in part.iter() if row.tag == "tr"]
    texts = [[_tidy_spaces(_inner(cell, depth + 3)) for cell in row] for row in rows]
    if _is_page_layout(node, texts):
        return "".join(f"\n\n{text}\n\n" for text in [*captions, *chain.from_iterable(texts)])
    grid = (row for row in _aligned(rows, texts) if any(row))
    lines = ("| " + " | ".join(" ".join(cell.replace("|", "│").split()) for cell in row) + " |" for row in grid)
    return "\n\n".join(["", *captions, "\n".join(lines), ""])


def _is_page_layout(table: LexborNode, texts: list[list[str]]) -> bool:
    """As newsletters have. A table of data has several rows of several short cells."""
    cells = list(chain.from_iterable(texts))
    return (
        table.attributes.get("role") in ("presentation", "none")
        or sum(sum(map(bool, row)) > 1 for row in texts) < 2
        or any(
            len(cell) > MAX_CELL_LENGTH or "```" in cell or "| " in cell[:2] or cell.count("\n\n") > 1 for cell in cells
        )
    )


def _aligned(rows: list[list[LexborNode]], texts: list[list[str]]) -> list[list[str]]:
    """A cell that spans rows or columns stands in each, so that every figure stays under its own heading."""
    grid: list[dict[int, str]] = [{} for _ in rows]
    for n, (row, row_texts) in enumerate(zip(rows, texts, strict=True)):
        column = 0
        for cell, text in zip(row, row_texts, strict=True):
            while column in grid[n]:
                column += 1
            width, height = _span(cell, "colspan"), _span(cell, "rowspan")
            for below in grid[n : n + height]:
                below.update(dict.fromkeys(range(column, min(column + width, max(column + 1, MAX_SPAN))), text))
    return [[cells[column] for column in sorted(cells)] for cells in grid]


def _span(cell: LexborNode, name: str) -> int:
    given = (cell.attributes.get(name) or "")[:3]
    return min(max(int(given), 1), MAX_SPAN) if given.isdecimal() else 1


_RENDERERS: dict[str, Callable[[LexborNode, int], str]] = {
    **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6"), _heading),
    **dict.fromkeys(("del", "s", "strike"), _struck),
    **dict.fromkeys(_MATH_JOINERS, _formula),
    "sup": _raised,
    "sub": _lowered,
    "msqrt": _root,
    "img": _picture,
    "script": _script,
    "blockquote": _quotation,
    "pre": _code,
    "ul": _list,
    "ol": _list,
    "table": _table,
}
