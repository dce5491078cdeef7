"""Linear models over named signals. `bench/fit.py` fits them, and docs/quality.md says on what."""

import json
import math
from functools import cache
from pathlib import Path

Signals = dict[str, float]
WEIGHTS_FILE = Path(__file__).with_name("weights.json")


@cache
def weights() -> dict[str, Signals]:
    fitted: dict[str, Signals] = json.loads(WEIGHTS_FILE.read_bytes())
    return fitted


def chance(odds: float) -> float:
    """From log-odds."""
    return 1 / (1 + math.exp(-max(odds, -50)))


def score(model: str, signals: Signals) -> float:
    return sum(weight * signals.get(name, 0) for name, weight in weights()[model].items())


def threshold(model: str) -> float:
    """The score above which the model says yes."""
    return weights()["thresholds"].get(model, 0)
