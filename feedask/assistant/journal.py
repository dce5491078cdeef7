"""What happens while a question is answered: told to whoever is waiting, and kept as its trace."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from feedask.messages import say
from feedask.text.plain import one_line, shorten


class Event(NamedTuple):
    kind: str  # searching, listing, found, reading, thinking, checking or failed
    text: str


Listener = Callable[[Event], None]


def ignore(event: Event) -> None:
    pass


@dataclass
class Journal:
    language: str = "en"
    listener: Listener = ignore
    cancelled: threading.Event = field(default_factory=threading.Event)
    steps: list[dict[str, Any]] = field(default_factory=list)

    def tell(self, kind: str, **values: object) -> None:
        event = Event(kind, shorten(one_line(say(self.language, kind, **values)), 300))
        self.record(kind, text=event.text)
        self.listener(event)

    def record(self, step: str, **details: Any) -> None:
        self.steps.append({"step": step, **details})
