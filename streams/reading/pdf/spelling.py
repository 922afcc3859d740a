"""Spells out what a line says by its fonts: raised and lowered text, and the signs of symbol fonts.

Each function yields an index into the line's text, and what to put in place of the character there.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby

from streams.reading import symbol_fonts
from streams.reading.layout.shifts import Shift, shift_of, spelt
from streams.reading.pdf.characters import Characters, Raw

_CODES = "".join(map(chr, range(0x21, 0x100)))


def symbols(line: Raw) -> Iterator[tuple[int, str]]:
    for span in line["spans"]:
        if symbol_fonts.is_symbol_font(span["font"]):
            for index, char in enumerate(span["text"], span["start"] - line["start"]):
                if char not in _signs(span["font"]) and (sign := symbol_fonts.shown(char, span["font"])) != char:
                    is_bullet = sign == symbol_fonts.UNKNOWN and not line["text"][:index].strip()
                    yield index, "•" if is_bullet else sign


@lru_cache(maxsize=64)
def _signs(font: str) -> frozenset[str]:
    """What the font can draw. Where the file names one of these, it has named the sign and not the font's code."""
    signs = symbol_fonts.shown(_CODES, font)
    return frozenset(signs + "µ-~·" * ("μ" in signs))


def shifted(line: Raw, chars: Characters, changes: dict[int, str]) -> Iterator[tuple[int, str]]:
    """Goes on from the `changes` that the line has already."""
    spans = [span for span in line["spans"] if not span["text"].isspace()]
    if len(spans) < 2 or not chars.is_level[line["start"]]:
        return
    base = max(spans, key=lambda span: len(span["text"].strip()) * span["size"] ** 4)
    axis, up = (0, 1 if line["turn"] == 1 else -1) if line["turn"] % 2 else (1, 1 if line["turn"] else -1)

    def shift(span: Raw) -> Shift | None:
        rise = up * (span["origin"][axis] - base["origin"][axis])
        return shift_of(span["text"], rise / base["size"], span["size"] / base["size"])

    for kind, run in groupby(spans, key=shift):
        if kind:
            own = [*run]
            places = range(own[0]["start"] - line["start"], own[-1]["start"] + len(own[-1]["text"]) - line["start"])
            yield from zip(places, spelt([changes.get(at, line["text"][at]) for at in places], kind), strict=True)
