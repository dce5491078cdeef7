"""Fit the weights that rank passages, sentences and articles and decide how sure to be. Prints held-out figures.

    python -m bench.fit keyword|semantic HOME=QUESTIONS...

Each pair is an ingested home and its golden questions. Fit keyword mode first: it picks what the models then read.
"""

import sys
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from bench.cases import ABOUT_ARTICLES, EVERYDAY, Case, load_cases
from bench.model_cache import CachedModels
from bench.regression import FOLDS, Array, held_out, listwise, matrix, monotone, save, save_thresholds
from feedask.assistant.answering.candidates import ARTICLES_JUDGED, rank_articles
from feedask.assistant.answering.certainty import DOUBT, compound_signals, model_for, reading_signals, single_signals
from feedask.assistant.answering.choosing import choose
from feedask.assistant.answering.quotes import Quote, rank_in, rank_sentences
from feedask.assistant.question.parsed import Kind
from feedask.assistant.search.hits import Purpose
from feedask.assistant.weights import Signals
from feedask.store.records import Filter
from feedask.text.plain import head

RANKING_PENALTY, CERTAINTY_PENALTY = 0.001, 0.001
# Where the thresholds are put: the share of everyday near misses answered, of answerable questions answered wrongly,
# and of those that are told that the feeds do not say.
NEAR_ANSWERED = {"semantic": 0.2, "keyword": 0.28}
WRONG = {"semantic": 0.075, "keyword": 0.08}
DENIED = {"semantic": 0.035, "keyword": 0.1}
COMPOUND_THRESHOLD = 1.5  # Most compound questions that it is fitted on are answerable, which this makes up for.
LONG_ANSWERED = 0.2  # Of unanswerable long questions. Few everyday ones are long, so their caps say nothing there.
ANSWER_BYTES = 600
Ranked = tuple[Case, list[Signals], list[bool]]


@dataclass
class Judged:
    case: Case
    signals: Signals
    is_right: bool
    ranking: list[Quote]
    model: str = ""
    odds: float = 0  # From weights that were fitted without its fold.


def fit_ranking(model: str, lists: list[Ranked]) -> None:
    lists = [each for each in lists if any(each[2])]
    names = sorted({name for _, rows, _ in lists for row in rows for name in row} - {"foreign"})
    sizes = Counter(case.corpus for case, _, _ in lists)
    data = [
        (matrix(rows, names), np.array(right, float), case.weight / max(sizes[case.corpus], 100))
        for case, rows, right in lists
    ]
    folds = [case.number % FOLDS for case, _, _ in lists]
    by_fold = [
        listwise([each for each, fold in zip(data, folds, strict=True) if fold != n], RANKING_PENALTY)
        for n in range(FOLDS)
    ]
    firsts = defaultdict(list)
    for (case, _, _), (x, right, _), fold in zip(lists, data, folds, strict=True):
        firsts[case.corpus].append(right[np.argmax(x @ by_fold[fold])])
    print(
        model,
        "right at rank 1:",
        {corpus: f"{np.mean(each):.3f} of {len(each)}" for corpus, each in firsts.items()},
        flush=True,
    )
    save(model, names, listwise(data, RANKING_PENALTY))


def fit_passages(mode: str, cases: list[Case]) -> None:
    lists = []
    for case in cases:
        for hits in case.search().by_part:
            scored = [hit for hit in hits if hit.score > -np.inf]
            texts = (
                f"{hit.passage.text} {hit.passage.article.title if hit.passage.is_first else ''}" for hit in scored
            )
            right = [case.holds_the_answer(hit.passage.article, text) for hit, text in zip(scored, texts, strict=True)]
            lists.append((case, [hit.signals for hit in scored], right))
    fit_ranking(f"{mode}.passage", lists)


