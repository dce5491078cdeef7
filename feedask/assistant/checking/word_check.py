"""The check that stands where no model reads: does the source have the claim's words, names and negations?"""

from feedask.assistant.checking import rules
from feedask.assistant.checking.comparison import Comparison, Stretch
from feedask.assistant.checking.overlap import has_invention, shared_content, without_filler
from feedask.assistant.checking.polarity import is_flipped, is_negated
from feedask.assistant.checking.rules import Fault
from feedask.assistant.weights import Signals, score
from feedask.text.figures import figure_keys
from feedask.text.terms import squash, terms
from feedask.text.words import content_terms, names, words_of

MIN_ANCHOR_BYTES = 12


def word_fault(pair: Comparison, question: str, anchor: str) -> Fault | None:
    if fault := first_word_fault(pair, question):
        return fault
    if pair.is_translation:
        run = tied_run(pair, anchor)
        if not run:
            return Fault("untied")
        is_flipped_abroad = is_negated(pair.words) and not is_negated(run.text)
        return Fault("negation") if is_flipped_abroad else rules.swapped_figure(pair.figures, run.text)
    is_covered = score("claim.zh" if pair.is_chinese else "claim.en", overlap_signals(pair)) > 0
    return None if is_covered else _uncovered(pair)


def first_word_fault(pair: Comparison, question: str) -> Fault | None:
    if fault := rules.missing_name(pair):
        return fault
    if pair.is_translation:
        return None
    if fault := rules.misplaced_figure(pair) or rules.other_subject(pair):
        return fault
    if is_flipped(pair.words, [line.text for line in pair.ranked[:4]]):
        return Fault("negation")
    # An answer may repeat the question's words. Its names have had to be in the source all the same.
    known, closest = pair.known | set(terms(question)), pair.ranked[0].terms | pair.spelled
    return _uncovered(pair) if has_invention(pair.words, known, closest, pair.is_chinese) else None


def _uncovered(pair: Comparison) -> Fault:
    absent = [word for word in words_of(without_filler(pair.words)) if not pair.known.issuperset(content_terms(word))]
    return Fault("lacks_words", ", ".join(absent[:6])) if absent else Fault("uncovered")


def overlap_signals(pair: Comparison) -> Signals:
    return shared_content(pair.words, pair.known, [line.terms | pair.context for line in pair.ranked[:50]])


def tied_run(pair: Comparison, anchor: str) -> Stretch | None:
    """Words cannot be compared across languages, so a figure or the writer's anchor must tie it to its source."""
    needed = {figure.key for figure in pair.figures if figure.is_exact} - pair.about_keys
    # A year, or the 1.22 of "Go 1.22", is shared by too much to tie anything.
    telling = {f.key for f in pair.figures if f.is_exact and (not f.is_label or f.key.startswith("day:"))}
    ties = []
    for run, count in pair.runs(2 if len(needed) > 1 else 1):
        keys, is_anchored = figure_keys(run.text), _has_anchor(run, anchor)
        if needed <= keys and (is_anchored or telling & keys):
            ties.append((is_anchored + len(telling & keys) - count / 2, run))
    return max(ties, key=lambda tie: tie[0])[1] if ties else None


def _has_anchor(line: Stretch, anchor: str) -> bool:
    given, own = squash(anchor), squash(line.text)
    says_enough = len(given.encode()) >= MIN_ANCHOR_BYTES and len(terms(anchor)) > len(names(f"of {anchor}"))
    return says_enough and (given in own or (len(line.terms) > 3 and own in given))
