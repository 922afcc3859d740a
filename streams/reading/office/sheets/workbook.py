"""Each sheet is a table under its name. A formula gives the value that was saved with it."""

from bisect import bisect_left, bisect_right
from pathlib import Path

from lxml.etree import _Element as Element
from openpyxl.utils.cell import coordinate_to_tuple, get_column_letter, range_boundaries

from streams.reading.draft import Draft
from streams.reading.notices import COMMENTS, HIDDEN
from streams.reading.office.objects import (
    CHART,
    DIAGRAM,
    UNREAD_CHART,
    A,
    choose_alternatives,
    drawn_lines,
    is_in_hidden_shape,
    write_object,
)
from streams.reading.office.package import Package, R, check_dialect, opened
from streams.reading.office.sheets.cells import ON, Cells, S
from streams.reading.options import DEFAULT, Options
from streams.settings import Limits
from streams.text.body import Body

UNREAD_CONTROL = "Form controls, such as tick boxes, were not read."

_MOST_COLUMNS = 16_384


def read(content: bytes | Path, limits: Limits, options: Options = DEFAULT) -> Body:
    draft = Draft(limits)
    with opened(content, ".xlsx", limits) as package:
        check_dialect(workbook := package.tree(package.main_part()), S)
        cells, relations = Cells(package, workbook, draft), package.relations(package.main_part())
        for entry in workbook.iter(f"{S}sheet"):
            name, (kind, part) = entry.get("name", ""), relations[entry.get(f"{R}id")]
            draft.place = f"sheet “{name}”"
            if entry.get("state", "visible") != "visible":
                if any(map(len, package.stream(part, f"{S}c"))):
                    draft.note(HIDDEN)
            elif kind == "chartsheet":
                draft.note(UNREAD_CHART)
            elif kind == "worksheet":
                _Sheet(package, part, cells, draft).write(name, limits, options)
        return draft.body(package.title())


class _Sheet:
    def __init__(self, package: Package, part: str, cells: Cells, draft: Draft) -> None:
        self._package, self._part, self._cells, self._draft = package, part, cells, draft
        self._place = draft.place
        self._may_be_painted = self._is_painted()
        self._rows: dict[int, dict[int, str]] = {}
        self._hidden_rows: set[int] = set()
        self._hidden_columns: set[int] = set()
        self._numbers: list[int] = []
        self._characters = 0

    def _is_painted(self) -> bool:
        with self._package.open(self._part) as file:
            blocks = iter(lambda: file.read(2**20), b"")
            has_rules = any(b"conditionalFormatting" in block for block in blocks)
        return has_rules or any(self._package.related(self._part, kind) for kind in ("table", "image", "pivotTable"))

    def write(self, name: str, limits: Limits, options: Options) -> None:
        draft, package, number, objects = self._draft, self._package, 0, []
        for element in package.stream(self._part, *(S + tag for tag in ("col", "row", "mergeCell", "oleObject"))):
            if element.tag == f"{S}row":
                self._read_row(element, number := int(element.get("r", number + 1)))
            elif element.tag == f"{S}mergeCell":
                self._merge(element.get("ref", ""))
            elif element.tag == f"{S}oleObject":
                objects.append(element.makeelement(element.tag, element.attrib))
            elif _is_hidden(element, "width"):
                last = min(int(element.get("max")), _MOST_COLUMNS)
                self._hidden_columns.update(range(int(element.get("min")), last + 1))
        if grid := self._grid():
            draft.lines(name, level=2)
            draft.table(grid)
        for comments in package.related(self._part, "comments"):
            for comment in package.stream(comments, f"{S}comment"):
                draft.notices.add(COMMENTS, f"{self._place}, cell {comment.get('ref')}")
        draft.place = self._place
        if package.related(self._part, "ctrlProp"):
            draft.note(UNREAD_CONTROL)
        for each in {each.get(f"{R}id"): each for each in objects}.values():
            write_object(each, package, self._part, draft, limits, options)
        for part in package.related(self._part, "drawing"):
            choose_alternatives(drawing := package.tree(part))
            for each in drawing.iter(f"{A}p", CHART, DIAGRAM):
                if each.tag != f"{A}p":
                    write_object(each, package, part, draft, limits, options)
                for line in drawn_lines(each, draft, HIDDEN if is_in_hidden_shape(each) else None):
                    draft.paragraph(line)

    def _read_row(self, row: Element, number: int) -> None:
        column = 0
        for cell in row.iterchildren(f"{S}c"):
            column = coordinate_to_tuple(address)[1] if (address := cell.get("r")) else column + 1
            if len(cell):
                self._draft.place = f"{self._place}, cell {address or get_column_letter(column) + str(number)}"
                self._put(number, column, self._cells.shown(cell, self._may_be_painted))
        if number in self._rows and _is_hidden(row, "ht"):
            self._hidden_rows.add(number)

    def _put(self, row: int, column: int, text: str) -> None:
        if text:
            self._rows.setdefault(row, {})[column] = text
            self._characters += len(text) + 1
            self._draft.expect(self._characters)

    def _merge(self, cells: str) -> None:
        """The value stands in each row of the range that has any other, and covers what the range held besides."""
        left, top, right, bottom = range_boundaries(cells)
        if not (left and top and right and bottom):
            return
        self._numbers = self._numbers or sorted(self._rows)
        text = self._rows.get(top, {}).get(left, "")
        first = next((column for column in range(left, right + 1) if column not in self._hidden_columns), left)
        for number in self._numbers[bisect_left(self._numbers, top) : bisect_right(self._numbers, bottom)]:
            self._rows[number] = {
                column: each for column, each in self._rows[number].items() if not left <= column <= right
            }
            self._put(number, first, text)

    def _grid(self) -> list[list[str]]:
        used = {column for row in self._rows.values() for column in row}
        for number in sorted(self._hidden_rows):
            self._draft.notices.add(HIDDEN, f"{self._place}, row {number}")
        for column in sorted(used & self._hidden_columns):
            self._draft.notices.add(HIDDEN, f"{self._place}, column {get_column_letter(column)}")
        columns = sorted(used - self._hidden_columns)
        rows = [row for number, row in sorted(self._rows.items()) if row and number not in self._hidden_rows]
        widths = [bisect_right(columns, max(row)) for row in rows]
        self._draft.expect(3 * sum(widths))  # Empty cells have borders too.
        grid = [[row.get(column, "") for column in columns[:width]] for row, width in zip(rows, widths, strict=True)]
        return [cells for cells in grid if any(cells)]


def _is_hidden(element: Element, size: str) -> bool:
    return element.get("hidden") in ON or float(element.get(size, 1)) == 0
