"""Picks, among the candidates of one style, those whose numbers make the best sequence."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple, TypeVar

from streams.structure.clause_ids import BARE, TIAO, ClauseId
from streams.structure.clauses.candidates import Candidate, Look

# What a step from one clause to the next adds to the candidates' own scores.
_NEXT = 2
_ALIKE = 0.5
"""Added where a whole number looks like the one before, which a list inside a clause seldom does."""
_GAP, _BARE_GAP = -1, -3.5
_RESTART, _BARE_RESTART = -3, -8

_Order = tuple[tuple[int, ...], int]
_Key = TypeVar("_Key")


class Breaks(NamedTuple):
    """The places at which a text's numbering may start again."""

    annexes: Sequence[int]
    laws: Collection[int] = ()
    """Of the first clause of each further law in the file."""


class _Link(NamedTuple):
    total: float
    candidate: Candidate
    before: "_Link | None"


def _followers(number: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    """After 6.4: 6.4.1, 6.5, 6.5.1, 7, 7.1 and the like."""
    for stem in (number, *[(*number[:depth], number[depth] + 1) for depth in range(len(number))]):
        for tail in ((), (1,), (0,), (1, 1), (0, 1)):
            if stem + tail != number:
                yield stem + tail


def follows(before: ClauseId, after: ClauseId) -> bool:
    """Whether no number is missing between the two."""
    if after.insert:
        # Acts disagree on whether 2ZA comes before 2A or after 2Z.
        is_later = after.insert != before.insert if after.style == BARE else after.insert > before.insert
        return after.number == before.number[: len(after.number)] and is_later
    return after.number in _followers(before.number)


def _may_be_amount(candidate: Candidate) -> bool:
    """6.4 may be a quantity that happens to begin a line. 6.4.3, a code's 1798.100 and "940.19 Battery." are not."""
    number = candidate.id.number
    if len(number) == 2 and number[0] > 20 and candidate.has_caption:
        return False
    return len(number) < 3 and number[0] < 1000


def is_regular(sequence: Sequence[Candidate]) -> bool:
    """Whether most steps miss no number. A gap before what can be no amount is excused."""
    steps = [
        follows(before.id, after.id) or before.id == after.id or not _may_be_amount(after)
        for before, after in pairwise(sequence)
    ]
    return bool(steps) and sum(steps) >= 0.5 * len(steps)


class _Chains:
    """The best chain for each last number, kept so that adding a candidate takes logarithmic time."""

    def __init__(self) -> None:
        self._awaiting: dict[tuple[int, ...], _Link] = {}
        self._at: dict[tuple[int, ...], _Link] = {}
        self._within: dict[tuple[int, ...], _Link] = {}
        self._alike: dict[tuple[int, Look], _Link] = {}
        self._orders: list[_Order] = []
        self._front: list[_Link] = []  # Rises in both last number and total.
        self._wordings: set[tuple[str, str]] = set()

    @property
    def best(self) -> _Link | None:
        return self._front[-1] if self._front else None

    def add(self, candidate: Candidate) -> None:
        number, order = candidate.id.number, candidate.id.order
        ways = [*self._ways_to(candidate)]
        look = candidate.look if candidate.id.style == BARE and len(number) == 1 else None
        if look:
            ways += self._ways_from_alike(candidate, look)
        gain, before = max(ways, key=lambda way: way[0] + (way[1].total if way[1] else 0))
        link = _Link(candidate.score + gain + (before.total if before else 0), candidate, before)
        self._wordings.add((candidate.id.text, candidate.rest[:40]))
        _keep_best(self._at, [number], link)
        _keep_best(self._awaiting, _followers(number), link)
        _keep_best(self._within, [number[: depth + 1] for depth in range(len(number))], link)
        _keep_best(self._alike, [(number[0], look)] if look else [], link)
        below = bisect_right(self._orders, order)
        if not below or link.total > self._front[below - 1].total:
            first = bisect_left(self._orders, order)
            last = bisect_right(self._front, link.total, lo=first, key=lambda each: each.total)
            self._orders[first:last], self._front[first:last] = [order], [link]

    def _ways_from_alike(self, candidate: Candidate, look: Look) -> Iterator[tuple[float, _Link | None]]:
        number = candidate.id.number[0] - (not candidate.id.insert)
        if (before := self._alike.get((number, look))) and follows(before.candidate.id, candidate.id):
            yield _NEXT + _ALIKE, before
        if look.has_caption and (before := self._alike.get((number - 1, look))):
            yield _GAP, before

    def _ways_to(self, candidate: Candidate) -> Iterator[tuple[float, _Link | None]]:
        found, bare = candidate.id, candidate.id.style == BARE
        yield int(max(found.number) == 1), None
        before = (self._within if found.insert else self._awaiting).get(found.number)
        if before and follows(before.candidate.id, found):
            yield _NEXT, before
        if below := bisect_left(self._orders, found.order):
            yield _BARE_GAP if bare and _may_be_amount(candidate) else _GAP, self._front[below - 1]
        if len(found.number) > 1 and (sibling := self._awaiting.get((*found.number[:-1], found.number[-1] - 1))):
            yield _GAP, sibling
        if parent := self._at.get(found.number[:-1]):
            yield _GAP, parent
        if self.best and not (bare and len(found.number) == 1):  # A bare number that starts again is a list.
            repeats = len(candidate.rest) > 5 and (found.text, candidate.rest[:40]) in self._wordings
            yield 0 if repeats else _BARE_RESTART if bare else _RESTART, self.best


def _keep_best(known: dict[_Key, _Link], keys: Iterable[_Key], link: _Link) -> None:
    for key in keys:
        if key not in known or link.total > known[key].total:
            known[key] = link


def best_sequence(candidates: Sequence[Candidate], breaks: Breaks) -> list[Candidate]:
    """Passes over the numbers that start again in an annex."""
    chains, passed = _Chains(), 0
    annexed: set[int] = set()
    for candidate in candidates:
        reached = bisect_right(breaks.annexes, candidate.start_pos)
        is_annexed = (annexed or reached > passed) and candidate.start_pos not in breaks.laws
        if chains.best and is_annexed and not _goes_on(chains.best, candidate, annexed):
            annexed.add(candidate.id.number[0])
            continue
        passed, annexed = reached, set()
        chains.add(candidate)
    chosen = []
    link = chains.best if chains.best and chains.best.total > 0 else None
    while link:
        chosen.append(link.candidate)
        link = link.before
    return chosen[::-1]


def _goes_on(chain: _Link, candidate: Candidate, annexed: set[int]) -> bool:
    """Whether a candidate behind an annex's heading takes up the main numbering again."""
    last, bare = chain.candidate.id, candidate.id.style == BARE
    is_stray = chain.before is None or (chain.before.before is None and not follows(chain.before.candidate.id, last))
    if chain.total <= 0 or (bare and is_stray):
        return True  # There is no main numbering yet, as when rules are attached to a notice.
    if candidate.score <= 0 or last.number[0] in annexed:
        return False  # The annex has counted as far by itself.
    # A code's numbers may skip after an appendix. A Chinese law that seems to do so quotes another law.
    may_skip = not (bare or annexed or last.style == TIAO)
    return candidate.id.order > last.order if may_skip else follows(last, candidate.id)
