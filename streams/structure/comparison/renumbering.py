"""Tells an edit that only follows a provision to its new number from one that points elsewhere."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from streams.structure.comparison.edits import Edit
from streams.structure.comparison.following import Succession
from streams.structure.comparison.words import words
from streams.structure.provisions.tree import Provision
from streams.text.numerals import CHINESE

_NUMBER = re.compile(rf"[\d.{CHINESE}]+|[A-Za-z]|([a-z])\1|[ivxl]+|[IVXL]+|[()]")


class Cited(NamedTuple):
    """Words by which a text refers to a provision of its own."""

    start_pos: int
    end_pos: int
    target: Provision


class Citations:
    def __init__(self, text: str, cited: Sequence[Cited]) -> None:
        self._text = text
        self._cited = sorted(cited, key=lambda each: (each.start_pos, each.end_pos, each.target.start_pos))

    def around(self, start: int, end: int) -> list[Provision]:
        """The targets of the references that hold all of a span."""
        first = bisect_left(self._cited, start, key=lambda each: each.end_pos)
        near = self._cited[first : bisect_right(self._cited, end, key=lambda each: each.start_pos)]
        return [each.target for each in near] if near and near[0].start_pos <= start and end <= near[-1].end_pos else []

    def besides_numbers(self, start: int, end: int) -> list[str]:
        return [key for key in words(self._text, start, end).keys if not _NUMBER.fullmatch(key)]


def follows_renumbering(edit: Edit, old: Citations, new: Citations, succession: Succession) -> bool:
    """A range that now takes in a further article does more than follow."""
    before, after = old.around(edit.old_start, edit.old_end), new.around(edit.new_start, edit.new_end)
    return (
        0 < len(before) == len(after)
        and old.besides_numbers(edit.old_start, edit.old_end) == new.besides_numbers(edit.new_start, edit.new_end)
        and all(target in succession.of(was) for was, target in zip(before, after, strict=True))
    )
