"""Options and input that several commands share."""

import json
import sys
from collections.abc import Callable, Iterator
from datetime import datetime
from typing import TYPE_CHECKING, Annotated, Any

import typer

from feedask.cli.output import fail, progress_bar, warn
from feedask.errors import FeedaskError, UsageError
from feedask.messages import Message

if TYPE_CHECKING:
    from feedask.settings import Home

MAX_LINE_BYTES = 2_000_000
TEXT_MAY_START_WITH_A_DASH = {"ignore_unknown_options": True}

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object on one line.")]
Since = Annotated[str | None, typer.Option(help="Published on or after: 2025-03-31, 2025-03, 7d, yesterday…")]
Until = Annotated[str | None, typer.Option(help="Published on or before.")]
Source = Annotated[str | None, typer.Option(help="Only this source, or the sources with this tag.")]
Now = Annotated[str | None, typer.Option(help="Take this as the present time.")]
Words = Annotated[
    list[str], typer.Argument(metavar="QUESTION", help="The question, or - to read one a line from standard input.")
]


def home_of(context: typer.Context) -> "Home":
    from feedask.settings import Home

    return Home.find(context.obj)


def home_with_models(context: typer.Context) -> "Home":
    """For a command that searches: a home in semantic mode first gets any model that it lacks."""
    from feedask.models.catalog import are_ready

    home = home_of(context)
    if home.settings().semantic and not are_ready():
        from feedask.app.semantic import fetch_lacking_models

        with progress_bar() as progress:
            fetch_lacking_models(home, warn, progress)
    return home


def for_each_question(words: list[str], now: datetime, as_json: bool, handle: Callable[[str, datetime], None]) -> None:
    from feedask.assistant.question.bounds import read_moment

    if len(words) > 1 and (option := next((word for word in words if word.startswith("--")), None)):
        raise UsageError(Message("home_goes_first") if option == "--home" else Message("no_such_option", option=option))
    if words != ["-"]:
        handle(" ".join(words), now)
        return

    def handle_line(line: str) -> None:
        record = json_object(line) if line.startswith(('{"', '{ "')) else {"question": line}
        if not isinstance(record.get("question"), str):
            raise UsageError(Message("line_lacks_question"))
        handle(record["question"], read_moment(record.get("asked_at"), now))

    for_each_line(as_json, handle_line)


def for_each_line(as_json: bool, handle: Callable[[str], None]) -> None:
    """One reply for each line of standard input. A bad line gets its error, and the rest go on."""
    exit_code = 0
    for number, line in enumerate(_lines(), 1):
        try:
            if line is None:
                raise UsageError(Message("line_too_long", limit=MAX_LINE_BYTES))
            if line:
                handle(line)
        except FeedaskError as error:
            exit_code = max(exit_code, fail(error, as_json, f"line {number}: "))
    raise typer.Exit(exit_code)


def _lines() -> Iterator[str | None]:
    while line := sys.stdin.buffer.readline(MAX_LINE_BYTES):
        if len(line) < MAX_LINE_BYTES:
            yield line.decode("utf-8-sig", "replace").strip()
            continue
        while line and not line.endswith(b"\n"):
            line = sys.stdin.buffer.readline(MAX_LINE_BYTES)
        yield None


def json_object(line: str) -> dict[str, Any]:
    try:
        return {key.lower(): value for key, value in json.loads(line).items()}
    except (ValueError, AttributeError, RecursionError) as error:
        raise UsageError(Message("not_json_object")) from error
