"""Finds the tables that have no ruled cells, by the white that runs down between their columns."""

from bisect import bisect
from itertools import pairwise
from statistics import median

from streams.reading.layout.lines import join
from streams.reading.layout.printed import Band, Cells, Frame, Piece, clusters, table_row
from streams.reading.layout.wording import (
    BULLET,
    CLAUSE,
    DIVISION,
    LABEL,
    OPENER,
    is_contents_entry,
    is_finished,
    starts_mid_sentence,
)
from streams.text.lazy import lazy

GAP = 0.8
"""The least white between two cells, in ems."""

Span = tuple[float, float]

_WORD_OR_FIGURE = lazy(r"[^\W\d]{3}|[\u3400-\u9fff]|^[-+$€£¥(]?\d[\d.,/:%)-]*$|\d\d")


def lines_of(rows: list[Band], frame: Frame, columns_before: int = 0) -> list[Piece]:
    """One line for each band, or for each row of a table. The page before ended in a table of `columns_before`."""
    lines: list[Piece] = []
    start = 0
    while start < len(rows):
        table, used = _table(rows, start, frame, columns_before if start == 0 else 0)
        lines += table or [join(rows[start], frame)]
        start += used if table else 1
    return lines


def _cells(band: Band, frame: Frame) -> list[Piece]:
    return [join(cluster, frame) for cluster in clusters(band, GAP)]


def _table(rows: list[Band], start: int, frame: Frame, columns_before: int) -> tuple[list[Piece], int]:
    """The rows of the table that begins at `start`, if one does, and how many bands they take."""
    if len(rows[start]) < 2 or len(first := _cells(rows[start], frame)) < 2:
        return [], 0
    found, history = [first], [[(cell.x0, cell.x1) for cell in first]]
    for index in range(start + 1, len(rows)):
        cells, above = _cells(rows[index], frame), found[-1][0]
        widened = _widened(history[-1], cells)
        if cells[0].cells or not -0.7 < (cells[0].y0 - above.y1) / above.size < 2.5 or not widened:
            break
        if _is_clause(cells, found) or (len(cells) == 1 and cells[0].y0 - above.y1 > 0.6 * above.size):
            break
        found.append(cells)
        history.append(widened)
    while len(found[-1]) == 1 and found[-1][0].x0 < first[0].x1:  # A short line of the text below.
        found.pop()
    spans = history[len(found) - 1]
    table = _rows(found, spans)
    least = 1 if len(spans) == columns_before else 3 if len(spans) > 2 else 4
    if sum(sum(map(bool, row)) > 1 for row in table) < least or _is_something_else(table):
        return [], 0
    has_header = len(table) > 1 and _is_header(table[0], table[1])
    return [table_row(row, has_header and index == 0) for index, row in enumerate(table)], len(found)


def _is_clause(cells: list[Piece], above: list[list[Piece]]) -> bool:
    """Whether this is the heading that follows a table, and not a row of one whose rows are numbered."""
    first = cells[0]
    if len(cells) > 2 or first.x0 > above[0][0].x1 or not (CLAUSE.match(first.text) or first.text.isdecimal()):
        return False
    return len(above) > 1 and not any(row[0].text[0].isdigit() for row in above)


def _widened(spans: list[Span], cells: list[Piece]) -> list[Span] | None:
    """The columns with these cells in them, or None if a cell would close the white between two."""
    merged: list[Span] = []
    for low, high in sorted([*spans, *((cell.x0, cell.x1) for cell in cells)]):
        if merged and low - merged[-1][1] < 0.4 * cells[0].size:
            merged[-1] = (merged[-1][0], max(high, merged[-1][1]))
        else:
            merged.append((low, high))
    starts = [low for low, _ in merged]
    return merged if len({bisect(starts, low) for low, _ in spans}) == len(spans) else None


def _rows(lines: list[list[Piece]], spans: list[Span]) -> list[Cells]:
    """A line with few cells, or one set closer than the rows are, carries on the cells above it."""
    starts = [low for low, _ in spans]
    gaps = [0.0, *((below[0].y0 - above[0].y1) / below[0].size for above, below in pairwise(lines))]
    row_gap = median([gap for gap, cells in zip(gaps[1:], lines[1:], strict=True) if len(cells) == len(spans)] or [0])
    table: list[Cells] = []
    for cells, gap in zip(lines, gaps, strict=True):
        columns = [bisect(starts, cell.x0) - 1 for cell in cells]
        is_sparse = len(cells) == 1 or (columns[0] > 0 and 2 * len(cells) <= len(spans))
        is_wrapped = (
            table and gap < 0.6 and (is_sparse or any(map(_runs_on, map(table[-1].__getitem__, columns), cells)))
        )
        if not table or not (is_wrapped or (len(cells) < len(spans) and gap < row_gap - 0.2)):
            table.append([[] for _ in spans])
        for column, cell in zip(columns, cells, strict=True):
            table[-1][column].append(cell)
    return table


def _runs_on(cell: list[Piece], line: Piece) -> bool:
    """Whether the line is the rest of a sentence that began in the cell."""
    if not cell or not starts_mid_sentence(line.text) or cell[0].text[0].islower():
        return False
    return cell[-1].text.count(" ") > 3 and not is_finished(cell[-1].text)


def _is_something_else(table: list[Cells]) -> bool:
    """Clauses, lists, contents and formulas line up too, and so by chance do the words of justified text."""
    width = len(table[0])
    firsts = [row[0][0].text for row in table if row[0]]
    texts = [line.text for row in table for cell in row for line in cell]
    if any(DIVISION.match(text) for text in firsts[:2]) or any(map(is_contents_entry, texts)):
        return True
    if any(BULLET.fullmatch(text) for text in texts[: 2 * width]):
        return True
    if all(map(_is_provision, table)):
        return True
    if sum(sum(map(bool, row)) for row in table) < 0.6 * len(table) * width:
        return True
    if sum(_WORD_OR_FIGURE.search(text) is not None for text in texts) < 0.5 * len(texts):
        return True
    if width == 2:
        return any(OPENER.match(text) or text.isdigit() or text[-1] in ":：" for text in firsts)
    return width == 3 and bool(CLAUSE.fullmatch(firsts[0]))


def _is_provision(row: Cells) -> bool:
    """Whether it is one text, with nothing but numbers hanging to its left."""
    *labels, text = filter(None, row)
    return all(LABEL.fullmatch(cell[0].text) for cell in labels) and any(map(str.isalpha, text[0].text))


def _is_header(first: Cells, second: Cells) -> bool:
    """Two columns are as often a glossary, so there the first row must differ from the next in weight or kind."""
    if len(first) > 2:
        return True
    (bold, figures), (bold_below, figures_below) = (
        (all(line.is_bold for line in row[1]), any(line.text[0].isdigit() for line in row[1]))
        for row in (first, second)
    )
    return (bold and not bold_below) or (figures_below and not figures)
