"""Read a question beside the answer before it. Its words are never changed: the conversation is only context."""

import re
from dataclasses import replace

from feedask.assistant.answer import Answer, Status
from feedask.assistant.question.objections import corrected_value
from feedask.assistant.question.parsed import Context, Expects, Kind, Question
from feedask.assistant.question.pointing import pointing_at_an_article, pronoun_in
from feedask.assistant.question.repeating import LISTING_KINDS, again, what_about, with_other_limits
from feedask.assistant.question.wording import as_a_fact, expected_by, reread_as_a_fact
from feedask.messages import say
from feedask.store.library import Library
from feedask.text.terms import fold
from feedask.text.words import names, request_sort, subject_of, words_of

_EVERYTHING = ("everything", "所有", "全部")
_MORE = re.compile(
    r"(?:(?:ok|okay|and|please|can you|could you)\W+)*(?:(?:tell|show|give)(?: me)? (?:some )?(?:more"
    r"|the rest)(?: (?:about|on|of) (?:it|that|this|them))?"
    r"|more(?: details?)?|go on|keep going|continue|next(?: page)?|the rest|what else|anything else)(?: please)?\W*"
    r"|(?:再|能|请)*(?:多[说讲]|详细|具体|展开|接着|继续)(?:[说讲点些一下吗吧呢]|一点)*\W*|(?:还有[呢吗]?|更多|下一页|然后呢|剩下的呢?)\W*"
)


def in_conversation(question: Question, last: Answer | None, library: Library) -> Question:
    if not last:
        return _as_the_first(question)
    follow_up = (
        _as_a_correction(question, last, library)
        or pointing_at_an_article(question, last.context)
        or _asking_for_more(question, last)
        or with_other_limits(question, last.context, library)
        or _naming_the_same_articles(question, last)
        or _as_a_clarification(question, last, library)
        or _with_another_subject(question, last)
    )
    if follow_up:
        return follow_up
    could_ask_a_fact = question.kind is Kind.FIND or question.whole.expects or what_about(question.text)
    if question.kind is not Kind.FACT and could_ask_a_fact and leans_on_context(question):
        question = reread_as_a_fact(question, library)
    return replace(question, context=last.context) if question.kind is Kind.FACT and not question.parts else question


def _as_the_first(question: Question) -> Question:
    """It is asked back if it leans on a conversation that there has not been."""
    text, whole = fold(question.text), question.whole
    pronoun = pronoun_in(text)
    is_bare = len(whole.own_terms) <= 1 and not names(question.text) and not whole.periods
    lacks_a_subject = question.kind is Kind.FACT and pronoun and is_bare
    lacks_an_article = question.kind is Kind.SUMMARY and not (question.subject or question.credits or whole.periods)
    if lacks_a_subject or lacks_an_article or _MORE.fullmatch(text):
        return replace(question, ask_back=say(question.language, "unclear", word=pronoun or question.text))
    return question


def _as_a_correction(question: Question, last: Answer, library: Library) -> Question | None:
    value = corrected_value(question.text, last)
    if value is None:
        return None
    return replace(
        as_a_fact(last.context.question or last.question, question, library),
        kind=Kind.CORRECTION,
        language=question.language,
        correction=value,
        ask_back="" if value else say(question.language, "what_is_right"),
        context=last.context,
    )


def _asking_for_more(question: Question, last: Answer) -> Question | None:
    if not _MORE.fullmatch(fold(question.text)):
        return None
    if last.kind in LISTING_KINDS:
        return again(question, last.context)
    return replace(question, kind=Kind.READ, context=replace(last.context, article_ids=last.context.article_ids[:1]))


def _naming_the_same_articles(question: Question, last: Answer) -> Question | None:
    """For "list them" after a count, and "how many?" after a list."""
    if last.kind not in LISTING_KINDS or subject_of(question.text) or question.whole.periods:
        return None
    if any(word in _EVERYTHING or request_sort(word) in ("article", "topic") for word in words_of(question.text)):
        return None  # It starts afresh.
    if question.kind is Kind.COUNT or re.search("how many|多少|几个", fold(question.text)):
        return again(question, replace(last.context, kind=Kind.COUNT, shown=0))
    if question.kind is Kind.LIST or (last.kind is Kind.COUNT and question.whole.expects is Expects.NAME):
        return again(question, replace(last.context, kind=Kind.LIST, shown=0))
    return None


def _as_a_clarification(question: Question, last: Answer, library: Library) -> Question | None:
    """The reply to: What does "it" refer to?"""
    was_asked_back = last.status is Status.CLARIFY and not last.context.awaits_correction
    if not was_asked_back or not pronoun_in(fold(last.question)) or question.whole.expects:
        return None
    asked = as_a_fact(last.question, question, library)
    whole = replace(asked.whole, background=question.text)
    return replace(asked, whole=whole, context=Context(last.question, question.text))


def _with_another_subject(question: Question, last: Answer) -> Question | None:
    instead = what_about(question.text)
    if last.kind not in LISTING_KINDS or not instead or question.whole.expects:
        return None
    return again(question, replace(last.context, subject=subject_of(instead), shown=0))


def leans_on_context(question: Question) -> bool:
    """Whether it is worded as a follow-up. The evidence may still show that the subject has changed."""
    text = fold(question.text)
    return bool(pronoun_in(text) or what_about(text) or len(subject_of(text).split()) <= 1)


def within_context(question: Question) -> Question:
    """The same words, to be searched for together with what the conversation is about."""
    context, whole = question.context, question.whole
    assert context
    is_variation = bool(what_about(question.text) and whole.own_terms and not whole.expects)
    if is_variation or not whole.own_terms:
        background = context.question.rstrip("?？")
    else:
        background = context.subject or subject_of(context.question)
    part = replace(whole, background=background, article_ids=tuple(context.article_ids[:3]))
    if is_variation:
        periods = whole.periods if any(period.is_relative for period in whole.periods) else ()
        part = replace(part, is_variation=True, expects=expected_by(context.question), periods=periods)
    return replace(question, whole=part)
