"""Follows a provision of any depth into the next version."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence

from streams.structure.comparison.likeness import Terms, terms
from streams.structure.comparison.pairs import Pair, Version
from streams.structure.comparison.words import words
from streams.structure.provisions.tree import Provision, Tree

_SAME_PROVISION = 0.35
_SAME_PLACE = 0.15
"""What keeping its place within the clause adds to a provision's likeness."""


class Succession:
    def __init__(self, old: Version, new: Version, pairs: Sequence[Pair]) -> None:
        self._old, self._new, self._tree = old, new, Tree(old.provisions)
        self._starts = [each.start_pos for each in new.provisions]
        self._pairs = defaultdict(list)
        self._terms: dict[str, Terms] = {}
        for pair in pairs:
            if pair.old and pair.new and pair.kind != "text":
                self._pairs[pair.old.start_pos].append(pair.new)

    def of(self, provision: Provision) -> list[Provision]:
        """What a provision of the old version became. None if it is gone, and several if a clause was split."""
        *_, root = self._tree.lineage(provision)
        families = [
            self._new.provisions[bisect_left(self._starts, unit.start_pos) : bisect_left(self._starts, unit.end_pos)]
            for unit in self._pairs.get(root.start_pos, ())
        ]
        if provision is root:
            return [family[0] for family in families]
        own, place = _terms(self._old, provision), provision.pinpoint.removeprefix(root.pinpoint)
        scores = [
            (self._likeness(own, each) + _SAME_PLACE * (each.pinpoint == family[0].pinpoint + place), each)
            for family in families
            for each in family[::-1]
        ]
        score, best = max(scores, key=lambda each: each[0], default=(0.0, provision))
        return [best] if score >= _SAME_PROVISION else []

    def _likeness(self, own: Terms, other: Provision) -> float:
        if (theirs := self._terms.get(other.provision_id)) is None:
            theirs = self._terms[other.provision_id] = _terms(self._new, other)
        return 2 * len(own & theirs) / (len(own) + len(theirs) or 1)


def _terms(version: Version, provision: Provision) -> Terms:
    return terms(words(version.text, provision.text_pos, provision.end_pos).keys)
