"""Turn a stored run into a golden question, and change or remove one."""

import json
import re
from pathlib import Path
from typing import Any

from feedask.assistant.answer import Answer, Status
from feedask.assistant.search.tools import stored_passages
from feedask.errors import UsageError
from feedask.eval.golden import Evidence, Golden, golden_lines, has_any
from feedask.messages import Message
from feedask.settings import Home
from feedask.store.history import History
from feedask.store.library import Library
from feedask.text.files import read_user_file, write_atomically


def add_golden(
    home: Home, run_id: int | None, answers: list[str], article_ids: list[int], unanswerable: bool, path: Path
) -> dict[str, Any]:
    """A good run is its own expectation. A bad one needs the right answer, the right article, or `unanswerable`."""
    history = History(home.history)
    run = history.run(run_id)
    answer, is_corrected = Answer.from_json(run.answer), bool(answers or article_ids or unanswerable)
    if not is_corrected and (run.useful == 0 or answer.status in (Status.CLARIFY, Status.UNSURE)):
        raise UsageError(Message("run_not_good", id=run.id))
    if any(step["step"] == "filter" for step in history.trace(run.id)):
        raise UsageError(Message("run_filtered", id=run.id))
    if unanswerable and (answers or article_ids):
        raise UsageError(Message("unanswerable_with_answer"))
    evidence = [
        Evidence(c.url, c.quote) for c in answer.citations if c.url and (not is_corrected or has_any(c.quote, answers))
    ]
    for article_id in article_ids:
        with Library.open(home.database) as library:
            passages = stored_passages(library, article_id)
        text = " ".join(passage.text for passage in passages)
        if passages[0].article.url:
            evidence.append(
                Evidence(passages[0].article.url, next((each for each in answers if has_any(text, [each])), ""))
            )
        elif not answers:
            raise UsageError(Message("article_has_no_link", article_id=article_id))
    if not is_corrected and not evidence:  # Its sources have no links, so its own words are what is expected.
        answers = [claim.text for claim in answer.claims[:1]]
    earlier = [each.answer["question"] for each in history.conversation(run.conversation_id) if each.id < run.id]
    record = {
        "id": f"run-{run.id}",
        "question": answer.question,
        "answerable": bool(answers or evidence),
        "answers": answers,
        "evidence": [each._asdict() for each in evidence],
        "tags": [run.reason or "own"],
        "asked_at": run.asked_at,
    } | ({"after": earlier} if answer.context.question != answer.understood else {})
    text = read_user_file(path).rstrip() if path.exists() else ""
    if any(golden.id == record["id"] for golden in saved_golden(path)):
        raise UsageError(Message("golden_already", id=run.id, path=path))
    write_atomically(path, f"{text}\n{json.dumps(record, ensure_ascii=False)}\n".lstrip())
    return record


def saved_golden(path: Path) -> list[Golden]:
    return list(golden_lines(path).values()) if path.exists() else []


def change_golden(path: Path, golden_id: str, changes: dict[str, object] | None) -> None:
    """Rewrite one question's line, or with no `changes` remove it. Every other line stays as it is."""
    numbers = {golden.id: number for number, golden in golden_lines(path).items()} if path.exists() else {}
    if golden_id not in numbers:
        raise UsageError(Message("no_golden", id=golden_id))
    lines, place = re.split(r"\r\n?|\n", read_user_file(path)), numbers[golden_id] - 1
    record = {key.strip().lower(): value for key, value in json.loads(lines[place].strip().removesuffix(",")).items()}
    lines[place : place + 1] = [] if changes is None else [json.dumps(record | changes, ensure_ascii=False)]
    write_atomically(path, "\n".join(lines))
