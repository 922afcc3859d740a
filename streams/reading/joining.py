"""How two lines of one paragraph join."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from streams.structure.clause_ids import CHINESE_CLAUSE, CHINESE_DIVISION
from streams.text.lazy import lazy
from streams.text.scripts import is_tight

EDGE = 24
"""How many characters at each end of a line decide how it joins the next."""
CELL_BORDER = " | "

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_PREFIXES = frozenset(("self", "non", "well", "cross", "half", "third", "quasi", "so"))
_BARE_NUMBER = lazy(rf"{CHINESE_CLAUSE}|{CHINESE_DIVISION}|\d+(?:\.\d+)+")
_SHARED = "“”‘’…—·,.;:()%0123456789"
"""Signs that Chinese shares with scripts that have spaces."""


class Join(NamedTuple):
    trim: int
    """Characters to drop from the end of the text before: a hyphen that only broke a word."""
    separator: str


class Vocabulary:
    """The words of some pages, which tell "third-/party" from "pro-/cessing"."""

    def __init__(self, lines: Sequence[str]) -> None:
        self._lines = lines

    @cached_property
    def _words(self) -> Counter[str]:
        return Counter(_WORD.findall("\n".join(self._lines).lower()))

    @cached_property
    def _breaks_words(self) -> bool:
        """Word processors and browsers break a line only at a hyphen that is there anyway, so few lines end in one."""
        long = [line for line in self._lines if len(line) > 25]
        return len(long) < 100 or sum(line.endswith("-") for line in long) > 0.015 * len(long)

    def is_compound(self, first: str, second: str) -> bool:
        words = self._words
        if words[first + second] or words[f"{first}-{second}"]:
            return words[f"{first}-{second}"] > words[first + second]
        # The broken word itself accounts for one of each.
        known = sum(len(half) > 3 and words[half] > 1 for half in (first, second))
        return first in _PREFIXES or known > self._breaks_words


def join_of(before: str, after: str, vocabulary: Vocabulary | None = None) -> Join:
    last, first = before[-1], after[0]
    if last == "\u00ad":
        return Join(1, "")
    if is_tight(last) or is_tight(first):
        return Join(0, " " if _BARE_NUMBER.fullmatch(before) else "")
    if last in "-\u2010" and before[-2:-1].isalnum():
        return _hyphen_join(before[-EDGE:-1], after[:EDGE], vocabulary or Vocabulary([]))
    if last in "/–—" and before[-2:-1].strip():
        return Join(0, "")
    is_among_tight = (last in _SHARED or first in _SHARED) and any(map(is_tight, before[-3:] + after[:3]))
    return Join(0, "" if is_among_tight else " ")


def _hyphen_join(before: str, after: str, vocabulary: Vocabulary) -> Join:
    head, tail = _WORD.findall(before)[-1:], _WORD.match(after)
    if not (head and tail and before[-1].isalpha()):
        return Join(0, "")
    first, second = head[0], tail[0]
    if second in ("and", "und", "oder"):  # As in "short- and long-term".
        return Join(0, " ")
    same_case = (first[-1].islower() and second[0].islower()) or (first.isupper() and second.isupper())
    is_broken = same_case and len(first) > 1 and "-" not in first
    return Join(int(is_broken and not vocabulary.is_compound(first.lower(), second.lower())), "")
