"""Routes for asking, conversations and feedback."""

from starlette.responses import PlainTextResponse, Response

from feedask.app.status import source_health, stored_count
from feedask.assistant.pipeline import Asking
from feedask.assistant.question.wording import checked_question
from feedask.web.site import Visit
from feedask.web.streaming import streamed


def start(visit: Visit) -> Response:
    if count := stored_count(visit.home):
        return visit.page("ask.html", turns=[], conversation_id="", count=count)
    return visit.page("welcome.html", sources=source_health(visit.home))


def conversation(visit: Visit) -> Response:
    verdicts = {
        run.id: "useful" if run.useful else run.reason for run in visit.desk.history.conversation(visit.number("id"))
    }
    turns = [(answer, verdicts.get(answer.run_id or 0)) for answer in visit.desk.conversation(visit.number("id"))]
    return visit.page("ask.html", turns=turns, conversation_id=visit.number("id"))


def ask(visit: Visit) -> Response:
    question, conversation_id = checked_question(visit.text("question")), visit.number("conversation")
    asking = Asking(visit.now)

    def work() -> dict[str, object]:
        answer = visit.desk.ask(question, asking, conversation_id or None)
        html = visit.render("turn.html", answer=answer, verdict=None, zone=asking.now.tzinfo)
        return {"html": html, "conversation": answer.conversation_id}

    return streamed(visit, asking, work)


def stop(visit: Visit) -> Response:
    if cancelled := visit.site.stops.get(visit.text("token")):
        cancelled.set()
    return Response(status_code=204)


def feedback(visit: Visit) -> Response:
    visit.desk.give_feedback(visit.number("run"), visit.text("verdict"))
    return PlainTextResponse(visit.label("thanks"))
