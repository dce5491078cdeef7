"""Faults that rule a claim out whatever else it shares with its source."""

import re
from typing import NamedTuple

from feedask.text.figures import Figure, figures
from feedask.text.terms import fold, is_cjk, squash, terms
from feedask.text.words import content_terms, names

LINK = re.compile(
    r"(?:https?://|www\.)[^\s<>()\[\]，。；）\"“”]*[^\s<>()\[\]，。；）\"“”.,;:!?]"
    r"|(?<![\w.-])[a-z\d-]+(?:\.[a-z\d-]+)*\.(?:com|org|net|io|dev|cn|ai|app|info|xyz|example)\b(?:/[\w/-]*)?",
    re.ASCII,
)
_QUOTED = re.compile(r'"([^"]+)"|“([^”]+)”|「([^」]+)」')
_CLAUSE_END = re.compile(r"[;；，]|,(?!\d)|\b(?:but|while|although|because|however|whereas|which|and)\b|但")
_NEGATION = re.compile(
    r"\b(?:not(?! (?:only|just))|no(?!\.| matter)|never|neither|nor|none|nobody|cannot|without|unable"
    r"|fail(?:s|ed)? to|refus(?:es|ed) to|den(?:y|ies|ied)|false)\b|n't\b"
    r"|不(?![仅但断同少过错久管论等如然禁妨足到])|没|未(?!来)|无(?![论线数人疑])|并非|否认"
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


_CURRENCIES = (
    r"\$|dollar|usd|美[元金]|[港加澳]元",
    r"€|\beuros?\b|欧元",
    r"£|\bpounds?\b|英镑",
    r"¥|yuan|rmb|\byen\b|人民币|日元|(?<![美欧港加澳])元",
)


class Fault(NamedTuple):
    kind: str  # A key of the phrases.
    what: str = ""


def clauses(text: str) -> list[str]:
    return [clause for clause in _CLAUSE_END.split(fold(text)) if clause.strip()]


def defang(text: str) -> str:
    """Unchecked text keeps its words, but no terminal or page can make a link of it."""
    return LINK.sub(
        lambda link: link[0].replace("://", "[:]//").replace(".", "[.]"),
        re.sub(r"(?i)\b(https?)(?=://)", lambda m: m[0].lower(), text),
    )


def missing_link(claim: str, source: str) -> Fault | None:
    known = source.lower()
    return next((Fault("link") for link in LINK.findall(claim) if link.lower() not in known), None)


def other_currency(claim: str, source: str) -> Fault | None:
    for currency in _CURRENCIES:
        named = re.search(rf"(?:\d|illion|[万亿]) ?(?:{currency})|(?:{currency})\d", fold(claim))
        if named and not re.search(currency, fold(source)):
            return Fault("currency")
    return None


def missing_quotation(claim: str, source: str) -> Fault | None:
    pieces = (piece for quoted in _QUOTED.findall(claim) for piece in re.split(r"…|\.\.\.", "".join(quoted)))
    return next((Fault("quotation") for piece in pieces if squash(piece) not in squash(source)), None)


def figure_keys(found: list[Figure]) -> set[str]:
    return {key for figure in found for key in (figure.key, figure.key.removeprefix("day:"))}


def missing_figure(claimed: list[Figure], keys: set[str]) -> Fault | None:
    absent = (figure for figure in claimed if figure.is_exact and figure.key not in keys)
    return next((Fault("date" if ":" in figure.key else "number", figure.written) for figure in absent), None)


def misplaced_figure(claimed: list[Figure], nearby: list[Figure]) -> Fault | None:
    """ "40 dead", where the sentence that it rests on has "12 dead and 40 injured"."""
    for figure in claimed:
        rivals = {other.key for other in nearby if other.unit == figure.unit and other.is_exact}
        is_unit = figure.unit and (not figure.unit.isalpha() or content_terms(figure.unit))
        if (
            figure.is_exact
            and is_unit
            and rivals - {other.key for other in claimed if other.unit == figure.unit and other != figure}
            and figure.key not in rivals
        ):
            return Fault("misplaced", figure.written)
    return None


def missing_names(claim: str, known: set[str], source: str) -> list[str]:
    """The claim's names that the source lacks. An acronym may stand there spelled out."""
    initials = "".join(re.findall(r"\b(?!(?:of|and|the|for|on)\b)[A-Za-z]", source)).upper()
    return [
        name
        for name in names(claim)
        if len(name) > 1
        and not known.issuperset(terms(name))
        and not (len(name) > 5 and squash(name) in squash(source))
        and not figures(f"in {name}")
        and not (name.rstrip("s").isupper() and name.rstrip("s") in initials)
    ]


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


def flipped(claim: str, sentences: list[str]) -> Fault | None:
    """Compare each clause with the source sentences that have most of its words. One of them must agree with it."""
    candidates = [(sentence, set(terms(sentence))) for sentence in sentences]
    for clause in clauses(claim):
        own = set(content_terms(_NEGATION.sub(" ", clause)))
        shared = [len(own & other) for _, other in candidates]
        most = max(shared, default=0)
        if most >= max(1 + (len(own) > 1) + any(map(is_cjk, own)), len(own) * 0.55):
            twins = [sentence for (sentence, _), count in zip(candidates, shared, strict=True) if count == most]
            if all(_disagrees(clause, claim, twin) for twin in twins):
                return Fault("negation")
    return None


def _disagrees(clause: str, claim: str, sentence: str) -> bool:
    own = set(terms(clause))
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
