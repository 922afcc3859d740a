"""Mends what MuPDF gets wrong in a line's text, from where the glyphs stand.

Each repair yields an index into the text, and what to put in place of the character there.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from typing import Any

import pymupdf

from streams.reading.layout.wording import OPENER
from streams.reading.pdf import glyphs
from streams.text.scripts import TIGHT_SPACE

Chars = list[dict[str, Any]]
Repairs = Iterator[tuple[int, str]]

_ACCENTS = dict(zip("´ˆ˜¯˘˙¨˚˝ˇ¸", "\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327", strict=True))
_LOOSE_ACCENT = re.compile(f"[{''.join(_ACCENTS)}][A-Za-zı]")
_LAM_ALEF = re.compile("[آأإا]ل")
_LATIN_IN_RIGHT_TO_LEFT = re.compile("(?<=[\u0590-\u08ff])[A-Za-z0-9]+")
_SPACE = re.compile("(?<=[^ ]) (?=[^ ])")
_TWO_LETTERS = re.compile("[A-Za-z]{2}")
_WITHIN_WORD = re.compile("[A-Za-z0-9](?=[A-Za-z0-9])")


class GlyphLine:
    def __init__(self, text: str, chars: Chars, size: float, axis: int, wide_spaces: list[int]) -> None:
        """The line runs along `axis`: 0 for x, 1 for y. Only `wide_spaces` may be gutters."""
        self._wide_spaces = wide_spaces
        self._text, self._chars, self._size, self._axis = text, chars, size, axis

    def repairs(self) -> dict[int, str]:
        found = glyphs.replacements(self._text)
        found.update(self._hidden_spaces())
        if self._wide_spaces:
            found.update(self._gutters())
        if not self._text.isascii():
            for repair in (self._false_spaces, self._loose_accents, self._right_to_left):
                found.update(repair())
        return found

    def _edges(self, index: int) -> tuple[float, float]:
        """In ems."""
        box = self._chars[index]["bbox"]
        return box[self._axis] / self._size, box[self._axis + 2] / self._size

    def _width(self, index: int) -> float:
        low, high = self._edges(index)
        return high - low

    def _gap(self, one: int, other: int) -> float:
        """Below zero if the two overlap."""
        (low, high), (other_low, other_high) = self._edges(one), self._edges(other)
        return max(low, other_low) - min(high, other_high)

    def _hidden_spaces(self) -> Repairs:
        """Chinese typesetters' fonts may declare every Latin letter an em wide, which covers the gaps between words."""
        pair = _TWO_LETTERS.search(self._text)
        if not pair or self._gap(pair.start(), pair.start() + 1) > -0.15:
            return
        for letter in _WITHIN_WORD.finditer(self._text):
            (low, high), (following, _) = self._edges(letter.start()), self._edges(letter.end())
            if high - low > 0.95 and following - low > _usual_width(letter[0]) + 0.3:
                yield letter.start(), f"{letter[0]} "

    def _gutters(self) -> Repairs:
        """One or two wide gaps in a line may part columns or cells. Two spaces have the line cut there."""
        chars, axis, least = self._chars, self._axis, 0.68 * self._size
        spaces = (at for at in self._wide_spaces if _SPACE.match(self._text, at))
        wide = [at for at in spaces if chars[at + 1]["bbox"][axis] - chars[at - 1]["bbox"][axis + 2] > least]
        return ((index, "  ") for index in wide if len(wide) <= 2)

    def _false_spaces(self) -> Repairs:
        """The slight gap around a digit, or between justified Chinese characters, is no space."""
        for space in TIGHT_SPACE.finditer(self._text):
            index = space.start()
            is_slight = self._chars[index]["synthetic"] and self._width(index) < 0.5
            if (
                is_slight
                and self._text[index + 1 : index + 2] != " "
                and not OPENER.fullmatch(self._text[:index].strip())
            ):
                yield index, ""

    def _loose_accents(self) -> Repairs:
        """TeX prints an accent and its letter as two glyphs in one place."""
        for pair in _LOOSE_ACCENT.finditer(self._text):
            index, accent, letter = pair.start(), pair[0][0], pair[0][1].replace("ı", "i")
            if self._gap(index, index + 1) < -0.15:
                yield index, ""
                yield index + 1, unicodedata.normalize("NFC", letter + _ACCENTS[accent])

    def _right_to_left(self) -> Repairs:
        """The space before a Latin word gets lost, and the letters of a ligature, one with no width, are reversed."""
        for latin in _LATIN_IN_RIGHT_TO_LEFT.finditer(self._text):
            first = latin.start()
            if min(self._gap(first - 1, first), self._gap(first - 1, latin.end() - 1)) > 0.15:
                yield first, f" {latin[0][0]}"
        for pair in _LAM_ALEF.finditer(self._text):
            if self._width(pair.start()) < 0.01:
                yield pair.start(), pair[0][1]
                yield pair.start() + 1, pair[0][0]


@cache
def _usual_width(letter: str) -> float:
    """In ems. Such fonts are much like Times, but for wider narrow letters."""
    return max(0.42, pymupdf.get_text_length(letter, "tiro", 1))
