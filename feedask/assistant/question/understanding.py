"""Understand a question: its language, the times and sources that it names, its parts, and what it asks for."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import pairwise

from feedask.assistant.question.periods import Period, find_periods
from feedask.assistant.question.source_names import Mention, find_mentions
from feedask.errors import UsageError
from feedask.messages import Message
from feedask.store.records import SourceState
from feedask.text.plain import one_line
from feedask.text.sentences import sentences
from feedask.text.terms import CJK_RUN, fold, language_of, terms
from feedask.text.words import content_terms

MAX_QUESTION_LENGTH = 2000
MAX_PARTS = 4
MIN_PART_TERMS = 4
LONG_QUESTION_TERMS = 14

_GREETING = re.compile(
    r"(?:\W*(?:hi|hello|hey|yo|there|thanks|thank you|help|good (?:morning|afternoon|evening)|how are you|who are you"
    r"|what can you do|你好|您好|嗨|哈喽|在吗|谢谢|早上好|晚上好|帮助|你是谁|你能做什么)[啊呀]?)+\W*"
)
_LATEST = re.compile(
    r"\b(?:latest|newest|most recent(?:ly)?|recent(?:ly)?|lately|currently|right now)\b|最[新近]|近期|目前|[现現]在",
    re.I,
)
_NEWS = re.compile(
    r"\b(?:what'?s (?:new|up)|(?:anything|what is) new|news|headlines?|updates?|happen(?:ed|ing)"
    r"|going on|catch me up|did i miss|new (?:articles|posts|stories)|articles|posts?|posted|stories|published?"
    r"|write|wrote|summar(?:y|i[sz]e)|show|give|list|my feeds?)\b"
    r"|新闻|新鲜事|新消息|消息|资讯|动态|头条|大事|发生|更新|新?文章|新?内容|发[布表]?了|写了|总结|一下|值得[看关]注?|订阅|[都有]"
)
_ATTRIBUTION = re.compile(
    r"\b(?:articles?|report(?:s|ed|ing)?|according|publish(?:ed)?|mention(?:s|ed)?|discuss(?:es|ed|ing)?|suggests?"
    r"|indicates?|says?|said|cover(?:ed|age)|my feeds?)\b|根据|报道|文章|提到|怎么说",
    re.IGNORECASE,
)
# Words that say what sort of answer is wanted. The answer itself will not have them.
_FRAMING = re.compile(
    r"\b(?:happen(?:s|ed|ing)?|going on|(?<=is )new|(?<='s )new|news|(?:name|kind|type|sort) of|called|know"
    r"|explain|describe|how (?:long|old|far|fast|big|large|tall|high|heavy|often)"
    r"|recommendations?|details|information|thinks?)\b"
    r"|特点|区别|情况|原因|方法|办法|新闻|新?消息|进展|介绍|一下|发生|(?<![^\s里了])[用把被在是有和与会能要做说]|[用做说判签]了"
)
_ASKS = r"(?:what|who|when|where|which|why|how)\b"
_NEXT_QUESTION = re.compile(rf"(?<=[?？])\s*|[,;]? and (?={_ASKS})|[；;]|(?<=[少谁么候里吗])[，,]", re.IGNORECASE)
_NEXT_CLAUSE = re.compile(
    r"[?？;；，]|,(?! ?\d)|(?<=['’\d]) and\b"
    r"|\b(?:while|whereas|(?:as )?compared (?:to|with)|in contrast to|similar to|before|after"
    r"|and (?=the|an?\b|another|also))"
)
_KINDS = {
    "price": r"^(?:how much|what)\b.*\b(?:price|cost)\b|多少钱|(?:价格|售价|票价)(?:是多少|多少)?\W*$",
    "date": r"^when\b|\bwhen (?:did|is|was|will|does|do|are)\b|(?:what|which) (?:year|date|day|month)"
    r"|什么时候|何时|哪一?[年天]|几月|时间|日期",
    "number": r"how (?:many|much|long|old|far|fast|big|large|tall|high|heavy)"
    r"|what (?:percent|proportion|share|number|age)"
    r"|多少|几[个次位名]|多[久大长高远]|[量率额数值]\W*$",
    "definition": r"^(?:what|who)(?:'s| is| are) (?:an? |the )?[\w.+#-]+(?: [\w.+#-]+){0,2}\W*$"
    r"|^什么是|^[^的]+是什么\W*$",
    "open": r"^(?:why|how (?:do|does|did|can|to|should)|tell me)\b|\b(?:say|said|think|announce|happen(?:ed)?)\b"
    r"|为什么|怎么|怎样|如何|[说做]了?什么|有什么",
    "yes-no": r"^(?:is|are|was|were|do|does|did|has|have|can|will)\b|吗|是否|是不是|有没有",
    "name": r"\bwho(?:m|se)?\b|\bwhere\b|\bwhich\b|\bname\b|\bcalled\b|\btitled\b|谁|哪",
}


@dataclass(frozen=True)
class Part:
    """Something to search for."""

    text: str  # Without the words that only say where and when to look.
    source_ids: frozenset[int]
    periods: tuple[Period, ...]
    kind: str  # A key of _KINDS, or "".

    @property
    def asks_for_a_figure(self) -> bool:
        return self.kind in ("price", "number", "date")

    @cached_property
    def terms(self) -> list[str]:
        topic = _FRAMING.sub(" ", fold(self.text))
        if self.kind == "price":  # Any word for it will do, and the kind makes sure that there is one.
            topic = re.sub(r"\b(?:price|cost)\b|多少钱|价格|售价", " ", topic)
        return content_terms(topic) or content_terms(self.text) or terms(self.text)


@dataclass(frozen=True)
class Question:
    text: str
    language: str  # en or zh: the language of the product's own words
    now: datetime
    whole: Part
    parts: tuple[Part, ...]  # Empty unless it asks about several things.
    is_compound: bool  # Whether the parts are clauses of one question, rather than questions of their own.
    wants_latest: bool
    names_sources: bool
    intent: str  # lookup, news or greeting


def checked_question(text: str) -> str:
    if len(text) > MAX_QUESTION_LENGTH:
        raise UsageError(Message("question_too_long", limit=MAX_QUESTION_LENGTH))
    if not (text := one_line(text)):
        raise UsageError(Message("question_empty"))
    return text


def reply_language(text: str) -> str:
    """A Chinese question often names English things, so a few Chinese function words are enough."""
    return (
        "zh"
        if language_of(text) != "en" or (CJK_RUN.search(text) and re.search("[的是吗嗎呢么麼谁誰哪少何]", text))
        else "en"
    )


def understand(text: str, sources: Iterable[SourceState], now: datetime) -> Question:
    text = checked_question(text)
    # "What did Google announce?" is about Google, even where a feed has that name.
    is_attributed = bool(
        _ATTRIBUTION.search(text) or _NEWS.search(fold(text)) or re.search(r"\b(?:from|by|think)\b|怎么看", text)
    )
    mentions = [m._replace(is_only_a_source=m.is_only_a_source and is_attributed) for m in find_mentions(text, sources)]
    periods = [p for p in find_periods(text, now) if not any(m.start < p.end and p.start < m.end for m in mentions)]
    reader = _Reader(text, mentions, periods)
    whole = reader.part(0, len(text))
    wants_latest = bool(_LATEST.search(text))
    if _GREETING.fullmatch(fold(text)):
        intent = "greeting"
    else:
        rest = fold(_LATEST.sub(" ", _blank(text, [*periods, *(m for m in mentions if m.is_only_a_source)])))
        asks_for_news = bool(wants_latest or periods or _NEWS.search(rest))
        intent = (
            "news" if asks_for_news and set(content_terms(_NEWS.sub(" ", rest))) <= {"new", "新", "说"} else "lookup"
        )
    return Question(
        text,
        reply_language(text),
        now,
        whole,
        *reader.parts(whole),
        wants_latest,
        any(m.is_only_a_source for m in mentions),
        intent,
    )


def _blank(text: str, spans: Iterable[Period | Mention]) -> str:
    for span in spans:
        text = text[: span.start] + " " * (span.end - span.start) + text[span.end :]
    return text


class _Reader:
    def __init__(self, text: str, mentions: list[Mention], periods: list[Period]) -> None:
        self.text, self.mentions, self.periods = text, mentions, periods
        named = [mention for mention in mentions if mention.is_only_a_source]
        # Beside a source's name, a date says when it published, and is not to be looked for in the text.
        self.topic = _blank(text, [*named, *(period for period in periods if period.is_relative or named)])
        for pattern in (_LATEST, _ATTRIBUTION) if named else (_LATEST,):
            self.topic = pattern.sub(lambda words: " " * len(words[0]), self.topic)
        if not content_terms(self.topic):
            self.topic = text

    def part(self, start: int, end: int) -> Part:
        asked = fold("".join(sentences(self.text[start:end])[-1:]))  # Any sentence before the last sets the scene.
        return Part(
            text=" ".join(self.topic[start:end].split()),
            source_ids=frozenset(
                n for mention in self.mentions if start <= mention.start < end for n in mention.source_ids
            ),
            periods=tuple(period for period in self.periods if start <= period.start < end),
            kind=next((kind for kind, pattern in _KINDS.items() if re.search(pattern, asked)), ""),
        )

    def parts(self, whole: Part) -> tuple[tuple[Part, ...], bool]:
        is_long = len(whole.terms) >= LONG_QUESTION_TERMS * (2 if language_of(self.text) == "zh" else 1)
        parts, is_compound = self._split(_NEXT_QUESTION, 2), False
        if (len(parts) < 2 or is_long) and (
            len(self.mentions) > 1 or (is_long and (self.mentions or re.search(", (?:and|while|but) ", self.text)))
        ):
            parts, is_compound = self._split(_NEXT_CLAUSE, MIN_PART_TERMS), True
        return (tuple(parts[:MAX_PARTS]), is_compound) if len(parts) > 1 else ((), False)

    def _split(self, boundary: re.Pattern[str], least_terms: int) -> list[Part]:
        """A clause that is too short to search for joins the one before, unless it brings a source of its own."""
        cuts = [0, *(mark.end() for mark in boundary.finditer(self.text)), len(self.text)]
        spans: list[tuple[int, int]] = []
        for start, end in pairwise(cuts):
            clause, last = self.part(start, end), self.part(*spans[-1]) if spans else None
            both_cite = bool(last and last.source_ids and clause.source_ids)
            is_short = len(content_terms(clause.text)) < least_terms
            if last and (len(content_terms(last.text)) < least_terms or (is_short and not both_cite)):
                spans[-1] = spans[-1][0], end
            else:
                spans.append((start, end))
        return [part for span in spans if len(content_terms((part := self.part(*span)).text)) > 1]
