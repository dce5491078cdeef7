"""Embed stored passages, and find those nearest to a question."""

import threading
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from feedask.models.catalog import EMBEDDER
from feedask.models.local import MODELS
from feedask.store import vectors
from feedask.store.library import Library
from feedask.store.records import Filter, Passage
from feedask.store.store_writer import StoreWriter
from feedask.text.sentences import sentences

WIDTH = 384
WINDOW_BYTES = 300  # A vector of a whole passage blurs the one sentence that answers.
SCALE = 400  # No number in these unit vectors comes near 127 / 400.
BATCH_PASSAGES = 64
SIGNED_PASSAGES = 8192  # Each full run of this many gets its signs saved. A smaller store is compared exactly.
RESCORED_WINDOWS = 1500
Ids = NDArray[np.int64]


def embed_backlog(writer: StoreWriter, seconds: float, progress: Callable[[int, int], None]) -> int:
    """Embed passages, newest first, until the time is up. Returns how many are left."""
    deadline = time.monotonic() + seconds
    library = writer.view()
    vectors.drop_other_models(writer, EMBEDDER.name)
    backlog, done = vectors.unembedded(library, EMBEDDER.name), 0
    while done < len(backlog) and time.monotonic() < deadline:
        progress(done, len(backlog))
        windows = {p.id: windows_of(p) for p in library.passages(backlog[done : done + BATCH_PASSAGES])}
        embedded = MODELS.embed([window for each in windows.values() for window in each])
        rows = iter(np.clip(np.rint(embedded * SCALE), -127, 127).astype(np.int8))
        with writer.transaction():
            blobs = [(id_, b"".join(next(rows).tobytes() for _ in each)) for id_, each in windows.items()]
            vectors.save_vectors(writer, EMBEDDER.name, blobs)
        done += BATCH_PASSAGES
    save_signs(writer)
    return max(len(backlog) - done, 0)


def save_signs(writer: StoreWriter) -> None:
    library = writer.view()
    for batch in vectors.vectors_after(library, EMBEDDER.name, vectors.last_signed_id(library), SIGNED_PASSAGES):
        if len(batch) == SIGNED_PASSAGES:
            owners, rows = _unpacked(batch)
            vectors.save_signs(writer, batch[-1][0], owners.astype("<i8").tobytes(), _signs(rows).tobytes())


def windows_of(passage: Passage) -> list[str]:
    """The first passage's first window starts with the title."""
    windows = [passage.article.title if passage.is_first else ""]
    for sentence in sentences(passage.text):
        if len(windows[-1].encode()) + len(sentence.encode()) / 2 > WINDOW_BYTES and windows[-1]:
            windows.append("")
        windows[-1] += " " + sentence
    return windows


def story_vectors(library: Library, openings: list[Passage]) -> dict[int, NDArray[np.float32]]:
    """A unit vector for each article's first passage, by article id, where one is stored."""
    article_of = {passage.id: passage.article.id for passage in openings}
    found = {}
    for _, passage_id, data in vectors.vectors_of(library, EMBEDDER.name, list(article_of)):
        total = np.frombuffer(data, np.int8).reshape(-1, WIDTH)[:2].sum(axis=0, dtype=np.float32)
        found[article_of[passage_id]] = total / np.linalg.norm(total)
    return found


def _unpacked(batch: list[tuple[int, int, bytes]]) -> tuple[Ids, NDArray[np.int8]]:
    """A row for each window, and the id of the passage that it is from."""
    owners = np.repeat(np.array([row[1] for row in batch], np.int64), [len(row[2]) // WIDTH for row in batch])
    return owners, np.frombuffer(b"".join(row[2] for row in batch), np.int8).reshape(-1, WIDTH)


def _signs(rows: NDArray[np.int8] | NDArray[np.float32]) -> NDArray[np.uint64]:
    """One bit for each number, laid out so that each 64 of them run over all the rows."""
    return np.ascontiguousarray(np.packbits(rows > 0, axis=1).view(np.uint64).T)


class VectorIndex:
    """The signs of a store's older vectors, and the newer ones whole. Those of deleted passages linger harmlessly."""

    def __init__(self) -> None:
        self._signed: list[tuple[Ids, NDArray[np.uint64]]] = []
        self._whole: list[tuple[Ids, NDArray[np.float32]]] = []
        self._last_signed_id = self._last_id = 0
        self._lock = threading.Lock()

    def nearest(self, library: Library, question: NDArray[np.float32], within: Filter, limit: int) -> dict[int, float]:
        """Cosines by passage id, best first. A passage counts as its nearest window."""
        signed, whole = self._refreshed(library)
        allowed = None if within == Filter() else np.array(library.passage_ids(within), np.int64)
        if signed:
            likely = _likeliest(signed, question, allowed)
            owners, rows = _unpacked(vectors.vectors_of(library, EMBEDDER.name, likely))
            whole.append((owners, rows.astype(np.float32)))
        if not whole:
            return {}
        owners = np.concatenate([ids for ids, _ in whole])
        # einsum, because BLAS would leave threads spinning on the cores that the models need next.
        cosines = np.concatenate([np.einsum("ij,j->i", rows, question) for _, rows in whole]) / SCALE
        if allowed is not None:
            is_allowed = np.isin(owners, allowed)
            owners, cosines = owners[is_allowed], cosines[is_allowed]
        found: dict[int, float] = {}
        for n in np.argsort(-cosines):
            found.setdefault(int(owners[n]), float(cosines[n]))
            if len(found) == limit:
                break
        return found

    def _refreshed(
        self, library: Library
    ) -> tuple[list[tuple[Ids, NDArray[np.uint64]]], list[tuple[Ids, NDArray[np.float32]]]]:
        with self._lock:
            for last_id, ids, signs in vectors.signs_after(library, self._last_signed_id):
                self._signed.append(
                    (np.frombuffer(ids, "<i8"), np.frombuffer(signs, np.uint64).reshape(WIDTH // 64, -1))
                )
                self._last_signed_id = self._last_id = last_id
                self._whole = []
            for batch in vectors.vectors_after(library, EMBEDDER.name, self._last_id, 1024):
                owners, rows = _unpacked(batch)
                self._whole.append((owners, rows.astype(np.float32)))
                self._last_id = batch[-1][0]
            return list(self._signed), list(self._whole)


def _likeliest(
    signed: list[tuple[Ids, NDArray[np.uint64]]], question: NDArray[np.float32], allowed: Ids | None
) -> list[int]:
    """The passages of the windows whose signs differ least from the question's."""
    asked = _signs(question[None])
    owners = np.concatenate([ids for ids, _ in signed])
    distances = np.concatenate([np.bitwise_count(signs ^ asked).sum(axis=0, dtype=np.int16) for _, signs in signed])
    if allowed is not None:
        is_allowed = np.isin(owners, allowed)
        owners, distances = owners[is_allowed], distances[is_allowed]
    if len(owners) > RESCORED_WINDOWS:
        owners = owners[np.argpartition(distances, RESCORED_WINDOWS)[:RESCORED_WINDOWS]]
    return list(set(owners.tolist()))


@cache
def vector_index(database: Path) -> VectorIndex:
    return VectorIndex()
