"""OpenDocument's styles, and the labels that its lists and outline give."""

from collections.abc import Iterable

from lxml.etree import _Element as Element

from streams.reading.list_labels import COUNTINGS, bullet

OFFICE, STYLE, TEXT, TABLE, DRAW = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "style", "text", "table", "drawing")
)

Properties = dict[str, str]
"""By their names without a prefix: "font-weight"."""

_COUNTINGS = {"": "none", "1": "decimal", "01": "decimal-leading-zero", "１": "fullwidth-decimal", "1st": "ordinal"}
_COUNTINGS |= {"a": "lower-alpha", "A": "upper-alpha", "i": "lower-roman", "I": "upper-roman", "①": "circled-decimal"}
_COUNTINGS |= {"一": "cjk-ideographic", "壹": "simp-chinese-formal", "甲": "cjk-heavenly-stem", "ア": "katakana"}
_COUNTINGS |= {"子": "cjk-earthly-branch", "イ": "katakana-iroha", "One": "words", "First": "ordinal-words"}


def _own(style: Element) -> Properties:
    holders = [style, *(each for each in style if each.tag.endswith("-properties"))]
    return {name.rpartition("}")[2]: value for holder in holders for name, value in holder.items()}


class Styles:
    def __init__(self, roots: Iterable[Element]) -> None:
        self._styles: dict[tuple[str, str | None], Element] = {}
        self.lists: dict[str | None, dict[int, Element]] = {}
        """Each list style's levels, from 1. The outline's stand under None."""
        self._fonts: dict[str, str] = {}
        self._known: dict[tuple[str, str | None], Properties] = {}
        for root in roots:
            for each in root.iter(f"{STYLE}style", f"{STYLE}font-face", f"{TEXT}list-style", f"{TEXT}outline-style"):
                name = each.get(f"{STYLE}name")
                if each.tag == f"{STYLE}style":
                    self._styles[each.get(f"{STYLE}family"), name] = each
                elif each.tag == f"{STYLE}font-face":
                    self._fonts[name] = _own(each).get("font-family", name)
                else:
                    self.lists[name] = {int(level.get(f"{TEXT}level", 1)): level for level in each}
                    if each.tag == f"{TEXT}outline-style":
                        self.lists[None] = self.lists[name]

    def properties(self, family: str, name: str | None) -> Properties:
        if (family, name) not in self._known:
            self._known[family, name] = {}  # A style may be its own ancestor.
            if (style := self._styles.get((family, name))) is not None:
                own = _own(style)
                if "font-name" in own:
                    own["font-family"] = self._fonts.get(own["font-name"], own["font-name"])
                self._known[family, name] = self.properties(family, own.get("parent-style-name")) | own
        return self._known[family, name]


class Count:
    """Where one list, with those that go on from it, has got to on each level."""

    def __init__(self) -> None:
        self._counts: dict[int, int] = {}
        self.is_doubtful = False
        """Whether it has met a way of counting that is not known."""

    def next_label(self, levels: dict[int, Element], depth: int, start: str | None) -> str:
        if (level := levels.get(depth)) is None:
            return ""
        self._counts = {above: self._counts.get(above, _start(levels.get(above))) for above in range(1, depth)} | {
            depth: int(start) if start else self._counts.get(depth, _start(level) - 1) + 1
        }
        if level.tag in (f"{TEXT}list-level-style-bullet", f"{TEXT}list-level-style-image"):
            look = _own(level)
            return bullet(look.get("bullet-char", ""), look.get("font-family") or look.get("font-name", ""))
        numbers = {each: self._written(levels.get(each), count) for each, count in self._counts.items()}
        if pattern := _own(level).get("num-list-format"):
            parts = pattern.split("%")
            return "".join(
                numbers.get(int(part), "") if at % 2 and part.isdecimal() else part for at, part in enumerate(parts)
            )
        shown = filter(None, [*numbers.values()][-int(level.get(f"{TEXT}display-levels", 1)) :])
        return level.get(f"{STYLE}num-prefix", "") + ".".join(shown) + level.get(f"{STYLE}num-suffix", "")

    def _written(self, level: Element | None, count: int) -> str:
        look = {} if level is None else _own(level)
        counting = _COUNTINGS.get(look.get("num-format", "").partition(",")[0])
        self.is_doubtful |= counting is None
        if counting and look.get("num-letter-sync") == "true":
            counting = counting.replace("alpha", "doubled")
        return COUNTINGS[counting or "decimal"](count)


def _start(level: Element | None) -> int:
    return 1 if level is None else int(level.get(f"{TEXT}start-value", 1))
