"""Turn a model's files, as the hub has them, into the small and quickly loaded ones that `Encoder` reads."""

import base64
import json
import shutil
from pathlib import Path

import numpy as np
import onnx
from numpy.typing import NDArray
from safetensors import safe_open
from sentencepiece import sentencepiece_model_pb2 as pieces_format

from feedask.models.catalog import Model
from feedask.models.network import Network, Weights, quantize_rows


def convert(model: Model, source: Path, target: Path) -> None:
    config = json.loads((source / "config.json").read_bytes())
    with safe_open(source / "model.safetensors", "numpy") as file:
        names = {name.removeprefix("roberta.").removeprefix("deberta."): name for name in file.keys()}  # noqa: SIM118

        def weights(name: str) -> NDArray[np.float32]:
            return np.asarray(file.get_tensor(names[name]), np.float32)

        graph = Network(config, weights).build()
        onnx.save(graph, target / "network.onnx", save_as_external_data=True, location="network.weights")
        _save_embeddings(config, weights, target)
    if model.vocabulary == ("tokenizer.json",):
        (target / "pieces.model").write_bytes(_as_sentencepiece(source / "tokenizer.json"))
    else:
        for name in model.vocabulary:
            shutil.copyfile(source / name, target / name)


def _save_embeddings(config: dict[str, object], weights: Weights, target: Path) -> None:
    words, scales = quantize_rows(weights("embeddings.word_embeddings.weight"), 127)
    np.save(target / "words.npy", words)
    np.save(target / "word_scales.npy", scales)
    if config["model_type"] != "deberta-v2":  # DeBERTa has distances in place of positions.
        # RoBERTa counts positions from after its padding id. Every token is of type 0, so that is added in here.
        positions = weights("embeddings.position_embeddings.weight")[0 if config["model_type"] == "bert" else 2 :]
        np.save(target / "positions.npy", positions + weights("embeddings.token_type_embeddings.weight")[0])


def _as_sentencepiece(tokenizer_file: Path) -> bytes:
    """The same unigram vocabulary, with the same ids. This form loads in a third of the time and memory."""
    tokenizer = json.loads(tokenizer_file.read_bytes())
    special = {token["id"] for token in tokenizer["added_tokens"]}
    model = pieces_format.ModelProto()  # type: ignore[attr-defined]
    for number, (piece, score) in enumerate(tokenizer["model"]["vocab"]):
        added = model.pieces.add(piece=piece, score=score)
        if number in special:
            added.type = added.UNKNOWN if number == tokenizer["model"]["unk_id"] else added.CONTROL
    for step in tokenizer["normalizer"].get("normalizers", [tokenizer["normalizer"]]):
        if step["type"] == "Precompiled":
            model.normalizer_spec.precompiled_charsmap = base64.b64decode(step["precompiled_charsmap"])
    return bytes(model.SerializeToString())
