"""An OpenDocument text, read by the same rules as a Word file."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

from lxml.etree import _Element as Element

from streams.reading import equations
from streams.reading.draft import MOST_CELL_PARAGRAPHS, Draft
from streams.reading.list_labels import UNKNOWN_COUNTING
from streams.reading.notation import TICKED, UNTICKED
from streams.reading.notices import COMMENTS, HIDDEN, STRUCK
from streams.reading.office.objects import UNREAD_OBJECT
from streams.reading.office.opendocument.styles import DRAW, OFFICE, TABLE, TEXT, Count, Properties, Styles
from streams.reading.office.package import DC, Package, opened
from streams.reading.options import DEFAULT, Options
from streams.reading.runs import Run, Shift, flattened, has_text
from streams.settings import Limits
from streams.text.body import Body

_FORM = "{urn:oasis:names:tc:opendocument:xmlns:form:1.0}"
_FIELD = "{urn:openoffice:names:experimental:ooo-ms-interop:xmlns:field:1.0}"
_LINK = "{http://www.w3.org/1999/xlink}href"
_ID = "{http://www.w3.org/XML/1998/namespace}id"
_STYLE_NAME = f"{TEXT}style-name"
_PARAGRAPHS = (f"{TEXT}p", f"{TEXT}h")
_CELLS = (f"{TABLE}table-cell", f"{TABLE}covered-table-cell")
_NO_TEXT = {f"{TEXT}{name}" for name in ("tracked-changes", "note-citation", "ruby-text", "number", "script")}
_NO_TEXT |= {f"{OFFICE}forms", f"{OFFICE}binary-data"}
_PERCENT = re.compile(r"-?\d+(?:\.\d+)?(?=%)")
_MOST_REPEATS = 1024

_Writer = Callable[[list[Run], int], None]
"""Takes a line and its heading level."""


def read(content: bytes | Path, limits: Limits, options: Options = DEFAULT) -> Body:
    with opened(content, ".odt", limits) as package:
        title = package.tree("meta.xml").findtext(f".//{DC}title") if "meta.xml" in package else None
        return _Reader(package, Draft(limits)).draft.body(title)


class _Reader:
    def __init__(self, package: Package, draft: Draft) -> None:
        self.draft, self._package = draft, package
        roots = [package.tree(part) for part in ("styles.xml", "content.xml") if part in package]
        self._styles = Styles(roots)
        body = {each.tag: each for each in roots[-1].iterfind(f"{OFFICE}body/*")}[f"{OFFICE}text"]
        self._changes = {each.get(f"{TEXT}id"): each for each in body.iter(f"{TEXT}changed-region")}
        self._controls = {each.get(f"{_FORM}id") or each.get(_ID): each for each in body.iterfind(f"{OFFICE}forms//*")}
        self._deleting: set[str] = set()
        self._counts: dict[str | None, Count] = defaultdict(Count)
        """By a list's id, and by a style's name for the last list in it. The outline's stands under None."""
        self._label = ""
        self._may_be_painted = any(
            next(root.iter(f"{DRAW}frame", f"{DRAW}custom-shape"), None) is not None for root in roots
        )
        self._write: _Writer = draft.paragraph
        self._blocks(body, {})

    def _blocks(self, parent: Element, outer: Properties, count: Count | None = None, depth: int = 0) -> None:
        for child in parent:
            if child.tag in _PARAGRAPHS:
                self._paragraph(child, outer, in_list=depth > 0)
            elif child.tag == f"{TEXT}list":
                self._list(child, outer, count, depth + 1)
            elif child.tag == f"{TABLE}table":
                self._table(child, outer)
            elif child.tag.startswith(f"{TEXT}change"):
                self.draft.paragraph(self._change(child))
            elif child.tag == f"{TEXT}section" and _is_hidden(child):
                self.draft.paragraph([Run("".join(child.itertext()), left_out=HIDDEN)])
            elif child.tag in (f"{DRAW}object", f"{DRAW}object-ole"):
                self.draft.note(UNREAD_OBJECT)
            elif child.tag not in _NO_TEXT:
                self._blocks(child, outer)

    def _list(self, items: Element, outer: Properties, count: Count | None, depth: int) -> None:
        named = (each.get(_STYLE_NAME) for each in (items, *items.iterancestors(f"{TEXT}list")))
        first = (self._styles.properties("paragraph", each.get(_STYLE_NAME)) for each in items.iter(*_PARAGRAPHS))
        style = next(filter(None, named), None) or next(first, {}).get("list-style-name", "")
        if count is None:
            before = style if items.get(f"{TEXT}continue-numbering") == "true" else None
            before = items.get(f"{TEXT}continue-list", before)
            count = Count() if before is None else self._counts[before]
            self._counts[style] = self._counts[items.get(_ID, style)] = count
        for item in items:
            if item.tag == f"{TEXT}list-item" and len(item) and item[0].tag != f"{TEXT}list":
                self._number(count, style, depth, item)
            self._blocks(item, outer, count, depth)

    def _number(self, count: Count, style: str | None, depth: int, item: Element) -> None:
        self._label = count.next_label(self._styles.lists.get(style, {}), depth, item.get(f"{TEXT}start-value"))
        if count.is_doubtful:
            self.draft.note(UNKNOWN_COUNTING)

    def _paragraph(self, paragraph: Element, outer: Properties, in_list: bool) -> None:
        look = _over(outer, self._styles.properties("paragraph", paragraph.get(_STYLE_NAME)))
        level = int(paragraph.get(f"{TEXT}outline-level", 1)) if paragraph.tag == f"{TEXT}h" else 0
        is_unnumbered = paragraph.get(f"{TEXT}is-list-header") == "true" or look.get("list-style-name") == ""
        if level and not in_list and not is_unnumbered:
            self._number(self._counts[None], None, level, paragraph)
        level = level or int("Title" in (look.get("name"), look.get("parent-style-name")))
        if any(each.get(f"{TEXT}is-hidden") == "true" for each in paragraph.iter(f"{TEXT}hidden-paragraph")):
            look = look | {"display": "none"}
        label, self._label = self._label, ""
        lines: list[list[Run]] = [[]]
        asides: list[Element] = []
        for run in self._runs(paragraph, look, asides):
            lines.append([]) if run.text == "\n" and not level else lines[-1].append(run)
        if label and any(map(has_text, lines)):
            lines[0].insert(0, Run(f"{label} ", look.get("font-weight") == "bold"))
        for line in lines:
            self._write(line, level)
        for aside in asides:
            self._blocks(aside, {"background-color": ""})

    def _runs(self, parent: Element, look: Properties, asides: list[Element]) -> Iterator[Run]:
        if parent.text:
            yield from self._run(parent.text, look)
        for child in parent:
            name = child.tag.removeprefix(TEXT)
            if name in ("s", "tab"):
                yield Run(" ")
            elif name == "line-break":
                yield Run("\n")
            elif name.startswith("change"):
                yield from self._change(child)
            elif child.tag == f"{OFFICE}annotation":
                yield Run("?", left_out=COMMENTS)
            elif name == "hidden-text" and child.get(f"{TEXT}is-hidden") == "true":
                yield Run(child.get(f"{TEXT}string-value", ""), left_out=HIDDEN)
            elif (answer := self._answer(child)) is not None:
                yield from self._run(answer, look)
            elif child.tag == f"{DRAW}frame" and (formula := self._formula(child)) is not None:
                yield Run(formula, left_out=self._why_left_out(look), is_formula=True)
            elif name == "note" or (child.tag.startswith(DRAW) and child.tag != f"{DRAW}a"):
                if reason := self._why_left_out(look):
                    self.draft.note(reason)
                else:
                    asides.append(child)
            elif child.tag not in _NO_TEXT:
                yield from self._runs(
                    child, _over(look, self._styles.properties("text", child.get(_STYLE_NAME))), asides
                )
            if child.tail:
                yield from self._run(child.tail, look)

    def _run(self, text: str, look: Properties) -> Iterator[Run]:
        position = look.get("text-position", "")
        amount = float(found[0]) if (found := _PERCENT.match(position)) else 0
        shift: Shift | None = None
        if amount or position.startswith(("super", "sub")):
            shift = "raised" if amount > 0 or position.startswith("super") else "lowered"
        text = self.draft.signs(text.replace("\n", " "), look.get("font-family", ""))
        left_out = self._why_left_out(look)
        yield Run(text, look.get("font-weight") in ("bold", "700", "800", "900"), shift, left_out)
        if left_out == HIDDEN and look.get("display") != "none":  # Unseen letters still make a gap.
            yield Run(" ")

    def _why_left_out(self, look: Properties) -> str | None:
        behind = look.get("background-color", "" if self._may_be_painted else "#ffffff")
        blends = look.get("color") == behind and look.get("use-window-font-color") != "true"
        if look.get("display") == "none" or look.get("font-size") in ("1pt", "2pt") or blends:
            return HIDDEN
        return STRUCK if self._deleting or look.get("text-line-through-style", "none") != "none" else None

    def _change(self, mark: Element) -> list[Run]:
        """Deleted words stand in the list of changes, or else between two marks."""
        change_id = mark.get(f"{TEXT}change-id", "")
        if change_id not in self._changes or self._changes[change_id].find(f"{TEXT}deletion") is None:
            return []
        if mark.tag == f"{TEXT}change-start":
            self._deleting.add(change_id)
        else:
            self._deleting.discard(change_id)
        return [Run("?", left_out=STRUCK)]

    def _answer(self, element: Element) -> str | None:
        """What a form's box or field shows."""
        if element.tag == f"{_FIELD}fieldmark" and element.get(f"{_FIELD}type", "").endswith("CHECKBOX"):
            return TICKED if any(each.get(f"{_FIELD}value") == "true" for each in element) else UNTICKED
        if element.tag != f"{DRAW}control" or (control := self._controls.get(element.get(f"{DRAW}control"))) is None:
            return None
        if control.tag not in (f"{_FORM}checkbox", f"{_FORM}radio"):
            return control.get(f"{_FORM}current-value", "")
        is_on = control.get(f"{_FORM}current-state") == "checked" or control.get(f"{_FORM}current-selected") == "true"
        return (TICKED if is_on else UNTICKED) + control.get(f"{_FORM}label", "")

    def _formula(self, frame: Element) -> str | None:
        for embedded in frame.iterchildren(f"{DRAW}object"):
            part = posixpath.normpath(f"{embedded.get(_LINK)}/content.xml")
            for root in [self._package.tree(part)] if part in self._package else embedded:
                if root.tag.endswith("}math"):
                    return equations.mathml(root)
        return None

    def _table(self, table: Element, outer: Properties) -> None:
        rows = [row for row in table.iter(f"{TABLE}table-row") if next(row.iterancestors(table.tag)) is table]
        cells = [cell for row in rows for cell in row.iterchildren(_CELLS[0])]
        outer = outer | {"background-color": ""}
        is_frame = len(cells) == len(rows) or any(len(cell) > MOST_CELL_PARAGRAPHS for cell in cells)
        if is_frame or self._write != self.draft.paragraph:  # A table within a cell is part of the cell's text.
            for cell in cells:
                self._blocks(cell, outer)
            return
        grid, spanning = [], dict[int, tuple[str, int]]()
        for index, row in enumerate(rows):
            texts: list[str] = []
            for cell in row.iterchildren(*_CELLS):
                own = self._flat(cell, outer) if cell.tag == _CELLS[0] else None
                for _ in range(min(int(cell.get(f"{TABLE}number-columns-repeated", 1)), _MOST_REPEATS)):
                    if own is not None:
                        spanning[len(texts)] = (own, index + int(cell.get(f"{TABLE}number-rows-spanned", 1)))
                    text, end = spanning.get(len(texts), ("", 0))
                    texts.append(text if index < end else "")
            grid += [texts] * min(int(row.get(f"{TABLE}number-rows-repeated", 1)), _MOST_REPEATS)
        self.draft.table(grid)

    def _flat(self, cell: Element, outer: Properties) -> str:
        runs: list[Run] = []
        self._write = lambda line, level: runs.extend(flattened([line]))
        self._blocks(cell, outer)
        self._write = self.draft.paragraph
        return self.draft.cell(runs)


def _over(outer: Properties, inner: Properties) -> Properties:
    return outer | {name: value for name, value in inner.items() if value != "transparent"}


def _is_hidden(section: Element) -> bool:
    return section.get(f"{TEXT}display") == "none" or section.get(f"{TEXT}is-hidden") == "true"
