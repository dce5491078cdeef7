"""Routes for browsing and for stored articles."""

import re
from collections import Counter
from dataclasses import replace
from itertools import accumulate
from typing import Any

from starlette.responses import RedirectResponse, Response

from feedask.app.status import library_if_any, stored_count
from feedask.assistant.answer import Answer
from feedask.assistant.question.spelling import respell
from feedask.assistant.search.tools import UnknownArticleError, open_tools, version_passages
from feedask.assistant.search.wanted import analyse
from feedask.render.markdown import as_html
from feedask.store.library import Library
from feedask.store.records import Passage
from feedask.text.passages import table_header
from feedask.text.terms import terms
from feedask.text.words import content_terms
from feedask.web.site import Visit

RESULTS = 20
PAGE_LENGTH = 40_000


def browse(visit: Visit) -> Response:
    if not stored_count(visit.home):
        return browse_form(visit)
    query, offset = visit.text("q"), visit.number("offset")
    filters: dict[str, Any] = {name: visit.text(name) or None for name in ("since", "until", "source", "author")}
    with open_tools(visit.home.database, visit.desk.settings, visit.now) as tools:
        if not query:
            found, words = tools.recent(RESULTS, offset=offset, **filters), set()
        else:
            found = tools.search(query, RESULTS, offset=offset, titles_only=True, **filters)
            words = set(content_terms(respell(query, found.respelled)) or terms(query))
        is_loose = bool(query) and not found.total and not offset
        if is_loose:  # No article has every word, so the nearest are shown.
            found = tools.search(query, RESULTS, **filters)
    rows: dict[int, dict[str, Any]] = {}
    for row in replace(found, titles_only=False).as_json()["results"]:
        rows.setdefault(row["article_id"], row)
    return browse_form(
        visit,
        rows=list(rows.values()),
        total=None if is_loose else found.total,
        notes=found.notes(visit.language),
        words=words,
        earlier=max(offset - RESULTS, 0) if offset else None,
        later=None if is_loose else found.next_offset,
    )


def browse_form(visit: Visit, **results: Any) -> Response:
    with library_if_any(visit.home) as library:
        states = list(library.sources.values()) if library else []
        is_empty = not library or not library.last_article_id()
    counts = Counter(state.name for state in states)
    # A source that shares its name is chosen by its key.
    choices = {state.name: state.name for state in states if counts[state.name] == 1}
    choices |= {each.key: f"{each.name} ({each.host.rpartition('/')[2]})" for each in states if counts[each.name] > 1}
    return visit.page(
        "browse.html",
        choices=sorted(choices.items(), key=lambda each: each[1].casefold()),
        is_empty=is_empty,
        found=results,
    )


def article(visit: Visit) -> Response:
    quote, citation, conversation_id = visit.text("quote"), None, None
    if visit.number("run"):
        answer = Answer.from_json(visit.desk.history.run(visit.number("run")).answer)
        citation = next((each for each in answer.citations if each.n == visit.number("n")), None)
        quote, conversation_id = citation.quote if citation else "", answer.conversation_id
    with Library.open(visit.home.database) as library:
        passages, versions = library.passages_of(visit.number("id")), library.versions_of(visit.number("id"))
        if not passages and quote:
            return visit.page("gone.html", quote=quote, citation=citation, conversation_id=conversation_id)
        if not passages:
            raise UnknownArticleError(visit.number("id"))
        version = min(visit.number("version"), len(versions))
        is_current = _has(passages[0].article.title, "".join(passage.text for passage in passages), quote)
        if not is_current and not visit.text("version"):
            version = next((n for n, each in enumerate(versions, 1) if _has(each.title, each.text, quote)), 0)
        if version:
            passages = version_passages(library, passages[0].article, versions[version - 1])
    words = set(content_terms(visit.text("q")))
    shown = _part_of(passages, quote, words, visit.number("offset") if visit.text("offset") else None)
    return visit.page(
        "article.html",
        article=passages[0].article,
        quote=quote,
        words=words,
        conversation_id=conversation_id,
        version=version,
        versions=versions,
        **shown,
    )


def _has(title: str, text: str, quote: str) -> bool:
    return quote in text or title.startswith(quote)


def _part_of(passages: list[Passage], quote: str, words: set[str], offset: int | None) -> dict[str, Any]:
    """A long article comes a part at a time, starting with the one that has the quotation or the words."""
    text = "".join(passage.text for passage in passages)
    starts = [0, *accumulate(len(passage.text) for passage in passages)]
    parts = [n for n in range(len(passages)) if n == 0 or starts[n] // PAGE_LENGTH > starts[n - 1] // PAGE_LENGTH]
    at = text.find(quote) if quote else -1
    if offset is None:
        matching = (starts[n] for n, passage in enumerate(passages) if words <= analyse(passage.text).terms)
        offset = at if at >= 0 else next(matching, 0)
    place = max(n for n, first in enumerate(parts) if starts[first] <= offset)
    first, start = parts[place], starts[parts[place]]
    end = starts[parts[place + 1]] if place + 1 < len(parts) else len(text)
    # A part may begin inside code or a table.
    is_in_code = len(re.findall(r"(?m)^```", text[:start])) % 2
    opening = "```\n" if is_in_code else f"{table_header(passages[first].heading)}\n".lstrip()
    marked = range(0)
    if start <= at < end:
        moved_by = len(opening) - start
        marked = range(at + moved_by, min(at + len(quote), end) + moved_by)
    return {
        "text": as_html(opening + text[start:end], marked, words),
        "is_found": at >= 0,
        "earlier": starts[parts[place - 1]] if place else None,
        "later": end if end < len(text) else None,
    }


def switch_language(visit: Visit) -> Response:
    back = visit.text("back")
    response = RedirectResponse(back if re.match(r"/\w", back) else "/", 303)
    response.set_cookie("language", "en" if visit.language == "zh" else "zh", max_age=365 * 86_400, samesite="strict")
    return response
