"""Commands that fill a home, and show how that went."""

import sys
from typing import TYPE_CHECKING, Annotated, Any

import typer

from feedask.cli.options import Json, home_of
from feedask.cli.output import print_json, progress_bar, warn
from feedask.messages import Message
from feedask.render.terminal import Line, show, show_table

if TYPE_CHECKING:
    from feedask.settings import Home

commands = typer.Typer(rich_markup_mode=None)


@commands.command()
def ingest(
    context: typer.Context,
    force: Annotated[
        bool, typer.Option("--force", help="Also poll sources that are backing off, and send no validators.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Fetch every source and store what is new. Off a terminal, it is silent unless something failed."""
    from dataclasses import asdict

    from feedask.app import collecting

    home = home_of(context)
    with progress_bar() as progress:
        report = collecting.ingest(home, force, progress)
    problems = [f"{each.name}: {each.error}" for each in report.sources if each.status == "error"]
    problems += [f"{each.name}: {warning}" for each in report.sources for warning in each.warnings[:5]]
    if problems := problems + report.warnings:
        warn(f"feedask ingest, in {home.path}:", *problems)
    if as_json:
        print_json(asdict(report) | {"home": str(home.path)})
    elif sys.stdout.isatty():
        show([Message("home_is", path=home.path)])
        show(
            Message("skipped_source", name=each.name, cause=each.error)
            for each in report.sources
            if each.status == "skipped"
        )
        extras = [
            Message(f"count_{name}", count=count)
            for name in ("deleted", "pages", "unembedded")
            if (count := getattr(report, name))
        ]
        show([Line(", ".join([Message("ingest_counts", **vars(report)), *extras]), "bold")])
    raise typer.Exit(report.exit_code)


@commands.command()
def backfill(
    context: typer.Context,
    source: Annotated[str | None, typer.Argument(help="Its name or address. By default, every source.")] = None,
    max_pages: Annotated[int | None, typer.Option(min=1, help="For each source; 50 by default.")] = None,
    as_json: Json = False,
) -> None:
    """Fetch older entries, a page a second. Run it again to go on where it stopped."""
    results = run_backfill(home_of(context), source, max_pages, as_json)
    if as_json:
        print_json({"new": sum(each["new"] for each in results), "sources": results})
    failed = sum(each["status"] == "error" for each in results)
    if failed:
        raise typer.Exit(1 if failed == len(results) else 3)


def run_backfill(home: "Home", source: str | None, max_pages: int | None, as_json: bool) -> list[dict[str, Any]]:
    from feedask.app import collecting

    with progress_bar() as progress:
        results = [vars(each) for each in collecting.backfill(home, source, max_pages, progress)]
    if not as_json:
        show(Message(f"backfill_{each['status']}", **each) for each in results)
    return results


@commands.command()
def status(
    context: typer.Context,
    log: Annotated[bool, typer.Option("--log", help="Show the latest fetch attempts instead.")] = False,
    limit: Annotated[int, typer.Option(min=1, max=10**6, help="How many attempts --log shows.")] = 50,
    as_json: Json = False,
) -> None:
    """Show the home, the store and each source's health."""
    from feedask.app import status as state
    from feedask.messages.times import minute

    home = home_of(context)
    report, zone = state.status(home) | ({"log": state.fetch_log(home, limit)} if log else {}), home.settings().zone
    if as_json:
        print_json(report)
        return
    show([Message("home_is", path=home.path), Message("status_line", **report | {"model": report["model"] or "–"})])
    show([Message("status_backlog", count=report["unembedded"])] if report["unembedded"] else [])
    if log:
        rows = ([minute(each["at"], zone), *list(each.values())[1:]] for each in report["log"])
        show_table(("time", "source", "status", "entries", "new", "detail"), rows)
    elif sources := report["sources"]:
        rows = (
            [s["label"], s["state"], s["articles"], minute(s["last_success"], zone), minute(s["last_new"], zone)]
            for s in sources
        )
        show_table(("source", "state", "articles", "last success", "last new article"), rows)
        for each in sources:
            if each["state"] in ("failing", "gone"):
                show([Line(Message("status_failing", **each | {"next_try": minute(each["next_try"], zone)}), "red")])
        if any(each["state"] == "quiet" for each in sources):
            show([Line(Message("status_quiet"), "yellow")])
    if not report["articles"]:
        show([Message("status_empty" if report["sources"] else "status_no_sources")])
