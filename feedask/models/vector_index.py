"""Embed stored passages, and find those nearest to a question."""

import threading
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from feedask.models.catalog import EMBEDDER
from feedask.models.local import MODELS
from feedask.store import vectors
from feedask.store.library import Library
from feedask.store.records import Filter, Passage
from feedask.store.store_writer import StoreWriter
from feedask.text.sentences import sentences

WINDOW_BYTES = 300  # A vector of a whole passage blurs the one sentence that answers.
MOST_WINDOWS = 6
SCALE = 400  # No number in these unit vectors comes near 127 / 400.
BATCH_PASSAGES = 32


def embed_backlog(writer: StoreWriter, seconds: float, progress: Callable[[int, int], None]) -> int:
    """Embed passages, newest first, until the time is up. Returns how many are left."""
    deadline = time.monotonic() + seconds
    library = writer.view()
    vectors.drop_other_models(writer, EMBEDDER.name)
    backlog = vectors.unembedded(library, EMBEDDER.name)
    for done in range(0, len(backlog), BATCH_PASSAGES):
        if time.monotonic() >= deadline:
            return len(backlog) - done
        progress(done, len(backlog))
        windows = {p.id: windows_of(p) for p in library.passages(backlog[done : done + BATCH_PASSAGES])}
        embedded = MODELS.embed([window for each in windows.values() for window in each])
        rows = iter(np.clip(np.rint(embedded * SCALE), -127, 127).astype(np.int8))
        with writer.transaction():
            blobs = [(id_, b"".join(next(rows).tobytes() for _ in each)) for id_, each in windows.items()]
            vectors.save_vectors(writer, EMBEDDER.name, blobs)
    return 0


def windows_of(passage: Passage) -> list[str]:
    windows = [""]
    for sentence in sentences(passage.text or passage.article.title):
        if len(windows[-1].encode()) + len(sentence.encode()) / 2 > WINDOW_BYTES and windows[-1]:
            windows.append("")
        windows[-1] += " " + sentence
    return windows


class Similarities(NamedTuple):
    """A question's cosine with every window, and the passage that each window is from."""

    owners: NDArray[np.int64]
    cosines: NDArray[np.float32]

    def nearest(self, library: Library, within: Filter, limit: int) -> dict[int, float]:
        """By passage id. A passage counts as its nearest window."""
        owners, cosines = self
        if within != Filter():
            allowed = np.isin(owners, library.passage_ids(within))
            owners, cosines = owners[allowed], cosines[allowed]
        enough = limit * MOST_WINDOWS
        best = np.argpartition(-cosines, enough)[:enough] if len(cosines) > enough else np.arange(len(cosines))
        found: dict[int, float] = {}
        for n in best[np.argsort(-cosines[best])]:
            if len(found) < limit:
                found.setdefault(int(owners[n]), float(cosines[n]))
        return found


class VectorIndex:
    """A store's vectors in memory. Those of deleted passages linger, and are dropped when passages are looked up."""

    def __init__(self) -> None:
        self._blocks: list[tuple[NDArray[np.int64], NDArray[np.int8]]] = []
        self._last_id = 0
        self._lock = threading.Lock()

    def compare(self, library: Library, questions: NDArray[np.float32]) -> list[Similarities]:
        """All the questions in one pass over small blocks, since turning int8 into floats is most of the work."""
        blocks = self._refreshed(library, questions.shape[1])
        owners = np.concatenate([ids for ids, _ in blocks] or [np.zeros(0, np.int64)])
        cosines = np.concatenate([block.astype(np.float32) @ questions.T for _, block in blocks] or [questions.T[:0]])
        return [Similarities(owners, column / SCALE) for column in cosines.T]

    def _refreshed(self, library: Library, width: int) -> list[tuple[NDArray[np.int64], NDArray[np.int8]]]:
        with self._lock:
            for batch in vectors.vectors_after(library, EMBEDDER.name, self._last_id):
                owners = np.repeat([row[1] for row in batch], [len(row[2]) // width for row in batch])
                self._blocks.append(
                    (owners, np.frombuffer(b"".join(row[2] for row in batch), np.int8).reshape(-1, width))
                )
                self._last_id = batch[-1][0]
            return list(self._blocks)


@cache
def vector_index(database: Path) -> VectorIndex:
    return VectorIndex()
