"""The four things that semantic mode asks of its models: embed, rank, entail and read."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from feedask.models.catalog import EMBEDDER, ENTAILER, READER, RERANKER, Model

START, END = 0, 2  # RoBERTa's ids, which the embedder and the reranker share.
ENTAILER_START, ENTAILER_END = 1, 2
EMBEDDER_TOKENS = 128  # What it was trained on.
QUESTION_TOKENS, STATEMENT_TOKENS, PASSAGE_TOKENS = 96, 160, 320
LONGEST_SPAN = 30
CORES = min(os.cpu_count() or 1, 8)


class Entailment(NamedTuple):
    """Log-odds that a text shows a statement to be true, and to be false."""

    supports: float
    contradicts: float


class Span(NamedTuple):
    """Where a text answers a question, and the log-odds that it does so at all."""

    start: int
    end: int
    odds: float


class Models:
    """Each part is loaded on first use, so that a question pays only for what it needs."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._workers = ThreadPoolExecutor(CORES)
        self._parts: dict[tuple[object, Model], Future[Any]] = {}

    def prepare(self, *models: Model) -> None:
        """Start loading these in the background."""
        for model in models:
            self._part(_load_tokenizer, RERANKER if model is EMBEDDER else model)
            self._part(_load_encoder, model)

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """A unit vector for each text."""
        inputs = [[START, *ids[: EMBEDDER_TOKENS - 2], END] for ids in self._tokens(RERANKER, texts)]
        vectors = np.stack(self._run(EMBEDDER, inputs)) if inputs else np.zeros((0, 1))
        return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True), np.float32)

    def rank(self, question: str, texts: Sequence[str]) -> list[float]:
        """How relevant each text is to the question, from about -10 to 11."""
        asked, *others = self._tokens(RERANKER, [question, *texts])
        inputs = [[START, *asked[:QUESTION_TOKENS], END, END, *ids[:PASSAGE_TOKENS], END] for ids in others]
        return [float(output[0]) for output in self._run(RERANKER, inputs)]

    def entail(self, pairs: Sequence[tuple[str, str]]) -> list[Entailment]:
        """For each text and statement. They need not be in one language."""
        inputs = []
        for pair in pairs:
            text, statement = self._tokens(ENTAILER, pair)
            inputs.append(
                [ENTAILER_START, *text[:PASSAGE_TOKENS], ENTAILER_END, *statement[:STATEMENT_TOKENS], ENTAILER_END]
            )
        return [
            Entailment(float(yes - np.logaddexp(neutral, no)), float(no - np.logaddexp(neutral, yes)))
            for yes, neutral, no in self._run(ENTAILER, inputs)
        ]

    def read(self, question: str, texts: Sequence[str]) -> list[Span]:
        """The words of each text that best answer the question. English only."""
        tokenizer = self._part(_load_tokenizer, READER).result()
        opening = [START, *tokenizer.encode(question).ids[:QUESTION_TOKENS], END, END]
        encoded = [tokenizer.encode(text) for text in texts]
        outputs = self._run(READER, [[*opening, *each.ids[:PASSAGE_TOKENS], END] for each in encoded])
        return [_best_span(scores, len(opening), each.offsets) for scores, each in zip(outputs, encoded, strict=True)]

    def _tokens(self, model: Model, texts: Sequence[str]) -> list[list[int]]:
        tokenizer = self._part(_load_tokenizer, model).result()
        return [tokenizer.encode(" ".join(text.split())) for text in texts]

    def _run(self, model: Model, inputs: list[list[int]]) -> list[NDArray[np.float32]]:
        encoder = self._part(_load_encoder, model).result()
        longest_first = sorted(range(len(inputs)), key=lambda n: -len(inputs[n]))  # So the cores finish together.
        running = {n: self._workers.submit(encoder.run, inputs[n]) for n in longest_first}
        return [running[n].result() for n in range(len(inputs))]

    def _part(self, load: Callable[[Model], Any], model: Model) -> Future[Any]:
        with self._lock:
            if (load, model) not in self._parts:
                self._parts[load, model] = self._workers.submit(partial(load, model))
            return self._parts[load, model]


def _load_encoder(model: Model) -> Any:
    from feedask.models.encoder import Encoder

    return Encoder(model)


def _load_tokenizer(model: Model) -> Any:
    if model is READER:
        from tokenizers import ByteLevelBPETokenizer

        return ByteLevelBPETokenizer(*(str(model.folder / name) for name in model.vocabulary))
    from sentencepiece import SentencePieceProcessor

    return SentencePieceProcessor(str(model.folder / "pieces.model"))


def _best_span(scores: NDArray[np.float32], first: int, offsets: list[tuple[int, int]]) -> Span:
    """`scores` has each token's score as a start and as an end. The first token's stand for "no answer"."""
    starts, ends = scores[first:-1].T
    if not len(starts):
        return Span(0, 0, -20)
    lengths = -np.subtract.outer(np.arange(len(starts)), np.arange(len(ends)))
    spans = np.where((lengths >= 0) & (lengths < LONGEST_SPAN), np.add.outer(starts, ends), -np.inf)
    start, end = np.unravel_index(spans.argmax(), spans.shape)
    return Span(offsets[start][0], offsets[end][1], float(spans.max() - scores[0].sum()))


MODELS = Models()
