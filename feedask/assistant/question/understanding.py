"""From a person's words and the conversation so far, to a Question."""

import re
from dataclasses import replace
from datetime import datetime

from feedask.assistant.answer import Answer
from feedask.assistant.question.conversation import in_conversation
from feedask.assistant.question.credits import credited_name, find_credits, nearest_names, unknown_writer
from feedask.assistant.question.kinds import choose_kind, features
from feedask.assistant.question.parsed import Credit, Expects, Kind, Part, Question
from feedask.assistant.question.source_names import Mention
from feedask.assistant.question.wording import (
    Wording,
    blanked,
    checked_question,
    expected_by,
    overlaps,
    read_wording,
    reply_language,
)
from feedask.store.library import Library
from feedask.text.terms import fold, squash
from feedask.text.words import request_sort, subject_of, words_of

LONGEST_REQUEST, LONGEST_SUBJECT, BROAD_SUBJECT = 30, 4, 2  # In words.
SAME_NAME = 0.85  # How like a stored name a mistyped one must be, to be taken for it.
_SPEAKS = re.compile(r" (?:says?|said|report(?:s|ed)?|wr[io]te|thinks?)\b| ?(?:怎么[说看]|报道)")
_ACCORDING_TO = re.compile(r"(?:according to (?:the )?|根?据)$", re.IGNORECASE)
_SAYS_ABOUT = re.compile(r"feedname +(?:(?:say|said|report|think) (?:about|on|of)\b|怎么[说看])", re.IGNORECASE)
_RELATIVE_CLAUSE = re.compile(r"(?!what)(?P<before>[^,:;?]+?) (?:who|whose|where|which) (?P<after>[^,:;?]+)$")
_GREETING = re.compile(
    r"(?:\W*+(?:hi|hello|hey|yo|there|thanks|thank you|help|good (?:morning|afternoon|evening)|how are you|who are you"
    r"|what can you do|你好|您好|嗨|哈喽|在吗|谢谢|早上好|晚上好|帮助|你是谁|你能做什么)[啊呀]?)+\W*"
)


def understand(words: str, last: Answer | None, library: Library, now: datetime) -> Question:
    """`last` is the previous answer of the conversation."""
    text = checked_question(words)
    if _GREETING.fullmatch(fold(text)):
        return Question(text, reply_language(text), now, Part(text), Kind.GREETING)
    question = _standing_alone(text, library, now)
    return in_conversation(question, last, library)


def _standing_alone(text: str, library: Library, now: datetime) -> Question:
    wording, question = read_wording(text, library, now)
    is_long = question.is_compound or len(words_of(text)) > LONGEST_REQUEST
    kind = Kind.FACT
    if not is_long:
        credits = find_credits(wording.text, library)
        if speakers := _speakers(credits, wording):
            wording = Wording(wording.text, library.sources.values(), now, also=speakers)
            question = replace(wording.question(), text=text, respelled=question.respelled)
        kind = _kind_of(question, wording, credits, library)
    has_no_subject = not subject_of(blanked(wording.text, wording.periods))
    if kind is Kind.FACT and has_no_subject and (wording.periods or question.wants_latest):
        kind = Kind.TOPIC
    return question if kind is Kind.FACT else as_request(replace(question, kind=kind), wording, library)


def _speakers(credits: list[Credit], wording: Wording) -> list[Mention]:
    """Sources that are named in part, and are plainly meant as sources: "what does the Gazette say"."""
    return [
        Mention(credit.start, credit.end, credit.source_ids, is_only_a_source=True)
        for credit in credits
        if credit.source_ids and not overlaps(credit, wording.mentions)
        if _SPEAKS.match(wording.text, credit.end) or _ACCORDING_TO.search(wording.text, 0, credit.start)
    ]


