"""Words that point back: pronouns, and "the second one"."""

import re
from dataclasses import replace

from feedask.assistant.question.parsed import OPENING, Context, Kind, Question
from feedask.messages import say
from feedask.text import chinese, english
from feedask.text.terms import fold
from feedask.text.words import subject_of, words_of

LAST = -1
_OPEN = re.compile(r"\b(?:open|read|show|see)\b|打开|[看读]")
_POINTING_WORDS = frozenset(
    [*english.ORDINALS, *"open 1st 2nd 3rd top 打开 第 读 一 二 三 四 五 最后 这篇 那篇".split()]
)
_DEMONSTRATIVES = "that this those these one there 这个 那个 这 那".split()


def pronoun_in(folded: str) -> str:
    """Before a noun, "that" and 那个 only say that the asker half remembers it, so they count only at the end."""
    words = words_of(folded)
    candidates = [word for word in words[:-1] if word not in _DEMONSTRATIVES] + words[-1:]
    return next((word for word in candidates if word in english.PRONOUNS or word in chinese.PRONOUNS), "")


def pointing_at_an_article(question: Question, context: Context) -> Question | None:
    """For "open the first one", "summarise it" and 第二篇讲了什么."""
    text = fold(question.text)
    place = _place_in(text)
    rest = re.sub(r"第.[篇个条]?|\d+", " ", text)
    if set(subject_of(rest).split()) - _POINTING_WORDS or question.whole.periods or question.credits:
        return None
    wants_a_summary = question.kind is Kind.SUMMARY
    if not wants_a_summary and place is None and not (_OPEN.search(text) and pronoun_in(text)):
        return None
    from_there = context.article_ids if place is None else (context.listed_ids or context.article_ids)[place:]
    return replace(
        question,
        kind=Kind.SUMMARY if wants_a_summary else Kind.READ,
        subject="",
        context=replace(context, article_ids=from_there[:1], shown=OPENING),
        ask_back="" if from_there else say(question.language, "unclear", word=question.text),
    )


def _place_in(text: str) -> int | None:
    """Counted from 0."""
    for place, (in_english, in_chinese) in enumerate(zip(english.ORDINALS, chinese.ORDINALS, strict=True)):
        in_digits = rf"(?:#|\[|number |open |read |第){place + 1}(?!\d)|\b{place + 1}(?:st|nd|rd|th)\b"
        if re.search(rf"\b{in_english}\b|{in_chinese}|{in_digits}", text):
            return place
    return LAST if re.search(r"\blast one\b|最后一", text) else None
