"""A segment's terms, inverted: for each term, the rows that have it and how often."""

import zlib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from streams.stores.vectors import BM25_B, BM25_K1

_TERM = np.dtype([("hash", "<u4"), ("count", "<u2")])
"""As stored with a point."""

_POSTING = np.dtype([("count", "<u2"), ("row", "<u2"), ("hash", "<u4")])
_COMMON_SHARE = 1 / 8
_MOST_REPEATS = 255
"""By then BM25 has all but ceased to grow."""

_FEW_ROWS = 1 / 10
_ROUNDING = 1.001

Scored = tuple[np.ndarray, np.ndarray]
"""Rows, or points' numbers, and their scores."""


def count_terms(terms: Iterable[str]) -> np.ndarray:
    """Each distinct term as its CRC-32 and its count. Among a million terms, one in 4,000 shares its hash."""
    counts = Counter(map(zlib.crc32, map(str.encode, terms)))
    return np.array([(hash_, min(count, 0xFFFF)) for hash_, count in sorted(counts.items())], _TERM)


def invert(terms: Sequence[bytes]) -> dict[str, np.ndarray]:
    """The arrays of `Postings`, from each row's counted terms.

    A rare term has a list of rows. A common one has a count for every row, which is several times as quick to score,
    and most of a Chinese question's work is in those.
    """
    counted, points = np.frombuffer(b"".join(terms), _TERM), len(terms)
    postings = np.empty(len(counted), _POSTING)
    postings["count"], postings["hash"] = np.minimum(counted["count"], _MOST_REPEATS), counted["hash"]
    postings["row"] = np.repeat(np.arange(points, dtype=np.uint16), [len(each) // _TERM.itemsize for each in terms])
    lengths = np.bincount(postings["row"], counted["count"], points).astype("<f4")
    packed = postings.view("<u8")  # As integers they sort several times as fast as by an argsort.
    packed.sort()
    is_first = np.ones(len(postings), bool)
    is_first[1:] = postings["hash"][1:] != postings["hash"][:-1]
    hashes, having = postings["hash"][is_first], np.diff(np.flatnonzero(is_first), append=len(postings))
    is_common = having > points * _COMMON_SHARE
    of_common = np.repeat(is_common, having)
    rare, common = packed[~of_common].view(_POSTING), packed[of_common].view(_POSTING)
    table = np.zeros((is_common.sum(), points), np.uint8)
    table.ravel()[np.repeat(np.arange(len(table)) * points, having[is_common]) + common["row"]] = common["count"]
    return {
        "lengths": lengths,
        "total_length": lengths.sum(dtype="<f8", keepdims=True),
        "rare_hashes": hashes[~is_common],
        "rare_starts": np.append(0, np.cumsum(having[~is_common])).astype("<i4"),
        "rare_rows": rare["row"].copy(),
        "rare_counts": rare["count"].astype(np.uint8),
        "common_hashes": hashes[is_common],
        "common_having": having[is_common].astype("<i4"),
        "common_counts": table,
    }


class Places(NamedTuple):
    """Where a segment has the terms of a query."""

    having: np.ndarray
    """How many rows have each term."""
    starts: np.ndarray
    ends: np.ndarray
    is_common: np.ndarray
    common_at: np.ndarray


class Postings:
    def __init__(self, arrays: Mapping[str, np.ndarray]) -> None:
        self._arrays = arrays
        self.total_length = float(arrays["total_length"][0])

    def find(self, hashes: np.ndarray) -> Places:
        rare, common = self._arrays["rare_hashes"], self._arrays["common_hashes"]
        starts, ends = (self._arrays["rare_starts"][rare.searchsorted(hashes, side)] for side in ("left", "right"))
        at = common.searchsorted(hashes)
        is_common = common.searchsorted(hashes, "right") > at
        having = ends - starts
        having[is_common] = self._arrays["common_having"][at[is_common]]
        return Places(having, starts, ends, is_common, at[is_common])

    def bm25(
        self, places: Places, weights: np.ndarray, mean_length: float, allowed: np.ndarray, least: float
    ) -> Scored:
        """Of the allowed rows that score above `least`, given each term's weight.

        No term adds more than its weight. So common terms, the weightiest first, are scored for all rows only until
        few rows can still reach `least` (MaxScore).
        """
        weights, table = ((BM25_K1 + 1) * weights).astype(np.float32), self._arrays["common_counts"]
        damping = BM25_K1 * (1 - BM25_B) + BM25_K1 * BM25_B / mean_length * self._arrays["lengths"]
        scores = self._of_rare(places, weights, damping)
        order = np.argsort(-weights[places.is_common])
        terms, weights = places.common_at[order], weights[places.is_common][order]
        needed = (least - np.cumsum(weights[::-1])[::-1] * _ROUNDING).tolist()
        for done, (term, weight) in enumerate(zip(terms.tolist(), weights, strict=True)):
            hopeful = allowed & (scores > needed[done]) if needed[done] >= 0 else allowed
            if np.count_nonzero(hopeful) < len(scores) * _FEW_ROWS:
                rows = np.flatnonzero(hopeful)
                counts = table.ravel().take(terms[done:, None] * len(scores) + rows)
                gains = _gains(counts, damping[rows], weights[done:, None])
                scores[rows] = sum(gains, scores[rows])  # In the same order, so that equal rows score the same.
                break
            scores += _gains(table[term], damping, weight)  # One term at a time stays in the cache.
        rows = np.flatnonzero(allowed & (scores > least))
        return rows, scores[rows]

    def _of_rare(self, places: Places, weights: np.ndarray, damping: np.ndarray) -> np.ndarray:
        spans = [*map(slice, places.starts.tolist(), places.ends.tolist())]
        rows = np.concatenate([self._arrays["rare_rows"][span] for span in spans], dtype=np.intp)
        counts = np.concatenate([self._arrays["rare_counts"][span] for span in spans])
        scores = np.zeros(len(damping), np.float32)
        np.add.at(scores, rows, _gains(counts, damping.take(rows), np.repeat(weights, places.ends - places.starts)))
        return scores


def _gains(counts: np.ndarray, damping: np.ndarray, weights: np.ndarray) -> np.ndarray:
    gains = counts.astype(np.float32)
    gains /= gains + damping
    gains *= weights
    return gains
