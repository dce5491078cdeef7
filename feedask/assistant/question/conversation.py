"""Read a question beside the answer before it. Its words are never changed: the conversation is only context."""

import re
from dataclasses import replace
from datetime import datetime

from feedask.assistant.answer import Answer, Status
from feedask.assistant.question.credits import find_credits
from feedask.assistant.question.objections import corrected_value
from feedask.assistant.question.parsed import Context, Expects, Kind, Part, Question
from feedask.assistant.question.periods import Period, find_periods, shift
from feedask.assistant.question.wording import Wording, blanked, expected_by
from feedask.messages import say
from feedask.store.library import Library
from feedask.text import chinese, english
from feedask.text.terms import fold
from feedask.text.words import names, subject_of, words_of

_MORE = re.compile(
    r"(?:(?:ok|okay|and|please|can you|could you)\W+)*(?:(?:tell|show|give)(?: me)? (?:some )?(?:more"
    r"|the rest)(?: (?:about|on|of) (?:it|that|this|them))?"
    r"|more(?: details?)?|go on|keep going|continue|next(?: page)?|the rest|what else|anything else)(?: please)?\W*"
    r"|(?:再|能|请)*(?:多[说讲]|详细|具体|展开|接着|继续)(?:[说讲点些一下吗吧呢]|一点)*\W*|(?:还有[呢吗]?|更多|下一页|然后呢|剩下的呢?)\W*"
)
_OPEN = re.compile(r"\b(?:open|read|show|see)\b|打开|[看读]")
_ELLIPSIS = re.compile(
    r"(?:(?:ok,? )?(?:and )?(?:what|how) about|(?:and )?same for|and) (.+?)[?.]*|那?么?(.+?)呢[?？]?"
)
_STEP = re.compile(
    r"\b(day|week|month|year) (before|after)\b|\b(previous|next|following) (day|week|month|year)\b"
    r"|(再上|再前|再往前|前|再下|后)一?个?(天|周|星期|月|年)"
)
_UNITS = {"天": "day", "周": "week", "星期": "week", "月": "month", "年": "year"}
_POINTING = frozenset(
    [
        *english.ORDINALS,
        "open",
        "1st",
        "2nd",
        "3rd",
        "top",
        "打开",
        "第",
        "读",
        "一",
        "二",
        "三",
        "四",
        "五",
        "最后",
        "这篇",
        "那篇",
    ]
)
_ARTICLE_KINDS = (Kind.LIST, Kind.COUNT, Kind.TOPIC, Kind.NEWS, Kind.COMPARE)


def in_conversation(question: Question, last: Answer | None, library: Library) -> Question:
    text = fold(question.text)
    if not last:
        pronoun = _pronoun_in(text)
        is_bare = len(question.whole.own_terms) <= 1 and not names(question.text) and not question.whole.periods
        needs_an_article = (
            question.kind is Kind.SUMMARY
            and not question.subject
            and not question.credits
            and not question.whole.periods
        )
        if (pronoun and is_bare and question.kind is Kind.FACT) or needs_an_article or _MORE.fullmatch(text):
            return replace(question, ask_back=say(question.language, "unclear", word=pronoun or question.text))
        return question
    context = last.context
    if (value := corrected_value(question.text, last)) is not None:
        corrected = Wording(context.question or last.question, library.sources.values(), question.now).question()
        ask_back = "" if value else say(question.language, "what_is_right")
        return replace(
            corrected,
            text=question.text,
            kind=Kind.CORRECTION,
            language=question.language,
            correction=value,
            ask_back=ask_back,
            context=context,
        )
    if pointed := _pointing_at_an_article(question, context):
        return pointed
    if _MORE.fullmatch(text):
        if last.kind in _ARTICLE_KINDS:
            return _again(question, last, context)
        return replace(question, kind=Kind.READ, context=replace(context, article_ids=context.article_ids[:1]))
    if moved := _with_other_limits(question, last, library):
        return moved
    if (
        last.status is Status.CLARIFY
        and not last.context.awaits_correction
        and _pronoun_in(fold(last.question))
        and not question.whole.expects
    ):
        # The reply to "What does it refer to?"
        asked = Wording(last.question, library.sources.values(), question.now).question()
        return replace(
            asked,
            text=question.text,
            whole=replace(asked.whole, background=question.text),
            context=Context(last.question, question.text),
        )
    if last.kind in _ARTICLE_KINDS and (ellipsis := _ELLIPSIS.fullmatch(text)) and not question.whole.expects:
        return _again(question, last, replace(context, subject=subject_of(ellipsis[1] or ellipsis[2]), shown=0))
    if (
        question.kind is not Kind.FACT
        and leans_on_context(question)
        and (question.kind is Kind.FIND or question.whole.expects or _ELLIPSIS.fullmatch(text))
    ):
        question = replace(
            Wording(question.searched_text, library.sources.values(), question.now).question(),
            text=question.text,
            respelled=question.respelled,
        )
    return replace(question, context=context) if question.kind is Kind.FACT and not question.parts else question


def leans_on_context(question: Question) -> bool:
    """Whether it is worded as a follow-up. The evidence may still show that the subject has changed."""
    text = fold(question.text)
    return bool(_pronoun_in(text) or _ELLIPSIS.fullmatch(text) or len(subject_of(text).split()) <= 1)


