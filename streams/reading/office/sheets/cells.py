"""What a cell shows: its value under its number format, in its fonts."""

import datetime
from typing import NamedTuple

from lxml.etree import _Element as Element
from openpyxl.utils.datetime import CALENDAR_MAC_1904, CALENDAR_WINDOWS_1900, to_excel
from openpyxl.utils.escape import unescape

from streams.reading.draft import Draft
from streams.reading.notices import HIDDEN, STRUCK
from streams.reading.office.package import Package
from streams.reading.office.sheets.number_formats import BUILT_IN, shown_number, shown_text
from streams.reading.runs import Run, Shift

S = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
ON = ("1", "true")

UNSAVED = "A formula has no saved value, so its cell is empty. Open the workbook and save it again."

_SHIFTS: dict[str | None, Shift] = {"superscript": "raised", "subscript": "lowered"}
_TINY = 2
"""In points."""
_WHITE = {("rgb", "FFFFFF"), ("theme", "0"), ("indexed", "1"), ("indexed", "9")}


class _Font(NamedTuple):
    name: str = ""
    shift: Shift | None = None
    struck: bool = False
    colour: tuple[str, str] | None = None
    tiny: bool = False


class _Format(NamedTuple):
    font: _Font = _Font()
    code: str = "General"
    fill: tuple[str, str] | None = None
    """Its colour, or ("", "") for a pattern."""


_Text = tuple[tuple[str, _Font | None], ...]
"""A part with no font has the cell's."""


def _colour(element: Element | None) -> tuple[str, str] | None:
    if element is None or float(element.get("tint", 0)):
        return None
    colours = [(name, element.get(name, "")[-6:].upper()) for name in ("rgb", "theme", "indexed") if element.get(name)]
    return next((("rgb", "FFFFFF") if each in _WHITE else each for each in colours), None)


def _font(element: Element) -> _Font:
    values = {each.tag.removeprefix(S): each.get("val", "1") for each in element}
    name, shift = values.get("name") or values.get("rFont", ""), _SHIFTS.get(values.get("vertAlign"))
    is_tiny = 0 < float(values.get("sz", 0)) <= _TINY
    return _Font(name, shift, values.get("strike") in ON, _colour(element.find(f"{S}color")), is_tiny)


def _fill(element: Element) -> tuple[str, str] | None:
    pattern = element.find(f"{S}patternFill")
    kind = "gradient" if pattern is None else pattern.get("patternType", "none")
    return None if kind == "none" else (kind == "solid" and _colour(pattern.find(f"{S}fgColor"))) or ("", "")


def _text(holder: Element) -> _Text:
    parts = [(holder.findtext(f"{S}t") or "", None)] + [
        (run.findtext(f"{S}t") or "", next(map(_font, run.iterchildren(f"{S}rPr")), None))
        for run in holder.iterchildren(f"{S}r")
    ]
    return tuple((unescape(text), font) for text, font in parts if text)


def _formats(styles: Element | None) -> list[_Format]:
    if styles is None:
        return []
    codes = BUILT_IN | {int(each.get("numFmtId")): each.get("formatCode") for each in styles.iterfind(f"{S}numFmts/*")}
    fonts = dict(enumerate(map(_font, styles.iterfind(f"{S}fonts/*"))))
    fills = dict(enumerate(map(_fill, styles.iterfind(f"{S}fills/*"))))
    return [
        _Format(
            fonts.get(int(each.get("fontId", 0)), _Font()),
            codes.get(int(each.get("numFmtId", 0))) or "General",
            fills.get(int(each.get("fillId", 0))),
        )
        for each in styles.iterfind(f"{S}cellXfs/*")
    ]


class Cells:
    def __init__(self, package: Package, workbook: Element, draft: Draft) -> None:
        self._draft = draft
        main = package.main_part()
        self._formats = dict(enumerate(_formats(package.related_tree(main, "styles"))))
        self._shared: list[_Text] = []
        characters = 0
        for part in package.related(main, "sharedStrings"):
            for item in package.stream(part, f"{S}si"):
                self._shared.append(_text(item))
                draft.expect(characters := characters + 1 + sum(len(text) for text, _ in self._shared[-1]))
        is_1904 = any(each.get("date1904") in ON for each in workbook.iter(f"{S}workbookPr"))
        self._epoch = CALENDAR_MAC_1904 if is_1904 else CALENDAR_WINDOWS_1900
        self._plain: dict[tuple[str, _Format, bool], str] = {}

    def shown(self, cell: Element, may_be_painted: bool) -> str:
        """On a sheet that tables or rules may paint, white letters may well be seen."""
        kind, look = cell.get("t", "n"), self._formats.get(int(cell.get("s", 0)), _Format())
        saved = cell.findtext(f"{S}v")
        if kind == "inlineStr":
            parts = next(map(_text, cell.iterchildren(f"{S}is")), ())
        elif not saved:
            if cell.find(f"{S}f") is not None and not (kind == "str" and saved is not None):
                self._draft.note(UNSAVED)
            return ""
        elif kind == "s":
            if (saved, look, may_be_painted) in self._plain:
                return self._plain[saved, look, may_be_painted]
            parts = self._shared[int(saved)]
        else:
            parts = ((self._value(kind, saved, look.code), None),)
        runs = [self._run(text, font or look.font, look, may_be_painted) for text, font in parts]
        text = self._draft.cell(runs)
        if kind in ("s", "str", "inlineStr") and text:
            text = shown_text(text, look.code)
        if not text and look.code.strip(";") == "":
            self._draft.note(HIDDEN)
        elif kind == "s" and saved and not any(run.left_out for run in runs):
            self._plain[saved, look, may_be_painted] = text
        return text

    def _value(self, kind: str, saved: str, code: str) -> str:
        match kind:
            case "b":
                return "TRUE" if saved in ON else "FALSE"
            case "d":
                moment = (datetime.datetime if "-" in saved else datetime.time).fromisoformat(saved.rstrip("Z"))
                return shown_number(to_excel(moment, self._epoch), code, self._epoch)
            case "n":
                return shown_number(float(saved), code, self._epoch)
        return unescape(saved)

    def _run(self, text: str, font: _Font, look: _Format, may_be_painted: bool) -> Run:
        behind = look.fill or (None if may_be_painted else ("rgb", "FFFFFF"))
        left_out = HIDDEN if font.tiny or (behind and font.colour == behind) else STRUCK if font.struck else None
        return Run(self._draft.signs(text, font.name), shift=font.shift, left_out=left_out)
