"""Builds an int8 ONNX graph from the weights of a BERT encoder, so that such a model needs no PyTorch."""

from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from streams.models.weights import Weights

_RUNTIME = "com.microsoft"
_LARGEST_WEIGHT = 63
"""Seven bits: with eight, sums overflow on x86 processors that lack VNNI."""


class Graph:
    """The encoder, from the sum of a text's embeddings to its last states. Each method gives its output's name."""

    def __init__(self, weights: Weights, config: dict[str, Any]) -> None:
        self._tensor = weights.read
        self._config = config
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def _node(self, operator: str, *inputs: str | np.ndarray, domain: str = _RUNTIME, **attributes: Any) -> str:
        output = f"n{len(self._nodes)}"
        names = [each if isinstance(each, str) else f"{output}.{at}" for at, each in enumerate(inputs)]
        for name, each in zip(names, inputs, strict=True):
            if not isinstance(each, str):
                self._constants.append(numpy_helper.from_array(each, name))
        self._nodes.append(helper.make_node(operator, names, [output], domain=domain, **attributes))
        return output

    def _dense(self, states: str, name: str, evened_by: np.ndarray | None = None) -> str:
        weight = self._tensor(f"{name}.weight").T
        if evened_by is not None:
            states, weight = self._node("Mul", states, 1 / evened_by, domain=""), weight * evened_by[:, None]
        scale = np.maximum(np.abs(weight).max(0), 1e-12) / _LARGEST_WEIGHT
        rounded = np.rint(weight / scale).astype(np.int8)
        return self._node("DynamicQuantizeMatMul", states, rounded, scale, "", self._tensor(f"{name}.bias"))

    def _norm(self, states: str, name: str) -> str:
        scale, shift = self._tensor(f"{name}.LayerNorm.weight"), self._tensor(f"{name}.LayerNorm.bias")
        epsilon = self._config.get("layer_norm_eps", 1e-12)
        return self._node("LayerNormalization", states, scale, shift, domain="", epsilon=epsilon)

    def _output(self, states: str, skipped: str, name: str) -> str:
        return self._norm(self._node("Add", self._dense(states, f"{name}.dense"), skipped, domain=""), name)

    def _layer(self, wanted: str, states: str, name: str) -> str:
        """The new states of the `wanted` tokens, which attend to all."""
        sources = {"query": wanted, "key": states, "value": states}
        projections = [self._dense(source, f"{name}.attention.self.{part}") for part, source in sources.items()]
        attended = self._node("MultiHeadAttention", *projections, num_heads=self._config["num_attention_heads"])
        states = self._output(attended, wanted, f"{name}.attention.output")
        # That norm makes a few channels a hundred times as large as the others, which 8 bits would then round away.
        # So the weights take over part of their size (SmoothQuant).
        gains = np.maximum(np.abs(self._tensor(f"{name}.attention.output.LayerNorm.weight")), 1e-3)
        inner = self._node("Gelu", self._dense(states, f"{name}.intermediate.dense", np.sqrt(gains)))
        return self._output(inner, states, f"{name}.output")

    def _first(self, states: str) -> str:
        return self._node("Gather", states, np.array([0], np.int64), domain="", axis=1)

    def serialised(self, first_only: bool) -> bytes:
        """If only the first token's state is wanted, most of the last layer's work is spared."""
        states, layers = self._norm("embedded", "embeddings"), self._config["num_hidden_layers"]
        for number in range(layers):
            wanted = self._first(states) if first_only and number == layers - 1 else states
            states = self._layer(wanted, states, f"encoder.layer.{number}")
        shape = [1, None, self._config["hidden_size"]]
        ends = [[helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)] for name in ("embedded", states)]
        graph = helper.make_graph(self._nodes, "bert", ends[0], ends[1], self._constants)
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)]
        return helper.make_model(graph, opset_imports=versions, ir_version=8).SerializeToString()
