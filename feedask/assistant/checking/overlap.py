"""Measure how much of a claim's content its source has."""

import math
import re
from collections.abc import Set
from itertools import groupby, pairwise

from feedask.assistant.checking.rules import clauses
from feedask.assistant.weights import Signals
from feedask.text.terms import CJK_RUN, fold, is_cjk, terms
from feedask.text.words import content_terms

# Words that join, hedge or attribute. A writer adds them freely, and they claim nothing.
_FILLER = re.compile(
    r"\b(?:according to|reports?|reported|says|said|states|notes|writes|additionally|furthermore|moreover|therefore|overall"
    r"|finally|similarly|meanwhile|instead|for (?:example|instance)|in addition|as well|includ(?:es?|ing)|various|several"
    r"|often|usually|typically|generally|specific(?:ally)?|important|known)\b"
    r"|根据|报道|表示|指出|此外|另外|同时|因此|所以|因为|由于|然而|但是|虽然|尽管|即使|如果|例如|比如|首先|其次|然后|最后|并且|而且|从而|以及|或者"
    r"|为了|通过|进行|可以|可能|能够|需要|应该|已经|曾经|包括|具有|存在|使得|导致|方面|方式|情况|过程|相对|非常|主要|一般|通常|一些|一[个种定名款]"
    r"|[这那该][个些种样款]?|[他她它你我]们?|其中?|[在也和与及或而并还都就将对为于以等中时后上下是有会被把从到着之所较很更又则]"
)


def without_filler(claim: str) -> str:
    return _FILLER.sub(" ", fold(claim))


def _units(text: str, known: Set[str]) -> list[bool]:
    """For each content word and Chinese character of the text, whether the source has it with a neighbour."""
    folded, held = fold(text), list[bool]()
    content = _FILLER.sub(lambda filler: " " * len(filler[0]), folded)
    for run in re.finditer(rf"{CJK_RUN.pattern}|[^\s\u3041-\U0003134f]+", content):
        if run[1]:
            held += (folded[n : n + 2] in known or folded[max(n - 1, 0) : n + 1] in known for n in range(*run.span()) if folded[n] not in "的了")
        else:
            held += (term in known for term in content_terms(run[0]))
    return held


def _share(held: list[bool]) -> float:
    return sum(held) / len(held) if held else 1


def shared_content(claim: str, question: str, known: Set[str], closest: list[tuple[str, Set[str]]]) -> Signals:
    """`closest` has the source sentences that share most with the claim, best first, each with its terms."""
    held, asked = _units(claim, known), _units(claim, set(terms(question)))
    in_one, in_three = _units(claim, closest[0][1]), _units(claim, set().union(*(each for _, each in closest[:3])))
    by_clause = [units for clause in clauses(claim) if len(units := _units(clause, known)) > 2] or [held]
    new = [is_held for is_held, is_asked in zip(held, asked, strict=True) if not is_asked]
    pairs, ordered = set(pairwise(terms(claim))), {pair for text, _ in closest for pair in pairwise(terms(text))}
    characters = {char for term in known if is_cjk(term) for char in term}
    foreign = [char not in characters for char in "".join(CJK_RUN.findall(without_filler(claim)))]
    return {
        "bias": 1,
        "covered": _share(held),
        "new_covered": _share(new),
        "new_present": math.log1p(sum(new)),
        "new_absent": math.log1p(len(new) - sum(new)),
        "in_one_sentence": _share(in_one),
        "in_three_sentences": _share(in_three),
        "worst_clause": min(map(_share, by_clause)),
        "last_clause": _share(by_clause[-1]),
        "longest_gap": math.log1p(max((len(list(run)) for is_held, run in groupby(held) if not is_held), default=0)),
        "absent": math.log1p(len(held) - sum(held)),
        "absent_characters": math.log1p(sum(foreign)),
        "phrasing": len(pairs & ordered) / (len(pairs) or 1),
        "shared_pairs": math.log1p(len(pairs & ordered)),
        "source_size": math.log(len(known) + 1) - 5,
    }
