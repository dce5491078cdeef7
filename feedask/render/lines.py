"""An answer or a list of results, as lines for the terminal or as Markdown."""

import re
from collections.abc import Iterator
from datetime import tzinfo
from typing import Any
from urllib.parse import quote

from feedask.assistant.answer import Answer, is_table_row, marks
from feedask.messages import say
from feedask.render.parts import by_article, byline, footer, originals, sections
from feedask.render.terminal import Line
from feedask.text.plain import is_web_link, one_line, printable

_STYLES = {"unverified": "red", "unfinished_label": "yellow", "notes": "yellow"}


def answer_lines(answer: Answer, zone: tzinfo | None) -> Iterator[Line]:
    language = answer.language
    if answer.understood != answer.question:
        yield from (Line(f"{say(language, 'understood')}: {answer.understood}", "dim"), Line())
    for row in answer.answer.split("\n"):
        yield Line(row[2:], margin="- ") if row.startswith("- ") else Line(row, "" if answer.claims else "bold")
    for n, original in originals(answer):
        yield Line(f"{say(language, 'original')} [{n}]: {one_line(original)}", "italic", "  ")
    if answer.citations:
        yield from (Line(), Line(say(language, "sources"), "bold"))
    for group in by_article(answer.citations):
        yield from _entry(f"{marks([citation.n for citation in group])} ", vars(group[0]), language, zone)
    if answer.related:
        yield from (Line(), Line(say(language, "related"), "bold"))
    for item in answer.related:
        yield from _entry("- ", item, language, zone)
    for section in sections(answer):
        yield from (Line(), Line(section.title, f"bold {_STYLES.get(section.kind, '')}"))
        yield from (Line(one_line(line), margin="- ") for line in section.lines)
    yield from (Line(), Line(footer(answer), "dim"))


def result_lines(item: dict[str, Any], language: str, zone: tzinfo | None) -> Iterator[Line]:
    margin = f"#{item['article_id']} "
    yield from _entry(margin, item, language, zone)
    if item["text"] and item["text"] != item["title"]:
        yield Line(one_line(item["text"]), margin=" " * len(margin))
    yield Line()


def _entry(margin: str, item: dict[str, Any], language: str, zone: tzinfo | None) -> Iterator[Line]:
    yield Line(_title(item, language), margin=margin)
    yield Line(byline(item, language, zone), "dim", " " * len(margin))
    if item["url"]:
        yield Line(item["url"], "blue", " " * len(margin))


def _title(item: dict[str, Any], language: str) -> str:
    return str(item["title"]) or say(language, "untitled")


def markdown(answer: Answer, zone: tzinfo | None) -> str:
    body = "".join(claim.lead + _escaped_claim(claim.text, claim.citations) for claim in answer.claims).strip()
    lines = [f"# {_escape(answer.understood)}", "", body or _escape(answer.answer), ""]
    lines += [
        f"> {say(answer.language, 'original')} \\[{n}\\]: {_escape(original)}\n" for n, original in originals(answer)
    ]
    lines += [f"## {say(answer.language, 'sources')}", ""] * bool(answer.citations)
    for citation in answer.citations:
        title = _escape(_title(vars(citation), answer.language))
        link = f"[{title}]({quote(citation.url, safe=':/?#@!$&*+,;=%~')})" if is_web_link(citation.url) else title
        lines.append(f"{citation.n}. {link} · {_escape(byline(citation, answer.language, zone))}")
    for section in sections(answer):
        lines += ["", f"## {section.title}", "", *(f"- {_escape(line)}" for line in section.lines)]
    return printable("\n".join([*lines, "", _escape(footer(answer))]))


def _escaped_claim(text: str, citations: list[int]) -> str:
    if is_table_row(text):
        return "| " + " | ".join(map(_escape, text[1:-1].split("|"))) + f" {_escape(marks(citations))} |"
    return _escape(f"{text} {marks(citations)}")


def _escape(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>&#|~$]|^[-+]|(?<=^\d)\.", r"\\\g<0>", one_line(text))
