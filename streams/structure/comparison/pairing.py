"""Which piece of an old text became which of a new one, by their words and their order. Numbers decide nothing."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from streams.structure.comparison.edits import common_runs
from streams.structure.comparison.likeness import Likeness, Terms, terms
from streams.structure.comparison.order import in_order

Link = tuple[int, int]

_ANYWHERE = 0.35
"""Pieces this alike are paired wherever they stand."""
_IN_PLACE = 0.12
"""Enough for pieces that stand between the same neighbours."""
_ORDER_BONUS = 0.12
_HEADING_BONUS = 0.25
_NEAR = 6
_SAME_SENTENCE = 0.5
_LEAST_MOVED = 10
"""How many terms a sentence needs, and must have in common with another, to show a split or a merge."""
_STOPS = frozenset(".;:")


class Piece(NamedTuple):
    keys: list[str]
    heading: Terms = frozenset()


def links(old: Sequence[Piece], new: Sequence[Piece]) -> list[Link]:
    """A piece that was split, or that several were merged into, has several links."""
    same = _identical(old, new)
    if len(same) == len(old) == len(new):
        return sorted(same.items())
    pairing = _Pairing(old, new, same)
    pairing.by_content()
    pairing.by_place()
    paired = [*pairing.partner.items()]
    return sorted({*paired, *_splits_and_merges(old, new, pairing.likeness, paired)})


def _identical(old: Sequence[Piece], new: Sequence[Piece]) -> dict[int, int]:
    """Wording that repeats, such as "Repealed", is paired by its order."""
    olds, news = (["\0".join(piece.keys) for piece in side] for side in (old, new))
    in_old, in_new = Counter(olds), Counter(news)
    places = {wording: j for j, wording in enumerate(news) if in_old[wording] == in_new[wording] == 1}
    same = {i: places[wording] for i, wording in enumerate(olds) if wording in places}
    chain = in_order((i, j, 1) for i, j in same.items())
    taken = set(same.values())
    for (i, j), (next_i, next_j) in pairwise([(-1, -1), *chain, (len(old), len(new))]):
        left = [at for at in range(i + 1, next_i) if at not in same]
        right = [at for at in range(j + 1, next_j) if at not in taken]
        for run in common_runs([olds[at] for at in left], [news[at] for at in right]) if left and right else ():
            same.update(zip(left[run.old : run.old + run.size], right[run.new :], strict=False))
    return same


class _Pairing:
    """Gives each piece one partner at most."""

    def __init__(self, old: Sequence[Piece], new: Sequence[Piece], same: dict[int, int]) -> None:
        self._old, self._new = old, new
        self.partner, self._taken = dict(same), set(same.values())
        self.likeness = Likeness(
            [frozenset() if i in self.partner else terms(piece.keys) for i, piece in enumerate(old)],
            [frozenset() if j in self._taken else terms(piece.keys) for j, piece in enumerate(new)],
        )

    def _score(self, i: int, j: int, likeness: float) -> float:
        ours, theirs = self._old[i].heading, self._new[j].heading
        return likeness + (_HEADING_BONUS * len(ours & theirs) / len(ours | theirs) if ours and theirs else 0)

    def _take(self, scores: dict[Link, float], least: float) -> None:
        for (i, j), score in sorted(scores.items(), key=lambda item: (-item[1], item[0])):
            if score >= least and i not in self.partner and j not in self._taken:
                self.partner[i] = j
                self._taken.add(j)

    def by_content(self) -> None:
        found = self.likeness.candidates(
            (i for i in range(len(self._old)) if i not in self.partner),
            (j for j in range(len(self._new)) if j not in self._taken),
        )
        scores = {link: self._score(*link, likeness) for link, likeness in found.items()}
        known = [(i, j, 1.0) for i, j in self.partner.items()]
        for link in in_order([*known, *((i, j, score**2) for (i, j), score in scores.items())]):
            if link in scores:
                scores[link] += _ORDER_BONUS
        self._take(scores, _ANYWHERE)

    def by_place(self) -> None:
        """Pairs what is left beside pieces that are paired, also within a chapter that has moved as a whole."""
        scores = {}
        for i, j in [(-1, -1), *self.partner.items(), (len(self._old), len(self._new))]:
            for step in (1, -1):
                olds = _free(i, step, len(self._old), self.partner)
                news = _free(j, step, len(self._new), self._taken)
                for link in ((a, b) for a in olds for b in news if (a, b) not in scores):
                    scores[link] = self._score(*link, self.likeness.of(*link))
        self._take(scores, _IN_PLACE)


def _free(at: int, step: int, size: int, taken: dict[int, int] | set[int]) -> list[int]:
    found: list[int] = []
    while len(found) < _NEAR and 0 <= (at := at + step) < size and at not in taken:
        found.append(at)
    return found


def _splits_and_merges(
    old: Sequence[Piece], new: Sequence[Piece], likeness: Likeness, paired: list[Link]
) -> Iterator[Link]:
    """A sentence that left one piece and came into another links the two."""
    gone = _unexplained(old, likeness.old, {i: likeness.new[j] for i, j in paired})
    come = _unexplained(new, likeness.new, {j: likeness.old[i] for i, j in paired})
    sentences = Likeness([each for _, each in gone], [each for _, each in come])
    scores = sentences.candidates(range(len(gone)), range(len(come)))
    moved: dict[Link, set[str]] = defaultdict(set)
    left, arrived = set(), set()
    for (a, b), score in sorted(scores.items(), key=lambda item: (-item[1], item[0])):
        if score >= _SAME_SENTENCE and (a not in left or b not in arrived):
            left.add(a)
            arrived.add(b)
            moved[gone[a][0], come[b][0]] |= gone[a][1] & come[b][1]
    for (i, j), shared in moved.items():
        share = likeness.weight(shared) / min(likeness.weight(likeness.old[i]), likeness.weight(likeness.new[j]))
        if len(shared) >= _LEAST_MOVED and share >= 0.25:
            yield i, j


def _unexplained(pieces: Sequence[Piece], own: Sequence[Terms], partners: dict[int, Terms]) -> list[tuple[int, Terms]]:
    """The sentences, each with its piece, of which the piece's partner has little."""
    found = []
    for at, (keys, _) in enumerate(pieces):
        theirs = partners.get(at, frozenset())
        if len(own[at] - theirs) < _LEAST_MOVED / 2:
            continue
        stops = [index + 1 for index, key in enumerate(keys) if key in _STOPS]
        for first, last in pairwise([0, *stops, len(keys)]):
            sentence = terms(keys[first:last])
            if len(sentence) > 3 and len(sentence & theirs) < 0.6 * len(sentence):
                found.append((at, sentence))
    return found
