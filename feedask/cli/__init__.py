"""The command line. Each command imports what it needs when it runs, so that the others start fast."""

import io
import os
import sys
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup
from typer.main import get_group

from feedask import __version__
from feedask.cli.output import fail
from feedask.errors import FeedaskError

# Those whose commands are most often waited for come first.
COMMAND_MODULES = ("looking", "answers", "ingesting", "remembering", "following", "upkeep", "serving", "evaluating")


class _LoadedAsNeeded(TyperGroup):
    """Building every command would take as long as a search does."""

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        for module in COMMAND_MODULES:
            if cmd_name not in self.commands:
                self.commands.update(_commands_of(module))
        return self.commands.get(cmd_name)

    def list_commands(self, ctx: Any) -> list[str]:
        return sorted(name for module in COMMAND_MODULES for name in _commands_of(module))


@cache
def _commands_of(module: str) -> dict[str, Any]:
    return dict(get_group(import_module(f"feedask.cli.{module}").commands).commands)


app = typer.Typer(cls=_LoadedAsNeeded, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)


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
        sys.exit(fail(FeedaskError(_cause_of(error)), as_json="--json" in sys.argv))


def _cause_of(error: OSError) -> str:
    if error.filename:
        return f"{error.filename}: {error.strerror}"
    return os.strerror(error.errno) if error.errno else str(error)
