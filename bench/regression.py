"""Small regularised fits in numpy, for the weights in feedask/assistant/weights.json."""

import json
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from feedask.assistant.weights import WEIGHTS_FILE, Signals, weights

Array = NDArray[np.float64]
FOLDS = 5


def matrix(rows: Sequence[Signals], names: Sequence[str]) -> Array:
    return np.array([[row.get(name, 0) for name in names] for row in rows], float)


def logistic(x: Array, y: Array, share: Array, penalty: float) -> Array:
    """Newton's method. `share` is each row's weight."""
    w, share = np.zeros(x.shape[1]), share / share.sum()
    for _ in range(30):
        p = 1 / (1 + np.exp(-x @ w))
        curvature = (x.T * (share * p * (1 - p))) @ x + penalty * np.eye(len(w))
        w -= np.linalg.solve(curvature, x.T @ (share * (p - y)) + penalty * w)
    return w


def monotone(x: Array, y: Array, share: Array, penalty: float, names: Sequence[str]) -> Array:
    """A logistic fit in which no signal counts against its meaning: one that would is dropped, the worst first."""
    used, w = np.ones(len(names), bool), np.zeros(len(names))
    is_signed = np.array([name != "bias" for name in names])
    while True:
        w[:], w[used] = 0, logistic(x[:, used], y, share, penalty)
        if (w * is_signed).min() >= 0:
            return w
        used[(w * is_signed).argmin()] = False


def listwise(lists: Sequence[tuple[Array, Array, float]], penalty: float) -> Array:
    """Weights under which a softmax over each list puts the most on its right rows. Each list has a weight too."""
    w, total = np.zeros(lists[0][0].shape[1]), sum(share for _, _, share in lists)
    for _ in range(12):
        gradient, curvature = penalty * w, penalty * np.eye(len(w))
        for x, is_right, share in lists:
            p = np.exp(x @ w - (x @ w).max())
            p /= p.sum()
            centred = x - p @ x
            gradient = gradient - share / total * (p * is_right) @ centred / (p @ is_right)
            curvature = curvature + share / total * (centred.T * p) @ centred
        w = w - np.linalg.solve(curvature, gradient)
    return w


def held_out(x: Array, fit: Callable[[NDArray[np.bool_]], Array], fold: NDArray[np.int64]) -> Array:
    """Each row's score under weights that were fitted without its fold."""
    scores = np.zeros(len(x))
    for n in set(fold):
        scores[fold == n] = x[fold == n] @ fit(fold != n)
    return scores


def save(model: str, names: Sequence[str], w: Array) -> None:
    _write(model, {name: round(float(value), 2) for name, value in zip(names, w, strict=True) if abs(value) >= 0.02})


def save_thresholds(levels: dict[str, float]) -> None:
    _write("thresholds", weights()["thresholds"] | levels)


def _write(model: str, values: Signals) -> None:
    weights.cache_clear()
    weights()[model] = values
    lines = (f"  {json.dumps(name)}: {json.dumps(each, sort_keys=True)}" for name, each in sorted(weights().items()))
    WEIGHTS_FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n")
