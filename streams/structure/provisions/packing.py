"""Where to cut a long clause, so that its paragraphs and lists stay whole as far as they fit."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator

from streams.structure.provisions.tree import Span, Tree

_LONGEST_LEAD_IN = 600
"""Every piece of a list repeats its lead-in, so of a longer one only the end is kept."""


class Packer:
    def __init__(self, text: str, tree: Tree, can_cut: Callable[[int], bool]) -> None:
        self._text, self._tree = text, tree
        depths: dict[str | None, int] = {None: 0}
        costs: dict[int, int] = {}
        for each in tree.provisions:
            depths[each.provision_id] = depth = depths[each.parent] + 1
            parent = tree.get(each.parent)
            is_first = parent is not None and tree.children(parent)[0] is each
            if parent and is_first and each.start_pos == parent.text_pos:
                continue  # A number or a heading alone is no piece.
            if can_cut(each.start_pos):  # A first item is parted from its lead-in only as a last resort.
                costs.setdefault(each.start_pos, depth + 100 * is_first)
        self._places, self._costs = list(costs), list(costs.values())

    def spans(self, start: int, end: int, size: int) -> Iterator[Span]:
        """They cover the span. One is above the size only if no provision starts in it."""
        while end - start > size:
            first, last = bisect_right(self._places, start), bisect_right(self._places, start + size)
            if first < last:
                filled = min(bisect_left(self._places, start + size // 4), last - 1)
                cut = self._places[min(range(max(first, filled), last), key=lambda index: (self._costs[index], -index))]
            elif last < len(self._places) and self._places[last] < end:
                cut = self._places[last]
            else:
                break
            yield start, cut
            start = cut
        yield start, end

    def lead_in(self, start: int) -> str | None:
        """The words before a piece that introduce the list in which it starts."""
        spans = self._tree.lead_ins(self._tree.holding(start))
        return "\n".join(self._text[max(low, high - _LONGEST_LEAD_IN) : high] for low, high in spans) or None
