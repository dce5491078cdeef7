"""HTML through Jinja2, with everything escaped."""

from collections.abc import Iterator
from datetime import tzinfo
from enum import StrEnum, auto
from functools import cache
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from feedask.assistant.answer import Answer, Claim, is_table_row, total_line
from feedask.messages import say
from feedask.messages.times import day
from feedask.render import parts
from feedask.render.markdown import as_html, excerpt, inline_html, with_words_marked
from feedask.text.plain import is_web_link, printable

FOLDER = Path(__file__).with_name("templates")
STYLE = FOLDER / "style.css"


class Layout(StrEnum):
    PARAGRAPH = auto()
    LIST = auto()
    TABLE = auto()
    MARKDOWN = auto()  # A quotation with lines of its own.


class Block(NamedTuple):
    kind: Layout
    header: list[str]
    rows: list[list[Claim]]
    is_numbered: bool = False


def blocks(claims: list[Claim]) -> list[Block]:
    """Claims as the paragraphs, lists and tables that they were written in."""
    found: list[Block] = []
    for claim in claims:
        lead = claim.lead.strip()
        kind = _layout(claim)
        if claim.lead == " " and found:
            found[-1].rows[-1].append(claim)
        elif found and found[-1].kind == kind and not claim.lead.startswith("\n\n"):
            found[-1].rows.append([claim])
        else:
            header = list(cells(lead.split("\n")[0])) if lead and kind is Layout.TABLE else []
            found.append(Block(kind, header, [[claim]], lead[:1].isdigit()))
    return found


def _layout(claim: Claim) -> Layout:
    if is_table_row(claim.text):
        return Layout.TABLE
    if "\n" in claim.text:
        return Layout.MARKDOWN
    return Layout.LIST if claim.lead.strip() else Layout.PARAGRAPH


def cells(row: str) -> Iterator[str]:
    return map(str.strip, row[1:-1].split("|"))


@cache
def templates(*more: Path) -> Environment:
    environment = Environment(
        loader=FileSystemLoader([*more, FOLDER]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    environment.filters.update(markdown=as_html, inline=inline_html, excerpt=excerpt, marked=with_words_marked)
    environment.tests["web_link"] = is_web_link
    environment.globals.update(
        say=say,
        day=day,
        total_line=total_line,
        parts=parts,
        blocks=blocks,
        cells=cells,
        style=Markup(STYLE.read_text("utf-8")),
    )
    return environment


def answer_page(answer: Answer, zone: tzinfo | None) -> str:
    """A page that needs no other file."""
    return templates().get_template("standalone_answer.html").render(answer=answer, zone=zone, language=answer.language)
