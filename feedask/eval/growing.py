"""Turn a stored run into a golden question."""

import json
from pathlib import Path
from typing import Any

from feedask.assistant.answer import Answer
from feedask.assistant.search.tools import stored_passages
from feedask.errors import UsageError
from feedask.eval.golden import Evidence, has_any, load_golden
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
    if not is_corrected and (run.useful == 0 or answer.status == "clarify"):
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
        evidence.append(
            Evidence(passages[0].article.url, next((each for each in answers if has_any(text, [each])), ""))
        )
    record = {
        "id": f"run-{run.id}",
        "question": answer.understood,
        "answerable": bool(answers or evidence),
        "answers": answers,
        "evidence": [each._asdict() for each in evidence],
        "tags": [run.reason or "own"],
        "asked_at": run.asked_at,
    }
    text = read_user_file(path).rstrip() if path.exists() else ""
    if text and any(golden.id == record["id"] for golden in load_golden(path)):
        raise UsageError(Message("golden_already", id=run.id, path=path))
    write_atomically(path, f"{text}\n{json.dumps(record, ensure_ascii=False)}\n".lstrip())
    return record
