"""Cut an article into passages. Joined together again, they are the article's text to the letter."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from feedask.text.sentences import sentence_spans
from feedask.text.terms import spaced_terms

MAX_PASSAGE_BYTES = 1300
MAX_HEADING_LENGTH = 120
MAX_HEADER_BYTES = 400
SHORT_SECTION_BYTES = 60  # A heading with less than this above it does not start a new passage.
_LINE_MARKS = re.compile(r"\n(?:#{1,6} .*|```|> )")
_HEADING = re.compile(r"(#{1,6}) +(.+)")


class Cut(NamedTuple):
    heading: str  # The headings above it, and on a line of its own the header of a table that it goes on with.
    text: str


def cut_passages(text: str) -> list[Cut]:
    """Break at headings, else at paragraphs, else at sentences. An empty text gives one empty passage."""
    cuts: list[Cut] = []
    path: dict[int, str] = {}
    pieces: list[str] = []
    size, in_code = 0, False
    open_header = carried_header = ""

    def close() -> None:
        nonlocal size, carried_header
        cuts.append(Cut("\n".join(filter(None, [" > ".join(path.values()), carried_header])), "".join(pieces)))
        pieces.clear()
        carried_header = open_header
        size = len(carried_header.encode()) + 1 if carried_header else 0

    for line in re.findall(r"[^\n]+\n*|\n+", text):
        in_code ^= line.startswith("```")
        is_row = line.startswith("| ") and not in_code
        open_header = open_header if is_row else ""
        if not in_code and (heading := _HEADING.match(line)):
            if size > SHORT_SECTION_BYTES:
                close()
            path = {level: name for level, name in path.items() if level < len(heading[1])}
            path[len(heading[1])] = heading[2].strip()[:MAX_HEADING_LENGTH]
        for piece in _fitting_pieces(line):
            length = len(piece.encode())
            if pieces and size + length > MAX_PASSAGE_BYTES:
                close()
            pieces.append(piece)
            size += length
        if is_row and not open_header and len(line.encode()) <= MAX_HEADER_BYTES:
            open_header = line.strip()
        if line.endswith("\n\n"):
            open_header = ""
    if pieces or not cuts:
        close()
    return cuts


def _fitting_pieces(line: str) -> Iterator[str]:
    if len(line.encode()) <= MAX_PASSAGE_BYTES:
        yield line
        return
    starts = [start for start, _ in sentence_spans(line)][1:]
    for start, end in zip([0, *starts], [*starts, len(line)], strict=True):
        while start < end:
            piece = (
                line[start : min(end, start + MAX_PASSAGE_BYTES)].encode()[:MAX_PASSAGE_BYTES].decode(errors="ignore")
            )
            if start + len(piece) < end:
                piece = piece[: max(map(piece.rfind, " ，；、")) + 1] or piece
            yield piece
            start += len(piece)


def table_header(heading: str) -> str:
    """The header row in a passage's heading, if it has one."""
    last_line = heading.rpartition("\n")[2]
    return last_line if last_line.startswith("| ") else ""


def without_headings(text: str) -> str:
    """For an excerpt: the words alone, on one line."""
    return " ".join(_LINE_MARKS.sub("\n", f"\n{text}").split())


def indexed(text: str) -> str:
    return spaced_terms(text, for_index=True)


def index_rows(labels: str, cuts: list[Cut]) -> list[tuple[str, str]]:
    """What the keyword index takes for each passage: the terms of its labels and headings, and those of its text."""
    context = {heading: indexed(f"{labels} {heading}") for heading in {cut.heading for cut in cuts}}
    return [(context[cut.heading], indexed(cut.text)) for cut in cuts]
