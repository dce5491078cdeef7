"""Ask in a home: with its conversations, the user's own notes and feedback."""

from collections import Counter
from dataclasses import replace
from datetime import datetime
from typing import Any

from feedask.assistant.answer import Answer
from feedask.assistant.pipeline import Asking, Assistant, Outcome
from feedask.assistant.question.parsed import Kind
from feedask.errors import FeedaskError, UsageError, suggestion
from feedask.messages import Message, say
from feedask.settings import Home, Settings
from feedask.store.history import Correction, History
from feedask.text.plain import one_line
from feedask.text.words import content_terms

REASONS = ("incomplete", "wrong", "too-long", "missed-the-point")
RELATED = 0.6  # The share of the shorter question's terms that two questions have in common.


class Desk:
    """The terminal, the page and MCP all ask through this."""

    def __init__(self, home: Home, settings: Settings | None = None) -> None:
        self.settings = settings or home.settings()
        self.home, self.history = home, History(home.history)
        self.assistant = Assistant(home.database, self.settings)

    def ask(self, text: str, asking: Asking, conversation_id: int | None = None) -> Answer:
        earlier = self.conversation(conversation_id) if conversation_id else []
        outcome = self.assistant.ask(text, replace(asking, earlier=earlier))
        return self.remember(outcome, asking.now, conversation_id)

    def conversation(self, conversation_id: int) -> list[Answer]:
        if not (runs := self.history.conversation(conversation_id)):
            raise FeedaskError(Message("no_conversation", conversation_id=conversation_id))
        return [Answer.from_json(run.answer) for run in runs]

    def remember(self, outcome: Outcome, now: datetime, conversation_id: int | None) -> Answer:
        answer, asked_at = outcome.answer, now.isoformat(timespec="seconds")
        try:
            asked = answer.context.question if answer.kind is Kind.CORRECTION else answer.understood
            answer.user_notes = [note.shown for note in self.history.corrections() if _is_related(note, asked)]
            if outcome.correction:
                self.history.add_correction(asked_at, asked, outcome.correction)
            answer.run_id = self.history.save_run(conversation_id, asked_at, answer.as_json(), outcome.trace)
            answer.conversation_id = conversation_id or answer.run_id
        except (FeedaskError, OSError) as error:  # The answer matters more than its record.
            answer.notes.append(say(answer.language, "not_saved", cause=error))
        return answer

    def give_feedback(self, run_id: int | None, verdict: str, comment: str | None = None) -> int:
        """`verdict` is "useful" or one of the reasons. Returns the run's ID."""
        verdict = "-".join(verdict.lower().replace("_", " ").split())
        if verdict not in ("useful", *REASONS):
            raise UsageError(
                Message("unknown_feedback", verdict=verdict, hint=suggestion(verdict, ("useful", *REASONS)))
            )
        run = self.history.run(run_id)
        self.history.rate(
            run.id, verdict == "useful", None if verdict == "useful" else verdict, one_line(comment or "") or None
        )
        return run.id

    def feedback_report(self) -> dict[str, Any]:
        runs = self.history.rated()
        bad = [
            {
                "run_id": run.id,
                "question": run.answer["understood"],
                "reason": run.reason,
                "comment": run.comment,
                "conversation_id": run.conversation_id,
            }
            for run in runs
            if not run.useful
        ]
        return {
            "useful": len(runs) - len(bad),
            "reasons": dict(Counter(each["reason"] for each in bad).most_common()),
            "not_useful": bad,
        }


def _is_related(note: Correction, question: str) -> bool:
    one, other = set(content_terms(note.question)), set(content_terms(question))
    return len(one & other) >= max(RELATED * min(len(one), len(other)), min(2, len(one)), 1)
