"""Tell the kinds of request apart, by a linear model over their wording. `bench/fit_kinds.py` fits it."""

import json
import math
import re
from functools import cache
from itertools import combinations, pairwise
from pathlib import Path

from feedask.assistant.question.parsed import Kind
from feedask.text.terms import is_cjk, terms
from feedask.text.words import request_sort, subject_of, words_of

KINDS_FILE = Path(__file__).with_name("kinds.json")
FITTED = (Kind.FACT, Kind.FIND, Kind.LIST, Kind.COUNT, Kind.SUMMARY, Kind.TOPIC, Kind.COMPARE)
LIKELY_A_FACT = 0.45  # A fact's way of answering can also give leads, so it gets the benefit of the doubt.
SURE = 0.4
_STAND_INS = {"feedname": "source", "sometime": "time"}


@cache
def _weights() -> dict[str, list[float]]:
    fitted: dict[str, list[float]] = json.loads(KINDS_FILE.read_bytes())
    return fitted


def features(wording: str, expects: str) -> set[str]:
    """`wording` has "feedname" for each source or author that the question names, and "sometime" for each period."""
    words = words_of(wording)
    pairs = (" ".join(pair) for pair in pairwise(["<", *words, ">"]))
    characters = (f"~{character}" for word in words if is_cjk(word) for character in word)
    stems = (f"~{term}" for word in words if word.isascii() for term in terms(word))
    sorts = sorted(filter(None, {_STAND_INS.get(word) or request_sort(word) for word in words}))
    together = (f"&{one} {other}" for one, other in combinations(["", f"={expects}", *sorts], 2))
    size = min(len(subject_of(re.sub("feedname|sometime", " ", wording)).split()), 6)
    return {"", f"#{size}", f"@{min(words.count('feedname'), 2)}", *together, *words, *pairs, *characters, *stems}


def chances(found: set[str], weights: dict[str, list[float]]) -> dict[Kind, float]:
    rows = [weights[feature] for feature in found if feature in weights]
    # A set's order differs between runs, and would tip a plain sum where two kinds tie.
    scores = [math.fsum(column) for column in zip(*rows, strict=True)]
    odds = [math.exp(score - max(scores)) for score in scores]
    return {kind: each / sum(odds) for kind, each in zip(FITTED, odds, strict=True)}


def choose_kind(found: set[str], weights: dict[str, list[float]] | None = None) -> Kind:
    chance = chances(found, weights or _weights())
    best = max(chance, key=chance.__getitem__)
    if chance[Kind.FACT] >= LIKELY_A_FACT or best is Kind.FACT:
        return Kind.FACT
    # In doubt, give the articles.
    return best if chance[best] >= SURE else max((Kind.FIND, Kind.LIST, Kind.TOPIC), key=chance.__getitem__)
