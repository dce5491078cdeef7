"""Commands that fill a home, and show how that went."""

import sys
from typing import Annotated

import typer

from feedask.cli.options import Json, home_of
from feedask.cli.output import print_json, progress_bar, warn
from feedask.render.terminal import Line, show, show_table

commands = typer.Typer()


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
        counts = {
            "new": report.new,
            "updated": report.updated,
            "duplicates": report.duplicates,
            "failed": report.failed,
        }
        extra = {"full texts fetched": report.pages, "passages still to embed": report.unembedded}
        show(
            [
                f"Home: {home.path}",
                *(f"Skipped {each.name}: {each.error}" for each in report.sources if each.status == "skipped"),
            ]
        )
        show(
            [
                Line(
                    ", ".join(
                        f"{count:,} {name}" for name, count in (counts | extra).items() if count or name in counts
                    ),
                    "bold",
                )
            ]
        )
    raise typer.Exit(report.exit_code)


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
    backlog = f" ({report['unembedded']:,} passages to embed: `feedask semantic on`)" * bool(report["unembedded"])
    show(
        [
            f"Home: {home.path}",
            f"{report['articles']:,} articles · {report['mode']} mode{backlog} · model: {report['model'] or 'none'}",
        ]
    )
    if log:
        rows = ([minute(each["at"], zone), *list(each.values())[1:]] for each in report["log"])
        show_table(("time", "source", "status", "entries", "new", "detail"), rows)
    elif sources := report["sources"]:
        rows = (
            [s["name"], s["state"], s["articles"], minute(s["last_success"], zone), minute(s["last_new"], zone)]
            for s in sources
        )
        show_table(("source", "state", "articles", "last success", "last new article"), rows)
        for each in sources:
            retry = f"; next try {minute(each['next_try'], zone)}" * bool(each["next_try"])
            if each["state"] in ("failing", "gone"):
                show([Line(f"{each['name']}: {each['error']} (failures in a row: {each['failures']}{retry})", "red")])
        if any(each["state"] == "quiet" for each in sources):
            show(
                [
                    Line(
                        "A quiet source replies, but has had nothing new for unusually long. It may have moved.",
                        "yellow",
                    )
                ]
            )
    if not report["articles"]:
        show(
            [
                "Nothing is stored yet; run "
                + (
                    "`feedask ingest`."
                    if report["sources"]
                    else "`feedask init` or `feedask add URL`, then `feedask ingest`."
                )
            ]
        )
