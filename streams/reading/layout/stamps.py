"""Removes watermarks, the stamps that run up a page's side, and glyphs that stand for no character."""

from collections import Counter
from collections.abc import Sequence

from streams.reading.layout.printed import Piece, PrintedPage

SIDE = 0.1
"""The share of the page's width, at each side, in which sideways text is a stamp."""


def unstamped(pages: Sequence[PrintedPage], size: float) -> list[list[Piece]]:
    """Each page's other pieces."""
    seen = Counter(piece.text for page in pages for piece in page.pieces if piece.slanted or piece.faint)
    return [_unstamped(page, seen, size) for page in pages]


def _unstamped(page: PrintedPage, seen: Counter[str], size: float) -> list[Piece]:
    plain = [piece for piece in page.pieces if not (piece.slanted or piece.faint or piece.sideways)]

    def is_stamp(piece: Piece) -> bool:
        repeats, is_large = seen[piece.text] > 1, piece.size > 1.8 * size
        if piece.slanted:
            return repeats or (bool(plain) and (is_large or piece.faint))
        if piece.sideways:
            at_side = piece.x1 < SIDE * page.frame.width or piece.x0 > (1 - SIDE) * page.frame.width
            return at_side and not any(other.x0 < piece.x1 and piece.x0 < other.x1 for other in plain)
        if piece.faint and (is_large or repeats):
            in_the_middle = 0.25 < piece.middle / page.frame.height < 0.75
            return (is_large and in_the_middle and bool(plain)) or any(_overlap(piece, other) for other in plain)
        return piece.size > 3 * size and len(piece.text) > 1 and sum(_overlap(piece, other) for other in plain) > 2

    return [piece for piece in page.pieces if piece.text.strip("\ufffd ") and not is_stamp(piece)]


def _overlap(one: Piece, other: Piece) -> bool:
    return min(one.x1, other.x1) - max(one.x0, other.x0) > other.size and one.y0 < other.middle < one.y1
