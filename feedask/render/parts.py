"""The parts of an answer that every format shows, and their order."""

import re
from datetime import tzinfo
from typing import Any, NamedTuple

from feedask.assistant.answer import Answer, Check, Checker, Citation, marks, total_line
from feedask.assistant.question.parsed import Kind
from feedask.messages import say
from feedask.messages.times import day
from feedask.text.plain import shorten


class Section(NamedTuple):
    kind: str
    title: str
    lines: list[str]


def sections(answer: Answer) -> list[Section]:
    """Everything that is not a claim or a source."""
    numbers = article_numbers(answer)
    lines = {
        "inferences": [
            f"{each.text} {marks(dict.fromkeys(numbers[n] for n in each.citations))}" for each in answer.inferences
        ],
        "unverified": [f"{each.text} ({each.reason})" for each in answer.unverified],
        "background": answer.background,
        "unfinished_label": answer.unfinished,
        "notes": [_renumbered(note, numbers) for note in answer.notes],
        "user_notes": answer.user_notes,
        "next_step": [answer.next_step] if answer.next_step else [],
    }
    return [Section(kind, say(answer.language, kind), each) for kind, each in lines.items() if each]


def _renumbered(note: str, numbers: dict[int, int]) -> str:
    """A note about some of the citations starts with their marks."""
    opening = re.match(r"(?:\[\d+\])*", note)
    assert opening
    return marks(dict.fromkeys(numbers.get(int(n), 0) for n in re.findall(r"\d+", opening[0]))) + note[opening.end() :]


def originals(answer: Answer) -> list[tuple[int, str]]:
    """The source's own sentence for each claim that is a translation."""
    numbers = {n for claim in answer.claims if claim.checked == Check.TRANSLATED for n in claim.citations}
    return [(citation.n, citation.quote) for citation in answer.citations if citation.n in numbers]


def byline(item: Citation | dict[str, Any], language: str, zone: tzinfo | None) -> str:
    fields = item if isinstance(item, dict) else vars(item)
    sources = list(dict.fromkeys(fields["sources"]))
    authors = shorten(", ".join(name for name in fields.get("authors", []) if name not in sources), 60)
    teaser = say(language, "teaser") if fields["teaser"] else ""
    return " · ".join(filter(None, [", ".join(sources), authors, day(language, fields["published_at"], zone), teaser]))


def by_article(citations: list[Citation]) -> list[list[Citation]]:
    groups: dict[int, list[Citation]] = {}
    for citation in citations:
        groups.setdefault(citation.article_id, []).append(citation)
    return list(groups.values())


def article_numbers(answer: Answer) -> dict[int, int]:
    """For each citation, the number that a reader sees: one for each article, however often it is quoted."""
    return {citation.n: number for number, group in enumerate(by_article(answer.citations), 1) for citation in group}


def body(answer: Answer) -> str:
    """The answer's text, marked with those numbers."""
    numbers = article_numbers(answer)
    claims = "".join(
        claim.marked(dict.fromkeys(numbers[n] for n in claim.citations)) for claim in answer.claims
    ).strip()
    return "\n".join(filter(None, [total_line(answer), claims])) or answer.answer


def standing_alone(answer: Answer) -> str:
    """Its question, to be watched. A watch has no conversation, so a follow-up takes its subject along."""
    context = answer.context
    if context.question in ("", answer.understood):
        return answer.understood
    if answer.kind is Kind.FACT:
        return f"{context.subject}: {answer.understood}"
    return context.subject or context.question


class DigestStory(NamedTuple):
    citations: list[Citation]  # One for each report.
    sentences: list[str]


def digest_stories(answer: Answer) -> list[DigestStory]:
    """The claims of a digest, story by story. A headline is shown as the link, and not again as a sentence."""
    stories: dict[int, DigestStory] = {}
    for claim in (claim for claim in answer.claims if claim.citations):
        reports = [group[0] for group in by_article([answer.citations[n - 1] for n in claim.citations])]
        story = stories.setdefault(reports[0].article_id, DigestStory(reports, []))
        if claim.text != reports[0].title:
            story.sentences.append(claim.text)
    return list(stories.values())


def footer(answer: Answer) -> str:
    usage, language = answer.usage, answer.language
    parts = [say(language, answer.confidence)] if answer.claims and answer.kind is Kind.FACT else []
    if usage.tokens:
        parts.append(say(language, "tokens_used", count=usage.tokens))
    if usage.cost_usd is None:
        parts.append(say(language, "cost_unknown"))
    else:
        parts.append(f"${usage.cost_usd:.4f}" if usage.cost_usd else "$0")
    parts.append(say(language, "seconds", count=usage.seconds))
    checkers = {claim.checker for claim in answer.claims} - {Checker.NONE}
    return " · ".join([*parts, *(say(language, f"checked_by_{checker}") for checker in sorted(checkers))])
