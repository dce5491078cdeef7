"""Routes for the digest and the watched questions. Looking costs nothing and moves no mark."""

from dataclasses import replace

from starlette.responses import PlainTextResponse, RedirectResponse, Response

from feedask.app import digests
from feedask.app.desk import Desk
from feedask.app.status import library_if_any, stored_count
from feedask.assistant.answer import Answer
from feedask.assistant.pipeline import Asking
from feedask.errors import FeedaskError
from feedask.messages import Message
from feedask.web.site import Visit
from feedask.web.streaming import streamed


def digest(visit: Visit) -> Response:
    if not stored_count(visit.home):
        return digest_form(visit)
    desk = Desk(visit.home, replace(visit.desk.settings, model=None))
    with digests.digest(desk, _asking(visit), visit.language, mark=False) as answer:
        return digest_form(visit, answer)


def digest_form(visit: Visit, answer: Answer | None = None) -> Response:
    with library_if_any(visit.home) as library:
        tags = sorted({tag for source in library.sources.values() for tag in source.tags}) if library else []
    watches, has_model = visit.desk.history.watches(), bool(visit.desk.settings.model)
    return visit.page(
        "digest.html", answer=answer and _for_the_page(answer), tags=tags, watches=watches, has_model=has_model
    )


def summarise(visit: Visit) -> Response:
    """The model is used only at the press of a button, and for one digest at a time."""
    asking = _asking(visit)

    def work() -> dict[str, object]:
        if not visit.site.summarising.acquire(blocking=False):
            raise FeedaskError(Message("already_summarising"))
        try:
            with digests.digest(visit.desk, asking, visit.language, mark=False) as answer:
                return {"html": visit.render("digest_body.html", answer=_for_the_page(answer), zone=asking.now.tzinfo)}
        finally:
            visit.site.summarising.release()

    return streamed(visit, asking, work)


def watch(visit: Visit) -> Response:
    digests.watch(visit.desk.history, visit.text("question"))
    if visit.text("then"):
        return RedirectResponse("/digest#watches", 303)
    return PlainTextResponse(visit.label("now_watching"))


def forget_watch(visit: Visit) -> Response:
    visit.desk.history.forget_watch(visit.number("id"))
    return RedirectResponse("/digest#watches", 303)


def _asking(visit: Visit) -> Asking:
    return Asking(visit.now, since=visit.text("since") or "7d", source=visit.text("tag") or None)


def _for_the_page(answer: Answer) -> Answer:
    """The page has a link to what is left out, in place of a command."""
    return replace(answer, next_step=None) if answer.left_out else answer
