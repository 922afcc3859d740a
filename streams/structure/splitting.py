"""Cuts a span by size, at the largest boundary that fits. It gives offsets, so repeated wording cannot mislead."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from streams.records import Mark

LONGEST_ROW = 20_000
"""A table row stays whole, even in a chunk above the size, unless it is longer than this."""

_PARAGRAPH = re.compile(r"\n[^\S\n]*+\n")
_FINISHED_LINE = re.compile(r"(?<=[。！？；：.!?;:”’)）])\n")
_LINE = re.compile(r"\n")
_SENTENCE = re.compile(r"[。！？；]+[”’）」]*|[.!?;؟][\"”’)]*\s")
_WORD = re.compile(r"[，、：]|\s")


def strip(text: str, start: int, end: int) -> tuple[int, int]:
    while start < end and text[start].isspace():
        start += 1
    while end > start and text[end - 1].isspace():
        end -= 1
    return start, end


def split(
    text: str, start: int, end: int, size: int, overlap: int, rows: Sequence[Mark] = ()
) -> Iterator[tuple[int, int]]:
    """Spans of at most `size` that cover all but white space. Each repeats up to `overlap` of the one before.

    No span begins or ends inside one of the ordered `rows`.
    """
    start, end = strip(text, start, end)
    fresh = start  # The first character that no span has covered.
    while end - start > size:
        cut = _last_boundary(text, max(fresh + 1, start + size // 4), start + size)
        if row := row_around(rows, cut):
            if row.start_pos <= fresh and start < fresh:  # The row may fit without the overlap.
                start = fresh
                continue
            cut = row.start_pos if row.start_pos > fresh else min(row.end_pos, end)
        _, last = strip(text, start, cut)
        yield start, last
        fresh, _ = strip(text, cut, end)
        if fresh == end:
            return
        start = _overlap_start(text, max(last - overlap, start + 1), last)
        if start == last or fresh >= start + size or row_around(rows, last - 1):
            start = fresh
        elif row := row_around(rows, start):
            start, _ = strip(text, row.end_pos, end)
    if start < end:
        yield start, end


def row_around(rows: Sequence[Mark], position: int) -> Mark | None:
    index = bisect_left(rows, position, key=lambda row: row.start_pos) - 1
    row = rows[index] if index >= 0 else None
    return row if row and position < row.end_pos <= row.start_pos + LONGEST_ROW else None


def _last_boundary(text: str, after: int, limit: int) -> int:
    for boundary in (_PARAGRAPH, _FINISHED_LINE, _LINE, _SENTENCE, _WORD):
        if ends := [match.end() for match in boundary.finditer(text, after, limit)]:
            return ends[-1]
    return limit


def _overlap_start(text: str, start: int, limit: int) -> int:
    """The overlap begins with a sentence, or at least with a word."""
    for boundary in (_SENTENCE, _LINE, _WORD):
        if (match := boundary.search(text, start, limit)) and match.end() < limit:
            return strip(text, match.end(), limit)[0]
    return strip(text, min(start, limit), limit)[0]
