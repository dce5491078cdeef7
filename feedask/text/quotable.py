"""Whether a sentence can stand alone as a quotation."""

import re
from collections.abc import Iterator

from feedask.text.terms import CJK_RUN

MAX_JOINED_BYTES = 700
_MARKER = re.compile(r"^(?:> )*(?:[-–—*•] +|\d{1,2}\. +|\.{3} *)?")
_CRUMB = re.compile(
    r"^(?:#|```|\W*(?:read more|more:|related\b|see also|watch:|also read|click|subscribe|sign up"
    r"|follow us|share (?:this|on)|advertisement|copyright|©|skip to|submitted by"
    r"|photo:|image:|contributing:|the post .* appeared first))"
    r"|subscribe to our|stay tuned"
    r"|all rights reserved|hide caption|getty images|(?:we use|accept) cookies| [>»›] .* [>»›] "
    r"|点击|扫码|扫描二维码|关注我们|责任编辑|版权所有|阅读全文|上一篇|下一篇|转载请",
    re.IGNORECASE,
)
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
    least = 3 if sentence.endswith((".", "。")) else 5
    return words >= least and not is_menu and not _CRUMB.search(sentence) and not _ORDER.search(sentence)


def needs_context(sentence: str) -> bool:
    """Whether its subject is a pronoun that points at an earlier sentence."""
    return bool(_PRONOUN.match(without_marker(sentence)) or _SPEAKER.search(sentence))


def standing_alone(text: str, spans: list[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    """The first and last sentence of each possible quotation. A pronoun brings along up to two sentences before it."""
    sentences = [text[start:end] for start, end in spans]
    for last, sentence in enumerate(sentences):
        first = last
        while first > 0 and last - first < 2 and needs_context(sentences[first]):
            first -= 1
        fits = first == last or len(text[spans[first][0] : spans[last][1]].encode()) <= MAX_JOINED_BYTES
        if fits and is_prose(sentence) and is_prose(sentences[first]) and not needs_context(sentences[first]):
            yield first, last
