"""Get the models, from the hub or a folder, and convert them to int8 for CTranslate2."""

import json
import shutil
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2 import specs
from ctranslate2.specs import common_spec, transformer_spec
from safetensors import SafetensorError
from safetensors.numpy import load_file

from feedask.errors import FeedaskError
from feedask.messages import Message
from feedask.models.catalog import EMBEDDER, RERANKER, cached

FILES = ["config.json", "tokenizer.json", "model.safetensors"]


def install_models(models_folder: Path | None) -> None:
    """Safe to repeat: a model is in the cache whole or not at all, and the hub's client resumes a download."""
    for model in (EMBEDDER, RERANKER):
        target = cached(model)
        if target.is_dir():
            continue
        source = _in_folder(models_folder, model) if models_folder else _download(model)
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
            draft = Path(scratch, "model")
            draft.mkdir()
            try:
                convert(source, draft)
            except (KeyError, ValueError, SafetensorError) as error:
                raise FeedaskError(Message("not_the_model", source=source, model=model, error=error)) from error
            draft.rename(target)


def _in_folder(folder: Path, model: str) -> Path:
    place = folder / model.partition("/")[2]
    if missing := [name for name in FILES if not (place / name).is_file()]:
        raise FeedaskError(Message("models_folder_lacks", place=place, choices=", ".join(missing), model=model))
    return place


def _download(model: str) -> Path:
    from huggingface_hub import hf_hub_download

    try:
        paths = [Path(hf_hub_download(model, name)) for name in FILES]
    except Exception as error:  # The hub's client lets errors of several HTTP libraries through.
        raise FeedaskError(Message("cannot_download", model=model, error=type(error).__name__)) from error
    return paths[0].parent


def convert(source: Path, target: Path) -> None:
    """Map a BERT or XLM-R checkpoint onto CTranslate2's encoder. Its own converter would need PyTorch."""
    config = json.loads((source / "config.json").read_bytes())
    weights = {name.removeprefix("roberta."): value for name, value in load_file(source / "model.safetensors").items()}
    is_reranker = "classifier.dense.weight" in weights

    def linear(spec: Any, *names: str) -> None:
        spec.weight = np.concatenate([weights[f"{name}.weight"] for name in names])
        spec.bias = np.concatenate([weights[f"{name}.bias"] for name in names])

    def norm(spec: Any, name: str) -> None:
        spec.gamma, spec.beta = weights[f"{name}.LayerNorm.weight"], weights[f"{name}.LayerNorm.bias"]

    encoder = transformer_spec.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=common_spec.Activation.GELU,
        layernorm_embedding=True,
    )
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = weights["embeddings.word_embeddings.weight"]
    # XLM-R counts positions from after the padding id. Every token is of type 0, so that is added in here.
    first_position = config["pad_token_id"] + 1 if config["model_type"] == "xlm-roberta" else 0
    positions = weights["embeddings.position_embeddings.weight"][first_position:]
    encoder.position_encodings.encodings = positions + weights["embeddings.token_type_embeddings.weight"][0]
    norm(encoder.layernorm_embedding, "embeddings")
    for n, layer in enumerate(encoder.layer):
        name = f"encoder.layer.{n}"
        linear(layer.self_attention.linear[0], *(f"{name}.attention.self.{part}" for part in ("query", "key", "value")))
        linear(layer.self_attention.linear[1], f"{name}.attention.output.dense")
        norm(layer.self_attention.layer_norm, f"{name}.attention.output")
        linear(layer.ffn.linear_0, f"{name}.intermediate.dense")
        linear(layer.ffn.linear_1, f"{name}.output.dense")
        norm(layer.ffn.layer_norm, f"{name}.output")

    model = specs.TransformerEncoderModelSpec(encoder, pooling_layer=is_reranker)
    if is_reranker:
        linear(model.pooler_dense, "classifier.dense")
        np.save(
            target / "head.npy", np.append(weights["classifier.out_proj.weight"], weights["classifier.out_proj.bias"])
        )
    model.config.layer_norm_epsilon = config["layer_norm_eps"]
    model.config.unk_token = "3"
    model.register_vocabulary([str(n) for n in range(config["vocab_size"])])  # Ids are passed, never tokens.
    model.validate()
    model.optimize(quantization="int8")
    model.save(str(target))
    shutil.copy(source / "tokenizer.json", target)
