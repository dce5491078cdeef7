"""Commands that manage the list of sources."""

import shlex
from pathlib import Path
from typing import Annotated, Literal

import typer

from feedask.cli.ingesting import run_backfill
from feedask.cli.options import Json, home_of
from feedask.cli.output import print_json, warn
from feedask.errors import UsageError
from feedask.messages import Message
from feedask.render.terminal import Line, show
from feedask.text.files import read_user_bytes

commands = typer.Typer(rich_markup_mode=None)
PREVIEWED = 5
SourceName = Annotated[str, typer.Argument(help="Its name or address.")]


@commands.command()
def add(
    context: typer.Context,
    url: Annotated[str, typer.Argument(help="The address of a feed, or of a site that has one.")],
    name: Annotated[str, typer.Option(help="What citations call it. By default, the feed's title.")] = "",
    tag: Annotated[list[str] | None, typer.Option(help="May be given several times.")] = None,
    full_text: Annotated[
        Literal["auto", "always", "never"], typer.Option(help="When to fetch each article's page.")
    ] = "auto",
    header: Annotated[
        list[str] | None,
        typer.Option(metavar="'NAME: VALUE'", help="Send this with each request. May hold ${VARIABLE}."),
    ] = None,
    with_backfill: Annotated[
        bool, typer.Option("--backfill", help="Then store its entries, the older ones too.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Find a site's feed, preview it, and add it to sources.yaml."""
    from feedask.app.subscriptions import add_source
    from feedask.ingest.sources.source_list import Source
    from feedask.messages.times import day

    if not all(":" in each for each in header or []):
        raise UsageError(Message("bad_header_option"))
    headers = {key.strip(): value.strip() for key, _, value in (each.partition(":") for each in header or [])}
    home = home_of(context)
    source, (_, feed, others) = add_source(
        home, url, Source(name, tags=tuple(tag or ()), full_text=full_text, headers=headers)
    )
    preview = [
        f"{day('en', entry.published_at, None)}  {entry.title or entry.summary[:80]}"
        for entry in feed.entries[:PREVIEWED]
    ]
    if not as_json:
        show([Line(Message("added", name=source.name, place=source.place, count=len(feed.entries)), "bold")])
        show(Line(line, margin="- ") for line in preview)
        show([Message("other_feeds"), *(Line(other, "blue", "- ") for other in others)] if others else [])
    older = run_backfill(home, source.key, None, as_json) if with_backfill else None
    if as_json:
        found = {"entries": len(feed.entries), "preview": preview, "others": others}
        print_json({"name": source.name, "host": source.place} | found | ({"backfill": older} if older else {}))
    elif not with_backfill:
        show([Message("added_next", command=shlex.join(["feedask", "backfill", source.name or source.key]))])


@commands.command()
def rename(context: typer.Context, source: SourceName, name: str) -> None:
    """Change what citations call a source."""
    from feedask.app.subscriptions import edit_source

    show([Message("renamed", name=edit_source(home_of(context), source, name=name))])


@commands.command()
def tag(
    context: typer.Context,
    source: SourceName,
    tags: Annotated[list[str] | None, typer.Argument()] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Take these tags away.")] = False,
) -> None:
    """Add tags to a source, or take them away."""
    from feedask.app.subscriptions import edit_source, find_source

    home = home_of(context)
    before = find_source(home, source).tags
    named = tags or []
    after = [each for each in before if each not in named] if remove else list(dict.fromkeys(before + named))
    show([Message("tagged", name=edit_source(home, source, tags=after), tags=", ".join(after) or "–")])


@commands.command()
def remove(
    context: typer.Context,
    source: SourceName,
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
        show([Message("removed_and_deleted" if delete_articles else "removed", name=name, count=deleted)])


@commands.command("import")
def import_(
    context: typer.Context, file: Annotated[Path, typer.Argument(help="An OPML file.")], as_json: Json = False
) -> None:
    """Add the feeds of an OPML file to sources.yaml. Folders become tags."""
    from feedask.app.subscriptions import import_opml

    report = import_opml(home_of(context), file, read_user_bytes(file))
    if as_json:
        print_json(report)
    else:
        show([Message("imported", **report)])
        warn(*(Message("skipped_line", line=line) for line in report["skipped"]))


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
