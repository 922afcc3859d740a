"""Turns the marks in a model's answer, such as [2], into the numbers of the citations that were borne out."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

MARKS = re.compile(r" ?[\[【](\d{1,2}(?:[,，] ?\d{1,2}){0,9})[\]】]")


class Quoted(NamedTuple):
    source: str
    """The number that the model gave."""
    citation: int | None
    """From 1. None if the quote is in no source."""


def _numbers(mark: str) -> list[str]:
    return re.findall(r"\d+", mark)


def renumbered(text: str, quotes: Sequence[Quoted]) -> str:
    """A mark that leads to no citation is left out."""
    used = Counter(number for mark in MARKS.findall(text) for number in _numbers(mark))
    names = [quote.source for quote in quotes]
    places = [str(place) for place in range(1, len(quotes) + 1)]
    if not used.keys() <= {*names} and used.keys() <= {*places}:  # The model has counted its quotes, not its sources.
        names = places
    seen = Counter[str]()

    def cited(number: str) -> list[int | None]:
        """Where a source has as many marks as quotes, they go together in their order."""
        own = [quote.citation for name, quote in zip(names, quotes, strict=True) if name == number]
        seen[number] += 1
        return [own[seen[number] - 1]] if len(own) == used[number] else own

    def replaced(match: re.Match[str]) -> str:
        citations = dict.fromkeys(each for number in _numbers(match[1]) for each in cited(number) if each)
        kept = "".join(f"[{each}]" for each in citations)
        return kept and " " * match[0].startswith(" ") + kept

    return MARKS.sub(replaced, text)
