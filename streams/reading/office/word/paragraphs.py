"""The runs of a Word paragraph, as they look on the page with all tracked changes accepted."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from lxml.etree import _Element as Element

from streams.reading import equations
from streams.reading.draft import Draft
from streams.reading.list_labels import BULLET
from streams.reading.notices import COMMENTS, HIDDEN, STRUCK, UNKNOWN_SIGN
from streams.reading.office.objects import CHART, DIAGRAM
from streams.reading.office.package import MC
from streams.reading.office.word import fields
from streams.reading.office.word.numbering import Numbering
from streams.reading.office.word.styles import ON, Properties, Styles, W
from streams.reading.runs import Run, Shift, has_text
from streams.reading.symbol_fonts import UNKNOWN

BOX = f"{W}txbxContent"
NOTES = {f"{W}footnoteReference": "footnotes", f"{W}endnoteReference": "endnotes"}

_OBJECT = "{urn:schemas-microsoft-com:office:office}OLEObject"
_EMOJI = "{http://schemas.microsoft.com/office/word/2015/wordml/symex}"
_FORMULA = f"{equations.M}oMath"
_SKIPPED = {f"{MC}Fallback", f"{W}rt", f"{W}pPr", f"{W}rPr", f"{W}sdtPr"}
_SIGNS = {f"{W}tab": " ", f"{W}ptab": " ", f"{W}br": "\n", f"{W}cr": "\n", f"{W}noBreakHyphen": "-"}
_SHIFTS: dict[str | None, Shift] = {"superscript": "raised", "subscript": "lowered"}
_HIGHLIGHTS = {"none": None, "black": "000000", "white": "FFFFFF"}
_TINY = ("1", "2", "3", "4")
"""Sizes in half points."""
_LEAST_SHIFT = 4
_FEW_DIGITS = re.compile(r"[-−]?\d{1,2} ?")


def within(parent: Element, *tags: str) -> Iterator[Element]:
    """The outermost elements with these tags, through content controls, links and tracked changes."""
    for child in parent:
        if child.tag in tags:
            yield child
        elif child.tag not in _SKIPPED:
            yield from within(child, *tags)


class Paragraph(NamedTuple):
    lines: list[list[Run]]
    asides: list[Element]
    """Its text boxes, notes and objects, which follow it in the text."""
    runs_on: bool
    """Its end is deleted or hidden, so the next paragraph goes on in the same line."""


@dataclass
class _Field:
    form: Element | None
    code: list[str] = field(default_factory=list)
    shows_result: bool = False
    drawn: str | None = None


class Paragraphs:
    """Ask for each paragraph once, in order: numbers and fields go on from one to the next."""

    def __init__(self, styles: Styles, numbering: Numbering, draft: Draft, has_backdrop: bool) -> None:
        self._styles, self._numbering, self._draft = styles, numbering, draft
        self._has_backdrop = has_backdrop
        self._fields: list[_Field] = []

    def read(self, paragraph: Element) -> Paragraph:
        self._paragraph, self._style = paragraph, self._styles.style_of(paragraph)
        self._lines: list[list[Run]] = [[]]
        self._asides: list[Element] = []
        self._position = 0
        is_deleted = any(row.find(f"{W}trPr/{W}del") is not None for row in paragraph.iterancestors(f"{W}tr"))
        self._content(paragraph, STRUCK if is_deleted else None)
        self._fields = [each for each in self._fields if each.shows_result]  # A code left open would hide the rest.
        mark = self._styles.properties(paragraph.find(f"{W}pPr"), self._style)
        is_gone = is_deleted or "del" in mark or "moveFrom" in mark or mark.get("vanish") in ON
        is_filled = any(map(has_text, self._lines))
        label = self._numbering.label(paragraph) if is_filled or not is_gone else ""
        if label and (is_filled or label != BULLET):
            left_out = STRUCK if _is_struck(mark) and not is_filled else None
            self._lines[0].insert(0, Run(f"{label} ", mark.get("b") in ON, left_out=left_out))
        return Paragraph(self._lines, self._asides, is_gone and is_filled and "specVanish" not in mark)

    def _content(self, parent: Element, left_out: str | None) -> None:
        for child in parent:
            if child.tag == f"{W}r":
                self._run(child, left_out)
            elif child.tag == _FORMULA:
                self._write(Run(equations.office(child), left_out=left_out, is_formula=True))
            elif child.tag == f"{W}fldSimple" and (text := fields.drawn(child.get(f"{W}instr", ""), None)):
                self._write_drawn(text, Run("", left_out=left_out))
            elif child.tag not in _SKIPPED and child.tag != f"{W}moveFrom":
                self._content(child, STRUCK if child.tag == f"{W}del" else left_out)

    def _run(self, run: Element, left_out: str | None) -> None:
        properties = self._styles.properties(run, self._style)
        left_out = left_out or self._why_left_out(properties)
        blends = not left_out and self._blends(properties)
        look = Run("", properties.get("b") in ON, self._shift(run, properties), HIDDEN if blends else left_out)
        for part in run:
            if part.tag in (f"{W}t", f"{W}delText"):
                text = part.text or ""
                font = properties.get("ascii" if text.isascii() else "hAnsi", properties.get("ascii", ""))
                self._write(look._replace(text=text if look.left_out else self._draft.signs(text, font)))
                if blends:  # Unseen letters still make a gap.
                    self._write(Run(" "))
            elif part.tag in _SIGNS:
                self._write(Run(_SIGNS[part.tag], look.bold, left_out=left_out))
            elif part.tag == f"{W}sym":
                self._write_drawn(fields.sign(int(part.get(f"{W}char", "FFFD"), 16), part.get(f"{W}font", "")), look)
            elif part.tag == f"{W}fldChar":
                self._field_mark(part, look)
            elif part.tag == f"{W}instrText" and self._fields:
                self._fields[-1].code.append(part.text or "")
            elif part.tag == f"{W}commentReference":
                self._draft.note(COMMENTS, "".join(each.text for each in self._lines[-1][-20:] if not each.left_out))
            elif part.tag == f"{W}ruby":
                self._content(part, left_out)
            elif part.tag != f"{W}rPr":
                self._set_aside(part, look._replace(left_out=left_out))

    def _set_aside(self, part: Element, look: Run) -> None:
        for each in [part] if part.tag in NOTES else within(part, BOX, CHART, DIAGRAM, _OBJECT, f"{_EMOJI}symEx"):
            if each.tag == f"{_EMOJI}symEx":
                self._write(look._replace(text=chr(int(each.get(f"{_EMOJI}char", "FFFD"), 16))))
            elif look.left_out:
                self._draft.note(look.left_out)
            else:
                self._asides.append(each)

    def _write(self, run: Run) -> None:
        if coding := [each for each in self._fields if not each.shows_result]:
            coding[-1].code.append(run.text)
        elif run.text == "\n" and not run.left_out:
            self._lines.append([])
        else:
            self._lines[-1].append(run)

    def _field_mark(self, mark: Element, look: Run) -> None:
        kind = mark.get(f"{W}fldCharType")
        if kind == "begin":
            self._fields.append(_Field(mark.find(f"{W}ffData")))
        elif self._fields:
            current = self._fields[-1]
            text = current.drawn or (
                None if current.shows_result else fields.drawn("".join(current.code), current.form)
            )
            if kind == "separate":
                current.shows_result = text is None
                current.drawn = text
            else:
                self._fields.pop()
                if text:
                    self._write_drawn(text, look)

    def _write_drawn(self, text: str, look: Run) -> None:
        if UNKNOWN in text:
            self._draft.note(UNKNOWN_SIGN)
        self._write(look._replace(text=text, is_formula=True))

    def _why_left_out(self, properties: Properties) -> str | None:
        if properties.get("vanish") in ON or properties.get("sz") in _TINY:
            return HIDDEN
        return STRUCK if _is_struck(properties) else None

    def _blends(self, properties: Properties) -> bool:
        """Whether the letters have the colour of what is behind them."""
        colour, highlight = properties.get("color", "auto").upper(), properties.get("highlight", "none")
        behind = _HIGHLIGHTS.get(highlight, "")
        if colour == "AUTO":  # Word turns such letters white on dark shading, but not under a black marker.
            return behind == "000000"
        if behind is None and (behind := properties.get("fill", "auto")) == "auto":
            behind = self._styles.background(self._paragraph)
        if behind == "auto" and colour == "FFFFFF":
            # A picture or a page colour may lie behind a white paragraph, but hardly behind a part of one.
            others = (self._styles.properties(run, self._style) for run in self._paragraph.iterfind(f"{W}r[{W}t]"))
            return not self._has_backdrop or any(each.get("color", "auto") in ("auto", "000000") for each in others)
        return colour == (behind or "").upper()

    def _shift(self, run: Element, properties: Properties) -> Shift | None:
        """A few characters that are moved by hand count too. Whole lines are moved for their look."""
        position = int(properties["position"]) if properties.get("position", "").lstrip("-").isdecimal() else 0
        is_moved = position and abs(position - self._position) >= _LEAST_SHIFT and self._lines[-1]
        if is_moved and _FEW_DIGITS.fullmatch(run.findtext(f"{W}t") or ""):
            return "raised" if position > self._position else "lowered"
        self._position = position
        return _SHIFTS.get(properties.get("vertAlign"))


def _is_struck(properties: Properties) -> bool:
    return properties.get("strike") in ON or properties.get("dstrike") in ON
