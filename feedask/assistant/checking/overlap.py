"""Measure how much of a claim's content its source has."""

import math
import re
from collections.abc import Set
from itertools import groupby
from typing import NamedTuple

from feedask.assistant.checking.polarity import clauses
from feedask.assistant.weights import Signals
from feedask.text.terms import CJK_RUN, fold, is_cjk
from feedask.text.words import content_terms


class _Limits(NamedTuple):
    """In words for English, and in characters for Chinese."""

    clause: int  # A clause this long, with nothing from the source.
    gap: int  # So many in a row that the source lacks.
    short: int  # A claim this short has no word to spare, and needs `short_covered`.
    short_covered: float


ENGLISH, CHINESE = _Limits(2, 3, 6, 0.8), _Limits(4, 8, 14, 0.65)
PASSAGE_TERMS = 80
LEAST_COVERED, COPIED = 0.4, 0.9
# Words that join, hedge or attribute. A writer adds them freely, and they claim nothing.
_FILLER = re.compile(
    r"\b(?:according to|reports?|reported|says|said|states|notes|writes|additionally|furthermore|moreover"
    r"|therefore|overall|finally|similarly|meanwhile|instead|for (?:example|instance)|in addition|as well"
    r"|includ(?:es?|ing)|various|several|often|usually|typically|generally|specific(?:ally)?|important|known"
    r"|(?:give|make|take|provide|offer|bring|hold|get|put|use|come)s?|gave|made|took|got|came|total|currently|nearly|almost|roughly)\b"
    r"|根据|报道|表示|指出|此外|另外|同时|因此|所以|因为|由于|然而|但是|虽然|尽管|即使|如果|例如|比如|首先|其次|然后"
    r"|最后|并且|而且|从而|以及|或者|为了|通过|进行|可以|可能|能够|需要|应该|已经|曾经|包括|具有|存在|使得|导致|方面"
    r"|方式|情况|过程|相对|非常|主要|一般|通常|一[些个种定名款]|[这那该][个些种样款]?|[他她它你我]们?|其中?"
    r"|[在也和与及或而并还都就将对为于以等中时后上下是有会被把从到着之所较很更又则]"
)


def without_filler(claim: str) -> str:
    return _FILLER.sub(" ", fold(claim))


def _units(text: str, known: Set[str]) -> list[bool]:
    """For each content word and Chinese character of the text, whether the source has it with a neighbour."""
    folded, held = fold(text), list[bool]()
    content = _FILLER.sub(lambda filler: " " * len(filler[0]), folded)
    for run in re.finditer(rf"{CJK_RUN.pattern}|[^\s\u3041-\U0003134f]+", content):
        if run[1]:
            held += (
                folded[n : n + 2] in known or folded[max(n - 1, 0) : n + 1] in known
                for n in range(*run.span())
                if folded[n] not in "的了"
            )
        else:
            held += (term in known for term in content_terms(run[0]))
    return held


def _share(held: list[bool]) -> float:
    return sum(held) / len(held) if held else 1


def _longest_gap(held: list[bool]) -> int:
    return max((len(list(run)) for is_held, run in groupby(held) if not is_held), default=0)


def has_invention(claim: str, known: Set[str], closest: Set[str], is_chinese: bool) -> bool:
    """Whether much of the claim is new, or it copies one sentence and changes it or adds to it.

    The fitted weights would let these pass, since they learn from long, loose paraphrases of whole pages.
    """
    held, limits = _units(claim, known), CHINESE if is_chinese else ENGLISH
    is_copy = sum(_units(claim, closest)) >= COPIED * sum(held)
    by_clause = (_units(clause, known) for clause in clauses(claim))
    has_new_clause = any(len(units) >= limits.clause and not any(units) for units in by_clause)
    is_changed = len(held) <= limits.short and _share(held) < limits.short_covered
    return _share(held) < LEAST_COVERED or (
        is_copy and (has_new_clause or is_changed or _longest_gap(held) >= limits.gap)
    )


def shared_content(claim: str, known: Set[str], sentences: list[Set[str]]) -> Signals:
    """`sentences` has the terms of the source's sentences, those that share most with the claim first.

    Each signal is higher for a better supported claim.
    """
    held, own = _units(claim, known), content_terms(claim)
    parts = [clause for clause in clauses(claim) if len(content_terms(clause)) > 2] or [claim]
    by_clause = [_share(_units(clause, known)) for clause in parts]
    aligned = [
        max(len(part & each) for each in sentences) / (len(part) or 1)
        for part in (set(content_terms(each)) for each in parts)
    ]
    characters = {char for term in known if is_cjk(term) for char in term}
    return {
        "bias": 1,
        "covered": _share(held),
        "in_one_sentence": _share(_units(claim, sentences[0])),
        "in_three_sentences": _share(_units(claim, set().union(*sentences[:3]))),
        "clauses_in_one_sentence": sum(aligned) / len(aligned),
        "clauses_adrift": -sum(share < 0.3 for share in aligned),
        "worst_clause": min(by_clause),
        "last_clause": by_clause[-1],
        "second_half": _share([term in known for term in own[len(own) // 2 :]]),  # Where a sentence has its news.
        "present": math.log1p(len(known & set(own))),
        "longest_gap": -math.log1p(_longest_gap(held)),
        "new_characters": -math.log1p(
            sum(char not in characters for char in "".join(CJK_RUN.findall(without_filler(claim))))
        ),
        # A long source has many of any claim's words by chance.
        "long_source": -math.log(max(len(known) / PASSAGE_TERMS, 1)),
    }
