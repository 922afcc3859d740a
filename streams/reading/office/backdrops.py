"""The colour behind a shape on a slide, where it is certain."""

from typing import Any

from lxml.etree import _Element as Element

from streams.reading.office.objects import A, Backdrop
from streams.reading.office.package import Package

P = "{http://schemas.openxmlformats.org/presentationml/2006/main}"

_FILLS = [f"{A}{kind}Fill" for kind in ("solid", "grad", "blip", "patt", "grp")]


class Backdrops:
    def __init__(self, slide: Any, package: Package) -> None:
        layout = slide.slide_layout
        master = layout.slide_master
        theme = package.related_tree(master.part.partname.lstrip("/"), "theme")
        self._scheme = _scheme(theme, (slide, layout, master))
        self._painting = [shape for each in (slide, layout, master) for shape in each.shapes if _paints(shape.element)]
        grounds = (found for each in (slide, layout, master) for found in each.element.iterfind(f"{P}cSld/{P}bg/*"))
        ground = next(grounds, None)
        if ground is not None and ground.get("idx") != "1001":  # That is the theme's first and plain background.
            ground = ground.find(f"{A}solidFill")
        self._ground = Backdrop(self._scheme).colour_of(ground)

    def behind(self, shape: Any) -> Backdrop:
        """For a shape that stands in no group."""
        plain = Backdrop(self._scheme)
        if _paints(shape.element):
            return plain._replace(colour=plain.colour_of(shape.element.find(f"{P}spPr/{A}solidFill")))
        # A placeholder takes its fill from the layout's, wherever it has been moved.
        if any(_overlap(shape, each) or (shape.is_placeholder and each.is_placeholder) for each in self._painting):
            return plain
        return plain._replace(colour=self._ground)


def _scheme(theme: Element | None, sheets: tuple[Any, ...]) -> dict[str, str]:
    """The theme's colours, also under the names that the slide, its layout or its master gives them."""
    entries = () if theme is None else theme.iterfind(f"{A}themeElements/{A}clrScheme/*/*")
    colours = {e.getparent().tag.removeprefix(A): (e.get("lastClr") or e.get("val", "")).upper() for e in entries}
    maps = (found.attrib for each in sheets for found in each.element.iter(f"{A}overrideClrMapping", f"{P}clrMap"))
    return colours | {name: colours[own] for name, own in next(maps, {}).items() if own in colours}


def _paints(shape: Element) -> bool:
    if shape.tag != f"{P}sp" or any(each.tag in _FILLS for each in shape.iterfind(f"{P}spPr/*")):
        return True
    is_styled = any(each.get("idx") != "0" for each in shape.iterfind(f"{P}style/{A}fillRef"))
    return is_styled and shape.find(f"{P}spPr/{A}noFill") is None


def _overlap(one: Any, other: Any) -> bool:
    """A shape that is turned, or whose place is not known, may be anywhere."""
    spans = [(one.left, one.width, other.left, other.width), (one.top, one.height, other.top, other.height)]
    if any(None in each for each in spans) or any(getattr(each, "rotation", 0) for each in (one, other)):
        return True
    return all(-size < start - theirs < their_size for start, size, theirs, their_size in spans)
