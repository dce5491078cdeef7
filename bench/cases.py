"""Golden questions beside the homes that they are put to, for fitting."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from feedask.assistant.question.parsed import Kind, Question
from feedask.assistant.question.understanding import as_request
from feedask.assistant.question.wording import Wording, read_wording
from feedask.assistant.search.retrieval import Rankings, Retriever
from feedask.eval.golden import Golden, bare, load_golden, page
from feedask.models.local import Models
from feedask.settings import Home
from feedask.store.library import Library
from feedask.store.records import Article, Filter, Passage

EVERYDAY = "everyday"
EVERYDAY_SHARE = 4  # It weighs as much as this many benchmarks.
ABOUT_ARTICLES = ("find", "summary", "topic", "list", "count", "compare", "follow-up")


@dataclass
class Case:
    corpus: str
    number: int
    golden: Golden
    wording: Wording
    retriever: Retriever

    @property
    def tag(self) -> str:
        return self.golden.tags[0] if self.golden.tags else ""

    @property
    def weight(self) -> float:
        return EVERYDAY_SHARE if self.corpus == EVERYDAY else 1

    def search(self) -> Rankings:
        return self.retriever.search(replace(self.wording.question(), phrases=()), Filter())

    def request(self, kind: Kind) -> Question:
        return as_request(replace(self.wording.question(), kind=kind), self.wording, self.retriever.library)

    def is_meant(self, article: Article) -> bool:
        return any(page(article.url) == page(evidence.url) for evidence in self.golden.evidence)

    def holds_the_answer(self, article: Article, text: str) -> bool:
        if any(evidence.quote for evidence in self.golden.evidence):
            return self.golden.is_held_by(article.url, text)
        is_the_place = not self.golden.evidence or any(
            bare(article.url) == bare(each.url) for each in self.golden.evidence
        )
        return is_the_place and self.golden.is_answered_by(text)

    def without_evidence(self) -> "Case":
        """A near miss: the same question, put to a store from which whatever answers it has been taken out."""
        library = _Without.open(self.retriever.library.path)
        library.case = self
        golden = replace(self.golden, answerable=False, tags=["taken-out"])
        return replace(self, golden=golden, retriever=Retriever(library, self.retriever.models))


class _Without(Library):
    case: Case

    def passages(self, ids: Iterable[int]) -> list[Passage]:
        golden, found = self.case.golden, super().passages(ids)
        if not golden.answers:
            return [passage for passage in found if not self.case.is_meant(passage.article)]
        return [passage for passage in found if not golden.is_answered_by(f"{passage.article.title} {passage.text}")]


def load_cases(folder: Path, questions_file: Path, models: Models | None) -> Iterator[Case]:
    """Of a benchmark only every second or fourth line is taken, so that the odd ones can measure the result."""
    library = Library.open(Home.find(folder).database)
    corpus = EVERYDAY if questions_file.stem == EVERYDAY else folder.name
    questions = load_golden(questions_file)
    if corpus != EVERYDAY:
        questions = questions[:: 2 if len(questions) < 200 else 4]
    for number, golden in enumerate(questions):
        now = datetime.fromisoformat(golden.asked_at) if golden.asked_at else datetime(2027, 1, 1, tzinfo=UTC)
        wording, _ = read_wording(golden.question, library, now)
        yield Case(corpus, number, golden, wording, Retriever(library, models))
