"""Which models semantic mode uses, and where their converted copies are kept."""

from pathlib import Path

EMBEDDER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
RERANKER = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
DOWNLOAD_SIZE = "about 970 MB to download, 260 MB once converted"


def cached(model: str) -> Path:
    """One copy serves all homes."""
    from platformdirs import user_cache_path

    return user_cache_path("feedask", appauthor=False) / "models" / f"{model.partition('/')[2]}-int8"


def are_installed() -> bool:
    return cached(EMBEDDER).is_dir() and cached(RERANKER).is_dir()
