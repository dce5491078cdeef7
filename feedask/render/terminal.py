"""Lines for a terminal: styled and wrapped by rich on a screen, and plain when piped."""

import sys
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TextIO

from feedask.text.plain import one_line, printable


class Line(NamedTuple):
    text: str = ""
    style: str = ""
    margin: str = ""  # Stands before the text, which wraps beside it.


def show(lines: Iterable[Line | str], stream: TextIO | None = None) -> None:
    stream = stream or sys.stdout
    styled = (Line(line) if isinstance(line, str) else line for line in lines)
    if not stream.isatty():
        stream.writelines(printable(f"{line.margin}{line.text}") + "\n" for line in styled)
        stream.flush()
        return
    from rich.console import Console
    from rich.text import Text

    console = Console(file=stream, highlight=False)
    for line in styled:
        text = Text(printable(line.text), line.style)  # Text, so that brackets are not read as markup.
        text.highlight_regex(r"\[\d+\]", "cyan")
        width = max(min(console.width, 100) - len(line.margin), 20)
        rows = [text] if line.style == "blue" else text.wrap(console, width)  # A link stays in one piece.
        for n, row in enumerate(rows):
            console.print(Text.assemble((" " * len(line.margin) if n else line.margin, "cyan"), row), soft_wrap=True)


def show_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    cells = [["" if cell is None else one_line(str(cell)) for cell in row] for row in rows]
    if not sys.stdout.isatty():
        show("\t".join(row) for row in (headers, *cells))
        return
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(*headers, box=box.SIMPLE_HEAD, pad_edge=False)
    for column in table.columns:
        column.overflow = "fold"
    for row in cells:
        table.add_row(*map(Text, row))
    Console().print(table)
