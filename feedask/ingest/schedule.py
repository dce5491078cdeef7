"""The crontab line that keeps one home fresh."""

import hashlib
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from crontab import CronTab

from feedask.errors import FeedaskError, UsageError
from feedask.messages import Message


def cron_line(home: Path, minutes: int, on_windows: bool = sys.platform == "win32") -> str:
    """Cron has hardly any PATH, so the paths are absolute. The minute differs by home, to spare the publishers.

    Windows has no cron, and gets the command that sets up a scheduled task.
    """
    if "\n" in str(home):
        raise UsageError(Message("cron_line_break"))
    mark = _mark(home)
    minute = int(mark[-4:], 16) % min(max(minutes, 1), 60)
    if minutes in (5, 10, 15, 20, 30):
        when = f"{minute}-59/{minutes} * * * *"
    elif minutes % 60 == 0 and minutes > 0 and 1440 % minutes == 0:
        hours = ",".join(map(str, range(0, 24, minutes // 60))) if minutes > 60 else "*"
        when = f"{minute} {hours} * * *"
    else:
        raise UsageError(Message("bad_interval"))
    arguments = [sys.executable, "-P", "-m", "feedask", "--home", str(home), "ingest"]
    if on_windows:
        task = ["/SC", "DAILY"] if minutes == 1440 else ["/SC", "MINUTE", "/MO", str(minutes)]
        return subprocess.list2cmdline(
            ["schtasks", "/Create", "/TN", mark, *task, "/TR", subprocess.list2cmdline(arguments)]
        )
    command = shlex.join(arguments).replace("%", r"\%")  # To cron, a bare % is a line break.
    return f"{when} {command} # {mark}"


def set_schedule(home: Path, line: str | None) -> bool:
    """Put `line` in place of this home's line, or with None just remove it. Says whether there was one."""
    if not shutil.which("crontab"):
        raise FeedaskError(Message("no_crontab"))
    try:
        table = _VerbatimTab(user=True)
        before = "\n".join(table.lines).splitlines()
        others = [each for each in before if not each.endswith(f"# {_mark(home)}")]
        table.lines.clear()
        table.lines.extend([*others, line] if line else others)
        if table.lines != before:
            table.write()
    except OSError as error:
        raise FeedaskError(Message("crontab_failed", error=error)) from error
    return others != before


class _VerbatimTab(CronTab):  # type: ignore[misc]
    """Keeps lines as text. CronTab respells those that it parses, and drops variables set after the last job."""

    def append(self, item: object, line: str = "", **_: object) -> None:
        self.lines.append(line)

    def render(self, **_: object) -> str:
        return "".join(f"{line}\n" for line in self.lines)


def _mark(home: Path) -> str:
    return f"feedask-{hashlib.sha256(bytes(home)).hexdigest()[:8]}"
