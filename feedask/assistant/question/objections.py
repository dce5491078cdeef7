"""Tell a correction of the last answer from a complaint about it, or from another question."""

import re

from feedask.assistant.answer import Answer
from feedask.assistant.question.wording import expected_by
from feedask.text.figures import figures
from feedask.text.words import content_terms

_OBJECTION = re.compile(
    r"(?:(?:no|nope)[,.!]? )?(?:(?:that|this|it)(?:['’]?s| is) (?:wrong|incorrect|not (?:right|correct|true))"
    r"|wrong(?=[,.:!]|$))"
    r"|correction:|(?:不[对對]|你?[说說]?[错錯]了|更正)(?=[\W是应應其]|$)",
    re.IGNORECASE,
)
_DENIAL = re.compile(r"(?:no|nope|actually)(?=[,.!]| it\b)|不是?(?=[，,])", re.IGNORECASE)
_LEAD_IN = re.compile(
    r"[\s,.;:!，。：！—-]*(?:it(?:['’]s| is| was| should be)(?: actually)? |(?:应该|應該|其实|其實)?是)?\s*",
    re.IGNORECASE,
)
# Asking again, or saying what was meant, gives no fact.
_NO_FACT = re.compile(
    r"\b(?:again|retry|I (?:meant?|asked|was asking|want))\b|[?？]$|再[试找查搜]|重新|我[说问指]的|我是[说问]",
    re.IGNORECASE,
)


def corrected_value(text: str, last: Answer) -> str | None:
    """What the user says is right. Empty if they only say that it is wrong, and None if this is no correction."""
    objection, denial = _OBJECTION.match(text), _DENIAL.match(text)
    opening = objection or denial
    if not opening and not last.context.awaits_correction:
        return None
    rest = text[opening.end() :] if opening else text
    value = _LEAD_IN.sub("", rest, count=1).rstrip(".。!！ ")
    if _NO_FACT.search(value):
        is_only_a_complaint = objection and not set(content_terms(_NO_FACT.sub(" ", value))) - {"tri"}
        return "" if is_only_a_complaint else None
    if not opening and expected_by(text) and not figures(text):
        return None
    if not content_terms(value):
        return "" if objection else None
    return value
