"""Word's automatic numbering: "第三条" or "4.2" is often nowhere in a paragraph's text."""

import re
from collections import defaultdict
from typing import NamedTuple

from lxml.etree import _Element as Element

from streams.reading.draft import Draft
from streams.reading.list_labels import COUNTINGS, UNKNOWN_COUNTING, bullet
from streams.reading.office.word.styles import Styles, W, value

_COUNTINGS = {
    **{name: name for name in ("none", "decimal", "ordinal")},
    "decimalHalfWidth": "decimal",
    "decimalZero": "decimal-leading-zero",
    **dict.fromkeys(("decimalFullWidth", "decimalFullWidth2"), "fullwidth-decimal"),
    **dict.fromkeys(("decimalEnclosedCircle", "decimalEnclosedCircleChinese"), "circled-decimal"),
    "decimalEnclosedParen": "bracketed-decimal",
    "decimalEnclosedFullstop": "dotted-decimal",
    "upperLetter": "upper-doubled",
    "lowerLetter": "lower-doubled",
    "upperRoman": "upper-roman",
    "lowerRoman": "lower-roman",
    "russianLower": "lower-russian",
    "cardinalText": "words",
    "ordinalText": "ordinal-words",
    **dict.fromkeys(("chineseCounting", "chineseCountingThousand", "japaneseCounting"), "cjk-ideographic"),
    **dict.fromkeys(("taiwaneseCounting", "taiwaneseCountingThousand", "ideographDigital"), "cjk-ideographic"),
    "ideographEnclosedCircle": "bracketed-chinese",
    "chineseLegalSimplified": "simp-chinese-formal",
    "ideographLegalTraditional": "trad-chinese-formal",
    "ideographTraditional": "cjk-heavenly-stem",
    "ideographZodiac": "cjk-earthly-branch",
    **dict.fromkeys(("aiueo", "aiueoFullWidth"), "katakana"),
    **dict.fromkeys(("iroha", "irohaFullWidth"), "katakana-iroha"),
    "ganada": "hangul",
}


class _Level(NamedTuple):
    start: int = 1
    format: str = "decimal"
    pattern: str = ""
    style_id: str | None = None
    all_decimal: bool = False
    restarts: bool = True
    """False for articles that count on through the chapters."""
    font: str = ""


def _levels(parent: Element) -> dict[int, _Level]:
    return {
        int(level.get(f"{W}ilvl", 0)): _Level(
            int(value(level, "start") or 1),
            value(level, "numFmt") or "decimal",
            value(level, "lvlText") or "",
            value(level, "pStyle"),
            value(level, "isLgl") == "1",
            value(level, "lvlRestart") != "0",
            next((fonts.get(f"{W}ascii", "") for fonts in level.iter(f"{W}rFonts")), ""),
        )
        for level in parent.iter(f"{W}lvl")
    }


class _List(NamedTuple):
    levels: dict[int, _Level]
    counts: dict[int, int]
    """Shared by all lists of one definition, which go on from each other."""
    restarts: dict[int, int]
    """Each is used once."""


class Numbering:
    """Counts as Word does, so ask for each paragraph's label once, in order."""

    def __init__(self, numbering: Element | None, styles: Styles, draft: Draft) -> None:
        self._styles, self._draft = styles, draft
        self._lists: dict[str | None, _List] = {}
        if numbering is None:
            return
        definitions = {each.get(f"{W}abstractNumId"): each for each in numbering.iter(f"{W}abstractNum")}
        by_style = {value(each, "styleLink"): each for each in definitions.values()}
        counts: dict[Element, dict[int, int]] = defaultdict(dict)
        for each in numbering.iter(f"{W}num"):
            if (definition := definitions.get(value(each, "abstractNumId"))) is None:
                continue
            definition = by_style.get(value(definition, "numStyleLink") or "", definition)
            restarts = {
                int(override.get(f"{W}ilvl", 0)): int(start)
                for override in each.iter(f"{W}lvlOverride")
                if (start := value(override, "startOverride"))
            }
            self._lists[each.get(f"{W}numId")] = _List(
                _levels(definition) | _levels(each), counts[definition], restarts
            )

    def label(self, paragraph: Element) -> str:
        """Empty if the paragraph has none."""
        if not (found := self._lists.get(self._styles.inherited(paragraph, "pPr/numPr/numId"))):
            return ""
        levels, counts, restarts = found
        style_id = value(paragraph, "pPr/pStyle")
        by_style = next((depth for depth, level in levels.items() if style_id and level.style_id == style_id), 0)
        depth = int(self._styles.inherited(paragraph, "pPr/numPr/ilvl") or by_style)
        if not (level := levels.get(depth)):
            return ""
        counts[depth] = restarts.pop(depth, counts.get(depth, level.start - 1) + 1)
        for other, each in levels.items():
            if other < depth:
                counts.setdefault(other, each.start)
            elif other > depth and each.restarts:
                counts.pop(other, None)

        def written(match: re.Match[str]) -> str:
            shown = levels.get(index := int(match[1]) - 1, _Level())
            if not (counting := _COUNTINGS.get("decimal" if level.all_decimal else shown.format)):
                self._draft.note(UNKNOWN_COUNTING)
            return COUNTINGS[counting or "decimal"](counts.get(index, shown.start))

        return (
            bullet(level.pattern, level.font)
            if level.format == "bullet"
            else re.sub(r"%([1-9])", written, level.pattern)
        )
