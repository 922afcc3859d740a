"""Runs a BERT or RoBERTa model from its safetensors weights."""

from collections.abc import Callable
from typing import Any

import numpy as np

from streams.errors import UsageError
from streams.models.hub import ModelFiles
from streams.models.prepared import prepared
from streams.models.weights import Weights

_KINDS = ("bert", "roberta", "xlm-roberta")
_GRAPH_VERSION = 2
"""Raise it with any change to bert_graph.py, as graphs are kept on disk."""


class Bert:
    def __init__(self, files: ModelFiles, open_session: Callable[[bytes], Any], first_only: bool) -> None:
        config = files.described("config.json")
        variant = (config.get("hidden_act"), config.get("position_embedding_type", "absolute"))
        if config.get("model_type") not in _KINDS or variant != ("gelu", "absolute"):
            raise UsageError(
                f"{files.label} has no ONNX file, and only plain BERT and RoBERTa models run from safetensors. "
                "Export it to ONNX, or serve it and set embeddings.base_url."
            )
        self._weights = Weights(files.weights)
        first = 0 if config["model_type"] == "bert" else config.get("pad_token_id", 1) + 1
        self._positions = self._weights.read("embeddings.position_embeddings.weight")[first:]
        self._segments = self._weights.read("embeddings.token_type_embeddings.weight")
        self._head = self._classifier() if "classifier.weight" in self._weights else None

        def build() -> bytes:
            from streams.models.bert_graph import Graph

            return Graph(self._weights, config).serialised(first_only)

        self._session = open_session(prepared(files.weights, (_GRAPH_VERSION, config, first_only), build))

    def _classifier(self) -> Callable[[np.ndarray], np.ndarray]:
        read = self._weights.read
        pooler, pooler_bias = read("pooler.dense.weight"), read("pooler.dense.bias")
        weight, bias = read("classifier.weight"), read("classifier.bias")
        return lambda states: np.vecdot(weight, np.tanh(np.vecdot(pooler, states[0]) + pooler_bias)) + bias

    def __call__(self, ids: np.ndarray, segments: np.ndarray) -> np.ndarray:
        # Most of a multilingual model is its table of words, so that stays on disk.
        embedded = self._weights.read("embeddings.word_embeddings.weight", ids)
        embedded += self._positions[: len(ids)]
        embedded += self._segments[segments]
        states = self._session.run(None, {"embedded": embedded[None]})[0][0]
        return self._head(states) if self._head else states
