"""The one Answer that the terminal, the page, MCP and the eval all show, and the progress events before it."""

from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

from feedask.store.records import Passage
from feedask.text.plain import iso


class Event(NamedTuple):
    kind: str  # searching, found, reading, thinking, checking or failed
    text: str


Listener = Callable[[Event], None]


def ignore(event: Event) -> None:
    pass


@dataclass
class Claim:
    text: str
    citations: list[int]
    checked: str  # verbatim, supported or translated
    lead: str = "\n\n"  # What stands before it: a space, a blank line, a list marker or a table's header.


@dataclass
class Citation:
    n: int
    article_id: int
    url: str
    title: str
    source: str
    published_at: str | None
    quote: str
    sources: list[str] = field(default_factory=list)
    teaser: bool = False


@dataclass
class Unverified:
    text: str
    reason: str


@dataclass
class Inference:
    text: str
    citations: list[int]


@dataclass
class Usage:
    rounds: int = 0
    tool_calls: int = 0
    tokens: int = 0
    cost_usd: float | None = 0.0
    seconds: float = 0.0


@dataclass
class Answer:
    status: str  # answered, partial, no_answer, clarify or error
    answer: str = ""  # The claims, rendered. With no claims, the refusal or the question back.
    claims: list[Claim] = field(default_factory=list)
    citations: list[Citation] = field(default_factory=list)
    unverified: list[Unverified] = field(default_factory=list)
    inferences: list[Inference] = field(default_factory=list)
    related: list[dict[str, Any]] = field(default_factory=list)
    unfinished: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    next_step: str | None = None
    confidence: str = "low"
    usage: Usage = field(default_factory=Usage)
    stop_reason: str = "done"
    background: list[str] = field(default_factory=list)  # General knowledge, not from the feeds.
    user_notes: list[str] = field(default_factory=list)
    question: str = ""
    understood: str = ""  # The question with a follow-up's references filled in.
    language: str = "en"
    is_news: bool = False  # A list of separate stories, which do not vouch for each other.
    run_id: int | None = None
    conversation_id: int | None = None

    def add_claim(
        self, text: str, quotes: list[tuple[Passage, str]], checked: str = "verbatim", lead: str = "\n\n"
    ) -> Claim:
        claim = Claim(text, list(dict.fromkeys(self._cite(*quote) for quote in quotes)), checked, lead)
        cited = marks(claim.citations)
        marked = f"{text[:-1]}{cited} |" if is_table_row(text) else f"{text} {cited}"
        self.answer = f"{self.answer if self.claims else ''}{lead}{marked}".lstrip()
        self.claims.append(claim)
        return claim

    def _cite(self, passage: Passage, quote: str) -> int:
        """Code makes every citation from the store, so a writer can neither invent a link nor alter a quote."""
        article = passage.article
        for citation in self.citations:
            if (citation.article_id, citation.quote) == (article.id, quote):
                return citation.n
        n, date, carriers = len(self.citations) + 1, iso(article.published_at), article.source_names
        self.citations.append(
            Citation(n, article.id, article.url, article.title, article.source, date, quote, carriers, article.teaser)
        )
        return n

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Answer":
        kinds = {"claims": Claim, "citations": Citation, "unverified": Unverified, "inferences": Inference}
        lists = {name: [kind(**item) for item in data[name]] for name, kind in kinds.items()}
        fields: dict[str, Any] = data | lists | {"usage": Usage(**data["usage"])}
        return cls(**fields)


def marks(numbers: Iterable[int]) -> str:
    return "".join(f"[{n}]" for n in numbers)


def is_table_row(text: str) -> bool:
    return len(text) > 2 and text.startswith("|") and text.endswith("|")
