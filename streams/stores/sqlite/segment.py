"""Some thousand points as arrays, ready to be scored. A segment never changes, so its arrays can be a mapped file."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numkong
import numpy as np

from streams.stores.sqlite.postings import Postings, Scored, invert
from streams.stores.vectors import Where

MOST_POINTS = 32_768
"""A row number must fit in 16 bits, and building a segment anew must take about a second."""


class Stored(NamedTuple):
    number: int
    run_id: str
    doc_id: str
    tag: str | None
    vector: bytes
    terms: bytes


def in_bytes(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each vector in 8 bits, and the scale that it was divided by."""
    scales = np.maximum(np.abs(vectors).max(1), 1e-12) / 127
    return np.rint(vectors / scales[:, None]).astype(np.int8), scales


def _labelled(name: str, values: Iterable[str | None]) -> dict[str, np.ndarray]:
    codes: dict[str | None, int] = {}
    rows = np.array([codes.setdefault(value, len(codes)) for value in values], "<u2")
    return {name: rows, f"{name}_labels": np.frombuffer(json.dumps([*codes]).encode(), np.uint8)}


class _Labels:
    """A column of strings that can be filtered without a loop over its rows."""

    def __init__(self, arrays: Mapping[str, np.ndarray], name: str) -> None:
        self._rows, self._labels = arrays[name], arrays[f"{name}_labels"]

    @cached_property
    def _codes(self) -> dict[str | None, int]:
        return {label: code for code, label in enumerate(json.loads(self._labels.tobytes()))}

    def among(self, values: Collection[str]) -> np.ndarray:
        fewer, more = sorted((values, self._codes), key=len)
        wanted = np.zeros(len(self._codes), bool)
        wanted[[self._codes[value] for value in fewer if value in more]] = True
        return wanted[self._rows]


class Segment:
    def __init__(self, arrays: Mapping[str, np.ndarray], file: str | None = None) -> None:
        self.arrays = arrays
        self.file = file
        """None while it is only in memory."""
        self.numbers = arrays["numbers"]
        self.first, self.last = int(self.numbers[0]), int(self.numbers[-1])
        self.dimensions = arrays["vectors"].shape[1]
        self.postings = Postings(arrays)
        self._runs, self._docs, self._tags = (_Labels(arrays, name) for name in ("runs", "docs", "tags"))

    @classmethod
    def of(cls, points: Sequence[Stored]) -> "Segment":
        numbers, run_ids, doc_ids, tags, stored, terms = zip(*points, strict=True)
        vectors, scales = in_bytes(np.frombuffer(b"".join(stored), "<f4").reshape(len(points), -1))
        labels = _labelled("runs", run_ids) | _labelled("docs", doc_ids) | _labelled("tags", tags)
        return cls({"numbers": np.array(numbers, "<i8"), "vectors": vectors, "scales": scales} | labels | invert(terms))

    def __len__(self) -> int:
        return len(self.numbers)

    def allowed(self, where: Where) -> np.ndarray:
        allowed = ~self._runs.among(where.not_runs) if where.not_runs else np.ones(len(self), bool)
        if where.doc_ids is not None:
            allowed &= self._docs.among(where.doc_ids)
        if where.not_docs:
            allowed &= ~self._docs.among(where.not_docs)
        if where.tag is not None:
            allowed &= self._tags.among([where.tag])
        return allowed

    def closeness(self, query: np.ndarray, allowed: np.ndarray, least: float) -> Scored:
        """To one query from `in_bytes`, where it is above `least`: the cosine to about 0.001, times a constant."""
        some = np.flatnonzero(allowed) if np.count_nonzero(allowed) < len(self) / 3 else slice(None)
        products = numkong.cdist(query, self.arrays["vectors"][some], metric="dot")
        scores = np.zeros(len(self), np.float32)
        scores[some] = np.asarray(products, np.float32).ravel() * self.arrays["scales"][some]
        rows = np.flatnonzero(allowed & (scores > least))
        return rows, scores[rows]
