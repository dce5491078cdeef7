"""Run one converted model on token ids."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from feedask.models.catalog import Model

# DeBERTa tells distances apart exactly up to half of its buckets, and on a log scale from there to its longest input.
BUCKETS, LONGEST_INPUT = 256, 512


class Encoder:
    def __init__(self, model: Model) -> None:
        folder = model.folder
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # The cores each take a text of their own.
        options.enable_mem_pattern = False  # It plans memory for one input length, and ours all differ.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL  # It is built as wanted.
        self._session = onnxruntime.InferenceSession(folder / "network.onnx", options, ["CPUExecutionProvider"])
        self._words = np.load(folder / "words.npy", mmap_mode="r")
        self._scales = np.load(folder / "word_scales.npy")
        self._positions = np.load(folder / "positions.npy") if (folder / "positions.npy").exists() else None

    def run(self, ids: Sequence[int]) -> NDArray[np.float32]:
        """Texts go one by one: nothing is spent on padding, and a result never depends on its neighbours."""
        rows = np.array(ids)
        embeddings = self._words[rows] * self._scales[rows, None]
        if self._positions is None:
            inputs = {"embeddings": embeddings[None]} | _distances(len(ids))
        else:
            inputs = {"embeddings": (embeddings + self._positions[: len(ids)])[None]}
        output: NDArray[np.float32] = self._session.run(None, inputs)[0][0]
        return output


def _distances(length: int, heads: int = 12) -> dict[str, NDArray[Any]]:
    """For each pair of tokens, its row in the slice of the table of distances that this length needs."""
    exact = BUCKETS // 2
    offsets = np.arange(-length + 1, length)
    apart = np.abs(offsets)
    logarithmic = np.ceil(np.log(np.maximum(apart, 1) / exact) / np.log((LONGEST_INPUT - 1) / exact) * (exact - 1))
    rows = (np.sign(offsets) * np.where(apart <= exact, apart, logarithmic + exact) + BUCKETS).astype(np.int32)
    pairs = (rows - rows[0])[np.subtract.outer(np.arange(length), np.arange(length)) + length - 1]
    return {
        "distances": np.tile(pairs, (1, heads, 1, 1)),
        "nearest": np.array([rows[0]], np.int64),
        "farthest": np.array([rows[-1] + 1], np.int64),
    }
