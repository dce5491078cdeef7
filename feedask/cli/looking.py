"""The three read-only tools, as commands."""

from datetime import datetime, tzinfo
from typing import Annotated, Any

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
from feedask.render.terminal import Line, show

commands = typer.Typer()
Limit = Annotated[int, typer.Option(help="How many results at most.")]


@commands.command(context_settings=TEXT_MAY_START_WITH_A_DASH)
def search(
    context: typer.Context,
    words: Words,
    limit: Limit = 10,
    since: Since = None,
    until: Until = None,
    source: Source = None,
    now: Now = None,
    as_json: Json = False,
) -> None:
    """Find the stored passages that best match a query."""
    from feedask.assistant.question.bounds import read_moment
    from feedask.assistant.question.understanding import reply_language
    from feedask.assistant.search.tools import open_tools

    home = home_with_models(context)
    settings = home.settings()

    def handle(query: str, asked_at: datetime) -> None:
        with open_tools(home.database, settings, asked_at) as tools:
            _show_results(
                tools.search(query, limit, since, until, source).as_json(),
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
    now: Now = None,
    as_json: Json = False,
) -> None:
    """List the newest articles, with the undated last."""
    from feedask.assistant.question.bounds import read_moment
    from feedask.assistant.search.tools import open_tools

    home = home_of(context)
    settings = home.settings()
    with open_tools(home.database, settings, read_moment(now, settings.now())) as tools:
        _show_results(tools.recent(limit, since, until, source).as_json(), "en", tools.now.tzinfo, as_json)


@commands.command()
def read(
    context: typer.Context,
    article_id: Annotated[int, typer.Argument(metavar="ID")],
    offset: Annotated[int, typer.Option(help="Start at this character.")] = 0,
    as_json: Json = False,
) -> None:
    """Print a stored article, a page at a time."""
    from feedask.assistant.search.tools import open_tools
    from feedask.render.lines import result_lines

    home = home_of(context)
    settings = home.settings()
    with open_tools(home.database, settings, settings.now()) as tools:
        page = tools.read(article_id, offset).as_json()
    if as_json:
        print_json(page)
        return
    show([*result_lines(page | {"text": ""}, "en", settings.zone), *page["text"].rstrip().split("\n")])
    if page["next_offset"]:
        show(["", Line(f"More: feedask read {article_id} --offset {page['next_offset']}", "dim")])


def _show_results(found: dict[str, Any], language: str, zone: tzinfo | None, as_json: bool) -> None:
    if as_json:
        print_json(found)
        return
    from feedask.messages import say
    from feedask.render.lines import result_lines

    show(
        [line for item in found["results"] for line in result_lines(item, language, zone)]
        or [say(language, "nothing_found")]
    )
    if found["undated_left_out"]:
        show([Line(say(language, "undated_left_out", count=found["undated_left_out"]), "dim")])
