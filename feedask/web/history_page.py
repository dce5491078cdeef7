"""Routes for past conversations, corrections and golden questions."""

from starlette.responses import PlainTextResponse, RedirectResponse, Response

from feedask.assistant.question.wording import checked_question
from feedask.errors import UsageError
from feedask.eval.growing import add_golden, change_golden, saved_golden
from feedask.messages import Message
from feedask.web.site import Visit

CONVERSATIONS_LISTED = 30


def history(visit: Visit) -> Response:
    stored, offset = visit.desk.history, visit.number("offset")
    found = stored.conversations(CONVERSATIONS_LISTED + 1, offset, visit.text("q"), bool(visit.text("wrong")))
    return visit.page(
        "history.html",
        conversations=found[:CONVERSATIONS_LISTED],
        earlier=max(offset - CONVERSATIONS_LISTED, 0) if offset else None,
        later=offset + CONVERSATIONS_LISTED if len(found) > CONVERSATIONS_LISTED else None,
        notes=stored.corrections(),
        report=visit.desk.feedback_report(),
    )


def delete(visit: Visit) -> Response:
    if visit.number("note"):
        visit.desk.history.forget_correction(visit.number("note"))
    else:
        visit.desk.history.delete_conversation(visit.number("conversation"))
    return RedirectResponse("/history", 303)


def golden_questions(visit: Visit) -> Response:
    return visit.page("golden.html", questions=saved_golden(visit.home.golden_file))


def add_golden_question(visit: Visit) -> Response:
    add_golden(
        visit.home, visit.number("run"), _answers(visit), [], bool(visit.text("unanswerable")), visit.home.golden_file
    )
    return PlainTextResponse(visit.label("saved"))


def change_golden_question(visit: Visit) -> Response:
    changes: dict[str, object] | None = None
    if not visit.text("remove"):
        was = next((each for each in saved_golden(visit.home.golden_file) if each.id == visit.text("id")), None)
        answers = _answers(visit, may_be_empty=bool(was and was.evidence))
        changes = {"question": checked_question(visit.text("question")), "answers": answers, "answerable": True}
        changes |= {"answerable": False, "evidence": []} if visit.text("unanswerable") else {}
    change_golden(visit.home.golden_file, visit.text("id"), changes)
    return RedirectResponse("/golden", 303)


def _answers(visit: Visit, may_be_empty: bool = False) -> list[str]:
    """An empty field never means that the feeds do not say: that takes its own box."""
    answers = list(filter(None, map(str.strip, visit.text("answer").splitlines())))
    if answers and visit.text("unanswerable"):
        raise UsageError(Message("unanswerable_with_answer"))
    if not answers and not visit.text("unanswerable") and not may_be_empty:
        raise UsageError(Message("golden_needs_answer"))
    return answers
