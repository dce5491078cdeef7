"""Stored text as HTML, through a Markdown library with raw HTML off, and with a quotation or some words marked."""

import html
import re
from collections.abc import Iterator, Sequence, Set
from functools import cache
from itertools import groupby
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from feedask.text.passages import without_headings
from feedask.text.plain import shorten
from feedask.text.terms import CJK_RUN, fold, terms

OPEN, CLOSE = "\ufdd0", "\ufdd1"  # Non-characters, which stand around the quotation while the text is parsed.
_BLOCK_MARKS = re.compile(r"(?:```.*\n|[ >]*(?:#+ |- |\d+\. |\| )?)")
_WORD = re.compile(r"[^\W_]+(?:[.'’-][^\W_]+)*[+#]*")


def as_html(text: str, quote: range = range(0), words: Set[str] = frozenset()) -> Markup:
    """`words` are search terms. The first mark has the id "quote"."""
    text = text.replace(OPEN, "\ufffd").replace(CLOSE, "\ufffd")
    if quote:
        opening = _BLOCK_MARKS.match(text, quote.start)
        start = opening.end() if opening else quote.start
        end = max(start, len(re.sub(r"(?:\n```| \|)$", "", text[: quote.stop])))
        text = f"{text[:start]}{OPEN}{text[start:end]}{CLOSE}{text[end:]}"
    rendered = _parser().render("\n".join(_with_table_rules(text)), {"is_open": False, "words": words})
    return Markup(rendered.replace("<mark>", '<mark id="quote">', 1))


def inline_html(text: str) -> Markup:
    return Markup(_parser().renderInline(text, {"is_open": False, "words": frozenset()}))


def with_words_marked(text: str, words: Set[str]) -> Markup:
    if not words:
        return Markup(html.escape(text))
    is_marked = [False] * (len(text) + 1)
    for start, end in _spans_of(text, words):
        is_marked[start:end] = [True] * (end - start)
    pieces = (
        (marked, "".join(char for char, _ in run))
        for marked, run in groupby(zip(text, is_marked, strict=False), lambda pair: pair[1])
    )
    return Markup(
        "".join(f"<mark>{html.escape(piece)}</mark>" if marked else html.escape(piece) for marked, piece in pieces)
    )


def excerpt(text: str, words: Set[str] = frozenset(), length: int = 260) -> Markup:
    """The part of a passage that starts a little before its first matching word."""
    text = without_headings(text)
    first = min((start for start, _ in _spans_of(text, words)), default=0)
    start = 0 if first < length // 3 else max(text.rfind(" ", first - 50, first - 20) + 1, first - 50)
    return with_words_marked(("…" if start else "") + shorten(text[start:], length), words)


def _spans_of(text: str, words: Set[str]) -> Iterator[tuple[int, int]]:
    for run in CJK_RUN.finditer(text):
        for n in range(*run.span()):
            yield from ((n, n + size) for size in (1, 2) if fold(text[n : n + size]) in words)
    for word in _WORD.finditer(CJK_RUN.sub(lambda run: " " * len(run[0]), text)):
        if not words.isdisjoint(terms(word[0], for_index=True)):
            yield word.span()


def _with_table_rules(text: str) -> Iterator[str]:
    """A stored table has no rule under its first row, which Markdown needs."""
    in_table = in_code = False
    for line in text.split("\n"):
        in_code ^= line.startswith("```")
        is_row = line.startswith("| ") and not in_code
        yield line
        if is_row and not in_table:
            yield "|" + " --- |" * (line.count("|") - 1)
        in_table = is_row


def _marked(text: str, state: dict[str, Any]) -> str:
    """A quotation may run over several blocks, so each piece of text gets a mark of its own."""
    pieces = []
    for piece in re.split(f"([{OPEN}{CLOSE}])", text):
        if piece in (OPEN, CLOSE):
            state["is_open"] = piece == OPEN
        elif piece and state["is_open"]:
            pieces.append(f"<mark>{html.escape(piece)}</mark>")
        else:
            pieces.append(str(with_words_marked(piece, state["words"])))
    return "".join(pieces)


@cache
def _parser() -> MarkdownIt:
    def rule(template: str) -> Any:
        def render(_: object, tokens: Sequence[Token], n: int, options: object, state: dict[str, Any]) -> str:
            return template.format(_marked(tokens[n].content, state))

        return render

    # Stored text is not escaped, so only the marks that ingest itself writes are read. A * is a star.
    marks = ["heading", "list", "blockquote", "fence", "code", "table", "strikethrough", "backticks", "newline"]
    parser = MarkdownIt("zero", {"breaks": True}).enable(marks)
    for name, template in {"text": "{}", "code_inline": "<code>{}</code>"}.items():
        parser.add_render_rule(name, rule(template))
    for name in ("fence", "code_block"):
        parser.add_render_rule(name, rule("<pre><code>{}</code></pre>"))
    return parser
