"""Commands that manage the list of sources."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from feedask.cli.options import Json, home_of
from feedask.cli.output import print_json, warn
from feedask.render.terminal import Line, show

commands = typer.Typer()
PREVIEWED = 5


@commands.command()
def add(
    context: typer.Context,
    url: Annotated[str, typer.Argument(help="The address of a feed, or of a site that has one.")],
    name: Annotated[str, typer.Option(help="What citations call it. By default, the feed's title.")] = "",
    tag: Annotated[list[str] | None, typer.Option(help="May be given several times.")] = None,
    full_text: Annotated[
        Literal["auto", "always", "never"], typer.Option(help="When to fetch each article's page.")
    ] = "auto",
    as_json: Json = False,
) -> None:
    """Find a site's feed, preview it, and add it to sources.yaml."""
    from feedask.app.subscriptions import add_source
    from feedask.messages.times import day

    home = home_of(context)
    source, feed = add_source(home, url, name, tuple(tag or ()), full_text)
    preview = [
        f"{day('en', entry.published_at, None)}  {entry.title or entry.summary[:80]}"
        for entry in feed.entries[:PREVIEWED]
    ]
    if as_json:
        print_json({"name": source.name, "host": source.place, "entries": len(feed.entries), "preview": preview})
    else:
        show([Line(f"Added {source.name} ({source.place}), with {len(feed.entries)} entries:", "bold")])
        show([*(Line(line, margin="- ") for line in preview), "Run `feedask ingest` to store them."])


@commands.command()
def remove(
    context: typer.Context,
    source: Annotated[str, typer.Argument(help="Its name or address.")],
    delete_articles: Annotated[
        bool, typer.Option("--delete-articles", help="Also delete the articles that only it carried.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Take a source out of sources.yaml. Its articles stay unless you say otherwise."""
    from feedask.app.subscriptions import drop_source

    name, deleted = drop_source(home_of(context), source, delete_articles=delete_articles)
    if as_json:
        print_json({"name": name, "deleted": deleted})
    else:
        show(
            [
                f"Removed {name}"
                + (f", and deleted {deleted:,} articles." if delete_articles else ". Its articles stay.")
            ]
        )


@commands.command("import")
def import_(
    context: typer.Context, file: Annotated[Path, typer.Argument(help="An OPML file.")], as_json: Json = False
) -> None:
    """Add the feeds of an OPML file to sources.yaml. Folders become tags."""
    from feedask.app.subscriptions import import_opml

    report = import_opml(home_of(context), file)
    if as_json:
        print_json(report)
    else:
        show([f"Added {report['added']} of {report['found']} feeds; {report['already_listed']} were listed already."])
        warn(*(f"Skipped {line}" for line in report["skipped"]))


@commands.command()
def export(
    context: typer.Context,
    articles: Annotated[
        bool, typer.Option("--articles", help="Print every stored article as a line of JSON instead.")
    ] = False,
    with_secrets: Annotated[
        bool, typer.Option("--with-secrets", help="Keep passwords and tokens in the addresses.")
    ] = False,
) -> None:
    """Print the sources as OPML, or all the articles as JSON lines."""
    from feedask.app.subscriptions import export_articles, export_opml

    if articles:
        for article in export_articles(home_of(context)):
            print_json(article)
    else:
        opml, notes = export_opml(home_of(context), with_secrets=with_secrets)
        print(opml, end="")
        warn(*notes)
