"""Tells raised and lowered text by its place and size, and spells it character by character."""

from collections.abc import Callable, Sequence

from streams.reading import notation

Shift = Callable[[str], str]


def shift_of(text: str, rise: float, scale: float) -> Shift | None:
    """`rise` is that of its baseline in the line's ems, and `scale` its size against the line's."""
    if scale < 0.9:
        return notation.raised if rise > 0.17 else notation.lowered if rise < -0.09 else None
    # Chinese typesetters move full-size Latin text a little off the baseline, and mean nothing by it.
    return notation.raised if scale < 1.05 and rise > 0.28 and text.strip().isdecimal() else None


def spelt(chars: Sequence[str], shift: Shift) -> list[str]:
    """What stands for each character, so that each keeps its place on the page."""
    plain = "".join(chars)
    written = shift(plain)
    if len(written) == len(plain):
        signs = iter(written)
        return ["".join(next(signs) for _ in char) for char in chars]
    before, _, after = written.strip().partition(plain.strip())
    found = [*chars]
    inked = [index for index, char in enumerate(chars) if char.strip()]
    found[inked[0]] = before + found[inked[0]]
    found[inked[-1]] += after
    return found
