"""An eval run as one HTML file that needs no other."""

from datetime import UTC
from pathlib import Path
from typing import Any

from feedask.assistant.answer import Answer
from feedask.eval.metrics import QUALITY, interval
from feedask.eval.runs import EvalRun
from feedask.render.html import templates


def html_report(run: EvalRun, comparison: dict[str, Any] | None) -> str:
    metrics = run.metrics
    bars = [
        (name, metrics[name], *interval(list(run.values_of(name).values())))
        for name in QUALITY
        if name in metrics and name != "sentences"
    ]
    ordered = sorted(enumerate(run.results), key=lambda each: not each[1].fault)
    results = [(result, Answer.from_json(result.answer | {"run_id": n})) for n, result in ordered]
    page = templates(Path(__file__).parent).get_template("report.html")
    return page.render(
        run=run, metrics=metrics, bars=bars, results=results, comparison=comparison, zone=UTC, language="en"
    )
