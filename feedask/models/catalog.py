"""Which models semantic mode uses, and where their converted copies are kept. One entry here adds a model."""

from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from feedask.settings import Settings

if TYPE_CHECKING:
    from feedask.models.local import Models


class Model(NamedTuple):
    name: str  # On the Hugging Face hub.
    download_mb: int
    disk_mb: int
    vocabulary: tuple[str, ...] = ("tokenizer.json",)

    @property
    def files(self) -> list[str]:
        return ["config.json", *self.vocabulary, "model.safetensors"]

    @property
    def short_name(self) -> str:
        return self.name.partition("/")[2]

    @property
    def folder(self) -> Path:
        """One copy serves all homes."""
        from platformdirs import user_cache_path

        return user_cache_path("feedask", appauthor=False) / "models" / f"{self.short_name}-onnx"


EMBEDDER = Model("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", 480, 125)
RERANKER = Model("cross-encoder/mmarco-mMiniLMv2-L12-H384-v1", 490, 125)
ENTAILER = Model("MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7", 575, 325)
READER = Model("deepset/roberta-base-squad2", 500, 130, ("vocab.json", "merges.txt"))
CATALOG = (EMBEDDER, RERANKER, ENTAILER, READER)


def missing_models() -> list[Model]:
    return [model for model in CATALOG if not model.folder.is_dir()]


def can_run_here() -> bool:
    """False where ONNX Runtime has no wheel, and so was not installed."""
    return find_spec("onnxruntime") is not None


def are_ready() -> bool:
    return not missing_models() and can_run_here()


def semantic_models(settings: Settings) -> "Models | None":
    """None in keyword mode, which then imports nothing of them."""
    if not settings.semantic or not are_ready():
        return None
    from feedask.models.local import MODELS

    return MODELS
