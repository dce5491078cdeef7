"""The eval commands."""

import math
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from feedask.cli.options import Json, home_of, home_with_models
from feedask.cli.output import print_json, progress_bar, warn
from feedask.errors import UsageError, suggestion
from feedask.messages import Message
from feedask.render.terminal import Line, show, show_table


class _RunByDefault(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        return super().parse_args(ctx, args if args[:1] in (["add"], ["run"]) else ["run", *args])


group = typer.Typer(cls=_RunByDefault, help="Score golden questions. `eval add` makes one from a stored run.")
commands = typer.Typer(rich_markup_mode=None)
commands.add_typer(group, name="eval")


@group.command()
def run(
    context: typer.Context,
    questions: Annotated[
        Path | None,
        typer.Argument(help="Golden questions, here or in the home. By default, the bundled ones on the samples."),
    ] = None,
    mode: Annotated[
        str | None, typer.Option(help="bm25, keyword, semantic or model. By default, as the home is set.")
    ] = None,
    minimums: Annotated[
        list[str] | None, typer.Option("--min", metavar="METRIC=VALUE", help="Exit 1 below it.")
    ] = None,
    maximums: Annotated[
        list[str] | None, typer.Option("--max", metavar="METRIC=VALUE", help="Exit 1 above it.")
    ] = None,
    compare: Annotated[
        tuple[str, str] | None, typer.Option(metavar="BEFORE AFTER", help="Two modes or saved runs.")
    ] = None,
    html: Annotated[Path | None, typer.Option(help="Write a report to this file.")] = None,
    max_cost: Annotated[float, typer.Option(min=0, help="US dollars for the whole run, with a model.")] = 1.0,
    as_json: Json = False,
) -> None:
    """Score golden questions. `feedask eval add` makes one from a stored run."""
    from feedask.app import samples
    from feedask.eval import runs
    from feedask.eval.runner import MODES, run_eval, usual_mode

    floors, ceilings, home = _limits(minimums or []), _limits(maximums or []), home_with_models(context)
    if questions and not questions.exists() and (home.path / questions).exists():
        questions = home.path / questions
    wanted = compare or [mode or (usual_mode(home.settings()) if questions else "keyword")]
    with (
        nullcontext(home) if questions else samples.sample_home(semantic="semantic" in wanted) as scored,
        progress_bar() as progress,
    ):
        done = []
        for name in wanted:
            if compare and name not in MODES:
                done.append(runs.EvalRun.load(home.reports, name, MODES))
            else:
                cost_cap = max_cost / max(wanted.count("model"), 1)
                done.append(
                    run_eval(scored.database, home.settings(), questions or samples.GOLDEN, name, cost_cap, progress)
                )
                done[-1].save(home.reports)
    summary, comparison = done[-1].summary(), runs.compare(*done) if compare else None
    if html:
        from feedask.eval.report import html_report

        html.write_text(html_report(done[-1], comparison), "utf-8")
    if as_json:
        print_json(summary | {"comparison": comparison})
    elif comparison:
        _show_comparison(comparison)
    else:
        _show_summary(summary)
    failed = _past_limits(summary["metrics"], floors, ceilings)
    warn(*failed)
    if summary["not_run"]:
        warn(Message("questions_not_run", count=summary["not_run"]))
    raise typer.Exit(bool(failed or ((floors or ceilings) and summary["not_run"])))


@group.command()
def add(
    context: typer.Context,
    run_id: Annotated[int | None, typer.Argument(metavar="[ID]", help="By default, the latest run.")] = None,
    answer: Annotated[list[str] | None, typer.Option(help="Words that a right answer has. May be repeated.")] = None,
    article: Annotated[list[int] | None, typer.Option(help="The ID of an article that holds the answer.")] = None,
    unanswerable: Annotated[bool, typer.Option("--unanswerable", help="The right reply is a refusal.")] = False,
    to: Annotated[Path | None, typer.Option(help="By default, golden.jsonl in the home.")] = None,
    as_json: Json = False,
) -> None:
    """Turn a stored run into a golden question."""
    from feedask.eval.growing import add_golden

    home = home_of(context)
    record = add_golden(home, run_id, answer or [], article or [], unanswerable, path := to or home.golden_file)
    if as_json:
        print_json(record)
    else:
        show([Message("golden_added", id=record["id"], path=path)])


def _past_limits(metrics: dict[str, float], floors: dict[str, float], ceilings: dict[str, float]) -> list[str]:
    """A figure that was not measured meets no limit."""
    below = [("metric_below", name, limit) for name, limit in floors.items() if metrics.get(name, -1) < limit]
    above = [("metric_above", name, limit) for name, limit in ceilings.items() if metrics.get(name, math.inf) > limit]
    return [
        Message(key, name=name, value=metrics.get(name, "not measured"), limit=limit)
        for key, name, limit in below + above
    ]


def _limits(minimums: list[str]) -> dict[str, float]:
    from feedask.eval.metrics import QUALITY

    floors = {}
    for minimum in minimums:
        name, _, value = minimum.lower().replace(" ", "").partition("=")
        name = {"mrr": "mrr@10", "recall": "recall@10"}.get(name, name)
        if name not in QUALITY:
            raise UsageError(Message("unknown_metric", name=name, hint=suggestion(name, QUALITY)))
        if not value.replace(".", "", 1).isdecimal():
            raise UsageError(Message("bad_minimum", name=name))
        floors[name] = float(value)
    return floors


def _show_summary(summary: dict[str, Any]) -> None:
    from feedask.eval.metrics import ANSWERS, EVERYDAY, KINDS, RETRIEVAL, SPENDING, UNANSWERABLE

    columns = {"all": {"questions": summary["questions"]} | summary["metrics"]} | summary["by_tag"]
    show([Line(f"Run {summary['run']}", "bold")])
    for family in (RETRIEVAL, ANSWERS, EVERYDAY, UNANSWERABLE, KINDS):  # One table of all would not fit a terminal.
        names = [name for name in family if name in summary["metrics"]]
        cells = (
            [tag, row["questions"], *(f"{row[n]:.3f}" if n in row else "" for n in names)]
            for tag, row in columns.items()
            if row.keys() & names
        )
        if names:
            show_table(["tag", "n", *names], cells)
    totals = (f"{name} {value:g}" for name, value in summary["metrics"].items() if name in SPENDING)
    show([f"In all: {', '.join(totals)}"])
    _show_questions("Failures", summary["failures"])


def _show_comparison(comparison: dict[str, Any]) -> None:
    rows = (
        [
            name,
            f"{row['before']:.3f}",
            f"{row['after']:.3f}",
            f"{row['change']:+.3f}",
            "{:+.3f} to {:+.3f}".format(*row["interval"]),
        ]
        for name, row in comparison["metrics"].items()
    )
    show_table(["metric", comparison["before"], comparison["after"], "change", "95% interval"], rows)
    _show_questions("Better", comparison["better"])
    _show_questions("Worse", comparison["worse"])


def _show_questions(heading: str, questions: list[dict[str, str]]) -> None:
    show(["", Line(f"{heading}: {len(questions)}", "bold")])
    show(Line(f"{each['id']}: {each['question']}", margin=f"{each['stage']:<18}") for each in questions)