def within_context(question: Question) -> Question:
    """The same words, to be searched for together with what the conversation is about."""
    context, whole = question.context, question.whole
    assert context
    is_variation = bool(_ELLIPSIS.fullmatch(fold(question.text)) and whole.own_terms and not whole.expects)
    repeats_the_question = is_variation or not whole.own_terms
    part = replace(
        whole,
        background=context.question.rstrip("?？")
        if repeats_the_question
        else context.subject or subject_of(context.question),
        expects=whole.expects or (expected_by(context.question) if is_variation else Expects.ANYTHING),
        article_ids=tuple(context.article_ids[:3]),
        periods=() if is_variation and not any(period.is_relative for period in whole.periods) else whole.periods,
        is_variation=is_variation,
    )
    return replace(question, whole=part)


def _pronoun_in(text: str) -> str:
    words = words_of(text)
    # "That" and 那个 before a noun only say that the asker half remembers it.
    demonstratives = ("that", "this", "those", "these", "one", "there", "这个", "那个", "这", "那")
    pronouns = (word for n, word in enumerate(words, 1) if word not in demonstratives or n == len(words))
    return next((word for word in pronouns if word in english.PRONOUNS or word in chinese.PRONOUNS), "")


def _pointing_at_an_article(question: Question, context: Context) -> Question | None:
    """For "open the first one", "summarise it" and 第二篇讲了什么."""
    text = fold(question.text)
    place = _place_in(text)
    rest = re.sub(r"第.[篇个条]?|\d+", " ", text)
    if set(subject_of(rest).split()) - _POINTING or question.whole.periods or question.credits:
        return None
    wants_a_summary = question.kind is Kind.SUMMARY
    if not wants_a_summary and place is None and not (_OPEN.search(text) and _pronoun_in(text)):
        return None
    chosen = (context.listed_ids or context.article_ids)[place:][:1] if place is not None else context.article_ids[:1]
    ask_back = "" if chosen else say(question.language, "unclear", word=question.text)
    kind = Kind.SUMMARY if wants_a_summary else Kind.READ
    return replace(
        question, kind=kind, subject="", context=replace(context, article_ids=chosen, shown=-1), ask_back=ask_back
    )


def _place_in(text: str) -> int | None:
    for place, words in enumerate(zip(english.ORDINALS, chinese.ORDINALS, strict=True)):
        if re.search(
            rf"\b{words[0]}\b|{words[1]}|(?:#|\[|number |open |read |第){place + 1}(?!\d)"
            rf"|\b{place + 1}(?:st|nd|rd|th)\b",
            text,
        ):
            return place
    return -1 if re.search(r"\blast one\b|最后一", text) else None


def _with_other_limits(question: Question, last: Answer, library: Library) -> Question | None:
    """For "and the week before?", "what about December?" and "and Macworld?"."""
    text, context = fold(question.text), replace(last.context, shown=0)
    ellipsis = _ELLIPSIS.fullmatch(text)
    rest = (ellipsis[1] or ellipsis[2]) if ellipsis else text.rstrip("?？.。")
    step = _STEP.search(rest)
    if step and context.since and not subject_of(_STEP.sub(" ", rest)):
        unit = step[1] or step[4] or _UNITS[step[6]]
        steps = 1 if re.search("after|next|following|[下后]", step[0]) else -1
        start = shift(datetime.fromtimestamp(context.since, question.now.tzinfo), unit, steps)
        context = replace(context, since=int(start.timestamp()), until=int(shift(start, unit, 1).timestamp()))
    elif (periods := find_periods(rest, question.now)) and not words_of(
        blanked(rest, [(p.start, p.end) for p in periods])
    ):
        if last.kind not in _ARTICLE_KINDS and not periods[0].is_relative:
            return None  # The December of a fact is likelier to be in the article than on it.
        has_year = periods[0].is_relative or re.search(r"\d{4}", rest) or not context.since
        then = (
            question.now
            if has_year
            else datetime.fromtimestamp(context.since or 0, question.now.tzinfo).replace(month=12, day=31)
        )
        since, until = find_periods(rest, min(then, question.now))[0].bounds
        context = replace(context, since=since, until=until)
    elif (
        last.kind in _ARTICLE_KINDS
        and ellipsis
        and (credits := find_credits(rest, library))
        and not subject_of(blanked(rest, [c[:2] for c in credits]))
    ):
        context = replace(
            context,
            source_ids=[n for c in credits for n in c.source_ids],
            bylines=[line for c in credits for line in c.bylines],
        )
    else:
        return None
    return _again(question, last, context)


def _again(question: Question, last: Answer, context: Context) -> Question:
    """The last request once more, with what this question changes in its context."""
    since, until = (
        datetime.fromtimestamp(each, question.now.tzinfo) if each else None for each in (context.since, context.until)
    )
    periods = (Period(since, until, 0, 0, True),) if since or until else ()
    sources, subject = frozenset(context.source_ids), context.subject
    if last.kind in _ARTICLE_KINDS:
        whole = Part(subject, sources, periods, subject=subject)
        kind = Kind.LIST if last.kind is Kind.COMPARE or (last.kind is Kind.COUNT and context.shown) else last.kind
        kind = Kind.TOPIC if kind is Kind.NEWS and subject else kind
    else:
        whole, kind = replace(Wording(context.question, [], question.now).question().whole, periods=periods), Kind.FACT
    return Question(
        question.text,
        question.language,
        question.now,
        whole,
        kind,
        subject=subject,
        named_sources=(sources,) if sources else (),
        bylines=tuple(context.bylines),
        context=context,
        repeats_the_last=True,
    )
