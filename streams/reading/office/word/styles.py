"""What Word's styles add to a paragraph and to its runs."""

import re
from collections.abc import Iterator

from lxml.etree import _Element as Element

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
ON = ("1", "true", "on")

Properties = dict[str, str]
"""Of a run, by name: "b", "vertAlign". Its fonts are "ascii" and "hAnsi", and its shading is "fill"."""

_TOGGLES = ("b", "strike", "vanish")
"""Set by both a paragraph's style and a run's, each is off again."""


def value(element: Element | None, path: str) -> str | None:
    """The w:val at a path such as "pPr/pStyle". A switch that is present with no value is on."""
    for name in path.split("/"):
        element = None if element is None else next(element.iterchildren(W + name), None)
    return None if element is None else element.get(f"{W}val", "1")


def fill_of(shading: Element) -> str:
    """The colour behind the text: six hexadecimal digits, "auto" for none, or "" for a pattern."""
    match shading.get(f"{W}val", "clear"):
        case "clear" | "nil":
            return shading.get(f"{W}fill", "auto")
        case "solid":
            return shading.get(f"{W}color", "auto").replace("auto", "000000")
    return ""


def own_properties(holder: Element | None) -> Properties:
    found: Properties = {}
    for each in () if holder is None else next(holder.iterchildren(f"{W}rPr"), ()):
        match name := each.tag.removeprefix(W):
            case "rFonts":
                for script in ("ascii", "hAnsi"):
                    if font := each.get(f"{W}{script}Theme") or each.get(W + script):
                        found[script] = font
            case "shd":
                found["fill"] = fill_of(each)
            case _:
                found[name] = each.get(f"{W}val", "1")
    return found


class Styles:
    def __init__(self, styles: Element | None) -> None:
        listed = [] if styles is None else styles.findall(f"{W}style")
        self._by_id = {style.get(f"{W}styleId"): style for style in listed}
        usual = (each for each in listed if each.get(f"{W}type") == "paragraph" and each.get(f"{W}default") in ON)
        self._usual = next((style.get(f"{W}styleId") for style in usual), None)
        self._defaults = own_properties(None if styles is None else styles.find(f"{W}docDefaults/{W}rPrDefault"))
        self._combined: dict[tuple[str | None, str | None], Properties] = {}
        self._values: dict[tuple[str | None, str], str | None] = {}

    def lineage(self, style_id: str | None) -> Iterator[Element]:
        """The style, then those that it is based on."""
        seen = set()
        while style_id in self._by_id and style_id not in seen:
            seen.add(style_id)
            yield self._by_id[style_id]
            style_id = value(self._by_id[style_id], "basedOn")

    def style_of(self, paragraph: Element) -> str | None:
        return value(paragraph, "pPr/pStyle") or self._usual

    def _styled(self, style_id: str | None, path: str) -> str | None:
        if (style_id, path) not in self._values:
            values = (value(style, path) for style in self.lineage(style_id))
            self._values[style_id, path] = next((each for each in values if each is not None), None)
        return self._values[style_id, path]

    def inherited(self, paragraph: Element, path: str) -> str | None:
        return value(paragraph, path) or self._styled(self.style_of(paragraph), path)

    def heading_level(self, paragraph: Element) -> int:
        """0 for body text."""
        name = self._styled(self.style_of(paragraph), "name") or ""
        if named := re.fullmatch(r"heading ([1-9])|title", name.lower()):
            return int(named[1] or 1)
        return (int(self.inherited(paragraph, "pPr/outlineLvl") or 9) + 1) % 10

    def properties(self, holder: Element | None, paragraph_style: str | None) -> Properties:
        """Of a run, or of the paragraph's mark if `holder` is its pPr."""
        own = own_properties(holder)
        if (key := (paragraph_style, own.get("rStyle"))) not in self._combined:
            outer, inner = (
                {
                    name: each
                    for style in [*self.lineage(style_id)][::-1]
                    for name, each in own_properties(style).items()
                }
                for style_id in key
            )
            toggled = {name: "0" for name in _TOGGLES if outer.get(name) in ON and inner.get(name) in ON}
            self._combined[key] = self._defaults | outer | inner | toggled
        return self._combined[key] | own

    def background(self, paragraph: Element) -> str:
        """As `fill_of`, from the paragraph or its table. It is "" in a text box, and in a table whose style shades."""
        for holder in (paragraph, *self.lineage(self.style_of(paragraph)), *paragraph.iterancestors()):
            if holder.tag == f"{W}txbxContent":
                return ""
            for path in ("pPr", "tcPr", "tblPrEx", "tblPr"):
                if (shading := holder.find(f"{W}{path}/{W}shd")) is not None and fill_of(shading) != "auto":
                    return fill_of(shading)
            table_styles = self.lineage(value(holder, "tblPr/tblStyle")) if holder.tag == f"{W}tbl" else ()
            if any(style.find(f".//{W}shd") is not None for style in table_styles):
                return ""
        return "auto"
