"""Whether a claim says the opposite of its source."""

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
# Pairs of opposites that news claims turn on. Each side is one pattern.
_OPPOSITES = [
    (
        r"\b(?:r[io]s(?:e[sn]?|ing)|increas\w+|gr[eo]w\w*|rais\w+|gain\w*|up|higher)\b|上[涨升调]|增[长加]|提高",
        r"\b(?:f[ae]ll\w*|decreas\w+|dropp?\w*|declin\w+|reduc\w+|cuts?|shr[aiu]nk\w*|down|lower\w*)\b|下[跌降调滑]|减少|降低",
    ),
    (
        r"\b(?:approv\w+|accept\w*|allow\w*|passed)\b|批准|通过|允许|支持",
        r"\b(?:reject\w*|bann?(?:s|ed)?|block\w*|forb[iao]d\w*)\b|否决|拒绝|禁止|反对",
    ),
    (r"\b(?:w[io]n|wins|succeeded)\b|获胜|战胜|成功", r"\b(?:los[et]|loses|failed)\b|输给|失败"),
    (
        r"\b(?:open(?:s|ed)?|add(?:s|ed)?|enabl\w+|introduc\w+)\b|开放|新增",
        r"\b(?:clos(?:es?|ed)|remov\w+|disabl\w+)\b|关闭|移除|删除",
    ),
    (
        r"\b(?:more than|over|above|at least)\b|超过|高于",
        r"\b(?:less than|fewer than|under|below|at most)\b|不足|不到|低于",
    ),
    (r"\b(?:faster|cheaper|earlier)\b|更快|提前", r"\b(?:slower|dearer|later)\b|更慢|推迟"),
    (r"\bbefore\b|之前", r"\bafter\b|之后"),
]


# These deny without a "not", so that a sentence with one may agree with a negated one.
_IMPLIED = re.compile(r"\b(?:drop(?:s|ped)?|remov\w+|end(?:s|ed)|stop(?:s|ped)|free|lack\w*)\b|取消|停止|放弃|免费")


def clauses(text: str) -> list[str]:
    return [clause for clause in _CLAUSE_END.split(fold(text)) if clause.strip()]


def is_negated(text: str) -> bool:
    return bool(_NEGATION.search(fold(text)))


def says_the_opposite(one: str, other: str) -> bool:
    """Whether one has a word, and the other only its opposite."""
    one, other = fold(one), fold(other)
    for pair in _OPPOSITES:
        sides = [[bool(re.search(side, text)) for side in pair] for text in (one, other)]
        if sides in ([[True, False], [False, True]], [[False, True], [True, False]]):
            return True
    return False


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
    if _is_implied(clause, sentence):
        return False
    if (_denied(clause) & _affirmed(sentence)) or (_denied(sentence) & own & _affirmed(claim)) - _affirmed(
        sentence, everywhere=False
    ):
        return True
    twin = max(clauses(sentence), key=lambda each: len(own.intersection(content_terms(each))), default="")
    is_close = len(own.intersection(content_terms(twin))) >= len(content_terms(clause)) / 2
    return (
        is_close
        and is_negated(clause) == is_negated(twin)
        and says_the_opposite(clause, twin)
        and says_the_opposite(clause, sentence)
    )


def _is_implied(one: str, other: str) -> bool:
    """Whether one text has in an "ends" or a "free" what the other has in a negation."""
    has = [bool(_IMPLIED.search(fold(text))) for text in (one, other)]
    return has[0] != has[1] and is_negated(other if has[0] else one) and not is_negated(one if has[0] else other)


def is_flipped_abroad(claim: str, original: str) -> bool:
    """Across languages, all that can be compared is whether there is a negation, and the pairs of opposites."""
    differs = is_negated(claim) not in map(is_negated, clauses(original)) and not _is_implied(claim, original)
    return differs or (is_negated(claim) == is_negated(original) and says_the_opposite(claim, original))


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
