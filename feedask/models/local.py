"""Run the embedder and the reranker."""

import os
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import NDArray

from feedask.errors import FeedaskError
from feedask.messages import Message
from feedask.models.catalog import EMBEDDER, RERANKER, are_installed, cached

START, END = 0, 2
EMBEDDER_TOKENS = 128  # What it was trained on.
QUESTION_TOKENS, PASSAGE_TOKENS = 96, 320
BATCH_TOKENS = 512  # Small batches stay in the processor's cache, and keep every core busy to the end.
CORES = min(os.cpu_count() or 1, 8)


class _Loaded:
    def __init__(self) -> None:
        if not are_installed():
            raise FeedaskError(Message("models_missing"))
        import ctranslate2
        from tokenizers import Tokenizer

        self.pool = ThreadPoolExecutor(CORES)
        options = {"compute_type": "int8", "inter_threads": CORES, "intra_threads": 1}
        loading = [self.pool.submit(ctranslate2.Encoder, str(cached(name)), **options) for name in (EMBEDDER, RERANKER)]
        # Both models have XLM-R's vocabulary, and a second tokenizer would cost 300 MB.
        self.tokenizer = Tokenizer.from_file(str(cached(RERANKER) / "tokenizer.json"))
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        self.embedder, self.reranker = (future.result() for future in loading)
        self.head = np.load(cached(RERANKER) / "head.npy")


class Models:
    """Loads on first use, so that a command that needs no model stays quick."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._parts: _Loaded | None = None

    @property
    def _loaded(self) -> _Loaded:
        with self._lock:
            self._parts = self._parts or _Loaded()
            return self._parts

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """A unit vector for each text."""
        inputs = [[START, *ids[: EMBEDDER_TOKENS - 2], END] for ids in self._tokens(texts)]
        means = {
            n: np.asarray(output.last_hidden_state)[row, : len(inputs[n])].mean(axis=0)
            for batch, output in self._run(self._loaded.embedder, inputs)
            for row, n in enumerate(batch)
        }
        vectors = np.stack([means[n] for n in range(len(inputs))])
        return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True), np.float32)

    def relevance(self, question: str, texts: Sequence[str]) -> list[float]:
        """How well each text answers the question, from about -10 to 11."""
        asked, *others = self._tokens([question, *texts])
        inputs = [[START, *asked[:QUESTION_TOKENS], END, END, *ids[:PASSAGE_TOKENS], END] for ids in others]
        scores = np.zeros(len(inputs))
        for batch, output in self._run(self._loaded.reranker, inputs):
            scores[batch] = np.asarray(output.pooler_output) @ self._loaded.head[:-1] + self._loaded.head[-1]
        return list(map(float, scores))

    def _tokens(self, texts: Sequence[str]) -> list[list[int]]:
        return [self._loaded.tokenizer.encode(" ".join(text.split()), add_special_tokens=False).ids for text in texts]

    def _run(self, encoder: Any, inputs: list[list[int]]) -> Iterator[tuple[list[int], Any]]:
        """Inputs of like length go together, so that little is spent on padding."""
        batches: list[list[int]] = []
        for n in sorted(range(len(inputs)), key=lambda n: -len(inputs[n])):
            if not batches or (len(batches[-1]) + 1) * len(inputs[batches[-1][0]]) > BATCH_TOKENS:
                batches.append([])
            batches[-1].append(n)
        outputs = self._loaded.pool.map(lambda batch: encoder.forward_batch([inputs[n] for n in batch]), batches)
        return zip(batches, outputs, strict=True)


MODELS = Models()
