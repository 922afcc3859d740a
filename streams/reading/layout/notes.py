"""Finds footnotes, and a place for them where they cut no sentence."""

import re
from collections.abc import Sequence

from streams.reading.layout.paragraphs import Paragraph
from streams.reading.layout.printed import Piece, PrintedPage, Rect
from streams.reading.layout.wording import is_finished

_DIGITS = "0123456789⁰¹²³⁴⁵⁶⁷⁸⁹"
_MARKER = re.compile(r"\d{1,3}(?![\d.,)、])|[*∗†‡①-⑳⁰¹²³⁴-⁹⁽]|[(\[][\d⁰¹²³⁴-⁹]{1,3}[)\]]")


def first_note(lines: Sequence[Piece], page: PrintedPage, size: float) -> int:
    """The index at which a column's footnotes begin; its length if it has none."""
    start = len(lines)
    all_small = True
    for index in range(len(lines) - 1, 0, -1):
        line, above = lines[index], lines[index - 1]
        if line.cells or line.y0 < 0.4 * page.frame.height or line.size > 1.05 * size:
            break
        all_small &= line.size < 0.93 * size
        is_marked = _MARKER.match(line.text) is not None
        if (is_marked or all_small) and any(_separates(rule, above, line, page) for rule in page.rules):
            return index
        if is_marked and all_small and above.size > 1.07 * line.size and line.y0 > 0.6 * page.frame.height:
            start = index
    return start


def _separates(rule: Rect, above: Piece, line: Piece, page: PrintedPage) -> bool:
    """Whether this is the short rule over a page's footnotes."""
    return (
        above.y1 + 1 < rule.y0 <= rule.y1 < line.y0 + 2
        and line.y0 - rule.y1 < 2 * line.size
        and -1 < line.x0 - rule.x0 < 3 * line.size
        and 25 < rule.x1 - rule.x0 < 0.4 * page.frame.width
    )


def with_notes(body: list[Paragraph], notes: list[Paragraph]) -> list[Paragraph]:
    """For a page whose last sentence goes on overleaf: the notes stand after the last one that is complete."""
    for index in range(len(body) - 1, 0, -1):
        last = body[index - 1][-1]
        if last.cells or is_finished(last.text) or last.text.rstrip(_DIGITS).endswith(","):
            return [*body[:index], *notes, *body[index:]]
    tail = body[-1]
    for index in range(len(tail) - 1, 0, -1):
        if is_finished(tail[index - 1].text):
            return [*body[:-1], tail[:index], *notes, tail[index:]]
    return [*body[:-1], *notes, tail] if len(body) > 1 else [tail, *notes]
