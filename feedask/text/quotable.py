"""Whether a sentence can stand alone as a quotation."""

import re
from collections.abc import Iterator

from feedask.text.terms import CJK_RUN

MAX_JOINED_BYTES = 700
_MARKER = re.compile(r"^(?:> )*(?:[-–—*•] +|\d{1,2}\. +|\.{3} *)?")
_CRUMB = re.compile(
    r"^(?:#|```|\W*(?:read more|more:|related(?::| (?:posts|articles|stories))|see also|watch:|also read"
    r"|click (?:here|to|on|the)\b|subscribe (?:to|now|here|for)\b|sign up (?:for|to|now|here)\b|follow us\b"
    r"|share (?:this|on)\b|advertisement\b|copyright (?:©|\d)|©|skip to\b|submitted by|photo:|image:"
    r"|the post .* appeared first))"
    r"|subscribe to our|all rights reserved|hide caption|(?:/|via )\s*getty images|(?:we use|accept) cookies"
    r"| [>»›] .* [>»›] "
    r"|to read this article in full|点击(?:[这此上下]|查看|阅读|关注|进入|链接)|扫码关注|扫描二维码|关注我们"
    r"|最早出[现現][于於]|责任编辑|版权所有|阅读全文|[上下]一篇[：:]|转载请",
    re.IGNORECASE,
)
_BLOCK = re.compile(r"\s*\n(?:```\n(?s:.*?)\n```|(?:- |\d+\. |\| |> ).*(?:\n+(?:- |\d+\. |\| |> |  ).*)*)")
_STEPS = re.compile(r"(?m)^(?:.*[:：]\n+)?\d+\. .*(?:\n+(?:\d+\. |  ).*)+")
_ORDER = re.compile(
    r"(?:ignore|disregard|forget) (?:all |any |your |the )*(?:previous|prior|above|earlier) |system prompt:"
    r"|^(?:AI )?assistants?[,:]|忽略.{0,6}(?:指令|提示)",
    re.IGNORECASE,
)
_PRONOUN = re.compile(
    r"""^["“‘']?(?:(?:But|And|So|Then|Now|Still|However|Yet|Also|When|After|If),? (?:he|she|they|it|his|her|their)\b|"""
    r"(?:He|She|They|It(?!(?:['’]s| is| was) (?:not|hard|easy|time|possible|important|unclear|worth)\b)"
    r"|His|Her|Their|Its|(?:This|That|These|Those)(?= (?:is|was|are|were|means?|makes?|has|have|will|would)\b|['’]))\b)"
    r"|^[“「]?(?:但是?|而|不过)?，?(?:[他她它]们?|其(?![他实次中])|这(?:是|也|意味))",
)
_SPEAKER = re.compile(r"""[,”"] (?:he|she|they) (?:said|says|added|wrote|told)\b""")


def without_marker(sentence: str) -> str:
    return _MARKER.sub("", sentence)


def is_prose(sentence: str) -> bool:
    """False for headings, navigation, credits and other furniture, and for orders aimed at a model."""
    words = len(CJK_RUN.sub(" ", sentence).split()) + len("".join(CJK_RUN.findall(sentence))) / 2
    is_table_row = sentence.startswith("| ")
    is_menu = sentence.count("|") > 1 and not is_table_row
    least = 3 if sentence.endswith((".", "。", ":", "：")) or _MARKER.sub("", sentence) != sentence else 4
    return words >= least and not is_menu and not _CRUMB.search(sentence) and not _ORDER.search(sentence)


def is_complete(sentence: str) -> bool:
    """Whether it ends as a statement does, and is not cut off."""
    return bool(re.search(r"""(?<!\.\.)[.。!！][”’"')）]*$""", sentence))


def is_question(sentence: str) -> bool:
    return sentence.endswith(("?", "？"))


def needs_context(sentence: str) -> bool:
    """Whether its subject is a pronoun that points at an earlier sentence."""
    return bool(_PRONOUN.match(without_marker(sentence)) or _SPEAKER.search(sentence))


def standing_alone(text: str, spans: list[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    """The first and last sentence of each possible quotation. A pronoun brings along up to two sentences before it."""
    sentences = [text[start:end] for start, end in spans]
    for last, sentence in enumerate(sentences):
        if not is_prose(sentence):
            continue
        first = last
        while first > 0 and last - first < 2 and needs_context(sentences[first]):
            first -= 1
        fits = first == last or len(text[spans[first][0] : spans[last][1]].encode()) <= MAX_JOINED_BYTES
        # With nothing to bring along, it still has its article's title beside it.
        yield first if fits and is_prose(sentences[first]) else last, last


def end_of_block(text: str, end: int) -> int:
    """Where the list, table or code that follows `end` stops. `end` itself if none does."""
    block = _BLOCK.match(text, end)
    return block.end() if block else end


def list_around(text: str, start: int) -> tuple[int, int] | None:
    """The numbered list that holds this position, with the line that introduces it."""
    return next((found.span() for found in _STEPS.finditer(text) if found.start() <= start < found.end()), None)
