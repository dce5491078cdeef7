"""Routes for browsing, stored articles and the digest."""

import re
from dataclasses import replace

from starlette.responses import RedirectResponse, Response

from feedask.app.desk import Desk
from feedask.assistant.answer import Answer
from feedask.assistant.pipeline import Asking
from feedask.assistant.search.tools import open_tools, stored_passages
from feedask.store.library import Library
from feedask.web.article_text import text_blocks
from feedask.web.site import Visit

RESULTS = 20
MOST_RESULTS = 200
PAGE_LENGTH = 100_000


def browse(visit: Visit) -> Response:
    limit = min(visit.number("limit") or RESULTS, MOST_RESULTS)
    filters = [visit.text(name) or None for name in ("since", "until", "source")]
    with open_tools(visit.home.database, visit.desk.settings, visit.now) as tools:
        found = tools.search(visit.text("q"), limit, *filters) if visit.text("q") else tools.recent(limit, *filters)
        names = sorted({source.name for source in tools.library.sources.values()})
    next_limit = limit + RESULTS if len(found.items) == limit < MOST_RESULTS else None
    return visit.page("browse.html", found=found.as_json(), names=names, next_limit=next_limit)


def article(visit: Visit) -> Response:
    quote, conversation_id = visit.text("quote"), None
    if visit.number("run"):
        answer = Answer.from_json(visit.desk.history.run(visit.number("run")).answer)
        quote = next((citation.quote for citation in answer.citations if citation.n == visit.number("n")), "")
        conversation_id = answer.conversation_id
    with Library.open(visit.home.database) as library:
        passages = stored_passages(library, visit.number("id"))
    text, stored = "".join(passage.text for passage in passages), passages[0].article
    at = text.find(quote) if quote else -1
    # A very long article comes a part at a time, starting with the one that has the quotation.
    start = (
        visit.number("offset")
        if visit.text("offset") or at + len(quote) < PAGE_LENGTH
        else max(at - PAGE_LENGTH // 2, 0)
    )
    blocks = text_blocks(
        text[start : start + PAGE_LENGTH], range(at - start, at - start + len(quote)) if at >= 0 else range(0)
    )
    earlier, later = (
        max(start - PAGE_LENGTH, 0) if start else None,
        start + PAGE_LENGTH if start + PAGE_LENGTH < len(text) else None,
    )
    return visit.page(
        "article.html",
        article=stored,
        text=blocks,
        quote=quote,
        is_found=at >= 0,
        conversation_id=conversation_id,
        earlier=earlier,
        later=later,
    )


def digest(visit: Visit, *, with_model: bool = False) -> Response:
    """Looking costs nothing and moves no mark: the model is used only at the press of a button."""
    settings = visit.desk.settings
    desk = Desk(visit.home, settings if with_model else replace(settings, model=None))
    asking = Asking(visit.now, since=visit.text("since") or "7d", source=visit.text("tag") or None)
    with desk.digest(asking, visit.language, mark=False) as answer, Library.open(visit.home.database) as library:
        tags = sorted({tag for source in library.sources.values() for tag in source.tags})
        return visit.page("digest.html", answer=answer, tags=tags, has_model=bool(settings.model))


def summarised_digest(visit: Visit) -> Response:
    return digest(visit, with_model=True)


def switch_language(visit: Visit) -> Response:
    back = visit.text("back")
    response = RedirectResponse(back if re.match(r"/\w", back) else "/", 303)
    response.set_cookie("language", "en" if visit.language == "zh" else "zh", max_age=365 * 86_400, samesite="strict")
    return response
