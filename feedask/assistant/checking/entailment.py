"""Let the local entailment model judge whether a claim follows from its source."""

import math
import re
from collections import Counter
from typing import TYPE_CHECKING

from feedask.assistant.checking import rules
from feedask.assistant.checking.comparison import Cited, Comparison, Stretch
from feedask.assistant.checking.polarity import is_flipped
from feedask.assistant.checking.rules import Fault
from feedask.assistant.checking.word_check import overlap_signals
from feedask.assistant.weights import Signals, score, threshold
from feedask.text.figures import figure_keys
from feedask.text.quotable import needs_context
from feedask.text.terms import terms
from feedask.text.words import content_terms

if TYPE_CHECKING:
    from feedask.models.local import Models

WIDE_BYTES, NARROW_BYTES = 800, 330
FIRMLY_DENIED = -1.0  # As a signal: a chance of under 1% that it follows.
LONG_CLAIM_TERMS, CLAUSE_TERMS, MOST_CLAUSES = 10, 4, 1
_CLAUSE_END = re.compile(
    r"[;；，]|, (?=and |but |while |which |with |[a-z]+ing )"
    r"| (?=but |because |while |and (?:it|he|she|they|the|is|was|has|will) )"
)


def entailment_fault(pair: Comparison, models: "Models") -> Fault | None:
    signals, model = entailment_signals(pair, models), model_for_claim(pair)
    # Where a short claim has only the source's words, their order alone can be false, and word counts cannot tell.
    is_reordered = len(pair.terms) < LONG_CLAIM_TERMS and pair.known.issuperset(pair.terms)
    is_denied = is_reordered and max(signals["wide"], signals["narrow"]) < FIRMLY_DENIED
    if score(model, signals) > threshold(model) and not is_denied:
        return None
    return Fault("negation") if signals["not_contradicted"] < 0 else rules.missing_name(pair) or Fault("uncovered")


def model_for_claim(pair: Comparison) -> str:
    if pair.is_translation:
        return "entailed.translation"
    return "entailed.zh" if pair.is_chinese else "entailed.en"


def entailment_signals(pair: Comparison, models: "Models") -> Signals:
    """The model loses its way in a long premise and in a long claim, so it also gets a short one of each."""
    ranked = relevant_lines(pair, pair.words, models)
    wide, narrow = _premise(pair, ranked, WIDE_BYTES), _premise(pair, ranked, NARROW_BYTES)
    asked = [(wide, pair.words), (narrow, pair.words)]
    asked += [(_premise(pair, relevant_lines(pair, clause, models), NARROW_BYTES), clause) for clause in _clauses(pair)]
    distinct = list(dict.fromkeys(asked))
    judged = dict(zip(distinct, models.entail(distinct), strict=True))
    whole, close, *by_clause = (judged[each] for each in asked)
    best = max(whole.supports, close.supports)
    signals = {
        "bias": 1.0,
        "wide": whole.supports / 5,
        "narrow": close.supports / 5,
        "either": math.tanh(best / 3),
        "weakest_clause": min((clause.supports for clause in by_clause), default=best) / 5,
        "not_contradicted": -max(whole.contradicts, close.contradicts) / 5,
        "names_present": -bool(rules.missing_name(pair)),
    }
    if pair.is_translation:
        return signals
    is_negation_flipped = is_flipped(pair.words, [line.text for line in pair.ranked[:4]])
    by_rule = {"in_place": -bool(rules.misplaced_figure(pair)), "not_flipped": -is_negation_flipped}
    return overlap_signals(pair) | signals | by_rule


def relevant_lines(pair: Comparison, claim: str, models: "Models") -> list[Stretch]:
    """The source's sentences, best first. Each is chosen for what it adds to those before it."""
    lines = [line for line in pair.lines if line.span] or pair.lines
    if pair.is_translation:
        keys = figure_keys(claim)
        vector, *others = models.embed([claim, *(line.text for line in lines[:60])])
        worths = [
            float(vector @ other) + 0.2 * len(keys & figure_keys(line.text))
            for other, line in zip(others, lines, strict=False)
        ]
        return [lines[n] for n in sorted(range(len(worths)), key=lambda n: -worths[n])]
    counts = Counter(term for line in lines for term in line.terms)
    wanted = {term: 1 / math.sqrt(counts[term]) for term in content_terms(claim) if counts[term]}
    left, ranked = list(lines), list[Stretch]()
    while left and len(ranked) < 12:
        ranked.append(best := max(left, key=lambda line: sum(wanted.get(term, 0) for term in line.terms)))
        left.remove(best)
        wanted = {term: weight * 0.4 if term in best.terms else weight for term, weight in wanted.items()}
    return ranked


def _premise(pair: Comparison, ranked: list[Stretch], size: int) -> str:
    """The best sentences that fit, in their own order, each with the one that names its subject."""
    chosen: set[Stretch] = set()
    for line in ranked:
        place = pair.lines.index(line)
        needed = {line, *(pair.lines[place - 1 : place] if place and needs_context(line.text) else [])}
        if not chosen or sum(len(each.text.encode()) for each in chosen | needed) <= size:
            chosen |= needed
    pieces = []
    for n, cited in enumerate(pair.cited):
        if own := [line.text for line in pair.lines if line in chosen and line.passage == n]:
            pieces += [_byline(cited, pair), *own]
    return " ".join(filter(None, pieces))


def _byline(cited: Cited, pair: Comparison) -> str:
    """Its source, author and date, if the claim mentions any, and its title."""
    about = ", ".join(filter(None, cited.about.split("\n")))
    date = cited.published[:10] if any(figure.is_label for figure in pair.figures) else ""
    is_mentioned = date or set(terms(about)) & set(pair.terms)
    when = f" on {date}" if date else ""
    opening = f"{about} wrote{when}:" if is_mentioned and about else ""
    return f"{opening} {cited.title}.".strip() if cited.title else opening


def _clauses(pair: Comparison) -> list[str]:
    """Of a long claim, those that have least of the source's words."""
    scale = 2 if pair.is_chinese else 1
    if len(pair.terms) < LONG_CLAIM_TERMS * scale:
        return []
    found = [each.strip() for each in _CLAUSE_END.split(pair.words) if len(content_terms(each)) >= CLAUSE_TERMS * scale]

    def covered(clause: str) -> float:
        return sum(term in pair.known for term in content_terms(clause)) / len(content_terms(clause))

    return sorted(found, key=covered)[:MOST_CLAUSES] if len(found) > 1 else []