def _kind_of(question: Question, wording: Wording, credits: list[Credit], library: Library) -> Kind:
    outline = wording.outline(credits)
    expects = Expects.ANYTHING if _describes_an_article(wording.text) else question.whole.expects
    kind = choose_kind(features(outline, expects))
    asks_who = question.whole.expects is Expects.NAME
    if kind is Kind.FACT and not credits and not asks_who and unknown_writer(wording.text, library):
        return Kind.LIST
    names_one_source = len(credits) == len(question.named_sources) == 1
    if kind in (Kind.FACT, Kind.COMPARE) and names_one_source and _SAYS_ABOUT.search(outline):
        # With no detail to look for, what one source says about a subject is what it has reported on it.
        subject = subject_of(blanked(wording.text, credits))
        return Kind.TOPIC if len(words_of(subject)) <= BROAD_SUBJECT else kind
    return kind


def _describes_an_article(text: str) -> bool:
    """In "that post about a man who swam the strait", the "who" starts a clause and asks nothing."""
    clause = _RELATIVE_CLAUSE.match(fold(text))
    if not clause or expected_by(f"{clause['before']} {clause['after']}"):
        return False
    return any(request_sort(word) == "article" for word in words_of(clause["before"]))


def as_request(question: Question, wording: Wording, library: Library) -> Question:
    """Take a request for articles apart: when, by whom, and about what."""
    kind, periods = question.kind, wording.periods
    if kind in (Kind.FIND, Kind.SUMMARY):  # "The 2017 iPad review" has its year in its title.
        periods = [period for period in periods if period.is_relative]
    text = blanked(wording.text, periods)
    mentioned = find_credits(text, library)
    credits = _surely_credited(mentioned, kind, text, wording)
    rest = blanked(text, credits)
    subject = subject_of(rest)
    is_a_listing = kind in (Kind.LIST, Kind.COUNT)
    unknown = credited_name(rest) if is_a_listing and not credits else ""
    if unknown and (corrected := _with_name_corrected(unknown, question, wording, library)):
        return corrected
    if is_a_listing and not unknown and len(words_of(subject)) > LONGEST_SUBJECT:
        return replace(question, kind=Kind.FACT)  # "How many papers did the lab's new robot read in a day?"
    named = tuple(credit.source_ids for credit in credits if credit.source_ids)
    if kind is Kind.COMPARE and len(credits) < 2:
        return replace(question, kind=Kind.FACT)  # It compares things, and not sources.
    if kind in (Kind.TOPIC, Kind.FIND) and not subject:
        kind = Kind.NEWS
    # A description is searched for as it was put. Elsewhere the words of the request would only mislead.
    searched = " ".join(rest.split()) if kind is Kind.FIND else subject
    hinted = frozenset(source_id for credit in mentioned for source_id in credit.source_ids)
    source_ids = frozenset().union(*named) or (frozenset() if kind is Kind.TOPIC else hinted)
    return replace(
        question,
        kind=kind,
        whole=Part(searched, source_ids, tuple(periods), subject=subject),
        parts=(),
        subject=subject,
        named_sources=named,
        bylines=tuple(byline for credit in credits for byline in credit.bylines),
        credits=tuple(credits),
        unknown_name=unknown,
    )


def _surely_credited(mentioned: list[Credit], kind: Kind, text: str, wording: Wording) -> list[Credit]:
    """Some kinds mostly name a subject. There a word is taken for a source only where it can be nothing else."""
    has_a_subject = bool(subject_of(blanked(text, mentioned)))
    if kind not in (Kind.FIND, Kind.TOPIC) and not (kind is Kind.SUMMARY and has_a_subject):
        return mentioned
    names_only_sources = kind is Kind.TOPIC and not has_a_subject
    sure = [mention for mention in wording.mentions if mention.is_only_a_source or names_only_sources]
    return [credit for credit in mentioned if overlaps(credit, sure)]


def _with_name_corrected(typed: str, question: Question, wording: Wording, library: Library) -> Question | None:
    names = nearest_names(typed, library, SAME_NAME)
    if not names or squash(names[0]) == squash(typed):
        return None
    corrected = re.sub(re.escape(typed), lambda _: names[0], wording.text, flags=re.IGNORECASE)
    if corrected == wording.text or not find_credits(corrected, library):
        return None
    respelled = replace(question, respelled=question.respelled | {typed: names[0]})
    return as_request(respelled, Wording(corrected, library.sources.values(), question.now), library)
