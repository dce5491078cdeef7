"""Sentences that frame an answer and state nothing from a passage: a list's lead-in, a count, a table's header."""

import re

from feedask.assistant.checking.polarity import is_negated
from feedask.text.figures import figure_keys, figures
from feedask.text.terms import is_cjk, terms
from feedask.text.words import content_terms, request_sort, subject_of, words_of

_FRAMING_WORDS = """item name value source date published price cost figure amount basis note detail feature
    product model type result size here follow following step reason way thing point order several few across there
    your hold contain include
    项目 名称 数值 来源 日期 时间 价格 金额 依据 说明 备注 产品 型号 类型 结果 如下 以下 步骤 原因 包括 其中"""
_FRAMING_TERMS = frozenset(terms(_FRAMING_WORDS))
_VERB = re.compile(r"\b(?:is|are|was|were|has|have|will|not)\b|[已了不]", re.IGNORECASE)


def only_frames(text: str, known: str, counts: set[int]) -> bool:
    """Whether it counts articles or introduces what follows, in the `known` words and with one of the true `counts`."""
    given = [figure for figure in figures(text) if figure.is_exact and figure.key not in figure_keys(known)]
    is_about_articles = any(request_sort(word) in ("article", "count") for word in words_of(text))
    if not text.endswith((":", "：")) and not (is_about_articles and figures(text)):
        return False
    spelled = {term for figure in figures(text) for term in terms(figure.written)}
    new = set(terms(subject_of(text))) - set(terms(known, for_index=True)) - _FRAMING_TERMS - spelled
    is_new = any(not is_cjk(term) or not set(term) <= set(known + _FRAMING_WORDS + "".join(spelled)) for term in new)
    return not is_new and not is_negated(text) and all(figure.key in map(str, counts) for figure in given)


def checked_header(opener: str, known: str) -> str:
    """A table's header has no citation, so a cell stays only if it is a usual label or has the evidence's words."""
    if "|" not in opener:
        return opener
    allowed = _FRAMING_TERMS.union(terms(known))

    def checked(cell: re.Match[str]) -> str:
        return cell[0] if allowed.issuperset(content_terms(cell[0])) and not _VERB.search(cell[0]) else " "

    return re.sub(r"[^|\n]+", checked, opener)
