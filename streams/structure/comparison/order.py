"""Which of some matches between two sequences keep the order of both."""

from collections.abc import Iterable


def in_order(matches: Iterable[tuple[int, int, float]]) -> list[tuple[int, int]]:
    """Of (old index, new index, weight), the heaviest chain that rises on both sides. Takes n log n."""
    ordered = sorted(matches, key=lambda match: (match[0], -match[1]))
    size = max((new for _, new, _ in ordered), default=0) + 2
    best: list[tuple[float, int]] = [(0.0, -1)] * size  # A Fenwick tree of the heaviest chains by their last new index.
    before = []
    for number, (_, new, weight) in enumerate(ordered):
        found, at = (0.0, -1), new
        while at:
            found, at = max(found, best[at]), at & (at - 1)
        before.append(found[1])
        chain, at = (found[0] + weight, number), new + 1
        while at < size:
            best[at], at = max(best[at], chain), at + (at & -at)
    kept, number = [], max(best)[1]
    while number >= 0:
        kept.append(ordered[number][:2])
        number = before[number]
    return kept[::-1]
