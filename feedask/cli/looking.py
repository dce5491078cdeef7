"""The three read-only tools, as commands."""

from datetime import datetime, tzinfo
from typing import TYPE_CHECKING, Annotated

import typer

from feedask.cli.options import (
    TEXT_MAY_START_WITH_A_DASH,
    Json,
    Now,
    Since,
    Source,
    Until,
    Words,
    for_each_question,
    home_of,
    home_with_models,
)
from feedask.cli.output import print_json
from feedask.messages import Message, say
from feedask.render.terminal import Line, show

if TYPE_CHECKING:
    from feedask.assistant.search.tools import Results

commands = typer.Typer(rich_markup_mode=None)
Author = Annotated[str | None, typer.Option(help="Only articles by this author.")]
Offset = Annotated[int, typer.Option(help="Skip this many results.")]
TitlesOnly = Annotated[bool, typer.Option("--titles-only", help="One line for each article, with no text.")]
Limit = Annotated[int, typer.Option(help="How many results at most.")]


@commands.command(context_settings=TEXT_MAY_START_WITH_A_DASH)
def search(
    context: typer.Context,
    words: Words,
    limit: Limit = 10,
    since: Since = None,
    until: Until = None,
    source: Source = None,
    author: Author = None,
    offset: Offset = 0,
    titles_only: TitlesOnly = False,
    now: Now = None,
    as_json: Json = False,
) -> None:
    """Find the stored passages that best match a query."""
    from feedask.assistant.question.bounds import read_moment
    from feedask.assistant.question.wording import reply_language
    from feedask.assistant.search.tools import open_tools

    home = home_with_models(context)
    settings = home.settings()

    def handle(query: str, asked_at: datetime) -> None:
        with open_tools(home.database, settings, asked_at) as tools:
            _show_results(
                tools.search(query, limit, since, until, source, author, offset, titles_only),
                reply_language(query),
                asked_at.tzinfo,
                as_json,
            )

    for_each_question(words, read_moment(now, settings.now()), as_json, handle)


@commands.command()
def recent(
    context: typer.Context,
    limit: Limit = 20,
    since: Since = None,
    until: Until = None,
    source: Source = None,
    author: Author = None,
    offset: Offset = 0,
    titles_only: TitlesOnly = False,
    now: Now = None,
    as_json: Json = False,
) -> None:
    """List the newest articles, with the undated last."""
    from feedask.assistant.question.bounds import read_moment
    from feedask.assistant.search.tools import open_tools

    home = home_of(context)
    settings = home.settings()
    with open_tools(home.database, settings, read_moment(now, settings.now())) as tools:
        _show_results(
            tools.recent(limit, since, until, source, author, offset, titles_only), "en", tools.now.tzinfo, as_json
        )


@commands.command()
def read(
    context: typer.Context,
    article_id: Annotated[int, typer.Argument(metavar="ID")],
    offset: Annotated[int, typer.Option(help="Start at this character.")] = 0,
    version: Annotated[int, typer.Option(help="An earlier text of it: 1 is the latest of those.")] = 0,
    as_json: Json = False,
) -> None:
    """Print a stored article, a page at a time."""
    from feedask.assistant.search.tools import open_tools
    from feedask.render.lines import result_lines

    home = home_of(context)
    settings = home.settings()
    with open_tools(home.database, settings, settings.now()) as tools:
        page = tools.read(article_id, offset, version).as_json()
    if as_json:
        print_json(page)
        return
    show([*result_lines(page | {"text": ""}, "en", settings.zone), *page["text"].rstrip().split("\n")])
    command = f"feedask read {article_id}"
    if page["next_offset"]:
        rest = f"{command} --offset {page['next_offset']}" + (f" --version {version}" if version else "")
        show(["", Line(Message("read_more", command=rest), "dim")])
    if page["versions"] > version:
        show([Line(Message("read_earlier", command=f"{command} --version {version + 1}"), "dim")])


def _show_results(results: "Results", language: str, zone: tzinfo | None, as_json: bool) -> None:
    found = results.as_json()
    if as_json:
        print_json(found)
        return
    from feedask.render.lines import result_lines, title_line

    for item in found["results"]:
        show([title_line(item, language, zone)] if results.titles_only else result_lines(item, language, zone))
    notes = results.notes(language)
    if not results.items:
        show([say(language, "nothing_found")])
    elif results.next_offset:
        notes.append(say(language, "next_results", total=results.total, offset=results.next_offset))
    show(Line(note, "dim") for note in notes)
