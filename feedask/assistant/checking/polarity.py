"""Whether a claim denies what its source affirms, or the reverse, as far as words can tell."""

import re

from feedask.text.terms import fold, is_cjk, terms
from feedask.text.words import content_terms

_CLAUSE_END = re.compile(r"[;；，]|,(?!\d)|\b(?:but|while|although|because|however|whereas|which|and)\b|但")
_NEGATION = re.compile(
    r"\b(?:not(?! (?:only|just))|no(?!\.| matter)|never|neither|nor|none|nobody|cannot|without|unable"
    r"|fail(?:s|ed)? to|refus(?:es|ed) to|den(?:y|ies|ied)|false)\b|n't\b"
    r"|不(?![仅但断同少过错久管论等如然禁妨足到])|没|未(?!来)|无(?=[法需须效力权])|并非|否认"
)
_HEDGE = re.compile("^(?:有|会|再|能|曾|被)+")


def clauses(text: str) -> list[str]:
    return [clause for clause in _CLAUSE_END.split(fold(text)) if clause.strip()]


def is_negated(text: str) -> bool:
    return bool(_NEGATION.search(fold(text)))


def is_flipped(claim: str, sentences: list[str]) -> bool:
    """Compare each clause with the source sentences that have most of its words. One of them must agree with it."""
    candidates = [(sentence, set(terms(sentence))) for sentence in sentences]
    for clause in clauses(claim):
        own = set(content_terms(_NEGATION.sub(" ", clause)))
        shared = [len(own & other) for _, other in candidates]
        most = max(shared, default=0)
        if most >= max(1 + (len(own) > 1) + any(map(is_cjk, own)), len(own) * 0.55):
            twins = [sentence for (sentence, _), count in zip(candidates, shared, strict=True) if count == most]
            if all(_disagrees(clause, claim, twin) for twin in twins):
                return True
    return False


def _disagrees(clause: str, claim: str, sentence: str) -> bool:
    own = set(terms(clause))
    newly_denied = _denied(clause) & _affirmed(sentence)
    newly_affirmed = (_denied(sentence) & own & _affirmed(claim)) - _affirmed(sentence, everywhere=False)
    return bool(newly_denied or newly_affirmed)


def _denied(text: str) -> set[str]:
    """The first content word after each negation, and what "no" or "nobody" is said of."""
    rests = ((clause[mark.end() :], mark[0]) for clause in clauses(text) for mark in _NEGATION.finditer(clause))
    return {
        term
        for rest, word in rests
        for term in content_terms(_HEDGE.sub("", rest))[: 2 if word in ("no", "nobody") else 1]
    }


def _affirmed(text: str, everywhere: bool = True) -> set[str]:
    """The terms that stand in a clause with no negation: in every clause that has them, or else in any."""
    held = [(set(terms(clause)), is_negated(clause)) for clause in clauses(text)]
    plain = {term for own, negated in held if not negated for term in own}
    return plain - {term for own, negated in held if negated for term in own} if everywhere else plain
