"""Whether a claimed figure is an honest rounding of one in the source."""

import re
from decimal import ROUND_HALF_UP, Decimal, InvalidOperation

from feedask.text.figures import Figure, figures
from feedask.text.terms import fold
from feedask.text.units import UNITS, is_same_unit

TOLERANCE = Decimal("0.1")
_HEDGES = {
    "above": r"more than|over|above|at least|超过?|逾|至少",
    "below": r"nearly|almost|less than|fewer than|under|将?近|不[到足]",
    "near": r"about|around|roughly|approximately|some|close to|~|大?约|大概",
}


def rounded_from(figure: Figure, claim: str, theirs: list[Figure]) -> Figure | None:
    """The source's figure that this one stands for: "nearly 9,000" or "8.8 thousand" for 8,833."""
    value = _value(figure)
    if value is None or figure.is_label:
        return None
    hedge = _hedge(figure, claim)
    for other in theirs:
        exact = _value(other)
        is_comparable = is_same_unit(figure.unit, other.unit) or not {figure.unit, other.unit} & UNITS.keys()
        if exact and not other.is_label and is_comparable and _rounds_to(exact, value, figure.written, hedge):
            return other
    return None


def with_half_in_figures(claim: str, sources: list[str]) -> str:
    """Where no source says "half", a claim's "nearly half" has been worked out, and is checked as a percentage."""
    if any("half" in text.lower() for text in sources):
        return claim
    return re.sub(r"(?i)\b(nearly|almost|about|roughly|over|than) half\b(?! an? )", r"\1 50%", claim)


def is_worked_out(figure: Figure, claim: str, sentences: list[str]) -> bool:
    """Whether it is a percentage, and one of a sentence's two counts is that share of the other."""
    value = _value(figure)
    if figure.unit != "%" or not value:
        return False
    for sentence in sentences:
        amounts = (_value(each) for each in figures(sentence) if not each.is_label and each.unit != "%")
        counts = sorted(filter(None, amounts))
        if len(counts) == 2 and counts[0] < counts[1]:
            share = 100 * counts[0] / counts[1]
            if _rounds_to(share, value, f"{figure.written}%", _hedge(figure, claim)):
                return True
    return False


def _value(figure: Figure) -> Decimal | None:
    try:
        return Decimal(figure.key) if figure.is_exact else None
    except InvalidOperation:  # A date or a version.
        return None


def _hedge(figure: Figure, claim: str) -> str | None:
    before, _, after = fold(claim).partition(figure.written)
    if re.search("[多余]", figure.written + after[:1]):
        return "above"
    if "左右" in after[:5]:
        return "near"
    return next((name for name, words in _HEDGES.items() if re.search(rf"(?:{words}) ?[$€£¥]?$", before)), None)


def _rounds_to(exact: Decimal, value: Decimal, written: str, hedge: str | None) -> bool:
    is_close = abs(exact - value) <= exact * TOLERANCE
    is_rounder = len(value.normalize().as_tuple().digits) < len(exact.normalize().as_tuple().digits)
    if hedge and is_rounder:
        return is_close and {"above": exact > value, "below": exact < value, "near": True}[hedge]
    # With no hedge, only decimals may go: 1.2 million for 1,234,567, but not 1,200 for 1,234.
    has_decimals = not written.replace(",", "").isdecimal() or exact != exact.to_integral()
    return is_rounder and has_decimals and is_close and exact.quantize(value.normalize(), ROUND_HALF_UP) == value
