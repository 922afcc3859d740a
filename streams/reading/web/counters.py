"""The numbers and words that a browser puts before an element: list labels, and the `content` of a style."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from lxml.etree import _Element as Element

from streams.reading.draft import Draft
from streams.reading.list_labels import BULLET, COUNTINGS, UNKNOWN_COUNTING
from streams.reading.web.css import Style

_ITEM = "list-item"
_BULLETS = ("disc", "circle", "square", "disclosure-open", "disclosure-closed")
_ICON = re.compile("[\ue000-\uf8ff]")


@dataclass
class _Counter:
    value: int
    scope: Element | None
    """It lasts until this element ends."""


def number(element: Element, attribute: str, default: int = 1) -> int:
    value = element.get(attribute, "").strip()
    return int(value) if value.isdecimal() and len(value) < 7 else default


class Counters:
    """Tell it of each element that is on the page, in order."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._nested: dict[str, list[_Counter]] = defaultdict(list)

    def enter(self, element: Element, style: Style) -> None:
        if element.tag in ("ol", "ul"):
            is_reversed = "reversed" in element.attrib
            first = number(element, "start", len(element.findall("li")) if is_reversed else 1)
            self._nested[_ITEM].append(_Counter(first + (1 if is_reversed else -1), element))
        elif element.tag == "li":
            counter = self._innermost(_ITEM, element)
            step = -1 if "reversed" in element.getparent().attrib else 1
            counter.value = number(element, "value", counter.value + step)
        for prefix in ("", "before:") if style else ():
            for name, value in _pairs(style.get(f"{prefix}counter-reset", []), 0):
                if self._nested[name] and self._nested[name][-1].scope is element.getparent():
                    self._nested[name].pop()
                self._nested[name].append(_Counter(value, element.getparent()))
            for name, value in _pairs(style.get(f"{prefix}counter-increment", []), 1):
                self._innermost(name, element).value += value

    def leave(self, element: Element) -> None:
        for nested in self._nested.values():
            while nested and nested[-1].scope is element:
                nested.pop()

    def _innermost(self, name: str, element: Element) -> _Counter:
        if not self._nested[name]:
            self._nested[name].append(_Counter(0, element.getparent()))
        return self._nested[name][-1]

    def label(self, item: Element, style: Style, list_type: str) -> str:
        if "marker:content" in style:
            return self.content(item, style["marker:content"])
        if list_type in _BULLETS:
            return BULLET
        written = self._written(self._innermost(_ITEM, item).value, list_type)
        return written and written + ("、" if "chinese" in list_type or list_type.startswith("cjk") else ".")

    def content(self, element: Element, tokens: list[Any]) -> str:
        parts = []
        for token in tokens:
            if token.type == "string":
                parts.append(_ICON.sub("", token.value))
            elif token.type == "function":
                names = [each.value for each in token.arguments if each.type == "ident"]
                if names and token.lower_name == "attr":
                    parts.append(element.get(names[0], ""))
                elif names and token.lower_name in ("counter", "counters"):
                    innermost = self._innermost(names[0], element)
                    shown = self._nested[names[0]] if token.lower_name == "counters" else [innermost]
                    between = "".join(each.value for each in token.arguments if each.type == "string")
                    parts.append(between.join(self._written(each.value, [*names, "decimal"][1]) for each in shown))
        return "".join(parts)

    def _written(self, value: int, list_type: str) -> str:
        if list_type not in COUNTINGS:
            self._draft.note(UNKNOWN_COUNTING)
        return COUNTINGS.get(list_type, str)(value)


def _pairs(tokens: list[Any], default: int) -> Iterator[tuple[str, int]]:
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        if token.type == "ident" and token.lower_value not in ("none", _ITEM):
            value = getattr(following, "int_value", None)
            yield token.value, default if value is None else value
