"""Split a model's reply into sentences, each with its refs, its role and its place in the layout."""

import re
from dataclasses import dataclass, field
from enum import StrEnum, auto

from feedask.assistant.answer import is_table_row
from feedask.text.figures import figures
from feedask.text.plain import printable
from feedask.text.sentences import sentence_spans


class Role(StrEnum):
    CLAIM = auto()
    MISSING = auto()  # The feeds do not say.
    PARTLY = auto()  # They do not say the rest.
    ASK = auto()
    INFERENCE = auto()
    BACKGROUND = auto()
    NEXT = auto()


# The prompt takes its spelling of the markers from here.
MARKERS = {
    Role.MISSING: "NOT_IN_FEEDS",
    Role.PARTLY: "BUT_NOT_IN_FEEDS",
    Role.ASK: "ASK_BACK",
    Role.INFERENCE: "INFERENCE",
    Role.BACKGROUND: "BACKGROUND",
    Role.NEXT: "NEXT",
}
MAX_DRAFT_LENGTH = 20_000
_MARKER = re.compile(rf"[\[*_]*\b({'|'.join(MARKERS.values())})(?:[\]*_]*\s*[:：][*_]*|[\]*_.]*$)\s*", re.MULTILINE)
_REF = re.compile(
    r"""\s*[\[【(（]\s*(?:ref:? *)?(?P<refs>p\d+(?:[\s,，、;]+p?\d+)*)"""
    r"""(?:\s*[:：,]?\s*["“「](?P<anchor>.{1,600}?)["”」]\s*)?[\]】)）]""",
    re.IGNORECASE,
)
_BULLET = re.compile(r"(\s*)(?:[-*•]|(\d{1,2})[.)、])\s+")
_RULE = re.compile(r"[\s|:=`*-]*")
_YES_OR_NO = re.compile(r"(?:yes|no|是的|没有|不|不?(?:是|有|会|对|能|行|可以|支持|需要))[.。!！]", re.IGNORECASE)
_CODE_BLOCK = re.compile(r"(?m)^ *(```.*\n(?s:.*?)\n *```)")
_SLOT = "\x00"


@dataclass
class Statement:
    text: str
    role: Role = Role.CLAIM
    refs: list[str] = field(default_factory=list)
    anchor: str = ""
    opener: str = "\n\n"  # What starts its paragraph, list item or table.
    block: int = 0  # Statements of one paragraph, item or table share a number.

    @property
    def is_code(self) -> bool:
        return self.text.startswith("```")


def parse_draft(draft: str) -> list[Statement]:
    """Prose is taken sentence by sentence, and a block of code whole."""
    statements: list[Statement] = []
    pieces = _CODE_BLOCK.split(printable(draft[:MAX_DRAFT_LENGTH]))
    for n, piece in enumerate(pieces):
        if n % 2:
            marks = list(_REF.finditer(pieces[n + 1].strip().partition("\n")[0]))
            statements.append(_with_refs(Statement(piece, block=-n), marks))
        else:
            statements += _prose(piece, first_block=n * MAX_DRAFT_LENGTH)
    return statements


def _prose(draft: str, first_block: int) -> list[Statement]:
    text = _MARKER.sub(lambda marker: f"\n{marker[1]}: ", draft).replace("**", "")
    lines = re.sub(r"\[([^\]]+)\]\((https?://[^)\s]+)\)", r"\1 (\2)", text).split("\n")
    statements: list[Statement] = []
    table: tuple[str, int] | None = None
    for n, line in enumerate(lines):
        if _RULE.fullmatch(line):
            table = table if "|" in line else None
            continue
        role = next((role for role, marker in MARKERS.items() if line.startswith(f"{marker}: ")), Role.CLAIM)
        if role is not Role.CLAIM:
            statements.append(_whole(line.partition(": ")[2], role))
        elif is_table_row(_REF.sub("", line).strip()):
            if "".join(lines[n + 1 : n + 2]).count("---") and _is_plain_header(line):
                table = f"\n\n{line.strip()}\n|{' --- |' * (line.count('|') - 1)}\n", n
            else:
                row = _whole(line, role)
                row.opener, row.block = table = table or ("\n\n", n)
                statements.append(row)
        else:
            bullet = _BULLET.match(line)
            opener = f"\n{bullet[1][:4]}{f'{bullet[2]}.' if bullet[2] else '-'} " if bullet else "\n\n"
            statements += _sentences(line[bullet.end() :] if bullet else line.lstrip("#> "), opener, first_block + n)
    return statements


def _is_plain_header(line: str) -> bool:
    """Anything more than short labels is a row, and is checked as one."""
    cells = line.split("|")
    is_short = all(len(cell.split()) <= 3 and len(cell.encode()) <= 30 for cell in cells)
    return is_short and not re.search(r"[.<\[&]", line) and not figures(line)


def _whole(line: str, role: Role) -> Statement:
    return _with_refs(Statement(_REF.sub("", line).strip(), role), list(_REF.finditer(line)))


def _with_refs(statement: Statement, marks: list[re.Match[str]]) -> Statement:
    statement.refs = list(dict.fromkeys(f"p{number}" for mark in marks for number in re.findall(r"\d+", mark["refs"])))
    statement.anchor = next((mark["anchor"] for mark in marks if mark["anchor"]), "")
    return statement


def _sentences(line: str, opener: str, block: int) -> list[Statement]:
    """A ref belongs to the sentence that it is in, or to the one just before. One without takes the next one's."""
    marks = list(_REF.finditer(line))
    pieces = _REF.sub(_SLOT, line).split(_SLOT)
    places = [sum(map(len, pieces[: n + 1])) for n in range(len(marks))]
    text = "".join(pieces)
    statements: list[Statement] = []
    own: list[re.Match[str]] = []
    limit = len(text)
    for start, end in reversed(sentence_spans(text)):
        here = (
            mark for mark, place in zip(marks, places, strict=True) if (start < place or not start) and place <= limit
        )
        own = list(here) or own
        limit = start
        if any(map(str.isalnum, text[start:end])):
            role = Role.INFERENCE if _YES_OR_NO.fullmatch(text, start, end) else Role.CLAIM
            statements.insert(0, _with_refs(Statement(text[start:end], role, opener=opener, block=block), own))
    return statements
