"""Commands that set a home up and look after it."""

import os
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from feedask.cli.options import Json, home_of
from feedask.cli.output import print_json, progress_bar, warn
from feedask.errors import FeedaskError
from feedask.messages import Message
from feedask.render.terminal import Line, show

commands = typer.Typer(rich_markup_mode=None)


@commands.command()
def init(
    context: typer.Context,
    keyword_only: Annotated[
        bool, typer.Option("--keyword-only", help="Do not download the models for semantic mode.")
    ] = False,
) -> None:
    """Make a home with a starting list of feeds, and turn semantic mode on."""
    from feedask.app.subscriptions import start_home

    home = home_of(context)
    show([Message("home_is", path=home.path), Message("wrote" if start_home(home) else "kept", path=home.sources_file)])
    try:
        if not keyword_only:
            semantic(context, "on")
    except FeedaskError as error:
        warn(str(error))
    show([Message("init_next")])


@commands.command()
def semantic(context: typer.Context, state: Literal["on", "off"], as_json: Json = False) -> None:
    """Turn search by meaning on or off. `on` gets the local models and embeds what is left; it is safe to repeat."""
    from feedask.app.semantic import size_notice, turn_semantic_on

    home = home_of(context)
    if state == "off":
        home.save_settings(semantic=False)
    else:
        if notice := size_notice():
            warn(notice)
        with progress_bar() as progress:
            turn_semantic_on(home, progress)
    if as_json:
        print_json({"semantic": state == "on"})
    else:
        show([Message(f"semantic_{state}")])


@commands.command()
def model(
    context: typer.Context,
    provider: Annotated[
        str,
        typer.Argument(
            help="openai, deepseek, qwen, gemini, openrouter, mistral, ollama, llama.cpp, vllm, an address, or off."
        ),
    ],
    name: Annotated[
        str | None, typer.Argument(metavar="[MODEL]", help="With none, the server's models are listed.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Set up a chat model: try a real tool call, and save the settings. The key is FEEDASK_API_KEY, or is asked for."""
    from feedask.app import chat_model

    home = home_of(context)
    if provider.lower() == "off":
        home.save_settings(model=None)
        if as_json:
            print_json({"model": None, "saved": True})
        else:
            show([Message("model_off")])
        _warn_of_variables()
        return
    server = chat_model.find_provider(provider)
    may_ask, key = sys.stdin.isatty() and not as_json, chat_model.known_key(home.settings(), server)
    if not key and may_ask and (server.needs_key or server.base_url.startswith("https")):
        key = typer.prompt(Message("ask_key"), "", hide_input=True, show_default=False).strip() or None
    if not name:
        models = chat_model.list_models(server, key)
        if as_json:
            print_json({"base_url": server.base_url, "models": models, "saved": False})
            return
        show(Line(each, margin="- ") for each in models)
        if not may_ask:
            show([Message("choose_a_model", provider=provider)])
            return
        name = str(typer.prompt(Message("ask_model"), models[0] if len(models) == 1 else None))
    has_called = chat_model.choose_model(home, server, name, key)
    if as_json:
        print_json({"base_url": server.base_url, "model": name, "tool_call": has_called, "saved": True})
    else:
        show(
            [
                Message("model_calls" if has_called else "model_did_not_call", model=name),
                Message("wrote", path=home.settings_file),
            ]
        )
    _warn_of_variables()


def _warn_of_variables() -> None:
    if overriding := [each for each in ("FEEDASK_MODEL", "FEEDASK_BASE_URL") if os.environ.get(each)]:
        warn(Message("variables_override", names=", ".join(overriding)))


@commands.command()
def schedule(
    context: typer.Context,
    every: Annotated[int, typer.Option(help="Minutes between runs.")] = 60,
    install: Annotated[bool, typer.Option("--install", help="Put the line in your crontab.")] = False,
    remove: Annotated[bool, typer.Option("--remove", help="Take it out again.")] = False,
) -> None:
    """Print the crontab line that runs ingest, or install or remove it."""
    from feedask.ingest.schedule import cron_line, set_schedule

    home = home_of(context).path
    if remove:
        show([Message("cron_removed" if set_schedule(home, None) else "cron_absent")])
        return
    print(line := cron_line(home, every))  # Never wrapped, so that it can be copied.
    if install:
        set_schedule(home, line)
        warn(Message("cron_installed"))


@commands.command()
def backup(context: typer.Context, folder: Annotated[Path, typer.Argument(help="A new folder.")]) -> None:
    """Write a consistent copy of the home, even during an ingest. The copy works as a home."""
    from feedask.app.backup import back_up

    warn(*back_up(home_of(context), folder))
    show([Message("copied", folder=folder)])


@commands.command()
def doctor(context: typer.Context, as_json: Json = False) -> None:
    """Check the settings, sources, store and model, and say how to fix each. A model gets one small request."""
    from feedask.doctor import examine

    findings = examine(home_of(context))
    if as_json:
        print_json({"checks": [finding._asdict() for finding in findings]})
    else:
        show(
            Line(f"{f.check}: {line}", "" if f.ok else "red", "ok   " if f.ok else "FIX  ")
            for f in findings
            for line in f.detail.split("\n")
        )
    raise typer.Exit(not all(finding.ok for finding in findings))
