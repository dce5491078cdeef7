"""Time semantic mode and sentence-transformers side by side, as whole processes, offline.

python -m bench.semantic_peer FEEDS_FOLDER QUESTIONS...

Both embed the same pieces of text. PEER_PYTHON names the peer's interpreter, if it is another.
"""

import json
import os
import sys
import tempfile
from pathlib import Path
from statistics import median

from bench.harness import FEEDASK, Timing, list_sources, mixed_questions, serve_folder, timed
from feedask.models.catalog import EMBEDDER, RERANKER
from feedask.models.install import install_models
from feedask.models.vector_index import windows_of
from feedask.progress import no_progress
from feedask.settings import Home
from feedask.store import vectors
from feedask.store.library import Library

COLD_ASKS = 5
PEER = [os.environ.get("PEER_PYTHON", sys.executable), Path(__file__).with_name("with_transformers.py")]


def report(job: str, pairs: list[tuple[Timing, Timing]]) -> None:
    sides = (
        f"{median(run.seconds for run in side):.2f} s, {max(run.megabytes for run in side):.0f} MB"
        for side in zip(*pairs, strict=True)
    )
    ratio = median(theirs.seconds / ours.seconds for ours, theirs in pairs)
    print(f"{job}: {' against '.join(sides)}: {ratio:.1f}×", flush=True)


def download_models() -> None:
    from huggingface_hub import snapshot_download

    install_models(None, no_progress)
    for model in (EMBEDDER, RERANKER):
        snapshot_download(model.name, allow_patterns=["*.json", "*.model", "model.safetensors"])


def main(feeds: str, *question_files: str) -> None:
    download_models()
    os.environ["HF_HUB_OFFLINE"] = "1"
    with tempfile.TemporaryDirectory() as scratch:
        home, ours = Home(Path(scratch)), [FEEDASK, "--home", scratch]
        list_sources(home.path, serve_folder(Path(feeds)))
        timed([*ours, "ingest"])
        with Library.open(home.database) as library:
            passages = library.passages(vectors.unembedded(library, EMBEDDER.name))
        texts = [window for passage in passages for window in windows_of(passage)]
        (home.path / "texts.json").write_text(json.dumps(texts))
        report(f"embed {len(texts)} texts", [(timed([*ours, "semantic", "on"]), timed([*PEER, scratch, "embed"]))])
        questions = mixed_questions(question_files, COLD_ASKS)
        report("cold ask", [(timed([*ours, "ask", each]), timed([*PEER, scratch, "ask"], each)) for each in questions])


if __name__ == "__main__":
    main(*sys.argv[1:])
