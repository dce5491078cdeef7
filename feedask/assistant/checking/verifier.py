"""Does a passage support a claim? Rules rule it out, and a fitted measure of shared content rules it in.

This is evidence, not proof: it compares words and numbers, and does not understand them. See docs/verifier.md.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from feedask.assistant.checking import rules
from feedask.assistant.checking.comparison import Cited, Comparison, Line
from feedask.assistant.checking.overlap import has_invention, shared_content
from feedask.assistant.checking.polarity import is_flipped, is_flipped_abroad
from feedask.assistant.checking.rules import Fault
from feedask.assistant.weights import Signals, score
from feedask.text.figures import figure_keys
from feedask.text.terms import squash, terms
from feedask.text.words import names

if TYPE_CHECKING:
    from feedask.models.local import Models

MAX_CLAIM_LENGTH = 3000
SAME_MEANING, UNRELATED_MEANING = 0.75, 0.45  # Cosine of a translation and its original.
MIN_ANCHOR_BYTES = 12
IN_ANY_LANGUAGE = (rules.missing_link, rules.missing_figure, rules.other_unit, rules.missing_name)
IN_ONE_LANGUAGE = (rules.missing_quotation, rules.misplaced_figure, rules.other_subject)


@dataclass
class Verdict:
    fault: Fault | None
    checked: str = "supported"
    quotes: dict[int, str] = field(default_factory=dict)  # By the position of each passage that really bears on it.
    strength: float = 0


def verify(
    claim: str, cited: Sequence[Cited], question: str = "", anchor: str = "", models: "Models | None" = None
) -> Verdict:
    """`anchor` is the source's own words, as a writer gives them beside a translation."""
    if len(claim) > MAX_CLAIM_LENGTH:
        return Verdict(Fault("too_long"))
    pair = Comparison(claim, cited)
    if fault := first_fault(pair, question):
        return Verdict(fault)
    if pair.is_translation:
        return _translation(pair, anchor, models)
    quotes = pair.quotes()
    if any(squash(quote) == squash(pair.claim) for quote in quotes.values()):
        return Verdict(None, "verbatim", quotes, math.inf)
    strength = score("claim.zh" if pair.is_chinese else "claim.en", signals(pair))
    return Verdict(None if strength > 0 else Fault("uncovered"), "supported", quotes, strength)


def first_fault(pair: Comparison, question: str) -> Fault | None:
    if not pair.lines or not pair.terms:
        return Fault("uncovered")
    for rule in IN_ANY_LANGUAGE if pair.is_translation else IN_ANY_LANGUAGE + IN_ONE_LANGUAGE:
        if fault := rule(pair):
            return fault
    if pair.is_translation:
        return None
    if is_flipped(pair.words, [line.text for line in pair.ranked[:4]]):
        return Fault("negation")
    # An answer may repeat the question's words. Its names have had to be in the source all the same.
    known, closest = pair.known | set(terms(question)), pair.ranked[0].terms | pair.spelled
    return Fault("uncovered") if has_invention(pair.words, known, closest, pair.is_chinese) else None


def signals(pair: Comparison) -> Signals:
    return shared_content(pair.words, pair.known, [line.terms | pair.context for line in pair.ranked[:50]])


def _translation(pair: Comparison, anchor: str, models: "Models | None") -> Verdict:
    """Words cannot be compared across languages, so something else must tie the claim to a sentence or two."""
    needed = {figure.key for figure in pair.figures if figure.is_exact} - pair.about_keys
    # A year, or the 1.22 of "Go 1.22", is shared by too much to tie anything.
    telling = {f.key for f in pair.figures if f.is_exact and (not f.is_label or f.key.startswith("day:"))}
    runs = pair.runs(2 if len(needed) > 1 else 1)
    meanings = [0.0] * len(runs)
    if models:
        vectors = models.embed([pair.words, *(run.text for run, _ in runs)])
        meanings = list(map(float, vectors[1:] @ vectors[0]))
    ties = []
    for (run, count), meaning in zip(runs, meanings, strict=True):
        keys, is_anchored = figure_keys(run.text), _has_anchor(run, anchor)
        if needed <= keys and (is_anchored or telling & keys or meaning >= SAME_MEANING):
            ties.append((is_anchored + len(telling & keys) + meaning - count / 2, meaning, run))
    strength, meaning, run = max(ties, key=lambda tie: tie[0], default=(0, 0, pair.lines[0]))
    if not ties or (models and meaning < UNRELATED_MEANING):
        return Verdict(Fault("untied"))
    if is_flipped_abroad(pair.words, run.text):
        return Verdict(Fault("negation"))
    return Verdict(rules.swapped_figure(pair.figures, run.text), "translated", {run.passage: run.text}, strength)


def _has_anchor(line: Line, anchor: str) -> bool:
    given, own = squash(anchor), squash(line.text)
    says_enough = len(given.encode()) >= MIN_ANCHOR_BYTES and len(terms(anchor)) > len(names(f"of {anchor}"))
    return says_enough and (given in own or (len(line.terms) > 3 and own in given))
