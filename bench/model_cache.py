"""The local models, with their outputs kept on disk: a fit asks the same things many times."""

import atexit
import hashlib
import os
import pickle
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from feedask.models.catalog import Model
from feedask.models.local import Models

CACHE_FILE = Path("build/model-outputs.pickle")


class CachedModels(Models):
    def __init__(self) -> None:
        super().__init__()
        self._outputs: dict[bytes, NDArray[np.float32]] = _saved()
        self._unsaved = 0
        atexit.register(self.save)

    def save(self) -> None:
        CACHE_FILE.parent.mkdir(exist_ok=True)
        draft = CACHE_FILE.with_suffix(f".{os.getpid()}")
        draft.write_bytes(pickle.dumps(_saved() | self._outputs))
        draft.replace(CACHE_FILE)

    def _run(self, model: Model, inputs: list[list[int]]) -> list[NDArray[np.float32]]:
        keys = [hashlib.md5(f"{model.name}{ids}".encode()).digest() for ids in inputs]
        if missing := {key: ids for key, ids in zip(keys, inputs, strict=True) if key not in self._outputs}:
            self._outputs.update(zip(missing, super()._run(model, list(missing.values())), strict=True))
        self._unsaved += len(missing)
        if self._unsaved > 3000:
            self._unsaved = 0
            self.save()
        return [self._outputs[key] for key in keys]


def _saved() -> dict[bytes, NDArray[np.float32]]:
    return pickle.loads(CACHE_FILE.read_bytes()) if CACHE_FILE.exists() else {}
