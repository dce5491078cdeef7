"""Take out of a page what is no part of its words: hidden text, footnote marks, and the line numbers of code."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

_HIDING_STYLE = re.compile(
    r"display:none|visibility:hidden|mso-hide:all|(?:^|;)opacity:0(?![.\d])|max-height:0(?![.\d]).*overflow:hidden"
)
_SIGNS_OF_HIDING = ("none", "hidden", "hide", "opacity", "sr-only", "screen-reader")
_FOR_SCREEN_READERS = ".sr-only, .visually-hidden, .screen-reader-text"
_LINE_NUMBERS = """td.gutter, td.gl, td.linenos, td.rouge-gutter, td.blob-num, td.crayon-nums, td.hljs-ln-numbers,
    .code-snippet__line-index, pre .ln, pre .lnt, pre .lineno, pre .linenos, pre .line-number, pre .linenumber,
    pre .line-numbers-rows, pre .gutter, pre [style*="user-select"]"""
_FOOTNOTE = re.compile(r"fn|ftn|note|cite|ref", re.IGNORECASE)
_MARK = re.compile(r"\s*[\[(]?(?:\d{1,3}|[a-z*†‡^]|↩.?)[\])]?\s*")


def remove_furniture(page: LexborHTMLParser, markup: str) -> None:
    """Each search is run only where the markup could have what it looks for."""
    unwanted: list[LexborNode] = []
    lowered = markup.lower()
    if any(sign in lowered for sign in _SIGNS_OF_HIDING):
        # KaTeX gives a formula twice: as MathML, which is kept, and as pieces placed for the eye.
        unwanted += page.css(f'[hidden]:not([hidden="until-found"]), .katex-html, {_FOR_SCREEN_READERS}')
        unwanted += filter(_is_hidden, page.css("[style]"))
    if "<pre" in markup or "<td" in markup:
        unwanted += (node for node in page.css(_LINE_NUMBERS) if not node.text().strip(" \n\xa00123456789."))
        unwanted += filter(_is_number_column, page.css("td:first-child pre"))
    if "#" in markup or "note" in markup:
        unwanted += filter(_is_footnote_mark, page.css('a[href*="#"], sup[class], span[class*="note"]'))
    for node in unwanted:
        node.decompose(recursive=False)  # Only detached, since another of these may be inside it.


def _is_hidden(node: LexborNode) -> bool:
    return bool(_HIDING_STYLE.search((node.attributes.get("style") or "").lower().replace(" ", "")))


def _is_number_column(code: LexborNode) -> bool:
    numbers = code.text(separator=" ").split()
    return len(numbers) > 1 and numbers == [str(n) for n in range(1, len(numbers) + 1)]


def _is_footnote_mark(node: LexborNode) -> bool:
    if not _MARK.fullmatch(node.text()):
        return False
    attributes = node.attributes
    anchor = (attributes.get("href") or "").partition("#")[2]
    is_named_so = _FOOTNOTE.search(f"{anchor} {attributes.get('class')} {attributes.get('role')}")
    is_raised = node.tag == "a" and ((node.parent and node.parent.tag == "sup") or node.css_first("sup"))
    follows_a_word = node.tag == "a" and node.prev and node.prev.text()[-1:].strip()
    return bool(is_named_so or is_raised or follows_a_word)
