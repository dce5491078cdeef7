"""A finished eval run: saving, loading and comparing."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from statistics import mean
from typing import Any

from feedask.errors import UsageError, suggestion
from feedask.eval.metrics import QUALITY, Scored, interval, summarise
from feedask.messages import Message
from feedask.text.files import write_atomically


@dataclass
class EvalRun:
    name: str
    mode: str
    questions_file: str
    settings: dict[str, Any]
    results: list[Scored] = field(default_factory=list)
    not_run: int = 0  # Questions left out because the cost cap was reached.

    @property
    def metrics(self) -> dict[str, float]:
        return summarise(self.results)

    def by_tag(self) -> dict[str, dict[str, float]]:
        groups = {
            tag: [r for r in self.results if tag in r.tags] for tag in sorted({t for r in self.results for t in r.tags})
        }
        return {tag: {"questions": len(each)} | summarise(each) for tag, each in groups.items()}

    def values_of(self, metric: str) -> dict[str, float]:
        return {result.id: mean(result.values[metric]) for result in self.results if result.values.get(metric)}

    def summary(self) -> dict[str, Any]:
        failures = [{"id": r.id, "question": r.question, "stage": r.fault} for r in self.results if r.fault]
        counts = {"run": self.name, "mode": self.mode, "questions": len(self.results), "not_run": self.not_run}
        return counts | {"metrics": self.metrics, "by_tag": self.by_tag(), "failures": failures}

    def save(self, folder: Path) -> None:
        write_atomically(folder / f"{self.name}.json", json.dumps(asdict(self), ensure_ascii=False))

    @classmethod
    def load(cls, folder: Path, name: str, modes: tuple[str, ...]) -> "EvalRun":
        path = next((each for each in (folder / f"{name}.json", Path(name)) if each.is_file()), None)
        if not path:
            saved = sorted((each.stem for each in folder.glob("*.json")), reverse=True)
            raise UsageError(Message("unknown_run", name=name, hint=suggestion(name, [*modes, *saved])))
        try:
            data = json.loads(path.read_bytes())
            return cls(**data | {"results": [Scored(**result) for result in data["results"]]})
        except (ValueError, TypeError, KeyError) as error:
            raise UsageError(Message("not_a_run", path=path)) from error


def compare(before: EvalRun, after: EvalRun) -> dict[str, Any]:
    """Paired by question, which gives a narrower interval than two separate ones would."""
    earlier = {result.id: result for result in before.results}
    pairs = [(earlier[r.id], r) for r in after.results if r.id in earlier and earlier[r.id].question == r.question]
    if not pairs:
        raise UsageError(Message("runs_disjoint", name=before.name, other_name=after.name))
    metrics = {}
    for name in QUALITY:
        both = [
            (mean(old.values[name]), mean(new.values[name]))
            for old, new in pairs
            if old.values.get(name) and new.values.get(name)
        ]
        if both:
            olds, news = (round(float(mean(side)), 3) for side in zip(*both, strict=True))
            metrics[name] = {
                "before": olds,
                "after": news,
                "change": round(news - olds, 3),
                "interval": interval([n - o for o, n in both]),
            }
    return {
        "before": before.name,
        "after": after.name,
        "questions": len(pairs),
        "metrics": metrics,
        "better": [
            {"id": new.id, "question": new.question, "stage": old.fault}
            for old, new in pairs
            if old.fault and not new.fault
        ],
        "worse": [
            {"id": new.id, "question": new.question, "stage": new.fault}
            for old, new in pairs
            if new.fault and not old.fault
        ],
    }
