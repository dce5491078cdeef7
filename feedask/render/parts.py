"""The parts of an answer that every format shows, and their order."""

from datetime import tzinfo
from typing import Any, NamedTuple

from feedask.assistant.answer import Answer, Citation, marks
from feedask.messages import say
from feedask.messages.times import day


class Section(NamedTuple):
    kind: str
    title: str
    lines: list[str]


def sections(answer: Answer) -> list[Section]:
    """Everything that is not a claim or a source."""
    lines = {
        "inferences": [f"{each.text} {marks(each.citations)}" for each in answer.inferences],
        "unverified": [f"{each.text} ({each.reason})" for each in answer.unverified],
        "background": answer.background,
        "unfinished_label": answer.unfinished,
        "notes": answer.notes,
        "user_notes": answer.user_notes,
        "next_step": [answer.next_step] if answer.next_step else [],
    }
    return [Section(kind, say(answer.language, kind), each) for kind, each in lines.items() if each]


def originals(answer: Answer) -> list[tuple[int, str]]:
    """The source's own sentence for each claim that is a translation."""
    numbers = {n for claim in answer.claims if claim.checked == "translated" for n in claim.citations}
    return [(citation.n, citation.quote) for citation in answer.citations if citation.n in numbers]


def byline(item: Citation | dict[str, Any], language: str, zone: tzinfo | None) -> str:
    fields = item if isinstance(item, dict) else vars(item)
    parts = [", ".join(fields["sources"]), day(language, fields["published_at"], zone)]
    return " · ".join(parts + [say(language, "teaser")] * fields["teaser"])


def by_article(citations: list[Citation]) -> list[list[Citation]]:
    groups: dict[int, list[Citation]] = {}
    for citation in citations:
        groups.setdefault(citation.article_id, []).append(citation)
    return list(groups.values())


def footer(answer: Answer) -> str:
    usage, language = answer.usage, answer.language
    cost = (
        say(language, "cost_unknown")
        if usage.cost_usd is None
        else f"${usage.cost_usd:.4f}"
        if usage.cost_usd
        else "$0"
    )
    parts = [say(language, answer.confidence)] * (bool(answer.claims) and not answer.is_news)
    parts += [say(language, "tokens_used", count=usage.tokens)] * bool(usage.tokens)
    parts += [cost, say(language, "seconds", count=usage.seconds)]
    return " · ".join(
        parts + [say(language, "check_limits")] * any(claim.checked != "verbatim" for claim in answer.claims)
    )
