"""Routes for asking, conversations and feedback."""

import asyncio
import json
from collections.abc import AsyncIterator

from starlette.concurrency import run_in_threadpool
from starlette.responses import PlainTextResponse, RedirectResponse, Response, StreamingResponse

from feedask.app.status import library_if_any, source_health
from feedask.assistant.answer import Event
from feedask.assistant.pipeline import Asking
from feedask.assistant.question.understanding import checked_question
from feedask.errors import FeedaskError
from feedask.eval.growing import add_golden
from feedask.web.site import Visit

CONVERSATIONS_LISTED = 100


def start(visit: Visit) -> Response:
    with library_if_any(visit.home) as library:
        count = library.article_count() if library else 0
    if count:
        return visit.page("ask.html", turns=[], conversation_id="", count=count)
    return visit.page("welcome.html", has_sources=bool(source_health(visit.home)), collector=visit.site.collector)


def conversation(visit: Visit) -> Response:
    verdicts = {
        run.id: "useful" if run.useful else run.reason for run in visit.desk.history.conversation(visit.number("id"))
    }
    turns = [(answer, verdicts.get(answer.run_id or 0)) for answer in visit.desk.conversation(visit.number("id"))]
    return visit.page("ask.html", turns=turns, conversation_id=visit.number("id"))


def ask(visit: Visit) -> Response:
    """Server-sent events: progress, then the answer. Leaving the page stops the work, as the stop button does."""
    question, token, conversation_id = (
        checked_question(visit.text("question")),
        visit.text("token"),
        visit.number("conversation"),
    )
    asking = Asking(visit.now)

    def work() -> dict[str, object]:
        try:
            answer = visit.desk.ask(question, asking, conversation_id or None)
        except FeedaskError as error:
            return {"kind": "error", "text": str(error)}
        html = visit.render("turn.html", answer=answer, verdict=None, zone=asking.now.tzinfo)
        return {"kind": "answer", "html": html, "conversation": answer.conversation_id}

    async def events() -> AsyncIterator[str]:
        loop, queue = asyncio.get_running_loop(), asyncio.Queue[Event | None]()

        def listen(event: Event) -> None:
            loop.call_soon_threadsafe(queue.put_nowait, event)

        asking.listener, visit.site.stops[token] = listen, asking.cancelled
        working = asyncio.ensure_future(run_in_threadpool(work))
        working.add_done_callback(lambda _: queue.put_nowait(None))
        try:
            while event := await queue.get():
                yield f"data: {json.dumps(event._asdict())}\n\n"
            yield f"data: {json.dumps(working.result())}\n\n"
        finally:
            asking.cancelled.set()
            visit.site.stops.pop(token, None)

    return StreamingResponse(events(), media_type="text/event-stream", headers={"cache-control": "no-store"})


def stop(visit: Visit) -> Response:
    if cancelled := visit.site.stops.get(visit.text("token")):
        cancelled.set()
    return Response(status_code=204)


def feedback(visit: Visit) -> Response:
    visit.desk.give_feedback(visit.number("run"), visit.text("verdict"))
    return PlainTextResponse(visit.label("thanks"))


def golden(visit: Visit) -> Response:
    answers = [visit.text("answer")] if visit.text("answer") else []
    add_golden(visit.home, visit.number("run"), answers, [], not answers, visit.home.golden_file)
    return PlainTextResponse(visit.label("saved"))


def history(visit: Visit) -> Response:
    stored = visit.desk.history
    return visit.page(
        "history.html",
        conversations=stored.conversations(CONVERSATIONS_LISTED),
        notes=stored.corrections(),
        report=visit.desk.feedback_report(),
    )


def delete(visit: Visit) -> Response:
    if visit.number("note"):
        visit.desk.history.forget_correction(visit.number("note"))
    else:
        visit.desk.history.delete_conversation(visit.number("conversation"))
    return RedirectResponse("/history", 303)
