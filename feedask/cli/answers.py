"""Commands that give an Answer."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, tzinfo
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from feedask.cli.options import (
    TEXT_MAY_START_WITH_A_DASH,
    Json,
    Now,
    Since,
    Source,
    Until,
    Words,
    for_each_line,
    for_each_question,
    home_of,
    home_with_models,
    json_object,
)
from feedask.cli.output import fail, print_json
from feedask.errors import FeedaskError, UsageError
from feedask.messages import Message
from feedask.render.terminal import Line, show, show_table
from feedask.text.plain import iso

if TYPE_CHECKING:
    from feedask.assistant.answer import Answer
    from feedask.assistant.journal import Event

commands = typer.Typer(rich_markup_mode=None)
Continue = Annotated[bool, typer.Option("--continue", help="Follow up on the latest conversation.")]
Conversation = Annotated[int | None, typer.Option(help="Follow up on the conversation with this ID.")]


@commands.command(context_settings=TEXT_MAY_START_WITH_A_DASH)
def ask(
    context: typer.Context,
    words: Words,
    follow_up: Continue = False,
    conversation: Conversation = None,
    since: Since = None,
    until: Until = None,
    source: Source = None,
    max_rounds: Annotated[int | None, typer.Option(help="Model requests, retries included.")] = None,
    max_tool_calls: Annotated[int | None, typer.Option(min=1, help="Tool calls, the first search included.")] = None,
    max_seconds: Annotated[float | None, typer.Option(help="Wall-clock time.")] = None,
    max_cost: Annotated[float | None, typer.Option(help="US dollars.")] = None,
    max_tokens: Annotated[int | None, typer.Option(help="Tokens, in and out.")] = None,
    now: Now = None,
    as_json: Json = False,
) -> None:
    """Answer a question from your feeds, with a source for every sentence."""
    from feedask.app.desk import Desk
    from feedask.assistant.answer import StopReason
    from feedask.assistant.pipeline import Asking
    from feedask.assistant.question.bounds import read_moment

    home = home_with_models(context)
    limits = {
        "rounds": max_rounds,
        "tool-calls": max_tool_calls,
        "seconds": max_seconds,
        "cost": max_cost,
        "tokens": max_tokens,
    }
    desk = Desk(home, home.settings().with_values("option", {f"max-{name}": value for name, value in limits.items()}))

    def handle(question: str, asked_at: datetime) -> None:
        with _live_progress(is_slow=bool(desk.settings.model)) as listener:
            asking = Asking(asked_at, since=since, until=until, source=source, listener=listener)
            answer = desk.ask(
                question, asking, conversation or (desk.history.latest_conversation() if follow_up else None)
            )
        show_answer(answer, asked_at.tzinfo, as_json)
        if answer.stop_reason is StopReason.CANCELLED and words == ["-"]:
            raise KeyboardInterrupt

    for_each_question(words, read_moment(now, desk.settings.now()), as_json, handle)


@commands.command()
def chat(context: typer.Context, follow_up: Continue = False, conversation: Conversation = None) -> None:
    """Ask one question after another. Follow-ups such as "and last month?" work."""
    from feedask.app.desk import REASONS, Desk
    from feedask.app.semantic import warm_up
    from feedask.assistant.pipeline import Asking

    with suppress(ImportError):
        import readline  # noqa: F401 - importing it gives input() line editing

    desk = Desk(home_with_models(context))
    warm_up(desk.settings)
    conversation = conversation or (desk.history.latest_conversation() if follow_up else None)
    show([Line(Message("chat_help", reasons=", /".join(REASONS)), "dim")])
    with suppress(EOFError, KeyboardInterrupt):
        while (line := input("\n> " if sys.stdin.isatty() else "").strip()) not in ("/quit", "/exit", "quit", "exit"):
            try:
                if line == "/new":
                    conversation = None
                elif line.startswith("/"):
                    verdict, _, comment = line[1:].partition(" ")
                    show([Message("noted", run_id=desk.give_feedback(None, verdict, comment))])
                elif line:
                    with _live_progress(is_slow=bool(desk.settings.model)) as listener:
                        answer = desk.ask(line, Asking(desk.settings.now(), listener=listener), conversation)
                    conversation = answer.conversation_id
                    show_answer(answer, desk.settings.zone)
            except FeedaskError as error:
                fail(error, as_json=False)


@commands.command()
def digest(
    context: typer.Context,
    since: Annotated[
        str | None, typer.Option(help="What was published since then, in place of what arrived since the last digest.")
    ] = None,
    tag: Annotated[str | None, typer.Option(help="Only the sources with this tag or name.")] = None,
    output: Annotated[Literal["text", "markdown", "html"], typer.Option("--format")] = "text",
    language: Annotated[Literal["en", "zh"], typer.Option(help="Of the labels, and of a model's summary.")] = "en",
    now: Now = None,
    as_json: Json = False,
) -> None:
    """List what is new, story by story. Off a terminal, the text format is silent when nothing is."""
    from feedask.app.desk import Desk
    from feedask.app.digests import digest as make_digest
    from feedask.assistant.pipeline import Asking
    from feedask.assistant.question.bounds import read_moment

    desk = Desk(home_with_models(context))
    asking = Asking(read_moment(now, desk.settings.now()), since=since, source=tag)
    with make_digest(desk, asking, language, mark=True) as answer:
        if output == "html" and not as_json:
            from feedask.render.html import answer_page

            print(answer_page(answer, asking.now.tzinfo), flush=True)
        elif output == "markdown" and not as_json:
            from feedask.render.lines import markdown

            print(markdown(answer, asking.now.tzinfo), flush=True)
        elif answer.claims or as_json or since or sys.stdout.isatty():
            show_answer(answer, asking.now.tzinfo, as_json)


@commands.command(context_settings=TEXT_MAY_START_WITH_A_DASH)
def watch(
    context: typer.Context,
    words: Annotated[list[str] | None, typer.Argument(metavar="[QUESTION]", help="A question or a topic.")] = None,
    forget: Annotated[int | None, typer.Option(metavar="ID", help="Stop watching this one.")] = None,
    as_json: Json = False,
) -> None:
    """Watch a question: when a new article answers it, the digest opens with that. With none, list them."""
    from feedask.app import digests
    from feedask.store.history import History

    history = History(home_of(context).history)
    if option := next((word for word in words or [] if word.startswith("--")), None):
        raise UsageError(Message("no_such_option", option=option))
    if forget is not None:
        history.forget_watch(forget)
    added = digests.watch(history, " ".join(words)) if words else None
    watches = [each._asdict() | {"made_at": iso(each.made_at)} for each in history.watches()]
    if as_json:
        print_json({"watches": watches} | ({"id": added.id} if added else {}))
    elif added:
        show([Message("watching", id=added.id, question=added.question)])
    else:
        show_table(
            ("id", "since", "question"), ([each["id"], str(each["made_at"])[:10], each["question"]] for each in watches)
        )


@commands.command()
def verify(
    context: typer.Context, dash: Annotated[Literal["-"], typer.Argument(metavar="-")], as_json: Json = False
) -> None:
    """Check claims. Reads {claim, passages, question?} lines, and prints {supported, reason} lines."""
    from feedask.assistant.checking.comparison import Cited
    from feedask.assistant.checking.verifier import verify as check
    from feedask.messages import say
    from feedask.models.catalog import semantic_models

    models = semantic_models(home_with_models(context).settings())

    def handle(line: str) -> None:
        record = json_object(line)
        claim, passages = record.get("claim"), record.get("passages")
        if not isinstance(passages, list) or not all(isinstance(each, str) for each in [claim, *passages]):
            raise UsageError(Message("verify_needs"))
        verdict = check(str(claim), list(map(Cited, passages)), str(record.get("question") or ""), models=models)
        reason = say("en", verdict.fault.kind, what=verdict.fault.what) if verdict.fault else verdict.checked
        print_json({"supported": not verdict.fault, "reason": reason, "checker": verdict.checker})

    for_each_line(True, handle)


def show_answer(answer: "Answer", zone: tzinfo | None, as_json: bool = False) -> None:
    from feedask.render.lines import answer_lines

    if as_json:
        print_json(answer.as_json())
    else:
        show(answer_lines(answer, zone))


@contextmanager
def _live_progress(is_slow: bool) -> Iterator[Callable[["Event"], None]]:
    if not sys.stderr.isatty():
        yield lambda event: show([event.text] if is_slow else [], sys.stderr)
        return
    from rich.console import Console
    from rich.text import Text

    steps: list[str] = []
    with Console(stderr=True).status("") as status:

        def listen(event: "Event") -> None:
            steps.append(event.text)
            status.update(Text("\n".join(steps[-5:]), "dim"))

        yield listen
