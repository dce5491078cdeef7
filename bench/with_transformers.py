"""Semantic search as sentence-transformers does it: `with_transformers.py FOLDER embed|ask`.

FOLDER holds texts.json. `ask` reads its question from stdin.
"""

import json
import sys
from pathlib import Path

import numpy as np
from sentence_transformers import CrossEncoder, SentenceTransformer

EMBEDDER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
RERANKER = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
RERANKED = 20

if __name__ == "__main__":
    folder, embedder = Path(sys.argv[1]), SentenceTransformer(EMBEDDER, device="cpu")
    texts = json.loads((folder / "texts.json").read_text("utf-8"))
    if sys.argv[2] == "embed":
        np.save(folder / "vectors.npy", embedder.encode(texts, normalize_embeddings=True))
    else:
        question = sys.stdin.read()
        nearest = np.argsort(-np.load(folder / "vectors.npy") @ embedder.encode(question))[:RERANKED]
        print(CrossEncoder(RERANKER, device="cpu").rank(question, [texts[n] for n in nearest], top_k=1))
