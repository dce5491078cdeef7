"""The one Answer that the terminal, the page, MCP and the eval all show."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import Any

from feedask.assistant.question.parsed import Context, Kind
from feedask.messages import say
from feedask.store.records import Passage
from feedask.text.plain import iso


class Status(StrEnum):
    ANSWERED = "answered"
    PARTIAL = "partial"
    UNSURE = "unsure"  # No claim, and one to three leads.
    NO_ANSWER = "no_answer"  # Nothing stored comes close.
    CLARIFY = "clarify"
    ERROR = "error"


class Check(StrEnum):
    """What a claim has passed."""

    VERBATIM = "verbatim"
    SUPPORTED = "supported"
    TRANSLATED = "translated"


class Checker(StrEnum):
    """What judged its meaning. Code always checks its figures, links and quoted words."""

    NONE = "none"  # It is stored text.
    WORDS = "words"
    ENTAILMENT = "entailment"
    SECOND_READING = "second_reading"


class Confidence(StrEnum):
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"


class StopReason(StrEnum):
    DONE = "done"
    ROUNDS = "rounds"
    TOOL_CALLS = "tool_calls"
    TIME = "time"
    COST = "cost"
    TOKENS = "tokens"
    REPEAT = "repeat"
    MODEL_ERROR = "model_error"
    CANCELLED = "cancelled"


@dataclass
class Claim:
    text: str
    citations: list[int] = field(default_factory=list)
    checked: Check = Check.VERBATIM
    lead: str = "\n\n"  # What stands before it: a space, a blank line, a list marker or a table's header.
    label: str = ""  # A date or a source's name from the store, shown before it.
    checker: Checker = Checker.NONE

    def marked(self, numbers: Iterable[int]) -> str:
        """As text, with what stands before it and these citation marks."""
        opening = f"{self.lead}{self.label} · " if self.label else self.lead
        if is_table_row(self.text):
            return f"{opening}{self.text[:-1]}{marks(numbers)} |"
        gap = "\n" if self.text.endswith("```") else " "
        return f"{opening}{self.text}{gap}{marks(numbers)}"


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
    status: Status
    answer: str = ""  # The claims, rendered. With no claims, the refusal or the question back.
    claims: list[Claim] = field(default_factory=list)
    citations: list[Citation] = field(default_factory=list)
    unverified: list[Unverified] = field(default_factory=list)
    inferences: list[Inference] = field(default_factory=list)
    related: list[dict[str, Any]] = field(default_factory=list)
    unfinished: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    next_step: str | None = None
    confidence: Confidence = Confidence.LOW
    usage: Usage = field(default_factory=Usage)
    stop_reason: StopReason = StopReason.DONE
    background: list[str] = field(default_factory=list)  # General knowledge, not from the feeds.
    user_notes: list[str] = field(default_factory=list)
    question: str = ""
    understood: str = ""  # The question as it was searched for, with any mistyped word corrected.
    kind: Kind = Kind.FACT
    reading: list[str] = field(default_factory=list)  # The kind, subject, limits and context that were used.
    total: int | None = None  # How many stored articles fit, whether or not all are shown.
    left_out: int = 0  # How many new articles a digest has no line for.
    context: Context = field(default_factory=Context)
    watched: list[dict[str, Any]] = field(default_factory=list)
    language: str = "en"
    run_id: int | None = None
    conversation_id: int | None = None

    @property
    def has_spoken(self) -> bool:
        return self.status in (Status.ANSWERED, Status.PARTIAL)

    def add_claim(self, claim: Claim, quotes: Iterable[tuple[Passage, str]]) -> Claim:
        """Cite the quotes for it, and append it."""
        claim.citations = list(dict.fromkeys([*claim.citations, *(self._cite(*quote) for quote in quotes)]))
        self.answer = f"{self.answer if self.claims else ''}{claim.marked(claim.citations)}".strip()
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
        values: dict[str, Any] = data | lists | {"usage": Usage(**data["usage"]), "status": Status(data["status"])}
        # Format 1 kept no kind, context or checker. It checked by words.
        if "kind" not in data:
            for claim in values["claims"]:
                claim.checker = Checker.NONE if claim.checked == Check.VERBATIM else Checker.WORDS
        values |= {"confidence": Confidence(data["confidence"]), "stop_reason": StopReason(data["stop_reason"])}
        values["kind"] = Kind(data.get("kind") or (Kind.NEWS if values.pop("is_news") else Kind.FACT))
        cited = [citation.article_id for citation in values["citations"]]
        context = data.get("context") or {"question": data["understood"], "article_ids": cited}
        values["context"] = Context(**context | {"kind": Kind(context.get("kind", values["kind"]))})
        return cls(**values)


def total_line(answer: Answer) -> str:
    """What a list of stored titles opens with. A chat model says it in its own words."""
    is_listed = answer.kind in (Kind.LIST, Kind.COUNT) and answer.claims and answer.claims[0].label
    return say(answer.language, "total", count=answer.total) if is_listed else ""


def marks(numbers: Iterable[int]) -> str:
    return "".join(f"[{n}]" for n in numbers)


def is_table_row(text: str) -> bool:
    return len(text) > 2 and text.startswith("|") and text.endswith("|") and "\n" not in text
