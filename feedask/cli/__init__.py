"""The command line. Each command imports what it needs when it runs, so that the others start fast."""

import io
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from feedask import __version__
from feedask.cli import answers, evaluating, following, ingesting, looking, remembering, serving, upkeep
from feedask.cli.output import fail
from feedask.errors import FeedaskError

app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
for group in (upkeep, ingesting, answers, looking, following, remembering, serving):
    app.add_typer(group.commands)
app.add_typer(evaluating.commands, name="eval")


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"feedask {__version__}")
        raise typer.Exit


@app.callback()
def options(
    context: typer.Context,
    home: Annotated[
        Path | None, typer.Option(help="The folder with sources.yaml and the data. Also FEEDASK_HOME.")
    ] = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Ask your RSS feeds. Every sentence of an answer traces to a stored source."""
    context.obj = home


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")  # Cron's locale may be ASCII.
    try:
        app(prog_name="feedask")
    except FeedaskError as error:
        sys.exit(fail(error, as_json="--json" in sys.argv))
    except OSError as error:
        cause = (
            f"{error.filename}: {error.strerror}"
            if error.filename
            else os.strerror(error.errno)
            if error.errno
            else str(error)
        )
        sys.exit(fail(FeedaskError(cause), as_json="--json" in sys.argv))
