"""A Word document's body, with its notes, text boxes and merged parts. Page headers and footers are left out."""

import posixpath
from collections.abc import Iterator
from pathlib import Path

from lxml.etree import _Element as Element

from streams.reading import attachments
from streams.reading.draft import MOST_CELL_PARAGRAPHS, Draft
from streams.reading.notices import HIDDEN
from streams.reading.office.objects import UNREAD_OBJECT, is_in_hidden_shape, write_object
from streams.reading.office.package import Package, R, check_dialect, opened
from streams.reading.office.word.numbering import Numbering
from streams.reading.office.word.paragraphs import BOX, NOTES, Paragraphs, within
from streams.reading.office.word.styles import Styles, W, value
from streams.reading.options import DEFAULT, Options
from streams.reading.runs import Run, flattened
from streams.settings import Limits
from streams.text.body import Body

_P, _TABLE, _ROW, _CELL, _PART = (W + name for name in ("p", "tbl", "tr", "tc", "altChunk"))
_DRAWING = "{http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing}anchor"
_MOST_COLUMNS = 63


def read(content: bytes | Path, limits: Limits, options: Options = DEFAULT) -> Body:
    with opened(content, ".docx", limits) as package:
        return _Reader(package, limits, options).draft.body(package.title())


class _Reader:
    def __init__(self, package: Package, limits: Limits, options: Options) -> None:
        self.draft = Draft(limits)
        self._package, self._limits, self._options = package, limits, options
        self._main = main = package.main_part()
        check_dialect(root := package.tree(main), W)
        self._styles = Styles(package.related_tree(main, "styles"))
        numbering = Numbering(package.related_tree(main, "numbering"), self._styles, self.draft)
        frames = [root, *map(package.tree, package.related(main, "header"))]
        has_backdrop = any(next(each.iter(f"{W}background", f"{W}pict", _DRAWING), None) is not None for each in frames)
        self._paragraphs = Paragraphs(self._styles, numbering, self.draft, has_backdrop)
        self._notes = {
            (tag, note.get(f"{W}id")): note
            for tag, kind in NOTES.items()
            for part in package.related(main, kind)
            for note in package.tree(part)
        }
        self._after_table: list[Element] = []
        self._write(root)

    def _write(self, container: Element) -> None:
        carried: list[Run] = []
        for block in within(container, _P, _TABLE, _PART):
            if block.tag != _P:
                self.draft.paragraph(carried)
                carried = []
                self._table(block) if block.tag == _TABLE else self._aside(block)
            elif len(block):
                lines, asides, runs_on = self._paragraphs.read(block)
                lines[0][:0] = carried
                if level := self._styles.heading_level(block):
                    lines = [flattened(lines)]
                carried = lines.pop() if runs_on and not asides and not level else []
                for line in lines:
                    self.draft.paragraph(line, level)
                for aside in asides:
                    self._aside(aside)
        self.draft.paragraph(carried)

    def _holder(self, aside: Element) -> Element | None:
        """What holds the paragraphs of a text box or a note."""
        if aside.tag == BOX and is_in_hidden_shape(aside):
            self.draft.note(HIDDEN)
            return None
        return aside if aside.tag == BOX else self._notes.pop((aside.tag, aside.get(f"{W}id")), None)

    def _aside(self, aside: Element) -> None:
        if aside.tag == BOX or aside.tag in NOTES:
            if (holder := self._holder(aside)) is not None:
                self._write(holder)
        elif aside.getroottree().getroot().tag != f"{W}document":  # Its id belongs to another part.
            self.draft.note(UNREAD_OBJECT)
        elif aside.tag != _PART:
            write_object(aside, self._package, self._main, self.draft, self._limits, self._options)
        elif merged := self._package.relations(self._main).get(aside.get(f"{R}id")):
            name, content = posixpath.basename(merged.part), self._package.read(merged.part)
            attachments.attach(self.draft, name, content, self._limits, self._options, is_named=False)
        else:
            self.draft.note(UNREAD_OBJECT)

    def _flat(self, container: Element) -> Iterator[Run]:
        for block in within(container, _P, _PART):
            if block.tag == _PART:
                self._after_table.append(block)
            elif len(block):
                lines, asides, _ = self._paragraphs.read(block)
                yield from flattened(lines)
                for aside in asides:
                    if aside.tag != BOX and aside.tag not in NOTES:
                        self._after_table.append(aside)
                    elif (holder := self._holder(aside)) is not None:
                        yield from self._flat(holder)

    def _table(self, table: Element) -> None:
        rows = {row: [*within(row, _CELL)] for row in within(table, _ROW)}
        all_cells = [cell for cells in rows.values() for cell in cells]
        if len(all_cells) == len(rows) or any(len(cell) > MOST_CELL_PARAGRAPHS for cell in all_cells):
            for cell in all_cells:  # The table only frames ordinary text.
                self._write(cell)
            return
        grid: list[list[str]] = []
        for row, cells in rows.items():
            above, texts = grid[-1] if grid else [], [""] * _columns(row, "trPr/gridBefore", 0)
            for cell in cells:
                merged = value(cell, "tcPr/vMerge") not in (None, "restart") and len(texts) < len(above)
                texts.append(above[len(texts)] if merged else self.draft.cell(self._flat(cell)))
                texts += [""] * (_columns(cell, "tcPr/gridSpan", 1) - 1)
            if value(row, "trPr/del") is None:
                grid.append(texts)
        self.draft.table(grid)
        waiting, self._after_table = self._after_table, []
        for aside in waiting:
            self._aside(aside)


def _columns(element: Element, path: str, default: int) -> int:
    return min(int(value(element, path) or default), _MOST_COLUMNS)
