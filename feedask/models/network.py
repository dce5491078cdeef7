"""Build a BERT, RoBERTa or DeBERTa checkpoint into an int8 ONNX graph. The usual exporters would need PyTorch.

The graph takes one text's embeddings, [1, tokens, width]. Looking them up is left to `Encoder`, which maps the table
from disk: it is most of each model's size, and a text needs few of its rows.
"""

from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

_ROTATION = np.asarray(reduce(np.kron, [np.array([[1, 1], [1, -1]])] * 6) / 8, np.float32)  # Hadamard, 64 by 64.
# On x86 without VNNI, two products are summed in 16 bits. With weights up to 127 that would overflow.
WEIGHT_LIMIT = 64
Weights = Callable[[str], NDArray[np.float32]]
_RUNTIME_OPERATORS = {"DynamicQuantizeMatMul", "MultiHeadAttention", "FastGelu"}


def quantize_rows(
    matrix: NDArray[np.float32], largest: int = WEIGHT_LIMIT
) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Each row as int8, and the scale that restores it."""
    scales = np.maximum(np.abs(matrix).max(axis=1), 1e-12) / largest
    return np.rint(matrix / scales[:, None]).astype(np.int8), scales


class Network:
    def __init__(self, config: dict[str, Any], weights: Weights) -> None:
        self._config, self._weights = config, weights
        self._heads: int = config["num_attention_heads"]
        self._head_width: int = config["hidden_size"] // self._heads
        self._is_deberta = config["model_type"] == "deberta-v2"
        self._classifies = config["architectures"][0].endswith("SequenceClassification")
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def build(self) -> onnx.ModelProto:
        state = self._normalize("embeddings", "embeddings")
        last = self._config["num_hidden_layers"] - 1
        for number in range(last + 1):
            state = self._layer(state, f"encoder.layer.{number}", first_token_only=self._classifies and number == last)
        inputs = {"embeddings": TensorProto.FLOAT}
        if self._is_deberta:
            inputs |= {"distances": TensorProto.INT32, "nearest": TensorProto.INT64, "farthest": TensorProto.INT64}
        graph = helper.make_graph(
            self._nodes,
            "encoder",
            [helper.make_tensor_value_info(name, kind, None) for name, kind in inputs.items()],
            [helper.make_tensor_value_info(self._head(state), TensorProto.FLOAT, None)],
            self._constants,
        )
        operator_sets = [helper.make_opsetid("", 18), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, opset_imports=operator_sets, ir_version=9)

    def _layer(self, state: str, layer: str, first_token_only: bool) -> str:
        attended = self._attention(state, f"{layer}.attention.self")
        if first_token_only:  # A classifier looks at nothing else.
            state, attended = (self._add("Gather", each, np.array([0]), axis=1) for each in (state, attended))
        attended = self._linear(attended, f"{layer}.attention.output.dense")
        state = self._normalize(attended, f"{layer}.attention.output", residual=state)
        widened = self._add("FastGelu", self._linear(state, f"{layer}.intermediate.dense"))
        return self._normalize(self._linear(widened, f"{layer}.output.dense"), f"{layer}.output", residual=state)

    def _attention(self, state: str, name: str) -> str:
        suffix = "_proj" if self._is_deberta else ""
        joined = self._linear(state, *(f"{name}.{part}{suffix}" for part in ("query", "key", "value")))
        query, key, value = parts = [f"{joined}.{part}" for part in ("query", "key", "value")]
        self._nodes.append(helper.make_node("Split", [joined], parts, axis=-1, num_outputs=3))
        if not self._is_deberta:
            return self._add("MultiHeadAttention", query, key, value, num_heads=self._heads)
        scale = (3 * self._head_width) ** -0.5  # Three terms are summed: word to word, and two for their distance.
        bias = self._distance_bias(query, key, name, scale)
        return self._add("MultiHeadAttention", query, key, value, "", "", bias, num_heads=self._heads, scale=scale)

    def _distance_bias(self, query: str, key: str, name: str, scale: float) -> str:
        """DeBERTa's disentangled attention: each word also attends to its distance from each other word."""
        table = self._weights("encoder.rel_embeddings.weight")
        table = (table - table.mean(axis=1, keepdims=True)) / table.std(axis=1, keepdims=True)
        table = table * self._weights("encoder.LayerNorm.weight") + self._weights("encoder.LayerNorm.bias")

        def distances_as(part: str, order: tuple[int, int, int]) -> str:
            projected = table @ self._weights(f"{name}.{part}.weight").T + self._weights(f"{name}.{part}.bias")
            by_head = (projected * scale).reshape(len(table), self._heads, -1).transpose(order)
            return self._add("Slice", by_head, "nearest", "farthest", np.array([order.index(0)]))

        def words_as(part: str, order: tuple[int, int, int, int]) -> str:
            return self._add("Transpose", self._add("Reshape", part, np.array([0, 0, self._heads, -1])), perm=order)

        from_word = self._add("MatMul", words_as(query, (0, 2, 1, 3)), distances_as("key_proj", (1, 2, 0)))
        to_word = self._add("MatMul", distances_as("query_proj", (1, 0, 2)), words_as(key, (0, 2, 3, 1)))
        return self._add(
            "Add",
            self._add("GatherElements", from_word, "distances", axis=3),
            self._add("GatherElements", to_word, "distances", axis=2),
        )

    def _head(self, state: str) -> str:
        """A reader scores every token, a classifier the first, and an embedder takes their mean."""
        if self._config["architectures"][0].endswith("QuestionAnswering"):
            return self._exact_linear(state, "qa_outputs")
        if not self._classifies:
            return self._add("ReduceMean", state, np.array([1]), keepdims=0)
        first = self._add("Gather", state, np.array(0), axis=1)
        if self._is_deberta:
            return self._exact_linear(self._add("FastGelu", self._exact_linear(first, "pooler.dense")), "classifier")
        pooled = self._add("Tanh", self._exact_linear(first, "classifier.dense"))
        return self._exact_linear(pooled, "classifier.out_proj")

    def _linear(self, state: str, *names: str) -> str:
        weight = np.concatenate([self._weights(f"{name}.weight") for name in names])
        bias = np.concatenate([self._weights(f"{name}.bias") for name in names])
        if not self._is_deberta:
            matrix, scales = quantize_rows(weight)
            return self._add("DynamicQuantizeMatMul", state, matrix.T, scales, "", bias)
        # A few of DeBERTa's activations are huge, and one int8 scale would round the rest to nothing. Rotating both
        # sides alike spreads them out and leaves the product as it was. Each token then gets a scale of its own.
        matrix, scales = quantize_rows((weight.reshape(-1, len(_ROTATION)) @ _ROTATION).reshape(weight.shape))
        blocks = self._add("MatMul", self._add("Reshape", state, np.array([-1, len(_ROTATION)])), _ROTATION)
        state = self._add("Reshape", blocks, np.array([1, -1, weight.shape[1]]))
        largest = self._add("ReduceMax", self._add("Abs", state), np.array([-1]))
        product = self._add("DynamicQuantizeMatMul", self._add("Div", state, largest), matrix.T, scales)
        return self._add("Add", self._add("Mul", product, largest), bias)

    def _exact_linear(self, state: str, name: str) -> str:
        product = self._add("MatMul", state, self._weights(f"{name}.weight").T)
        return self._add("Add", product, self._weights(f"{name}.bias"))

    def _normalize(self, state: str, name: str, residual: str = "") -> str:
        gain, bias = self._weights(f"{name}.LayerNorm.weight"), self._weights(f"{name}.LayerNorm.bias")
        if residual:  # The runtime's fused SkipLayerNormalization is several times slower than these two.
            state = self._add("Add", state, residual)
        return self._add("LayerNormalization", state, gain, bias, epsilon=self._config["layer_norm_eps"])

    def _add(self, operator: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        """Append one operation, and return the name of its result. An array among the inputs becomes a constant."""
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        result = f"{operator}{len(self._nodes)}"
        domain = "com.microsoft" if operator in _RUNTIME_OPERATORS else None
        self._nodes.append(helper.make_node(operator, names, [result], domain=domain, **attributes))
        return result

    def _constant(self, array: NDArray[Any]) -> str:
        self._constants.append(numpy_helper.from_array(array, f"constant{len(self._constants)}"))
        return str(self._constants[-1].name)
