"""Does a passage support a claim? Code judges its figures, links and quoted words, and a model its meaning.

This is evidence, not proof. See docs/verifier.md.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from feedask.assistant.answer import Check, Checker
from feedask.assistant.checking import rules
from feedask.assistant.checking.comparison import Cited, Comparison
from feedask.assistant.checking.entailment import entailment_fault, relevant_lines
from feedask.assistant.checking.polarity import is_negated
from feedask.assistant.checking.rules import Fault
from feedask.assistant.checking.word_check import tied_run, word_fault
from feedask.text.figures import figure_keys
from feedask.text.quotable import is_question
from feedask.text.terms import fold, squash, terms
from feedask.text.words import subject_of

if TYPE_CHECKING:
    from feedask.models.local import Models

MAX_CLAIM_LENGTH = 3000


@dataclass
class Verdict:
    fault: Fault | None
    checked: Check = Check.SUPPORTED
    checker: Checker = Checker.NONE  # What judged its meaning. None did if it was settled by form alone.
    quotes: dict[int, str] = field(default_factory=dict)  # By the position of each passage that really bears on it.


def verify(
    claim: str, cited: Sequence[Cited], question: str = "", anchor: str = "", models: "Models | None" = None
) -> Verdict:
    """`anchor` is the source's own words, as a writer may give them beside a translation."""
    if len(claim) > MAX_CLAIM_LENGTH:
        return Verdict(Fault("too_long"))
    pair = Comparison(claim, cited)
    if settled := by_form(pair):
        return settled
    fault = entailment_fault(pair, models) if models else word_fault(pair, question, anchor)
    checker = Checker.ENTAILMENT if models else Checker.WORDS
    if not pair.is_translation:
        return Verdict(fault, Check.SUPPORTED, checker, pair.quotes())
    return Verdict(fault, Check.TRANSLATED, checker, _originals(pair, anchor, models))


def by_form(pair: Comparison) -> Verdict | None:
    """The verdict, if no model is needed for it."""
    if not pair.lines or not squash(pair.claim):
        return Verdict(Fault("uncovered"))
    for rule in (rules.missing_link, rules.missing_figure, rules.other_unit, rules.missing_quotation):
        if fault := rule(pair):
            return Verdict(fault)
    for run, _ in pair.runs(3):
        if squash(run.text) == squash(pair.claim) and is_question(run.text) == is_question(pair.claim):
            return Verdict(None, Check.VERBATIM, quotes={run.passage: run.text})
    if quotes := _naming_articles(pair) or _bare_figure(pair):
        return Verdict(None, Check.SUPPORTED, quotes=quotes)
    return None if pair.terms else Verdict(Fault("uncovered"))


def _naming_articles(pair: Comparison) -> dict[int, str]:
    """For a sentence that only names articles, with their titles, authors, sources or dates."""
    named = {
        n: each.title for n, each in enumerate(pair.cited) if each.title and squash(each.title) in squash(pair.claim)
    }
    rest = fold(pair.words)
    for title in named.values():
        rest = rest.replace(fold(title).strip(".。"), " ")
    credits = set(terms(" ".join(each.about for each in pair.cited))) | pair.spelled
    return named if credits.issuperset(terms(subject_of(rest))) and not is_negated(rest) else {}


def _bare_figure(pair: Comparison) -> dict[int, str]:
    """For a reply such as "5,000 yuan", which claims nothing but what the rules have just checked."""
    figure_terms = pair.spelled.union(*(terms(figure.unit) for figure in pair.figures))
    if not pair.figures or not figure_terms.issuperset(pair.terms) or is_negated(pair.words):
        return {}
    keys = {figure.key for figure in pair.figures}
    line = next((line for line in pair.lines if keys <= figure_keys(line.text)), None)
    return {line.passage: line.text} if line else {}


def _originals(pair: Comparison, anchor: str, models: "Models | None") -> dict[int, str]:
    if run := tied_run(pair, anchor):
        return {run.passage: run.text}
    if not models:  # Nothing says which sentence it is, so the reader is shown them all.
        return {n: each.text.strip() or each.title for n, each in enumerate(pair.cited)}
    return {line.passage: line.text for line in reversed(relevant_lines(pair, pair.words, models))}
