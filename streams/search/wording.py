"""What the words of the best candidates show beyond BM25. Each measure gives every candidate a value from 0 to 1."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from streams.text.keywords import is_word, keywords, query_terms, telling

_SENTENCE_END = re.compile(r"[。；;\n]|\. ")


class Wording(NamedTuple):
    sentences: list[frozenset[str]]
    terms: frozenset[str]
    """Without function words."""
    pairs: frozenset[tuple[str, str]]


@lru_cache(512)
def wording(text: str) -> Wording:
    sentences = [*map(keywords, _SENTENCE_END.split(text))]
    terms = [term for sentence in sentences for term in sentence]
    return Wording([*map(frozenset, sentences)], telling(terms), frozenset(pairwise(terms)))


def _of_best(values: Sequence[float] | np.ndarray) -> np.ndarray:
    return np.asarray(values, float) / (max(values) or 1)


def _rarity(having: np.ndarray | int, among: int) -> np.ndarray:
    return np.log((among + 1) / (having + 0.5))


def word_order(query: str, texts: Sequence[Wording]) -> np.ndarray | None:
    """How many of the query's neighbouring words are neighbours there too.

    None for a query without such words. In Chinese, pairs are terms already.
    """
    pairs = {pair for pair in pairwise(keywords(query)) if all(map(is_word, pair))}
    return _of_best([len(pairs & text.pairs) for text in texts]) if pairs else None


def best_sentence(query: str, texts: Sequence[Wording]) -> np.ndarray:
    """How much of the query stands in one sentence. A term that most candidates have counts for little."""
    asked = frozenset(query_terms(query))
    having = Counter(term for text in texts for term in asked & text.terms)
    weights = {term: 1 + float(_rarity(having[term], len(texts))) for term in asked}
    return _of_best([max(sum(weights[term] for term in asked & each) for each in text.sentences) for text in texts])


def heading_fit(query: str, headings: Sequence[str]) -> np.ndarray:
    """The share of a heading's terms that the query has, lessened if that is little of the query."""
    asked = frozenset(query_terms(query))
    own = [wording(heading).terms for heading in headings]
    return np.array([len(asked & terms) / (len(terms) * len(asked) or 1) ** 0.5 for terms in own])


def support(texts: Sequence[Wording], scores: np.ndarray) -> np.ndarray:
    """How well those candidates score that share its unusual words, as passages on one subject do."""
    columns: dict[str, int] = {}
    rows = [[columns.setdefault(term, len(columns)) for term in text.terms] for text in texts]
    table = np.zeros((len(texts), len(columns)), np.float32)
    for number, row in enumerate(rows):
        table[number, row] = 1
    having = table.sum(0)
    table *= _rarity(having, len(texts))
    shared = table[:, having > 1] / (np.linalg.norm(table, axis=1, keepdims=True) + 1e-9)
    # Unlike a matrix product, vecdot starts no threads, which would spin while an ingest has the cores.
    likeness = np.vecdot(shared[:, None], shared) ** 2
    np.fill_diagonal(likeness, 0)
    return _of_best(np.vecdot(likeness, scores) / (likeness.sum(1) + 1e-3))
