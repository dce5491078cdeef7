"""Ask in a home: with its conversations, the user's own notes, feedback and the digest's place."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from feedask.assistant.answer import Answer
from feedask.assistant.pipeline import Asking, Assistant, Outcome
from feedask.assistant.search.tools import Tools
from feedask.errors import FeedaskError, UsageError, suggestion
from feedask.messages import Message, say
from feedask.messages.times import range_note
from feedask.settings import Home, Settings
from feedask.store.history import Correction, History
from feedask.store.records import Article, Filter
from feedask.text.plain import one_line
from feedask.text.words import content_terms

REASONS = ("incomplete", "wrong", "too-long", "missed-the-point")
DIGEST_DAYS = 7
MOST_IN_A_DIGEST = 5000
RELATED = 0.6  # The share of the shorter question's terms that two questions have in common.


class Desk:
    """What every front door asks through."""

    def __init__(self, home: Home, settings: Settings | None = None) -> None:
        self.settings = settings or home.settings()
        self.history = History(home.history)
        self._assistant = Assistant(home.database, self.settings)

    def ask(self, text: str, asking: Asking, conversation_id: int | None = None) -> Answer:
        earlier = self.conversation(conversation_id) if conversation_id else []
        outcome = self._assistant.ask(text, replace(asking, earlier=earlier))
        return self._remember(outcome, asking.now, conversation_id)

    def conversation(self, conversation_id: int) -> list[Answer]:
        if not (runs := self.history.conversation(conversation_id)):
            raise FeedaskError(Message("no_conversation", conversation_id=conversation_id))
        return [Answer.from_json(run.answer) for run in runs]

    def _remember(self, outcome: Outcome, now: datetime, conversation_id: int | None) -> Answer:
        answer, asked_at = outcome.answer, now.isoformat(timespec="seconds")
        try:
            related = (note for note in self.history.corrections() if _is_related(note, answer.understood))
            answer.user_notes = [f"{note.question} → {note.text} ({note.made_at[:10]})" for note in related]
            if outcome.correction:
                self.history.add_correction(asked_at, answer.understood, outcome.correction)
            answer.run_id = self.history.save_run(conversation_id, asked_at, answer.as_json(), outcome.trace)
            answer.conversation_id = conversation_id or answer.run_id
        except (FeedaskError, OSError) as error:  # The answer matters more than its record.
            answer.notes.append(say(answer.language, "not_saved", cause=error))
        return answer

    @contextmanager
    def digest(self, asking: Asking, language: str, *, mark: bool) -> Iterator[Answer]:
        """What was published since `asking.since`, or else what has arrived since the last digest of this tag.

        The place is marked only when the block ends well, so a digest that could not be delivered is not skipped.
        """
        tag, now = (asking.source or "").casefold(), int(asking.now.timestamp())
        last = None if asking.since else self.history.last_digest(tag)
        floor = (last[1] if last else now) - int(timedelta(DIGEST_DAYS).total_seconds())
        newest_id, notes = 0, []

        def select(tools: Tools) -> list[Article]:
            nonlocal newest_id
            newest_id, within = tools.library.last_article_id(), tools.filter(asking.since, None, asking.source)
            notes.append(range_note(language, within.since or (last[1] if last else floor), None, asking.now.tzinfo))
            if asking.since:
                notes.extend(
                    [say(language, "undated_left_out", count=count)] if (count := tools.undated(within)) else []
                )
                return tools.library.recent(within, MOST_IN_A_DIGEST)
            # The floor keeps out the back catalogue of a feed that has just been added.
            return tools.library.arrivals(
                last[0] if last else 0, Filter(floor, None, within.source_ids), MOST_IN_A_DIGEST
            )

        outcome = self._assistant.digest(select, language, asking)
        outcome.answer.notes[:0] = notes
        yield self._remember(outcome, asking.now, None) if outcome.answer.usage.rounds else outcome.answer
        if mark and not asking.since:
            self.history.mark_digest(tag, newest_id, now)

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
            {"run_id": run.id, "question": run.answer["understood"], "reason": run.reason, "comment": run.comment}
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
