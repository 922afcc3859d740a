"""What the words of the best candidates show beyond BM25. Each measure gives every candidate a value from 0 to 1."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from streams.stores.vectors import BM25_B, BM25_K1
from streams.text.keywords import is_word, keywords, query_terms, telling

_SENTENCE_END = re.compile(r"[。；;\n]|\. ")
_OPENING_BYTES = 500
"""A term that first stands this far into a text counts half. In UTF-8, languages say about as much in a byte."""

_SHORT_SENTENCE = 8


class Wording(NamedTuple):
    terms: list[str]
    counts: Counter[str]
    sentences: list[frozenset[str]]
    size: int
    """In bytes."""

    def place(self, term: str) -> float:
        """About how many bytes stand before it."""
        return self.terms.index(term) / len(self.terms) * self.size if term in self.counts else np.inf


@lru_cache(512)
def wording(text: str) -> Wording:
    sentences = [*map(keywords, _SENTENCE_END.split(text))]
    terms = [*chain(*sentences)]
    return Wording(terms, Counter(terms), [*map(frozenset, sentences)], len(text.encode()))


def _of_best(values: Sequence[float] | np.ndarray) -> np.ndarray:
    return np.asarray(values, float) / (max(values) or 1)


def _rarity(counts: np.ndarray) -> np.ndarray:
    """Of each column's term. One that most candidates have does not tell them apart."""
    return np.log((len(counts) + 1) / (np.count_nonzero(counts, axis=0) + 0.5))


class Reading:
    """Of some texts, for one query."""

    def __init__(self, query: str, texts: Sequence[str]) -> None:
        self._query = query
        self._asked = [*dict.fromkeys(query_terms(query))]
        self._texts = [*map(wording, texts)]
        self._counts = np.array([[text.counts.get(term, 0) for term in self._asked] for text in self._texts])

    def word_order(self) -> np.ndarray:
        """How many of the query's neighbouring words are neighbours there too. In Chinese, pairs are terms already."""
        pairs = {pair for pair in pairwise(keywords(self._query)) if all(map(is_word, pair))}
        return _of_best([len(pairs.intersection(pairwise(text.terms))) if pairs else 0 for text in self._texts])

    def best_sentence(self) -> np.ndarray:
        """How much of the query stands in one sentence that says little else."""
        asked = frozenset(self._asked)
        return _of_best(
            [
                max(len(asked & each) / (len(each) + _SHORT_SENTENCE) ** 0.5 for each in text.sentences)
                for text in self._texts
            ]
        )

    def opening(self) -> np.ndarray:
        """How early the query's terms come. A text names its subject first."""
        places = [[text.place(term) for term in self._asked] for text in self._texts]
        return _of_best(np.vecdot(1 / (1 + np.array(places) / _OPENING_BYTES), _rarity(self._counts)))

    def mentions(self) -> np.ndarray:
        """How often the query's terms come, wherever they stand and however common they are."""
        lengths = np.array([[len(text.terms)] for text in self._texts])
        damping = BM25_K1 * (1 - BM25_B + BM25_B * lengths / (lengths.mean() or 1))
        return _of_best((self._counts / (self._counts + damping)).sum(1))

    def support(self, scores: np.ndarray) -> np.ndarray:
        """How far it shares its unusual words with the best candidates, and not with the others."""
        own = [sorted(telling(text.counts)) for text in self._texts]
        columns = {term: at for at, term in enumerate(dict.fromkeys(chain(*own)))}
        table = np.zeros((len(own), len(columns)), np.float32)
        for row, terms, text in zip(table, own, self._texts, strict=True):
            row[[*map(columns.__getitem__, terms)]] = [*map(text.counts.__getitem__, terms)]
        table = np.log1p(table) * _rarity(table).astype(np.float32)
        shared = table[:, np.count_nonzero(table, axis=0) > 1] / (np.linalg.norm(table, axis=1, keepdims=True) + 1e-9)
        # Unlike a matrix product, vecdot starts no threads, which would spin while an ingest has the cores.
        likeness = np.vecdot(shared[:, None], shared)
        np.fill_diagonal(likeness, 0)
        votes = np.vecdot(likeness, scores**3 - (scores**3).mean() / 2)
        return _of_best(votes - votes.min())


def heading_fit(query: str, headings: Sequence[str]) -> np.ndarray:
    """The share of a heading's terms that the query has, lessened if that is little of the query."""
    asked = frozenset(query_terms(query))
    own = [telling(wording(heading).counts) for heading in headings]
    return np.array([len(asked & terms) / (len(terms) * len(asked) or 1) ** 0.5 for terms in own])
