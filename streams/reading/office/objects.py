"""What Word, PowerPoint and Excel hold beside their text: embedded files, diagrams, charts and drawn text."""

import posixpath
from collections.abc import Mapping
from typing import NamedTuple

from lxml.etree import _Element as Element

from streams.reading import attachments, equations
from streams.reading.draft import Draft
from streams.reading.notices import HIDDEN, STRUCK
from streams.reading.office.package import MC, Package, R
from streams.reading.options import Options
from streams.reading.runs import Run, Shift, flattened
from streams.settings import Limits

A = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
CHART = "{http://schemas.openxmlformats.org/drawingml/2006/chart}chart"
DIAGRAM = "{http://schemas.openxmlformats.org/drawingml/2006/diagram}relIds"

_TINY = 200
"""In hundredths of a point."""
_SHAPE_NAMES = ("{*}docPr", "{*}cNvPr", "{*}nvSpPr/{*}cNvPr", "{*}nvGrpSpPr/{*}cNvPr")

UNREAD_CHART = "A chart was not read."
UNREAD_OBJECT = "An embedded object, such as an old equation or another program's file, was not read."


class Backdrop(NamedTuple):
    """What drawn text stands on."""

    scheme: Mapping[str, str] = {}
    colour: str | None = None
    """As six hex digits, or None where it is not known."""

    def colour_of(self, fill: Element | None) -> str | None:
        """None for one that is tinted, shaded or partly clear."""
        if fill is None or len(fill) != 1 or len(colour := fill[0]):
            return None
        value = colour.get("val", "")
        return {f"{A}srgbClr": value.upper(), f"{A}schemeClr": self.scheme.get(value)}.get(colour.tag)


UNKNOWN = Backdrop()


def write_object(element: Element, package: Package, part: str, draft: Draft, limits: Limits, options: Options) -> None:
    """A chart, a diagram or an embedded file that `part` names."""
    target = package.relations(part).get(element.get(f"{R}dm") or element.get(f"{R}id"))
    if element.tag == CHART:
        draft.note(UNREAD_CHART)
    elif target and element.tag == DIAGRAM:
        for paragraph in package.tree(target.part).iter(f"{A}p"):
            draft.paragraph(flattened(drawn_lines(paragraph, draft)))
    elif target and not target.part.endswith(".bin"):
        attachments.attach(draft, posixpath.basename(target.part), package.read(target.part), limits, options)
    else:
        draft.note(UNREAD_OBJECT)


def drawn_lines(
    paragraph: Element, draft: Draft, left_out: str | None = None, behind: Backdrop = UNKNOWN
) -> list[list[Run]]:
    """The lines of a paragraph on a slide or in a shape."""
    lines: list[list[Run]] = [[]]
    for child in paragraph:
        if child.tag == f"{A}br":
            lines.append([])
        elif child.tag in (f"{A}r", f"{A}fld"):
            lines[-1].append(_drawn_run(child, draft, left_out or (HIDDEN if _is_unseen(child, behind) else None)))
        elif (formula := next(child.iter(f"{equations.M}oMath"), None)) is not None:
            lines[-1].append(Run(equations.office(formula), left_out=left_out, is_formula=True))
    return lines


def _is_unseen(run: Element, behind: Backdrop) -> bool:
    if (look := run.find(f"{A}rPr")) is None:
        return False
    if int(look.get("sz", _TINY + 1)) <= _TINY:
        return True
    if any(look.find(f"{A}{each}") is not None for each in ("highlight", "hlinkClick", "effectLst/*", "ln/*/*")):
        return False
    is_clear = any(look.find(each) is not None for each in (f"{A}noFill", f"{A}solidFill/*/{A}alpha[@val='0']"))
    return is_clear or bool(behind.colour and behind.colour == behind.colour_of(look.find(f"{A}solidFill")))


def is_in_hidden_shape(element: Element) -> bool:
    """Whether a drawing of Word or Excel switches off a shape or a group around it."""
    names = (name for each in element.iterancestors() for path in _SHAPE_NAMES for name in each.iterfind(path))
    return any(name.get("hidden") in ("1", "true") for name in names)


def _drawn_run(run: Element, draft: Draft, left_out: str | None) -> Run:
    text = run.findtext(f"{A}t") or ""
    if (look := run.find(f"{A}rPr")) is None:
        return Run(text, left_out=left_out)
    fonts = {each.tag: each.get("typeface", "") for each in look}
    signs = fonts.get(f"{A}sym", "")
    text = "".join(draft.signs(char, signs) if "\uf000" <= char <= "\uf0ff" else char for char in text)
    baseline = float(look.get("baseline", "0").rstrip("%"))
    shift: Shift | None = "raised" if baseline > 0 else "lowered" if baseline else None
    struck = STRUCK if look.get("strike", "noStrike") != "noStrike" else None
    return Run(draft.signs(text, fonts.get(f"{A}latin", "")), False, shift, left_out or struck)


def choose_alternatives(root: Element) -> None:
    """Puts the first of each set of alternatives in the set's place. The others are for older programs."""
    for alternatives in [*root.iter(f"{MC}AlternateContent")]:
        parent, chosen = alternatives.getparent(), next(iter(alternatives), ())
        at = parent.index(alternatives)
        parent[at : at + 1] = [*chosen]
