"""How alike the pieces of two texts are, by the terms that they share. A rare term counts for more."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain

Terms = frozenset[str]

_CANDIDATES = 4
_VISITS = 200
"""How many entries of the index one piece may read. It keeps the work linear in the number of pieces."""


@lru_cache(50_000)
def _root(key: str) -> str:
    """A word's first letters stand for all its forms, in any language."""
    return key.casefold()[:6].removesuffix("s") if key.isalnum() else ""


def terms(keys: Iterable[str]) -> Terms:
    """Each two words in a row, and each word that is more than one character."""
    roots = [*filter(None, map(_root, keys))]
    pairs = frozenset(map(str.__add__, roots, roots[1:]))
    return pairs.union([root for root in roots if len(root) > 1]) or frozenset(roots)


class Likeness:
    def __init__(self, old: Sequence[Terms], new: Sequence[Terms]) -> None:
        self.old, self.new = old, new
        counts = Counter(chain(*old, *new))
        # A term that only one piece has says nothing of where that piece belongs, so it weighs as one that two have.
        total = len(old) + len(new) + 20
        self._weights = {term: math.log(total / max(count, 2)) for term, count in counts.items()}
        self._old_weights, self._new_weights = [*map(self.weight, old)], [*map(self.weight, new)]

    def weight(self, some: Iterable[str]) -> float:
        return math.fsum(map(self._weights.__getitem__, some))

    def of(self, i: int, j: int) -> float:
        """From 0 to 1."""
        shared = self.weight(self.old[i] & self.new[j])
        return shared and shared / math.sqrt(self._old_weights[i] * self._new_weights[j])

    def candidates(self, olds: Iterable[int], news: Iterable[int]) -> dict[tuple[int, int], float]:
        """For each of `olds`, the few of `news` that share most of its rarest terms, with their likeness."""
        index: dict[str, list[int]] = defaultdict(list)
        for j in news:
            for term in self.new[j]:
                index[term].append(j)
        found = {}
        for i in olds:
            votes: list[int] = []
            for holders in sorted(filter(None, map(index.get, sorted(self.old[i]))), key=len):
                if len(votes) + len(holders) > _VISITS:
                    break
                votes += holders
            ranked = Counter(votes).most_common()
            tied = sum(count >= 0.8 * ranked[0][1] for _, count in ranked[: 4 * _CANDIDATES])
            for j, _ in ranked[: max(_CANDIDATES, tied)]:
                found[i, j] = self.of(i, j)
        return found
