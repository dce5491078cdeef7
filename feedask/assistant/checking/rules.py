"""Faults that rule a claim out, whatever else it shares with its source."""

import re
from typing import NamedTuple

from feedask.assistant.checking.comparison import Comparison
from feedask.assistant.checking.live_links import LINK
from feedask.assistant.checking.overlap import without_filler
from feedask.assistant.checking.polarity import clauses
from feedask.text.figures import Figure, figures
from feedask.text.plain import shorten
from feedask.text.terms import CJK_RUN, fold, squash, terms
from feedask.text.units import CURRENCIES, UNITS, is_same_unit
from feedask.text.words import content_terms, names

_QUOTED = re.compile(r'"([^"]+)"|“([^”]+)”|「([^」]+)」')
_SIGNED = re.compile(r"([a-z]+ |[\u4e00-\u9fff])([-−]?)(\d[\d.]*\d|\d)")


class Fault(NamedTuple):
    kind: str  # A key of the phrases.
    what: str = ""


def missing_link(pair: Comparison) -> Fault | None:
    return next((Fault("link") for link in LINK.findall(pair.claim) if link.lower() not in pair.source.lower()), None)


def missing_quotation(pair: Comparison) -> Fault | None:
    if pair.is_translation:
        return None
    pieces = (piece for quoted in _QUOTED.findall(pair.words) for piece in re.split(r"…|\.\.\.", "".join(quoted)))
    return next(
        (Fault("quotation", shorten(piece, 60)) for piece in pieces if squash(piece) not in squash(pair.source)), None
    )


def absent_figure(claimed: list[Figure], keys: set[str]) -> Fault | None:
    for figure in claimed:
        # The source may have the day as the end of a range: "May 4-6".
        is_range_end = figure.key.startswith("day:") and figure.key.partition("-")[2] in keys
        if figure.is_exact and figure.key not in keys and not is_range_end:
            return Fault("date" if ":" in figure.key else "number", figure.written)
    return None


def missing_figure(pair: Comparison) -> Fault | None:
    if not pair.figures:
        return None
    return absent_figure(pair.figures, pair.keys) or _other_sign(pair)


def _other_sign(pair: Comparison) -> Fault | None:
    """A minus that the source lacks after the same word, or the reverse."""
    is_negative = {(word, digits): bool(sign) for word, sign, digits in _SIGNED.findall(fold(pair.source))}
    for word, sign, digits in _SIGNED.findall(fold(pair.words)):
        if is_negative.get((word, digits), bool(sign)) != bool(sign):
            return Fault("number", sign + digits)
    return None


def other_unit(pair: Comparison) -> Fault | None:
    """Hours for minutes, or a currency other than those that the source names."""
    for figure in (each for each in pair.figures if each.unit in UNITS and not each.is_label):
        units = {other.unit for other in pair.source_figures if other.key == figure.key}
        named = [unit for unit, pattern in CURRENCIES.items() if re.search(pattern, fold(pair.source))]
        is_foreign = figure.unit in CURRENCIES and named and not any(is_same_unit(unit, figure.unit) for unit in named)
        is_absent = units and not any(is_same_unit(figure.unit, unit) for unit in units)
        if is_absent and (units <= UNITS.keys() or is_foreign):
            return Fault("unit", figure.written)
    return None


def swapped_figure(claimed: list[Figure], sentence: str) -> Fault | None:
    """Catches "40 dead" where the sentence has "12 dead and 40 injured"."""
    theirs = figures(sentence)
    for figure in claimed:
        rivals = {other.key for other in theirs if other.unit == figure.unit and other.is_exact}
        if figure.is_amount and rivals and figure.key not in rivals:
            return Fault("misplaced", figure.written)
    return None


def misplaced_figure(pair: Comparison) -> Fault | None:
    """Each clause's figures must stand in the sentence that its words come from."""
    if not pair.figures:
        return None
    for clause in clauses(pair.words):
        words = {term for term in content_terms(clause) if not term[0].isdigit()}
        shared = [len(words & line.terms) for line in pair.lines]
        most, claimed = max(shared), pair.figures_in(clause)
        homes = [line for line, count in zip(pair.lines, shared, strict=True) if count == most > len(words) / 2]
        faults = [swapped_figure(claimed, line.text) for line in homes]
        if faults and all(faults):
            return faults[0]
    return None


def absent_names(claim: str, known: set[str], source: str) -> list[str]:
    """The claim's names that the source lacks. An acronym may stand there spelled out, but for its last word: CEO."""
    initials = "".join(re.findall(r"\b(?!(?:of|and|the|for|on)\b)[A-Za-z]", source)).upper()
    return [
        name
        for name in names(claim)
        if len(name) > 1
        and not known.issuperset(terms(name))
        and not (len(name) > 5 and squash(name) in squash(source))
        and not figures(f"in {name}")
        and not (name.rstrip("s").isupper() and name.rstrip("s")[: max(len(name) - 1, 2)] in initials)
    ]


def missing_name(pair: Comparison) -> Fault | None:
    absent = absent_names(pair.words, pair.known, pair.source)
    # A Chinese source has its own spelling for all but the likes of iPhone.
    if pair.is_translation and not pair.is_chinese:
        absent = [name for name in absent if not name[1:].islower() and not name.isupper()]
    return next((Fault("name", name) for name in absent), None)


def other_subject(pair: Comparison) -> Fault | None:
    """A sentence that is the source's but for its first word. No capital tells a name there, in either language."""
    return _other_chinese_subject(pair) if pair.is_chinese else _other_english_subject(pair)


def _other_chinese_subject(pair: Comparison) -> Fault | None:
    closest, claim = pair.ranked[0], fold(pair.words)
    opening = CJK_RUN.match(claim)
    length = next((n for n, char in enumerate(opening[0]) if char in fold(pair.source)), 0) if opening else 0
    subject, rest = claim[:length], claim[length:]
    is_new = length > 1 and bool(content_terms(without_filler(subject)))
    goes_on_alike = rest[:2] in fold(closest.text)[2:8]
    rest_terms = content_terms(rest)
    is_copied = sum(term in closest.terms for term in rest_terms) >= len(rest_terms) * 0.8
    return Fault("name", subject) if is_new and goes_on_alike and is_copied else None


def _other_english_subject(pair: Comparison) -> Fault | None:
    closest = pair.ranked[0]
    own, theirs = (re.match(r"(?:The )?([A-Z][a-z]+)", text) for text in (pair.words, closest.text))
    if own and theirs and content_terms(without_filler(own[1])) and not pair.known.issuperset(terms(own[1])):
        is_name = content_terms(theirs[1]) and not re.search(rf"\b{theirs[1].lower()}\b", pair.source)
        if is_name and theirs[1] not in pair.words and closest.terms.issuperset(pair.terms[1:]):
            return Fault("name", own[1])
    return None
