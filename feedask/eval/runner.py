"""Put golden questions to a home, in one mode."""

from dataclasses import asdict, replace
from datetime import datetime
from pathlib import Path

from feedask.assistant.answer import Answer, StopReason
from feedask.assistant.pipeline import Asking, Assistant
from feedask.assistant.question.bounds import read_moment
from feedask.assistant.search.tools import open_tools
from feedask.errors import UsageError, suggestion
from feedask.eval.golden import Golden, bare, letters, load_golden
from feedask.eval.metrics import RETRIEVED, Scored, answer_values, retrieval_values, stage_at_fault
from feedask.eval.runs import EvalRun
from feedask.messages import Message
from feedask.models.catalog import EMBEDDER
from feedask.progress import Progress
from feedask.settings import Settings
from feedask.store.library import Library
from feedask.store.vectors import count_embedded

MODES = ("bm25", "keyword", "semantic", "model")
_SAVED_SETTINGS = ("model", "semantic", "tool_calls", "context_tokens", "reply_tokens", "timezone")


def usual_mode(settings: Settings) -> str:
    if settings.model:
        return "model"
    return "semantic" if settings.semantic else "keyword"


def run_eval(
    database: Path,
    settings: Settings,
    questions: Path,
    mode: str,
    cost_cap: float,
    progress: Progress,
) -> EvalRun:
    golden = load_golden(questions)
    now = settings.now()
    with Library.open(database) as library:
        library.require_articles()
        settings = _for_mode(settings, mode, library)
        saved = {
            key: value for key, value in asdict(settings).items() if key in _SAVED_SETTINGS or key.startswith("max_")
        }
        run = EvalRun(f"{now:%Y%m%d-%H%M%S}-{mode}", mode, str(questions), saved)
        times = [_asked_at(each, questions, now) for each in golden]
        examiner = _Examiner(library, settings, mode, cost_cap)
        for each, asked_at in zip(golden, times, strict=True):
            if mode == "model" and examiner.cost_left < min(settings.max_cost, cost_cap / 2):
                break
            run.results.append(examiner.examine(each, asked_at))
            progress("questions", len(run.results), len(golden))
    run.not_run = len(golden) - len(run.results)
    return run


def _asked_at(golden: Golden, path: Path, now: datetime) -> datetime:
    try:
        return read_moment(golden.asked_at, now)
    except UsageError as error:
        raise UsageError(Message("in_question", path=path, id=golden.id, error=error)) from error


def _for_mode(settings: Settings, mode: str, library: Library) -> Settings:
    if mode not in MODES:
        raise UsageError(Message("unknown_mode", mode=mode, hint=suggestion(mode, MODES)))
    if mode == "model" and not settings.model:
        raise UsageError(Message("no_model"))
    if mode == "semantic" and not count_embedded(library, EMBEDDER.name):
        raise UsageError(Message("no_vectors"))
    return settings if mode == "model" else replace(settings, model=None, semantic=mode == "semantic")


class _Examiner:
    def __init__(self, library: Library, settings: Settings, mode: str, cost_cap: float) -> None:
        self.cost_left = cost_cap
        self._library, self._settings = library, settings
        self._by_link: dict[str, list[int]] = {}
        for article in library.all_articles():
            self._by_link.setdefault(bare(article.url), []).append(article.id)
        self._baseline = None
        if mode == "bm25":
            from feedask.eval.baseline import Baseline

            self._baseline = Baseline(library)

    def examine(self, golden: Golden, now: datetime) -> Scored:
        if self._baseline:
            passages = self._baseline.search(golden.question, RETRIEVED)
            answer = self._baseline.answer(golden.question, passages)
            found = [(passage.article.url, passage.text) for passage in passages]
        else:
            turns: list[Answer] = []
            for question in (*golden.after, golden.question):
                turns.append(self._ask(question, Asking(now, turns)))
            answer = turns[-1]
            found = self._search(golden, answer, now) if golden.answerable and golden.evidence else []
        values = retrieval_values(golden, found) | answer_values(golden, answer)
        values["verbatim"] = [
            bool(letters(c.quote)) and letters(c.quote) in self._stored(c.article_id) for c in answer.citations
        ]
        values["seconds"] = [answer.usage.seconds]
        if self._settings.model:
            values |= {
                "unverified": [len(answer.unverified)],
                "budget_stops": [answer.stop_reason not in (StopReason.DONE, StopReason.MODEL_ERROR)],
            }
            values |= {} if answer.usage.cost_usd is None else {"cost_usd": [answer.usage.cost_usd]}
        holders = ((evidence, n) for evidence in golden.evidence for n in self._by_link.get(bare(evidence.url), []))
        is_stored = not golden.evidence or any(letters(evidence.quote) in self._stored(n) for evidence, n in holders)
        fault = (
            "model failed"
            if answer.stop_reason is StopReason.MODEL_ERROR
            else stage_at_fault(values, answer, is_stored)
        )
        values["passed"] = [not fault]
        return Scored(
            golden.id,
            golden.question,
            golden.tags,
            golden.answers,
            list(map(list, golden.evidence)),
            answer.as_json(),
            values,
            fault,
        )

    def _ask(self, question: str, asking: Asking) -> Answer:
        settings = replace(self._settings, max_cost=min(self._settings.max_cost, self.cost_left))
        answer = Assistant(self._library.path, settings).ask(question, asking).answer
        if answer.stop_reason is StopReason.CANCELLED:
            raise KeyboardInterrupt
        self.cost_left -= answer.usage.cost_usd or 0
        return answer

    def _search(self, golden: Golden, answer: Answer, now: datetime) -> list[tuple[str, str]]:
        with open_tools(self._library.path, self._settings, now) as tools:
            results = tools.search(" ".join([*golden.after[-1:], answer.understood]), RETRIEVED)
        return [(result["url"], result["text"]) for result in results.as_json()["results"]]

    def _stored(self, article_id: int) -> str:
        passages = self._library.passages_of(article_id)
        return letters("".join([*(p.article.title for p in passages[:1]), *(p.text for p in passages)]))
