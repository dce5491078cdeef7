"""What has been gathered for a question, and what a writer has made of it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from feedask.assistant.answer import Answer
from feedask.assistant.question.parsed import Question
from feedask.assistant.search.retrieval import Rankings
from feedask.store.records import Passage


class Excerpt(NamedTuple):
    """A line of an answer that is made of stored text."""

    passage: Passage
    text: str
    label: str = ""
    lead: str = "\n- "
    also: tuple[tuple[Passage, str], ...] = ()  # Other reports of the same story.


@dataclass(frozen=True)
class Evidence:
    question: Question
    passages: list[Passage] = field(default_factory=list)  # What a chat model is shown first.
    rankings: Rankings | None = None  # For a fact.
    excerpts: list[Excerpt] = field(default_factory=list)  # For a request for articles.
    is_sure: bool = True  # If not, the excerpts are only leads.
    total: int | None = None
    left_out: int = 0
    stories_shown: int = 0  # Where a story may take several lines.
    notes: list[str] = field(default_factory=list)
    when_empty: str = "no_answer"  # The key of what to say if there is nothing.


@dataclass(frozen=True)
class Draft:
    answer: Answer
    seen: list[Passage] = field(default_factory=list)  # All that the writer read.
    odds: float | None = None  # That it is right, where the writer can tell.
    key_words: str = ""  # Those of its first claim that answer.
    searches: list[Rankings] = field(default_factory=list)  # Those that a chat model ran.
