"""A sentence embedding model that runs in this process."""

from collections.abc import Sequence
from itertools import combinations, takewhile
from operator import eq

import numpy as np

from streams.errors import UsageError
from streams.models.hub import ModelFiles
from streams.models.onnx import Transformer, windows
from streams.models.prepared import prepared
from streams.models.tokens import open_tokens
from streams.settings.search import Embeddings, Pooling

WINDOW = 256
"""Tokens, unless the model declares fewer. Attention costs the square of it."""

_POOLINGS: dict[str, Pooling] = {"mean_tokens": "mean", "cls_token": "cls", "lasttoken": "last"}
_MODULES = ("Transformer", "Pooling", "Normalize")
_UNRELATED = (
    "Knead the dough and let it rise overnight.",
    "The tenant shall give notice in writing.",
    "How far away is the nearest galaxy?",
    "She scored twice in the second half.",
    "Interest rates fell again last quarter.",
    "Symptoms include fever and a dry cough.",
)


def _declared_pooling(files: ModelFiles) -> Pooling:
    declared = files.described("1_Pooling/config.json")
    modes = [key.removeprefix("pooling_mode_") for key, on in declared.items() if key.startswith("pooling_") and on]
    if len(modes) > 1 or not set(modes) <= _POOLINGS.keys():
        raise UsageError(f"{files.label} pools by {' and '.join(modes)}. Set embeddings.pooling to mean, cls or last.")
    return _POOLINGS[modes[0]] if modes else "mean"


class LocalModel:
    def __init__(self, files: ModelFiles, settings: Embeddings) -> None:
        for module in files.described("modules.json"):
            if (kind := module["type"].rpartition(".")[2]) not in _MODULES:
                raise UsageError(f"{files.label} has a {kind} module. Serve it instead, and set embeddings.base_url.")
        prompts = files.described("config_sentence_transformers.json").get("prompts") or {}
        self.query_prefix: str = prompts.get("query", "")
        self.passage_prefix: str = prompts.get("document") or prompts.get("passage", "")
        self._pooling = settings.pooling or _declared_pooling(files)
        self._window = min(files.described("sentence_bert_config.json").get("max_seq_length") or WINDOW, WINDOW)
        self._transformer = Transformer(files, first_only=self._pooling == "cls")
        self._weights = files.weights
        self._tokens = open_tokens(files)
        self.scripts: frozenset[str] | None = self._tokens.scripts
        example = self._tokens.tokenizer.encode("a")
        own = [at for at, sequence in enumerate(example.sequence_ids) if sequence is not None]
        self._opening, self._closing = example.ids[: own[0]], example.ids[own[-1] + 1 :]

    def load(self) -> None:
        self._transformer.load()

    def embed_all(self, texts: Sequence[str], prefix: str) -> list[np.ndarray]:
        return [self.embed(text, prefix) for text in texts]

    def embed(self, text: str, prefix: str) -> np.ndarray:
        """The sum over windows, each weighed by its length. Every window begins with the prefix."""
        own = self._tokens.ids(prefix + text)
        # The prefix's last token may have fused with the text's first.
        start = len(self._opening) + sum(takewhile(bool, map(eq, self._tokens.ids(prefix), own)))
        pieces = windows([*self._opening, *own, *self._closing], start, len(self._opening) + len(own), self._window)
        return np.sum([len(ids) * self._pool(self._transformer.run(ids)) for ids in pieces], axis=0)

    def unrelated_cosine(self) -> float:
        def measure() -> bytes:
            vectors = np.array([self.embed(text, self.passage_prefix) for text in _UNRELATED])
            vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
            return str(max(0.0, np.mean([one @ other for one, other in combinations(vectors, 2)]))).encode()

        return float(prepared(self._weights, (_UNRELATED, self._pooling, self.passage_prefix), measure))

    def _pool(self, states: np.ndarray) -> np.ndarray:
        if states.ndim == 1:  # The graph has pooled already.
            return states
        return states.mean(0) if self._pooling == "mean" else states[0 if self._pooling == "cls" else -1]

    def close(self) -> None:
        """Its memory goes with the object."""
