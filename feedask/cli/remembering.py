"""Commands over what has been asked: history, traces, feedback and the user's own notes."""

import json
from typing import Annotated

import typer

from feedask.cli.answers import show_answer
from feedask.cli.options import Json, home_of
from feedask.cli.output import print_json
from feedask.messages import Message
from feedask.render.terminal import Line, show, show_table

commands = typer.Typer(rich_markup_mode=None)


@commands.command()
def history(
    context: typer.Context,
    conversation: Annotated[int | None, typer.Argument(metavar="[ID]", help="Show this conversation.")] = None,
    delete: Annotated[int | None, typer.Option(metavar="ID", help="Delete this conversation, with its traces.")] = None,
    limit: Annotated[int, typer.Option(min=1)] = 20,
    as_json: Json = False,
) -> None:
    """List, show or delete earlier conversations."""
    from feedask.app.desk import Desk
    from feedask.messages.times import minute

    desk = Desk(home_of(context))
    if delete is not None:
        desk.history.delete_conversation(delete)
    if conversation is None and as_json:
        print_json({"conversations": [each._asdict() for each in desk.history.conversations(limit)]})
    elif conversation is None:
        rows = (
            [c.id, minute(c.asked_at, desk.settings.zone), c.turns, c.question]
            for c in desk.history.conversations(limit)
        )
        show_table(("id", "asked", "turns", "first question"), rows)
    elif as_json:
        print_json({"turns": [answer.as_json() for answer in desk.conversation(conversation)]})
    else:
        for answer in desk.conversation(conversation):
            show(["", Line(f"{answer.question} (run {answer.run_id})", "bold", "> ")])
            show_answer(answer, desk.settings.zone)


@commands.command()
def trace(
    context: typer.Context,
    run_id: Annotated[int | None, typer.Argument(metavar="[ID]", help="By default, the latest run.")] = None,
    as_json: Json = False,
) -> None:
    """Show how a run went: its candidates and their scores, why it decided as it did, and any calls and verdicts."""
    from feedask.app.desk import Desk
    from feedask.assistant.answer import Answer

    desk = Desk(home_of(context))
    run = desk.history.run(run_id)
    steps = desk.history.trace(run.id)
    if as_json:
        print_json({"run_id": run.id, "asked_at": run.asked_at, "steps": steps, "answer": run.answer})
        return
    show([Line(f"Run {run.id}, {run.asked_at}: {run.answer['question']}", "bold")])
    for step in steps:
        kind = step.pop("step")
        for message in step.pop("messages", []):
            calls = " ".join(json.dumps(call["function"], ensure_ascii=False) for call in message.get("tool_calls", []))
            show([Line(f"{message['content']} {calls}".strip(), "dim", f"{message['role']:<10}")])
        if kind == "candidate":
            show([Line(f"{step['score']:+.2f}  #{step['article_id']}  {step['sentence']}", margin=f"{kind:<10}")])
        elif step:
            show([Line(step.get("text") or json.dumps(step, ensure_ascii=False), margin=f"{kind:<10}")])
    show([""])
    show_answer(Answer.from_json(run.answer), desk.settings.zone)


@commands.command()
def feedback(
    context: typer.Context,
    verdict: Annotated[
        str | None, typer.Argument(help="useful, incomplete, wrong, too-long or missed-the-point.")
    ] = None,
    run: Annotated[int | None, typer.Option(help="By default, the latest run.")] = None,
    comment: str | None = None,
    as_json: Json = False,
) -> None:
    """Rate an answer. With no verdict, report the reasons for bad ones, commonest first."""
    from feedask.app.desk import Desk

    desk = Desk(home_of(context))
    run_id = desk.give_feedback(run, verdict, comment) if verdict else None
    report = desk.feedback_report()
    if as_json:
        print_json(report)
    elif verdict:
        show([Message("noted", run_id=run_id)])
    else:
        show_table(("verdict", "answers"), [("useful", report["useful"]), *report["reasons"].items()])
        show_table(
            ("run", "question", "reason", "comment", "conversation"),
            (list(each.values()) for each in report["not_useful"]),
        )


@commands.command()
def notes(
    context: typer.Context,
    forget: Annotated[int | None, typer.Option(metavar="ID", help="Delete this note.")] = None,
    as_json: Json = False,
) -> None:
    """List or forget the corrections that you have made."""
    from feedask.app.desk import Desk

    desk = Desk(home_of(context))
    if forget is not None:
        desk.history.forget_correction(forget)
    if as_json:
        print_json({"notes": [note._asdict() for note in desk.history.corrections()]})
    else:
        show_table(("id", "made", "question", "your correction"), desk.history.corrections())
