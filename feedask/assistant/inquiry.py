"""What is known while one question is being answered."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from feedask.assistant.answer import Answer, Event, Listener
from feedask.assistant.question.understanding import Question
from feedask.assistant.search.retrieval import Rankings
from feedask.assistant.search.tools import Tools
from feedask.messages import say
from feedask.store.records import Passage
from feedask.text.plain import one_line, shorten


@dataclass
class Inquiry:
    question: Question
    tools: Tools
    listener: Listener
    cancelled: threading.Event
    earlier: Sequence[Answer] = ()
    first_passages: list[Passage] = field(default_factory=list)
    seen: list[Passage] = field(default_factory=list)
    searches: list[Rankings] = field(default_factory=list)
    trace: list[dict[str, Any]] = field(default_factory=list)

    def tell(self, kind: str, **values: object) -> None:
        event = Event(kind, shorten(one_line(say(self.question.language, kind, **values)), 300))
        self.trace.append({"step": kind, "text": event.text})
        self.listener(event)
