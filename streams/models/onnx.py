"""Runs a transformer on one text at a time with ONNX Runtime."""

import os
import threading
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from streams.errors import UsageError
from streams.models.bert import Bert
from streams.models.hub import ModelFiles

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

Network = Callable[[np.ndarray, np.ndarray], np.ndarray]
"""From token ids and segment ids to a state for each token, or to a classifier's logits."""


def open_session(model: str | bytes) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # One text a thread is faster than padded batches on all threads.
    options.enable_mem_pattern = False  # It would keep a plan for every length of text.
    options.log_severity_level = 4
    # The fused operator takes five times as long as the sum and the norm that it stands for.
    slower = ["SkipLayerNormFusion"]
    return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"], disabled_optimizers=slower)


def _from_onnx(files: ModelFiles) -> Network:
    session = open_session(str(files.weights))
    inputs, output = [each.name for each in session.get_inputs()], session.get_outputs()[0].name
    if unknown := set(inputs) - {"input_ids", "attention_mask", "token_type_ids"}:
        raise UsageError(f"{files.label} is no text encoder: it asks for {', '.join(sorted(unknown)[:3])}.")

    def network(ids: np.ndarray, segments: np.ndarray) -> np.ndarray:
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": segments}
        return session.run([output], {name: feed[name][None] for name in inputs})[0][0]

    return network


class Transformer:
    """Safe to share between threads. The weights are read on first use, as some queries need only the vocabulary."""

    def __init__(self, files: ModelFiles, first_only: bool) -> None:
        """With `first_only`, the states of all tokens but the first may be left out."""
        self._files = files
        self._first_only = first_only
        self._loading = threading.Lock()
        self._network: Network | None = None

    def _read(self) -> Network:
        if self._files.weights.suffix == ".onnx":
            return _from_onnx(self._files)
        return Bert(self._files, open_session, self._first_only)

    def load(self) -> Network:
        with self._loading:
            if self._network is None:
                try:
                    self._network = self._read()
                except UsageError:
                    raise
                except Exception as error:
                    raise UsageError(f"{self._files.label} has weights that cannot be loaded: {error}") from error
            return self._network

    def run(self, ids: Sequence[int], segments: Sequence[int] | None = None) -> np.ndarray:
        return self.load()(np.array(ids, np.int64), np.array(segments or [0] * len(ids), np.int64))


def windows(ids: Sequence[int], start: int, end: int, size: int) -> list[list[int]]:
    """Cuts ids[start:end] evenly, and puts what stands before and after it around each piece, within `size` ids."""
    room = max(size - (len(ids) - (end - start)), size // 4)
    count = max(1, -(-(end - start) // room))
    cuts = [start + (end - start) * number // count for number in range(count + 1)]
    return [[*ids[:start], *ids[cuts[at] : cuts[at + 1]], *ids[end:]] for at in range(count)]
