"""How an element's text looks, from its tag, its style and those of its ancestors."""

from typing import Any, NamedTuple

from lxml.etree import _Element as Element
from tinycss2.color3 import parse_color

from streams.reading.notices import HIDDEN, STRUCK
from streams.reading.runs import Shift
from streams.reading.web.css import Style, keywords

Colour = tuple[float, ...]

WHITE = (1.0, 1.0, 1.0, 1.0)
_SHIFTS: dict[str, Shift] = {"sup": "raised", "super": "raised", "sub": "lowered"}
_LIST_TYPES = {"1": "decimal", "a": "lower-alpha", "A": "upper-alpha", "i": "lower-roman", "I": "upper-roman"}
_NO_LIST_TYPES = ("inside", "outside", "inherit", "initial", "unset", "revert")
_TINY = 2
"""In pixels or points."""
_OFF_SCREEN = -999


class Look(NamedTuple):
    bold: bool = False
    shift: Shift | None = None
    font: str = ""
    list_type: str = "disc"
    struck: bool = False
    removed: bool = False
    """It takes no room on the page, and no number in a list."""
    faded: bool = False
    """Clear or off the screen, which no descendant can undo."""
    invisible: bool = False
    tiny: bool = False
    colour: Colour | None = (0.0, 0.0, 0.0, 1.0)
    background: Colour | None = None
    """None where it is a picture or is not known."""

    @property
    def left_out(self) -> str | None:
        blends = self.colour is not None and (self.colour == self.background or not self.colour[3])
        if self.removed or self.faded or self.invisible or self.tiny or (blends and self.background):
            return HIDDEN
        return STRUCK if self.struck else None


def look_of(element: Element, style: Style, parent: Look) -> Look:
    look = _by_tag(element, parent)
    display = keywords(style, "display")
    if display == ["none"] or (not display and "hidden" in element.attrib):
        look = look._replace(removed=True)
    return _by_style(style, look, parent) if style else look


def _by_tag(element: Element, look: Look) -> Look:
    match element.tag:
        case "b" | "strong":
            look = look._replace(bold=True)
        case "sup" | "sub":
            look = look._replace(shift=_SHIFTS[element.tag])
        case "s" | "strike" | "del":
            look = look._replace(struck=True)
        case "ol" | "ul" | "li":
            usual = {"ol": "decimal", "ul": "disc"}.get(element.tag, look.list_type)
            look = look._replace(list_type=_LIST_TYPES.get(element.get("type", ""), usual))
        case "a" if "href" in element.attrib:
            look = look._replace(colour=None)
        case "font":
            look = look._replace(font=element.get("face", look.font).partition(",")[0])
    if colour := element.get({"font": "color", "body": "text"}.get(element.tag, "_")):
        look = look._replace(colour=_colour(colour))
    if "bgcolor" in element.attrib or "background" in element.attrib:
        look = look._replace(background=None if element.get("background") else _colour(element.get("bgcolor", "")))
    return look


def _by_style(style: Style, look: Look, parent: Look) -> Look:
    changes: dict[str, Any] = {}
    if visibility := keywords(style, "visibility"):
        changes["invisible"] = visibility[0] in ("hidden", "collapse")
    is_placed = keywords(style, "position") in (["absolute"], ["fixed"])
    offsets = ("text-indent", "left", "top") if is_placed else ("text-indent",)
    if _amount(style, "opacity") == 0 or any((_amount(style, name) or 0) <= _OFF_SCREEN for name in offsets):
        changes["faded"] = True
    if size := style.get("font-size"):
        amount, unit = _amount(style, "font-size"), getattr(size[0], "lower_unit", "")
        is_relative = unit == "em" or size[0].type == "percentage"
        changes["tiny"] = amount == 0 or (parent.tiny if is_relative else unit in ("px", "pt") and amount < _TINY)
    if "line-through" in keywords(style, "text-decoration-line"):
        changes["struck"] = True
    if shift := _SHIFTS.get("".join(keywords(style, "vertical-align"))):
        changes["shift"] = shift
    if family := style.get("font-family"):
        names = "".join(str(getattr(token, "value", "")) for token in family)
        changes["font"] = names.partition(",")[0]
    if types := [each for each in keywords(style, "list-style-type") if each not in _NO_LIST_TYPES]:
        changes["list_type"] = types[0]
    if (colour := style.get("color")) and keywords(style, "color") != ["inherit"]:
        changes["colour"] = _colour(colour[0])
    if is_placed or "background-image" in style or "before:background" in style:
        changes["background"] = None
    elif (paint := style.get("background")) and keywords(style, "background") not in (["none"], ["transparent"]):
        solid = _colour(paint[0]) if len(paint) == 1 else None
        changes["background"] = solid if solid and solid[3] == 1 else None
    return look._replace(**changes)


def _amount(style: Style, name: str) -> Any:
    return next((token.value for token in style.get(name, ()) if hasattr(token, "int_value")), None)


def _colour(token: Any) -> Colour | None:
    return tuple(colour) if isinstance(colour := parse_color(token), tuple) else None
