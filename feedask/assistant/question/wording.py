"""Read the words of a question or a query: its language, the times and sources that it names, and its parts."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import pairwise
from typing import Protocol

from feedask.assistant.question.parsed import Credit, Expects, Part, Question
from feedask.assistant.question.periods import find_periods
from feedask.assistant.question.source_names import Mention, find_mentions
from feedask.assistant.question.spelling import find_corrections, respell
from feedask.errors import UsageError
from feedask.messages import Message
from feedask.store.library import Library
from feedask.store.records import SourceState
from feedask.text.plain import one_line
from feedask.text.sentences import sentences
from feedask.text.terms import CJK_RUN, fold, language_of, terms
from feedask.text.words import ambiguous_names, content_terms

MAX_QUESTION_LENGTH = 2000
MAX_PARTS = 4
MIN_PART_TERMS = 4
LONG_QUESTION_TERMS = 14

LATEST = re.compile(
    r"\b(?:latest|newest|most recent(?:ly)?|recent(?:ly)?|lately|currently|right now)\b|最[新近]|近期|目前|[现現]在",
    re.I,
)
_ATTRIBUTION = re.compile(
    r"\b(?:articles?|posts?|report(?:s|ed|ing)?|according|publish(?:ed)?|mention(?:s|ed)?|says?|said|wr[io]te|thinks?"
    r"|from|by|my feeds?)\b|根据|报道|文章|提到|怎么[说看]",
    re.IGNORECASE,
)
_PHRASE = re.compile(r'"([^"]+)"|“([^”]+)”')
_NEXT_QUESTION = re.compile(
    r"(?<=[?？])\s*|[,;]? and (?=(?:what|who|when|where|which|why|how)\b)|[；;]|(?<=[少谁么候里吗])[，,]", re.IGNORECASE
)
_NEXT_CLAUSE = re.compile(
    r"[?？;；，]|,(?! ?\d)|(?<=['’\d]) and\b"
    r"|\b(?:while|whereas|(?:as )?compared (?:to|with)|in contrast to|before|after|and (?=the|an?\b|another|also))"
)
_EXPECTS = {
    Expects.EXPLANATION: r"\bwhy\b|\bhow (?:do|does|did|can|to|should|come)\b|为[什啥何]|怎[么样]|如何|咋",
    Expects.PRICE: r"\b(?:price|cost)s?\b|多少钱|价格?(?:[是为]?多少)?\W*$",
    Expects.DATE: r"^when\b|\bwhen(?:'s| (?:did|is|was|will|does|do|are))\b"
    r"|(?:what|which) (?:year|date|day|month)|时候|何时|哪一?[年天]|几月|日期",
    Expects.NUMBER: r"\bhow (?!about)\w+|what (?:percent|proportion|share|number|age)|多少|几|多[久大长高远重快]",
    Expects.DEFINITION: r"^(?:what|who)(?:'s| is| are) (?:an? )?[\w.+#-]+(?: [\w.+#-]+)?\W*$|^什么是"
    r"|^[^的]+是(?:什么|啥)\W*$",
    Expects.YES_OR_NO: r"^(?:is|are|was|were|do|does|did|has|have|can|will)\b|吗|是否|是不是|有没有",
    Expects.NAME: r"\b(?:who|whom|whose|where|which|name|called)\b|谁|哪|叫",
}


def checked_question(text: str) -> str:
    if len(text) > MAX_QUESTION_LENGTH:
        raise UsageError(Message("question_too_long", limit=MAX_QUESTION_LENGTH))
    if not (text := one_line(text)):
        raise UsageError(Message("question_empty"))
    return text


def reply_language(text: str) -> str:
    """A Chinese question often names English things, so a few Chinese function words are enough."""
    if re.search("[\u3041-\u30fa\uac00-\ud7a3]", text) and not re.search("[吗嗎呢么麼啥]", text):
        return "en" if language_of("".join(CJK_RUN.findall(text))) != "zh" else "zh"
    return "zh" if language_of(text) == "zh" or re.search("[的是吗嗎呢么麼谁誰哪少何啥]", text) else "en"


def expected_by(text: str) -> Expects:
    asked = fold("".join(sentences(text)[-1:]))  # Any sentence before the last sets the scene.
    return next((sort for sort, pattern in _EXPECTS.items() if re.search(pattern, asked)), Expects.ANYTHING)


class Span(Protocol):
    """Some words of a question, such as a period or a name."""

    @property
    def start(self) -> int: ...

    @property
    def end(self) -> int: ...


def overlaps(span: Span, others: Iterable[Span]) -> bool:
    return any(span.start < other.end and other.start < span.end for other in others)


def blanked(text: str, spans: Iterable[Span]) -> str:
    """With spaces in their place, so that the other words keep their positions."""
    for span in spans:
        text = text[: span.start] + " " * (span.end - span.start) + text[span.end :]
    return text


def _as_spaces(words: re.Match[str]) -> str:
    return " " * len(words[0])


class Wording:
    def __init__(self, text: str, sources: Iterable[SourceState], now: datetime, also: Iterable[Mention] = ()) -> None:
        """`also` has sources that it names by a part of their names."""
        self.text, self.now = text, now
        # "What did Google announce?" is about Google, even where a feed has that name.
        is_attributed = bool(_ATTRIBUTION.search(text))
        found = (
            m._replace(is_only_a_source=m.is_only_a_source and is_attributed) for m in find_mentions(text, sources)
        )
        self.mentions = sorted([*found, *also])
        self.periods = [period for period in find_periods(text, now) if not overlaps(period, self.mentions)]
        self._named = [mention for mention in self.mentions if mention.is_only_a_source]
        # Beside a source's name, a date says when it published, and is not to be looked for in the text.
        unwritten = [period for period in self.periods if period.is_relative or self._named]
        topic = LATEST.sub(_as_spaces, blanked(text, [*self._named, *unwritten]))
        if self._named:
            topic = _ATTRIBUTION.sub(_as_spaces, topic)
        self._topic = topic if content_terms(topic) else text

    def question(self) -> Question:
        """As one that asks for a fact."""
        whole = self._part(0, len(self.text))
        parts, is_compound = self._parts(whole)
        quoted = map("".join, _PHRASE.findall(self.text))
        return Question(
            self.text,
            reply_language(self.text),
            self.now,
            whole,
            parts=parts,
            is_compound=is_compound,
            wants_latest=bool(LATEST.search(self.text)),
            named_sources=tuple(mention.source_ids for mention in self._named),
            phrases=(*filter(terms, quoted), *ambiguous_names(self.text)),
        )

    def outline(self, credits: Sequence[Credit]) -> str:
        """With one word for any source or author, and one for any period: their names say nothing of its kind."""
        spans = [(period.start, period.end, " sometime ") for period in self.periods]
        spans += [(each.start, each.end, " feedname ") for each in credits if not overlaps(each, self.periods)]
        text = self.text
        for start, end, word in sorted(spans, reverse=True):
            text = text[:start] + word + text[end:]
        return text

    def _part(self, start: int, end: int) -> Part:
        return Part(
            text=" ".join(self._topic[start:end].split()),
            source_ids=frozenset(n for each in self.mentions if start <= each.start < end for n in each.source_ids),
            periods=tuple(period for period in self.periods if start <= period.start < end),
            expects=expected_by(self.text[start:end]),
        )

    def _parts(self, whole: Part) -> tuple[tuple[Part, ...], bool]:
        is_long = len(whole.terms) >= LONG_QUESTION_TERMS * (2 if language_of(self.text) == "zh" else 1)
        may_join_clauses = bool(self.mentions or re.search(", (?:and|while|but) ", self.text))
        has_clauses = len(self._named) > 1 or (is_long and may_join_clauses)
        parts, is_compound = self._split(_NEXT_QUESTION, 2), False
        if has_clauses and (len(parts) < 2 or is_long):
            parts, is_compound = self._split(_NEXT_CLAUSE, MIN_PART_TERMS), True
        return (tuple(parts[:MAX_PARTS]), is_compound) if len(parts) > 1 else ((), False)

    def _split(self, boundary: re.Pattern[str], least_terms: int) -> list[Part]:
        """A clause that is too short to search for joins the one before, unless it brings a source of its own."""
        cuts = [0, *(mark.end() for mark in boundary.finditer(self.text)), len(self.text)]
        spans: list[tuple[int, int]] = []
        for start, end in pairwise(cuts):
            clause, last = self._part(start, end), self._part(*spans[-1]) if spans else None
            both_cite = bool(last and last.source_ids and clause.source_ids)
            is_short = len(clause.own_terms) < least_terms
            if last and (len(last.own_terms) < least_terms or (is_short and not both_cite)):
                spans[-1] = spans[-1][0], end
            else:
                spans.append((start, end))
        return [part for span in spans if len((part := self._part(*span)).own_terms) > 1]


def read_wording(text: str, library: Library, now: datetime) -> tuple[Wording, Question]:
    """With any mistyped word corrected. A search needs no more than this, having no kind and no conversation."""
    corrections = find_corrections(text, library)
    wording = Wording(respell(text, corrections), library.sources.values(), now)
    return wording, replace(wording.question(), text=text, respelled=corrections)


def as_a_fact(words: str, typed: Question, library: Library) -> Question:
    """The question that `words` ask, standing in for the one that was typed."""
    return replace(Wording(words, library.sources.values(), typed.now).question(), text=typed.text)


def reread_as_a_fact(question: Question, library: Library) -> Question:
    return replace(as_a_fact(question.searched_text, question, library), respelled=question.respelled)