def fit_sentences(mode: str, cases: list[Case]) -> None:
    """The reader is shown the sentences that rank best without it, so those weights come first."""
    rounds = (False, True) if mode == "semantic" else (False,)
    for with_reader in rounds:
        lists = defaultdict(list)
        for case in cases:
            question = (found := case.search()).question
            for hits in found.evidence:
                quotes = rank_in(case.retriever, question if with_reader else replace(question, kind=Kind.FIND), hits)
                right = [case.holds_the_answer(quote.passage.article, quote.text) for quote in quotes]
                model = "clause" if mode == "semantic" and question.parts else "sentence"
                if any(quote.key_words for quote in quotes):
                    model = "spanned"
                if with_reader == (model == "spanned"):
                    lists[model].append((case, [quote.signals for quote in quotes], right))
        for model, each in lists.items():
            fit_ranking(f"{mode}.{model}", each)


def fit_chance(model: str, judged: list[Judged], labels: list[bool], shares: list[float]) -> Array:
    """Saves the weights, and returns held-out scores."""
    names = sorted({name for each in judged for name in each.signals})
    x, y, share = matrix([each.signals for each in judged], names), np.array(labels, float), np.array(shares)
    save(model, names, monotone(x, y, share, CERTAINTY_PENALTY, names))
    folds = np.array([each.case.number % FOLDS for each in judged])
    return held_out(x, lambda rows: monotone(x[rows], y[rows], share[rows], CERTAINTY_PENALTY, names), folds)


def fit_being_right(judged: list[Judged], suffix: str = "") -> None:
    for model in sorted({each.model for each in judged}):
        own = [each for each in judged if each.model == model]
        shares = [0.4 if each.case.tag == "taken-out" else 1 for each in own]
        for each, odds in zip(
            own, fit_chance(model + suffix, own, [each.is_right for each in own], shares), strict=True
        ):
            each.odds = odds


def place_thresholds(mode: str, judged: list[Judged], answerable: int) -> dict[str, float]:
    near = [each.odds for each in judged if each.case.tag == "near-miss"]
    wrong = sorted(
        (
            each.odds
            for each in judged
            if each.case.corpus == EVERYDAY and each.case.golden.answerable and not each.is_right
        ),
        reverse=True,
    )
    usual = max(np.quantile(near, 1 - NEAR_ANSWERED[mode]), wrong[int(WRONG[mode] * answerable)])
    long = [each.odds for each in judged if each.model.endswith(".long") and not each.case.golden.answerable]
    for_long = np.quantile(long, 1 - LONG_ANSWERED)
    return {each.model: round(float(for_long if each.model.endswith(".long") else usual), 2) for each in judged}


def report(judged: list[Judged], levels: dict[str, float]) -> None:
    groups = defaultdict(list)
    for each in judged:
        sort = each.case.tag if each.case.corpus == EVERYDAY else "unanswerable"
        if each.case.golden.answerable:
            sort = "answerable"
        is_answered = each.odds > levels[each.model]
        groups[each.case.corpus, sort, each.model].append((is_answered, is_answered and each.is_right, each.is_right))
    for group, rows in sorted(groups.items()):
        if len(rows) > 20:
            print(
                " ",
                *group,
                len(rows),
                "answered, right, right if always answered:",
                np.mean(rows, axis=0).round(3),
                flush=True,
            )


def fit_certainty(mode: str, cases: list[Case]) -> None:
    single, compound = [], []
    for case in cases:
        rankings = rank_sentences(case.retriever, found := case.search())
        if rankings and found.question.is_compound:
            compound.append(
                Judged(case, compound_signals(found, rankings), case.golden.answerable, [], f"{mode}.compound")
            )
        elif rankings and not found.question.parts:
            said = head(" ".join(quote.text for quote in choose(rankings[0], case.retriever.library)), ANSWER_BYTES)
            is_right = case.golden.answerable and case.golden.is_answered_by(said)
            single.append(
                Judged(case, single_signals(found, rankings[0]), is_right, rankings[0], model_for(mode, rankings[0]))
            )
    fit_being_right(compound)
    report(compound, {f"{mode}.compound": COMPOUND_THRESHOLD})
    answerable = sum(case.corpus == EVERYDAY and case.golden.answerable for case in cases)
    fit_closeness(mode, single, answerable)
    fit_being_right(single)
    levels = place_thresholds(mode, single, answerable)
    report(single, levels)
    thresholds = {f"{mode}.compound": COMPOUND_THRESHOLD} | levels
    if mode == "semantic":
        doubtful = [each for each in single if abs(each.odds - levels[each.model]) < DOUBT]
        with ThreadPoolExecutor() as pool:
            for each, read in zip(
                doubtful,
                pool.map(lambda each: reading_signals(each.case.retriever, each.ranking), doubtful),
                strict=True,
            ):
                each.signals = each.signals | read
        fit_being_right(doubtful, ".read")
        levels = place_thresholds(mode, single, answerable)
        print("with the entailment model, for", len(doubtful), "of", len(single))
        report(single, levels)
        thresholds |= {f"{model}.read": level for model, level in levels.items()}
    save_thresholds(thresholds)


