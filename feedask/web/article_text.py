"""Stored text as blocks for a page, with the quoted span set apart."""

import re
from typing import NamedTuple

_BLOCK = re.compile(
    r"^```\n(?P<pre>.*?)(?:\n```$|\Z)|^#{1,6} (?P<h2>[^\n]*)|(?P<p>[^\n]+(?:\n(?!```)[^\n]+)*)",
    re.DOTALL | re.MULTILINE,
)


class Block(NamedTuple):
    tag: str
    before: str
    marked: str
    after: str


def text_blocks(text: str, marked: range) -> list[Block]:
    blocks = []
    for match in _BLOCK.finditer(text):
        tag = str(match.lastgroup)
        start, end = match.span(tag)
        first, last = (min(max(place, start), end) for place in (marked.start, marked.stop))
        blocks.append(
            Block("pre" if match[tag].startswith("| ") else tag, text[start:first], text[first:last], text[last:end])
        )
    return blocks
