"""Fit the verifier's weights, and print cross-validated figures.

    python -m bench.fit_claims FOLDER

FOLDER holds en.jsonl.gz and zh.jsonl.gz, with lines of {question, claim, passages, supported}.
"""

import gzip
import json
import sys
import zlib
from collections import Counter
from pathlib import Path

import numpy as np

from bench.regression import FOLDS, held_out, matrix, monotone, save
from feedask.assistant.checking.comparison import Cited, Comparison
from feedask.assistant.checking.verifier import first_fault, signals

PENALTY = 0.001
# Rules reject some true claims before the weights see them. The threshold keeps this share of all true ones.
KEPT = {"en": 0.735, "zh": 0.89}


def fit(folder: Path, language: str) -> None:
    with gzip.open(folder / f"{language}.jsonl.gz", "rt", encoding="utf-8") as file:
        records = list(map(json.loads, file))
    checks = [Comparison(each["claim"], list(map(Cited, each["passages"]))) for each in records]
    faults = [first_fault(check, each["question"]) for check, each in zip(checks, records, strict=True)]
    y, passes = np.array([each["supported"] for each in records]), np.array([not fault for fault in faults])
    print(
        language,
        "rules:",
        Counter((f.kind, bool(label)) for f, label in zip(faults, y, strict=True) if f),
    )
    rows = [signals(check) if ok else {} for check, ok in zip(checks, passes, strict=True)]
    names = sorted({name for row in rows for name in row})
    x = matrix(rows, names)

    def weights_from(used: np.ndarray) -> np.ndarray:
        w = monotone(x[used & passes], y[used & passes], np.ones((used & passes).sum()), PENALTY, names)
        true_scores = np.where(passes, x @ w, -1e9)[used & y]
        w[names.index("bias")] -= np.quantile(true_scores, 1 - KEPT[language])
        return w

    fold = np.array([zlib.crc32(each["question"].encode()) % FOLDS for each in records])
    accepted = (held_out(x, weights_from, fold) > 0) & passes
    kept, caught = accepted[y].mean(), 1 - accepted[~y].mean()
    print(f"{language} in held-out folds: kept {kept:.3f}, caught {caught:.3f}, balanced {(kept + caught) / 2:.3f}")
    save(f"claim.{language}", names, weights_from(np.ones(len(y), bool)))


if __name__ == "__main__":
    for each in KEPT:
        fit(Path(sys.argv[1]), each)
