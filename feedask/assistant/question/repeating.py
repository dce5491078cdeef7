"""The last request once more: for more of it, or with another period, source or subject."""

import re
from dataclasses import replace
from datetime import datetime

from feedask.assistant.question.credits import find_credits
from feedask.assistant.question.parsed import Context, Kind, Part, Question
from feedask.assistant.question.periods import CHINESE_UNITS, Period, find_periods, shift
from feedask.assistant.question.wording import Wording, blanked
from feedask.store.library import Library
from feedask.text.terms import fold
from feedask.text.words import subject_of, words_of

LISTING_KINDS = (Kind.LIST, Kind.COUNT, Kind.TOPIC, Kind.NEWS, Kind.COMPARE)
_ELLIPSIS = re.compile(
    r"(?:(?:ok,? )?(?:and )?(?:what|how) about|(?:and )?same for|and|(?:no,? |sorry,? )?i meant) (.+?)[?.]*"
    r"|那?么?(.+?)呢[?？]?"
)
_STEP = re.compile(
    r"\b(?P<unit>day|week|month|year) (?:before|after)\b"
    r"|\b(?:previous|next|following) (?P<later_unit>day|week|month|year)\b"
    r"|(?:再上|再前|再往前|前|再下|后)一?个?(?P<zh_unit>天|周|星期|月|年)"
)


def what_about(text: str) -> str:
    """The X of "what about X?", or nothing."""
    found = _ELLIPSIS.fullmatch(fold(text))
    return found[1] or found[2] if found else ""


def with_other_limits(question: Question, last: Context, library: Library) -> Question | None:
    """For "and the week before?", "what about December?" and "and Macworld?"."""
    context, instead = replace(last, shown=0), what_about(question.text)
    words, was_a_listing = instead or fold(question.text).rstrip("?？.。"), context.kind in LISTING_KINDS
    if stepped := _one_step_on(words, context, question.now):
        return again(question, stepped)
    periods = find_periods(words, question.now)
    if periods and not words_of(blanked(words, periods)):
        if not was_a_listing and not periods[0].is_relative:
            return None  # The December of a fact is likelier to be in the article than on it.
        since, until = _in_the_year_asked_about(periods[0], words, context, question.now).bounds
        return again(question, replace(context, since=since, until=until))
    credits = find_credits(words, library) if was_a_listing and instead else []
    if not credits or subject_of(blanked(words, credits)):
        return None
    source_ids = [source_id for credit in credits for source_id in credit.source_ids]
    bylines = [byline for credit in credits for byline in credit.bylines]
    return again(question, replace(context, source_ids=source_ids, bylines=bylines))


def _one_step_on(words: str, context: Context, now: datetime) -> Context | None:
    step = _STEP.search(words)
    if not step or not context.since or subject_of(_STEP.sub(" ", words)):
        return None
    unit = step["unit"] or step["later_unit"] or CHINESE_UNITS[step["zh_unit"]]
    steps = 1 if re.search("after|next|following|[下后]", step[0]) else -1
    start = shift(datetime.fromtimestamp(context.since, now.tzinfo), unit, steps)
    return replace(context, since=int(start.timestamp()), until=int(shift(start, unit, 1).timestamp()))


def _in_the_year_asked_about(period: Period, words: str, context: Context, now: datetime) -> Period:
    if period.is_relative or re.search(r"\d{4}", words) or not context.since:
        return period
    end_of_that_year = datetime.fromtimestamp(context.since, now.tzinfo).replace(month=12, day=31)
    return next(iter(find_periods(words, min(end_of_that_year, now))), period)


def again(question: Question, context: Context) -> Question:
    """`context` is the last request's, with what this question changes in it."""
    zone = question.now.tzinfo
    since, until = (datetime.fromtimestamp(each, zone) if each else None for each in (context.since, context.until))
    periods = (Period(since, until, start=0, end=0, is_relative=True),) if since or until else ()
    sources, subject = frozenset(context.source_ids), context.subject
    if context.kind in LISTING_KINDS:
        whole = Part(subject, sources, periods, subject=subject)
    else:
        whole = replace(Wording(context.question, [], question.now).question().whole, periods=periods)
    return Question(
        question.text,
        question.language,
        question.now,
        whole,
        _kind_after(context),
        subject=subject,
        named_sources=(sources,) if sources else (),
        bylines=tuple(context.bylines),
        context=context,
        repeats_the_last=True,
    )


def _kind_after(context: Context) -> Kind:
    kind = context.kind
    if kind is Kind.COMPARE or (kind is Kind.COUNT and context.shown):
        return Kind.LIST
    if kind is Kind.NEWS and context.subject:
        return Kind.TOPIC
    return kind if kind in LISTING_KINDS else Kind.FACT