def fit_closeness(mode: str, single: list[Judged], answerable: int) -> None:
    judged = [each for each in single if each.case.golden.answerable or each.case.tag == "uncovered"]
    labels = [each.case.golden.answerable for each in judged]
    scores = fit_chance(f"{mode}.close", judged, labels, [1 if label else 4 for label in labels])
    everyday = sorted(
        s
        for s, each in zip(scores, judged, strict=True)
        if each.case.corpus == EVERYDAY and each.case.golden.answerable
    )
    level = everyday[max(int(DENIED[mode] * answerable) - (answerable - len(everyday)), 0)]
    print(f"{mode}.close: uncovered questions refused", np.mean(scores[~np.array(labels)] <= level).round(3))
    save_thresholds({f"{mode}.close": round(float(level), 2)})


def fit_articles(mode: str, cases: list[Case]) -> None:
    meant = [case for case in cases if case.tag in ("find", "summary") and case.request(Kind(case.tag)).subject]
    topics = [case for case in cases if case.tag == "topic" and case.request(Kind.TOPIC).subject]
    uncovered = [case for case in cases if case.tag == "uncovered"][::3]
    lists = []
    for case in meant + topics:
        found = case.retriever.search(case.request(Kind(case.tag)), Filter(), ARTICLES_JUDGED, Purpose.ARTICLE)
        scored = [hit for hit in found.by_part[0] if hit.score > -np.inf]
        lists.append((case, [hit.signals for hit in scored], [case.is_meant(hit.passage.article) for hit in scored]))
    fit_ranking(f"{mode}.article", lists)

    def judge(case: Case, kind: Kind, count: int) -> list[Judged]:
        candidates = rank_articles(case.request(kind), case.retriever, Filter())[:count]
        return [
            Judged(case, each.signals, case.golden.answerable and case.is_meant(each.article), [])
            for each in candidates
        ]

    firsts = [each for case in meant for each in judge(case, Kind(case.tag), 1)]
    firsts += [each for case in meant[::3] for each in judge(case.without_evidence(), Kind(case.tag), 1)]
    firsts += [each for case in uncovered for each in judge(case, Kind.FIND, 1)]
    members = [each for case in topics + uncovered for each in judge(case, Kind.TOPIC, ARTICLES_JUDGED)]
    for name, judged, level in (("meant", firsts, -0.3), ("about", members, -0.5)):
        labels = np.array([each.is_right for each in judged])
        said = fit_chance(f"{mode}.{name}", judged, list(labels), [1] * len(judged)) > level
        print(f"{mode}.{name}: precision {labels[said].mean():.3f}, recall {said[labels].mean():.3f}")
        save_thresholds({f"{mode}.{name}": level})


def main(mode: str, *pairs: str) -> None:
    models = CachedModels() if mode == "semantic" else None
    cases = [case for pair in pairs for case in load_cases(Path(pair.split("=")[0]), Path(pair.split("=")[1]), models)]
    facts = [case for case in cases if case.tag not in ABOUT_ARTICLES]
    answerable = [case for case in facts if case.golden.answerable]
    fit_passages(mode, answerable)
    fit_sentences(mode, answerable)
    fit_articles(mode, cases)
    # A corpus with no unanswerable questions would teach that whatever looks like it is answerable.
    taken_out = [
        case.without_evidence()
        for case in answerable[::4]
        if case.corpus == EVERYDAY or all(each.golden.answerable for each in facts if each.corpus == case.corpus)
    ]
    fit_certainty(mode, facts + taken_out)


if __name__ == "__main__":
    main(*sys.argv[1:])
