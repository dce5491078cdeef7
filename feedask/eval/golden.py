"""Golden questions: one JSON object a line."""

import json
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from feedask.errors import UsageError, suggestion
from feedask.messages import Message
from feedask.text.files import read_user_file
from feedask.text.passages import MAX_PASSAGE_BYTES
from feedask.text.plain import head

KEYS = ("id", "question", "answerable", "answers", "evidence", "tags", "asked_at", "after")
_BOOLEANS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def letters(text: str) -> str:
    """The metrics ignore case, spacing and punctuation, and nothing else."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text)).casefold()


def has_any(text: str, answers: list[str]) -> bool:
    said = letters(text)
    return any(letters(answer) in said for answer in answers)


def bare(url: str) -> str:
    return re.sub(r"^https?://|[?#].*", "", url).rstrip("/")


def page(url: str) -> str:
    """With its query and fragment, which can be all that tells two articles apart."""
    return re.sub(r"^https?://", "", url).rstrip("/")


class Evidence(NamedTuple):
    url: str
    quote: str

    def is_in(self, url: str, text: str) -> bool:
        return bare(url) == bare(self.url) and letters(self.quote) in letters(head(text, MAX_PASSAGE_BYTES))


@dataclass(frozen=True)
class Golden:
    id: str
    question: str
    answerable: bool
    answers: list[str]
    evidence: list[Evidence]
    tags: list[str]
    asked_at: str | None
    after: list[str]  # Questions asked before it in the same conversation.

    @property
    def kind(self) -> str:
        return "".join(self.tags[:1])

    @property
    def is_yes_or_no(self) -> bool:
        """No quoted sentence says yes or no, so these do not count toward `right`."""
        return bool({"comparison", "temporal", "yes-no"} & set(self.tags))

    def is_held_by(self, url: str, text: str) -> bool:
        return any(evidence.is_in(url, text) for evidence in self.evidence)

    def is_answered_by(self, text: str) -> bool:
        return has_any(text, self.answers)


def load_golden(path: Path) -> list[Golden]:
    if not (questions := golden_lines(path)):
        raise UsageError(Message("golden_empty", path=path))
    return list(questions.values())


def golden_lines(path: Path) -> dict[int, Golden]:
    """By the number of each one's line."""
    questions: dict[int, Golden] = {}
    ids: dict[str, int] = {}
    for number, line in enumerate(re.split(r"\r\n?|\n", read_user_file(path)), 1):
        if line.strip() and not line.lstrip().startswith(("#", "//")):
            try:
                golden = _golden(json.loads(line.strip().removesuffix(",")), f"line-{number}")
                questions[number] = golden
                if ids.setdefault(golden.id, number) != number:
                    raise ValueError(f"the id '{golden.id}' is used twice")
            except json.JSONDecodeError as error:
                raise UsageError(
                    Message("golden_not_json", path=path, number=number, msg=error.msg, colno=error.colno)
                ) from error
            except (ValueError, RecursionError) as error:
                raise UsageError(Message("on_line", path=path, line=number, cause=error)) from error
    return questions


def _golden(record: object, default_id: str) -> Golden:
    fields = _fields(record)
    for key in fields.keys() - KEYS:
        if (hint := suggestion(key, set(KEYS) - fields.keys(), cutoff=0.8)).startswith("did"):
            raise ValueError(f"unknown key '{key}'; {hint}")
    if not isinstance(fields.get("question"), str) or not fields["question"].strip():
        raise ValueError("`question` is missing or empty")
    evidence = [_fields(item) for item in _listed(fields.get("evidence"))]
    if not all(item.get("url") for item in evidence):
        raise ValueError("each item of `evidence` needs a `url`")
    answers = _texts(fields.get("answers"))
    answerable = _BOOLEANS.get(str(fields.get("answerable", bool(answers or evidence))).strip().lower())
    if answerable is None:
        raise ValueError("`answerable` must be true or false")
    return Golden(
        id=str(fields.get("id", default_id)).strip(),
        question=fields["question"].strip(),
        answerable=answerable,
        answers=answers,
        evidence=[Evidence(str(item["url"]).strip(), str(item.get("quote", ""))) for item in evidence],
        tags=[tag.lower() for tag in _texts(fields.get("tags"))],
        asked_at=str(fields.get("asked_at", "")).strip() or None,
        after=_texts(fields.get("after")),
    )


def _fields(record: object) -> dict[str, Any]:
    if not isinstance(record, dict):
        raise ValueError("expected an object in braces")
    return {key.strip().lower(): value for key, value in record.items() if value is not None}


def _listed(value: object) -> list[object]:
    if value in (None, ""):
        return []
    return value if isinstance(value, list) else [value]


def _texts(value: object) -> list[str]:
    return [text for item in _listed(value) if (text := str(item).strip())]
