"""JSON, errors and progress."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from feedask.errors import FeedaskError
from feedask.render.terminal import Line, show
from feedask.text.plain import one_line


def print_json(value: object) -> None:
    print(json.dumps(value, ensure_ascii=False), flush=True)


def warn(*messages: str) -> None:
    show((Line(one_line(message), "yellow") for message in messages), sys.stderr)


def fail(error: FeedaskError, as_json: bool, where: str = "") -> int:
    show([Line(f"feedask: {where}{one_line(str(error))}", "red")], sys.stderr)
    if as_json:
        from feedask.assistant.answer import Answer, Status

        # Shaped like every reply that it may stand in for, so that a program can read it without a special case.
        cause = one_line(str(error))
        print_json(
            Answer(Status.ERROR, cause).as_json()
            | {"status": error.status, "error": cause, "results": [], "supported": False, "reason": cause}
        )
    return error.exit_code


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int], None]]:
    """Shown on a terminal only, so that cron stays silent."""
    if not sys.stderr.isatty():
        yield lambda stage, done, total: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, SpinnerColumn, TimeRemainingColumn

    columns = (SpinnerColumn(), "{task.description}", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("working", total=None)
        yield lambda stage, done, total: bar.update(task, description=stage, completed=done, total=total)
