"""Embed stored passages, and find those nearest to a question."""

import threading
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from feedask.semantic.catalog import EMBEDDER
from feedask.semantic.models import MODELS
from feedask.store import vectors
from feedask.store.library import Library
from feedask.store.records import Filter, Passage
from feedask.store.writer import Writer
from feedask.text.sentences import sentences

WINDOW_BYTES = 300  # A vector of a whole passage blurs the one sentence that answers.
SCALE = 400  # No number in these unit vectors comes near 127 / 400.
BATCH_PASSAGES = 32


def embed_backlog(writer: Writer, seconds: float, progress: Callable[[int, int], None]) -> int:
    """Embed passages, newest first, until the time is up. Returns how many are left."""
    deadline = time.monotonic() + seconds
    library = writer.view()
    vectors.drop_other_models(writer, EMBEDDER)
    backlog = vectors.unembedded(library, EMBEDDER)
    for done in range(0, len(backlog), BATCH_PASSAGES):
        if time.monotonic() >= deadline:
            return len(backlog) - done
        progress(done, len(backlog))
        windows = {p.id: _windows(p) for p in library.passages(backlog[done : done + BATCH_PASSAGES])}
        embedded = MODELS.embed([window for each in windows.values() for window in each])
        rows = iter(np.clip(np.rint(embedded * SCALE), -127, 127).astype(np.int8))
        with writer.transaction():
            blobs = [(id_, b"".join(next(rows).tobytes() for _ in each)) for id_, each in windows.items()]
            vectors.save_vectors(writer, EMBEDDER, blobs)
    return 0


def _windows(passage: Passage) -> list[str]:
    windows = [""]
    for sentence in sentences(passage.text or passage.article.title):
        if len(windows[-1].encode()) + len(sentence.encode()) / 2 > WINDOW_BYTES and windows[-1]:
            windows.append("")
        windows[-1] += " " + sentence
    return windows


class VectorIndex:
    """A store's vectors in memory. Those of deleted passages linger, and are dropped when passages are looked up."""

    def __init__(self) -> None:
        self._blocks: list[tuple[NDArray[np.int64], NDArray[np.int8]]] = []
        self._last_id = 0
        self._lock = threading.Lock()

    def nearest(self, library: Library, question: NDArray[np.float32], within: Filter, limit: int) -> dict[int, float]:
        """Cosine similarity by passage id, best first. A passage counts as its nearest window."""
        blocks = self._refreshed(library, len(question))
        if not blocks:
            return {}
        owners = np.concatenate([ids for ids, _ in blocks])
        # einsum converts as it goes, where @ would first copy every block to floats.
        scores = np.concatenate([np.einsum("ij,j->i", block, question) for _, block in blocks]) / SCALE
        if within != Filter():
            allowed = np.isin(owners, library.passage_ids(within))
            owners, scores = owners[allowed], scores[allowed]
        best = np.argpartition(-scores, limit * 6)[: limit * 6] if len(scores) > limit * 6 else np.arange(len(scores))
        found: dict[int, float] = {}
        for n in best[np.argsort(-scores[best])]:
            if len(found) < limit:
                found.setdefault(int(owners[n]), float(scores[n]))
        return found

    def _refreshed(self, library: Library, width: int) -> list[tuple[NDArray[np.int64], NDArray[np.int8]]]:
        with self._lock:
            for batch in vectors.vectors_after(library, EMBEDDER, self._last_id):
                owners = np.repeat([row[1] for row in batch], [len(row[2]) // width for row in batch])
                self._blocks.append(
                    (owners, np.frombuffer(b"".join(row[2] for row in batch), np.int8).reshape(-1, width))
                )
                self._last_id = batch[-1][0]
            return list(self._blocks)


@cache
def vector_index(database: Path) -> VectorIndex:
    return VectorIndex()
