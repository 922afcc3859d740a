"""A span's words as they are compared: line breaks, width, quote style and markup make no difference."""

import re
import unicodedata
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from streams.text.lazy import lazy
from streams.text.numerals import CHINESE
from streams.text.scripts import UNSPACED

_UNSEEN = "\u00ad\u200b-\u200f\u2060\ufeff"
_LETTER = rf"[^\W\d_{UNSPACED}○]"
_NUMERAL = f"[{CHINESE}万亿]"
_MARKUP = re.compile(
    r"<!--[^<>]{0,200}-->|</?(?:span|strong|em|br|[biu])\b[^<>]{0,200}>|\\(?=[-.()\[\]*_#])"
    r"|^[#>]++(?= )|(?<!\d)\*++|\*++(?!\d)|_{2,}+|[|•`]",
    re.MULTILINE,
)
_WORD = lazy(
    rf"({_NUMERAL}(?:\s{{0,2}}{_NUMERAL})*+"
    r"|\d++(?:[.,．，]\d++)*+"
    rf"|{_LETTER}(?:{_LETTER}|[\u0300-\u036f{_UNSEEN}])*+"
    rf"|[^\s{_UNSEEN}])"
)
_ALIKE = str.maketrans(
    {**dict.fromkeys("'‘’‚‛“”„‟«»「」『』＂＇", '"'), **dict.fromkeys("‐‑‒–—―−", "-"), "。": ".", "｡": ".", "○": "〇"}
)
_BLANK = re.compile(rf"[\s{_UNSEEN}]+")
_PART_OF_A_NUMBER = ("<super>", "<sub>", "<fraction>")
"""10² is not 102."""


class Words(NamedTuple):
    """A number is one word, and so is each Chinese character and each mark of punctuation."""

    keys: list[str]
    starts: list[int]
    ends: list[int]

    def span(self, first: int, last: int) -> tuple[int, int]:
        """Where `keys[first:last]` stands in the text. No words stand right behind the word before."""
        if first < last:
            return self.starts[first], self.ends[last - 1]
        position = self.ends[first - 1] if first else next(iter(self.starts), 0)
        return position, position


@lru_cache(50_000)
def _key(word: str) -> str:
    narrow = "".join(
        char if unicodedata.decomposition(char).startswith(_PART_OF_A_NUMBER) else unicodedata.normalize("NFKC", char)
        for char in _BLANK.sub("", word)
    )
    return unicodedata.normalize("NFC", narrow).translate(_ALIKE)


def words(text: str, start: int = 0, end: int | None = None) -> Words:
    parts = _WORD.split(_MARKUP.sub(lambda markup: " " * len(markup[0]), text[start:end]))
    edges = [*accumulate(map(len, parts), initial=start)]
    return Words([*map(_key, parts[1::2])], edges[1:-1:2], edges[2::2])


_LINE_HYPHEN = re.compile(r"(?<=[^\W\d])-[^\S\n]*+\n")
_BETWEEN_DIGITS = re.compile(r"(?<=\d)[^\S\n]++(?!\d{3}(?!\d))(?=\d)")


def wording(text: str) -> str:
    """Equal for two spans that a reader would call the same words. Only between two numbers does a space count."""
    return "".join(words(_BETWEEN_DIGITS.sub("␣", _LINE_HYPHEN.sub("", text))).keys)
