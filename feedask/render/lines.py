"""An answer or a list of results as lines for the terminal, and a digest as Markdown."""

import re
from collections.abc import Iterator
from datetime import tzinfo
from typing import Any
from urllib.parse import quote

from feedask.assistant.answer import Answer
from feedask.assistant.question.parsed import Kind
from feedask.messages import say
from feedask.render.parts import article_numbers, body, by_article, byline, digest_stories, footer, originals, sections
from feedask.render.terminal import Line
from feedask.text.passages import without_headings
from feedask.text.plain import is_web_link, one_line, printable

_STYLES = {"unverified": "red", "unfinished_label": "yellow", "notes": "yellow"}


def answer_lines(answer: Answer, zone: tzinfo | None) -> Iterator[Line]:
    language = answer.language
    if answer.reading:
        yield from (Line(f"{say(language, 'understood')}: {' · '.join(answer.reading)}", "dim"), Line())
    for watched in answer.watched:
        yield Line(say(language, "watched", question=watched["question"]), "bold")
        yield from (Line(one_line(claim["text"]), margin="- ") for claim in watched["claims"])
        for citation in _one_for_each_article(watched["citations"]):
            yield from _entry("  ", citation, language, zone)
        yield Line()
    if answer.kind is Kind.DIGEST and answer.claims:
        yield from _digest_lines(answer, zone)
    else:
        yield from _body_lines(answer, zone)
    for section in sections(answer):
        yield from (Line(), Line(section.title, f"bold {_STYLES.get(section.kind, '')}"))
        yield from (Line(one_line(line), margin="- ") for line in section.lines)
    yield from (Line(), Line(footer(answer), "dim"))


def _one_for_each_article(citations: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return list({citation["article_id"]: citation for citation in citations}.values())


def _digest_lines(answer: Answer, zone: tzinfo | None) -> Iterator[Line]:
    for story in digest_stories(answer):
        first, *others = story.citations
        yield Line(_title(vars(first), answer.language), "bold", "- ")
        yield from (Line(one_line(sentence), margin="  ") for sentence in story.sentences)
        for citation in (first, *others):
            yield Line(byline(citation, answer.language, zone), "dim", "  ")
            if citation.url:
                yield Line(citation.url, "blue", "  ")
        yield Line()


def _body_lines(answer: Answer, zone: tzinfo | None) -> Iterator[Line]:
    language = answer.language
    numbers = article_numbers(answer)
    for row in body(answer).split("\n"):
        yield Line(row[2:], margin="- ") if row.startswith("- ") else Line(row, "" if answer.claims else "bold")
    for n, original in originals(answer):
        yield Line(f"{say(language, 'original')} [{numbers[n]}]: {one_line(original)}", "italic", "  ")
    if answer.citations:
        yield from (Line(), Line(say(language, "sources"), "bold"))
    for group in by_article(answer.citations):
        yield from _entry(f"[{numbers[group[0].n]}] ", vars(group[0]), language, zone)
    for item in answer.related:
        yield Line()
        if item["text"] == item["title"]:
            yield from _entry("? ", item, language, zone)
        else:
            yield Line(one_line(without_headings(item["text"])), "italic", "? ")
            yield from _entry("  ", item, language, zone)


def title_line(item: dict[str, Any], language: str, zone: tzinfo | None) -> Line:
    return Line(f"{_title(item, language)} · {byline(item, language, zone)}", margin=f"#{item['article_id']} ")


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
    language, lines = answer.language, [f"# {_escape(answer.understood)}", ""]
    for watched in answer.watched:
        lines += [f"## {_escape(say(language, 'watched', question=watched['question']))}", ""]
        for claim in watched["claims"]:
            cited = watched["citations"][claim["citations"][0] - 1]
            lines.append(f"- {_escape(claim['text'])} ({_link(cited, language, zone)})")
        lines.append("")
    if answer.watched:
        lines += [f"## {say(language, 'kind_news')}", ""]
    for story in digest_stories(answer):
        lines.append("- " + "; ".join(_link(vars(citation), language, zone) for citation in story.citations) + "  ")
        lines += [f"  {_escape(sentence)}" for sentence in story.sentences]
    if not answer.claims:
        lines.append(_escape(answer.answer))
    lines += [f"\n> {say(language, 'original')}: {_escape(original)}" for _, original in originals(answer)]
    for section in sections(answer):
        lines += ["", f"## {section.title}", "", *(f"- {_escape(line)}" for line in section.lines)]
    return printable("\n".join([*lines, "", _escape(footer(answer))]))


def _link(citation: dict[str, Any], language: str, zone: tzinfo | None) -> str:
    title, url = _escape(_title(citation, language)), citation["url"]
    link = f"[{title}]({quote(url, safe=':/?#@!$&*+,;=%~')})" if is_web_link(url) else title
    return f"{link} · {_escape(byline(citation, language, zone))}"


def _escape(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>&#|~$]|^[-+]|(?<=^\d)\.", r"\\\g<0>", one_line(text))
