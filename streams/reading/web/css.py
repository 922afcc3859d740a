"""The cascade, for the few properties that change what a page says."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import cssselect2
import tinycss2
from lxml.etree import _Element as Element

Style = dict[str, list[Any]]
"""Each property's tokens. Those of a pseudo-element stand under a name such as "before:content"."""

_SHORTHANDS = {"text-decoration": "text-decoration-line", "list-style": "list-style-type"}
_SHORTHANDS |= {"background-color": "background"}
_WANTED = {
    *_SHORTHANDS.values(),
    *("display", "visibility", "opacity", "color", "background-image", "font-size", "font-family", "vertical-align"),
    *("position", "left", "top", "text-indent", "content", "counter-reset", "counter-increment"),
}
_WIDE_SCREEN = re.compile(r"(?:only )?(?:all|screen|\(min-width:[^()]*\))?(?: and \(min-width:[^()]*\))?")

_Declaration = tuple[str, list[Any], bool]


def _declarations(source: str | list[Any]) -> list[_Declaration]:
    return [
        (name, [token for token in each.value if token.type not in ("whitespace", "comment")], each.important)
        for each in tinycss2.parse_blocks_contents(source)
        if each.type == "declaration" and (name := _SHORTHANDS.get(each.lower_name, each.lower_name)) in _WANTED
    ]


def _is_for_screens(media: str) -> bool:
    return any(_WIDE_SCREEN.fullmatch(" ".join(query.lower().split())) for query in media.split(","))


def _rules(rules: Iterable[Any]) -> Iterator[Any]:
    for rule in rules:
        if rule.type == "qualified-rule":
            yield rule
        elif rule.type == "at-rule" and rule.content:
            is_shown = rule.lower_at_keyword == "media" and _is_for_screens(tinycss2.serialize(rule.prelude))
            if is_shown or rule.lower_at_keyword == "layer":
                yield from _rules(tinycss2.parse_rule_list(rule.content))


def _matcher(root: Element) -> Any:
    """None if no rule matters."""
    matcher, is_used = cssselect2.Matcher(), False
    for sheet in root.iter("style"):
        # What is for a browser without scripts, or is not yet on the page, does not count.
        if _is_for_screens(sheet.get("media", "")) and next(sheet.iterancestors("noscript", "template"), None) is None:
            for rule in _rules(tinycss2.parse_stylesheet(sheet.text or "")):
                try:
                    declarations = _declarations(rule.content)
                    for selector in cssselect2.compile_selector_list(rule.prelude) if declarations else ():
                        matcher.add_selector(selector, declarations)
                        is_used = True
                except cssselect2.SelectorError:
                    continue  # As a browser does.
    return matcher if is_used else None


def styles(root: Element) -> dict[Element, Style]:
    """What is declared for each element that has anything declared. Nothing is inherited yet."""
    found: dict[Element, list[_Declaration]] = {}
    if matcher := _matcher(root):
        for each in cssselect2.ElementWrapper.from_html_root(root).iter_subtree():
            each.ancestors  # noqa: B018 - Cached from the top down, it needs no deep recursion.
            for _, _, pseudo, declarations in matcher.match(each):
                named = [(f"{pseudo}:{name}" if pseudo else name, value, top) for name, value, top in declarations]
                found.setdefault(each.etree_element, []).extend(named)
    parsed: dict[str, list[_Declaration]] = {}
    for element in root.iterfind(".//*[@style]"):
        if (source := element.get("style")) not in parsed:
            parsed[source] = _declarations(source)
        found.setdefault(element, []).extend(parsed[source])
    return {
        element: {name: tokens for name, tokens, _ in sorted(declarations, key=lambda each: each[2])}
        for element, declarations in found.items()
        if declarations
    }


def keywords(style: Style, name: str) -> list[str]:
    return [token.lower_value for token in style.get(name, ()) if token.type == "ident"]
