"""A question, once it has been understood."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from feedask.assistant.question.periods import Period
from feedask.assistant.question.spelling import respell
from feedask.store.records import Filter
from feedask.text.terms import terms
from feedask.text.words import content_terms


class Kind(StrEnum):
    """What a question asks for."""

    FACT = "fact"
    FIND = "find"
    LIST = "list"
    COUNT = "count"
    SUMMARY = "summary"
    TOPIC = "topic"
    COMPARE = "compare"
    NEWS = "news"
    READ = "read"  # More of an article that has come up.
    CORRECTION = "correction"
    GREETING = "greeting"
    DIGEST = "digest"


class Expects(StrEnum):
    """The sort of thing that would answer."""

    ANYTHING = ""
    PRICE = "price"
    DATE = "date"
    NUMBER = "number"
    DEFINITION = "definition"
    EXPLANATION = "explanation"
    YES_OR_NO = "yes-no"
    NAME = "name"


OPENING = -1  # In Context.shown: an article is being opened, and is shown from its start.


@dataclass
class Context:
    """What the next question may lean on. It says where to look, and is never evidence."""

    question: str = ""  # The last one that stood alone.
    subject: str = ""
    article_ids: list[int] = field(default_factory=list)
    since: int | None = None
    until: int | None = None
    source_ids: list[int] = field(default_factory=list)
    bylines: list[str] = field(default_factory=list)
    listed_ids: list[int] = field(default_factory=list)  # Those of the last answer that had several.
    shown: int = 0  # How many articles of a list have been shown.
    awaits_correction: bool = False
    kind: Kind = Kind.FACT  # Of the request that these limits are from. Opening an article does not end it.


class Credit(NamedTuple):
    """Where a question names a source or an author, and which."""

    start: int
    end: int
    source_ids: frozenset[int] = frozenset()
    bylines: tuple[str, ...] = ()


@dataclass(frozen=True)
class Part:
    """Something to search for."""

    text: str  # Without the words that only say where and when to look.
    source_ids: frozenset[int] = frozenset()
    periods: tuple[Period, ...] = ()
    expects: Expects = Expects.ANYTHING
    subject: str = ""  # For a request for articles: its words, but for those that only ask.
    background: str = ""  # For a follow-up: what the conversation is about.
    article_ids: tuple[int, ...] = ()  # For a follow-up: the articles just cited.
    is_variation: bool = False  # For a follow-up that asks the last question again, about something else.

    @property
    def asks_for_a_figure(self) -> bool:
        return self.expects in (Expects.PRICE, Expects.NUMBER, Expects.DATE)

    @property
    def query(self) -> str:
        """As the local models get it."""
        return f"{self.background}: {self.text}" if self.background else self.text

    def share_of_the_variation(self, found: Iterable[str]) -> float:
        """For "what about X?", how much of X is among these terms. Zero for any other question."""
        own = set(self.own_terms)
        return len(own.intersection(found)) / len(own) if self.is_variation and own else 0

    @cached_property
    def own_terms(self) -> list[str]:
        return content_terms(self.subject or self.text)

    @cached_property
    def terms(self) -> list[str]:
        found = self.own_terms + content_terms(self.background)
        # 美的 and 饿了么 are names, with no particle in them.
        is_one_character = len(found) == 1 and len(found[0]) == 1
        return found if found and not is_one_character else terms(self.subject or self.text)


@dataclass(frozen=True)
class Question:
    text: str  # As typed.
    language: str  # en or zh: the language of the product's own words.
    now: datetime
    whole: Part
    kind: Kind = Kind.FACT
    parts: tuple[Part, ...] = ()  # Empty unless it asks about several things.
    is_compound: bool = False  # Whether the parts are clauses of one question, rather than questions of their own.
    wants_latest: bool = False
    named_sources: tuple[frozenset[int], ...] = ()  # Those that can only be meant as sources, in order.
    phrases: tuple[str, ...] = ()  # What must match to the letter, such as the words in double quotes.
    respelled: dict[str, str] = field(default_factory=dict)
    subject: str = ""  # What a request for articles is about.
    bylines: tuple[str, ...] = ()
    credits: tuple[Credit, ...] = ()
    unknown_name: str = ""  # An author or source that it asks for, and that the store lacks.
    context: Context | None = None  # The conversation, if it may lean on that.
    repeats_the_last: bool = False  # Whether it is the last request again, with other limits or for more.
    correction: str = ""
    ask_back: str = ""

    @property
    def searched_text(self) -> str:
        return respell(self.text, self.respelled)

    @property
    def already_shown(self) -> int:
        """How many articles or stories to skip, when it asks for more of the last request."""
        return self.context.shown if self.context and self.repeats_the_last else 0

    @property
    def limits(self) -> Filter:
        """For a request for articles, what it names is a filter, where for a fact it is a preference."""
        since, until = self.whole.periods[0].bounds if self.whole.periods else (None, None)
        return Filter(since, until, tuple(set().union(*self.named_sources)) or None, self.bylines or None)
