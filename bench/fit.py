"""Fit the weights that rank passages and sentences and decide on refusal, and print cross-validated figures.

    python -m bench.fit HOME=QUESTIONS...

Each pair is an ingested home and its golden questions.
The homes must all be in keyword mode, or all in semantic mode. Every corpus weighs the same.
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from bench.regression import FOLDS, held_out, listwise, matrix, monotone, save
from feedask.assistant.answering.certainty import compound_signals, model_for, single_signals
from feedask.assistant.answering.quotes import rank_sentences
from feedask.assistant.question.understanding import Question, understand
from feedask.assistant.search.retrieval import Rankings, Retriever
from feedask.assistant.search.tools import semantic_models
from feedask.assistant.weights import Signals
from feedask.eval.golden import Golden, load_golden
from feedask.settings import Home
from feedask.store.library import Library
from feedask.store.records import Filter, Passage

RANKING_PENALTY, REFUSAL_PENALTY = 0.002, 0.0005
# Taken off the log-odds of answering: where each model stands between wrong answers and needless refusals.
CAUTION = {"keyword.en": 0.4, "keyword.zh": -0.2, "keyword.compound": 0.5}
CAUTION |= {"semantic.en": 0.9, "semantic.zh": 0.2, "semantic.abroad": -0.3, "semantic.compound": -0.5}
SMALL_GROUP = 40  # A group with fewer questions weighs that much less.


@dataclass
class Case:
    corpus: str
    number: int
    golden: Golden
    question: Question
    retriever: Retriever

    def search(self) -> Rankings:
        return self.retriever.search(self.question, Filter())


class _Without(Library):
    """The store as it would be had the articles that answer one question never arrived."""

    golden: Golden

    def passages(self, ids: Iterable[int]) -> list[Passage]:
        urls = {evidence.url for evidence in self.golden.evidence}
        return [passage for passage in super().passages(ids) if passage.article.url not in urls]


def load_cases(folder: Path, questions_file: Path) -> Iterator[Case]:
    home = Home.find(folder)
    corpus, models = folder.name, semantic_models(home.settings())
    library, questions = Library.open(home.database), load_golden(questions_file)
    for number, golden in enumerate(questions):
        now = datetime.fromisoformat(golden.asked_at) if golden.asked_at else datetime.now(UTC)
        question = understand(golden.question, library.sources.values(), now)
        yield Case(corpus, number, golden, question, Retriever(library, models))
        # A corpus with no unanswerable questions would teach that whatever looks like it is answerable.
        if number % 2 and all(each.answerable for each in questions):
            partial = _Without.open(home.database)
            partial.golden = golden
            yield Case(corpus, number, replace(golden, answerable=False), question, Retriever(partial, models))


def fit_ranking(model: str, lists: list[tuple[Case, list[Signals], list[bool]]]) -> None:
    lists = [each for each in lists if any(each[2])]
    names = sorted({name for _, rows, _ in lists for row in rows for name in row} - {"foreign"})
    sizes = Counter(case.corpus for case, _, _ in lists)
    data = [(matrix(rows, names), np.array(right, float), 1 / sizes[case.corpus]) for case, rows, right in lists]

    def fit_without(left_out: list[bool]) -> np.ndarray:
        return listwise([each for each, out in zip(data, left_out, strict=True) if not out], RANKING_PENALTY)

    by_fold = [fit_without([case.number % FOLDS == n for case, _, _ in lists]) for n in range(FOLDS)]
    final = fit_without([False] * len(lists))
    for corpus in sizes:
        unseen = fit_without([case.corpus == corpus and len(sizes) > 1 for case, _, _ in lists])
        firsts = [
            [right[np.argmax(x @ w)] for w in (final, by_fold[case.number % FOLDS], unseen)]
            for (case, _, _), (x, right, _) in zip(lists, data, strict=True)
            if case.corpus == corpus
        ]
        print(
            model, corpus, "right at rank 1 (fitted, held-out fold, held-out corpus):", np.mean(firsts, axis=0).round(3)
        )
    save(model, names, final)


def fit_passages(mode: str, cases: list[Case]) -> None:
    lists = []
    for case in cases:
        for ranking in case.search().by_part:
            hits = [hit for hit in ranking if mode == "keyword" or "relevance" in hit.signals]
            right = [case.golden.is_held_by(hit.passage.article.url, hit.passage.text) for hit in hits]
            lists.append((case, [hit.signals for hit in hits], right))
    fit_ranking(f"{mode}.passage", lists)


def fit_sentences(mode: str, cases: list[Case]) -> None:
    lists = []
    for case in cases:
        for quotes in rank_sentences(case.retriever, case.search()):
            right = [case.golden.is_held_by(quote.passage.article.url, quote.text) for quote in quotes]
            lists.append((case, [quote.signals for quote in quotes], right))
    fit_ranking(f"{mode}.sentence", lists)


def fit_refusal(model: str, judged: list[tuple[Case, Signals]]) -> None:
    """Answerable and unanswerable questions weigh the same, in each corpus."""
    names = sorted(judged[0][1])
    groups = [(case.corpus, case.golden.answerable) for case, _ in judged]
    x, y = matrix([signals for _, signals in judged], names), np.array([answerable for _, answerable in groups], float)
    sizes = Counter(groups)
    share = np.array([1 / max(sizes[group], SMALL_GROUP) for group in groups])
    fold = np.array([case.number % FOLDS for case, _ in judged])
    caution = CAUTION.get(model, 0) * np.array([name == "bias" for name in names])

    def weights_from(rows: np.ndarray) -> np.ndarray:
        return np.asarray(monotone(x[rows], y[rows], share[rows], REFUSAL_PENALTY, names) - caution)

    scores = held_out(x, weights_from, fold)
    for group in sorted(sizes):
        answered = np.mean(scores[[each == group for each in groups]] > 0)
        print(model, *group, f"({sizes[group]}) answered in held-out folds: {answered:.3f}")
    save(model, names, weights_from(np.ones(len(y), bool)))


def fit_refusals(mode: str, cases: list[Case]) -> None:
    judged = defaultdict(list)
    for case in cases:
        rankings = rank_sentences(case.retriever, found := case.search())
        if rankings and case.question.is_compound:
            judged[f"{mode}.compound"].append((case, compound_signals(found, rankings)))
        elif rankings and not case.question.parts:
            judged[model_for(mode, rankings[0])].append((case, single_signals(found, rankings[0])))
    for model, each in judged.items():
        fit_refusal(model, each)


def main(*pairs: str) -> None:
    cases = [case for pair in pairs for case in load_cases(*map(Path, pair.split("=")))]
    mode, answerable = (
        cases[0].retriever.mode,
        [case for case in cases if case.golden.evidence and case.golden.answerable],
    )
    fit_passages(mode, answerable)
    fit_sentences(mode, answerable)
    fit_refusals(mode, cases)


if __name__ == "__main__":
    main(*sys.argv[1:])
