"""A word and the list of numbers behind it: "Articles 12 to 15 and 22", "paragraphs (b)(1) and (2)"."""

import re
from typing import NamedTuple

from msgspec.structs import replace

from streams.structure.citations.addresses import RECITAL, Address, Item
from streams.structure.clause_ids import ANNEX_WORDS, DIVISION_WORDS, division_at, number_at
from streams.structure.provisions.markers import readings

SPACE = r"[\s\u200e\u200f]{1,4}"
_GAP = r"[\s\u200e\u200f]{0,4}"
_CLAUSE_WORDS = {
    "Article": r"articles?|arts?\.?",
    "Artikel": r"artikel[ns]?",
    "Section": r"sections?|secs?\.?|(?<![.'’])ss?\.|(?<![.'’])ss?(?= ?\d)",
    "Clause": r"clauses?|cl\.",
    "Rule": r"rules?",
    "Regulation": r"regulations?|regs?\.",
}
_LOWER_WORDS = r"(?:sub-?)?(?:para(?:graph)?s?\.?|sections?|clauses?|rules?)|points?|items?|lit\.|absatz|abs\."
_HEADING_WORDS = "|".join(word for word in (*ANNEX_WORDS, *DIVISION_WORDS) if word != "section")
_ORDINAL = r"(?:first|second|third|fourth|fifth|last)"
_UNIT = re.compile(
    "(?i:"
    + "".join(f"(?P<{style}>{forms})|" for style, forms in _CLAUSE_WORDS.items())
    + rf"(?P<recital>recitals?)|(?P<heading>(?:{_HEADING_WORDS})(?:es|s)?)|(?P<lower>{_LOWER_WORDS}))"
    rf"(?![A-Za-z]){_GAP}|(?P<sign>§§?){_GAP}"
)
_COUNTED = rf"{SPACE}(?:(?:sub)?paragraph|sentence|indent)s?"
_UNNUMBERED = re.compile(
    rf"(?i:(?:the{SPACE})?{_ORDINAL}(?:(?:{_COUNTED})?{SPACE}(?:and|or){SPACE}(?:the{SPACE})?{_ORDINAL})?{_COUNTED})"
)
_LABEL = r"\d{1,3}[A-Za-z]{0,2}|[a-z]{1,2}|[ivxl]{3,6}|[A-Z]{1,2}|[IVXL]{3,6}"
_PART = re.compile(rf"\u200e?(?:\.| ?)\u200e?\(\u200e?(?!EU|EC|OJ)({_LABEL})\)|\.([a-z])(?![\w.])")
_OPEN_LABEL = re.compile(r"(\d{1,3}(?:\.\d{1,3}){0,4}[A-Za-z]?)(?![\w/%]|[.,]\d)")
_OPEN_LETTER = re.compile(r"([a-z])(?:\)|(?![\w’']| [a-z]{3}))")
_JOINT = re.compile(
    rf"(?P<range>,?{SPACE}(?:to|through|thru){SPACE}|{_GAP}[–—-]{_GAP})"
    rf"|(?P<word>,?{SPACE}(?:and/or|and|or|nor){SPACE})|,{_GAP}"
)
_QUANTITY = re.compile(
    r" ?(?:%|(?:per|times|million|billion|(?:business |working |calendar )?(?:hour|day|week|month|year)s?"
    r"|U\.?S\.?C|C\.?F\.?R|FR|Stat|January|February|March|April|May|June|July|August|September|October|November"
    r"|December)\b)"
)
_YEAR = re.compile(r"(?:19|20)\d\d")
MOST_ITEMS = 60
HEADING, CLAUSE, LOWER = 0, 1, 2


class Group(NamedTuple):
    """A word and the numbers that follow it."""

    rank: int
    unit: str
    items: list[Item]
    end_pos: int


def group_at(text: str, position: int, end: int, style: str | None) -> Group | None:
    if style is not None:
        unit, word, is_plural, start = style.lower(), "", False, position
    elif match := _UNIT.match(text, position, end):
        word, start = match[0].strip().rstrip("\u200e"), match.end()
        is_plural = word == "§§" or (word.rstrip(".").lower().endswith("s") and len(word) > 2)
        style = "§" if match["sign"] else next((each for each in _CLAUSE_WORDS if match[each]), None)
        unit = style.lower() if style else RECITAL if match["recital"] else word.lower().rstrip("s.").replace("-", "")
        if match["heading"]:
            unit = unit.removesuffix("e") if unit == "annexe" else unit
            return _listed(text, start, end, Group(HEADING, unit, [], start), None, is_plural)
    elif unnumbered := _UNNUMBERED.match(text, position, end):
        return Group(LOWER, "", [], unnumbered.end())
    else:
        return None
    if style is not None and text.startswith("(", start):  # "clause (ii)" is a part of a clause.
        style = None
    rank = CLAUSE if style is not None or unit == RECITAL else LOWER
    return _listed(text, start, end, Group(rank, unit, [], start), style, is_plural)


def _listed(text: str, position: int, end: int, group: Group, style: str | None, is_plural: bool) -> Group | None:
    if not (first := _item(text, position, end, group, style, is_plural)):
        return None
    items = [first]
    while len(items) < MOST_ITEMS and (joint := _JOINT.match(text, items[-1].end_pos, end)):
        before = items[-1].address
        if text.startswith("(", joint.end()) and group.unit != RECITAL:
            parts, stop = _parts(text, joint.end(), end)
            sibling = _sibling(before.parts, parts)
            item = Item(replace(before, parts=sibling), joint.end(), stop) if sibling else None
        else:
            item = _item(text, joint.end(), end, group, style, is_plural)
            if item and not _goes_on(text, before, item, is_plural or bool(joint["word"] or joint["range"])):
                break
        if not item:
            break
        items.append(item._replace(ends_range=bool(joint["range"])))
    return group._replace(items=items, end_pos=items[-1].end_pos)


def _goes_on(text: str, before: Address, item: Item, is_expected: bool) -> bool:
    """Whether a number behind a comma or an "and" is one more of the list."""
    after = item.address
    forms = [(each.head.rpartition(" ")[2] or each.parts[0]) for each in (before, after)]
    if ("." in forms[0]) != ("." in forms[1]) or forms[0][0].isdigit() != forms[1][0].isdigit():
        return False
    if _YEAR.fullmatch(forms[1]) and len(forms[0]) < 4:
        return False
    is_word = forms[1] in ("I", "A", "a") and re.match(r" (?!of|to|and|or)[a-z]", text[item.end_pos : item.end_pos + 5])
    is_listed = is_expected or "." in forms[1] or _JOINT.match(text, item.end_pos)
    return bool(is_listed) and not is_word and not is_quantity(text, item.end_pos)


def _item(text: str, position: int, end: int, group: Group, style: str | None, is_plural: bool) -> Item | None:
    if group.rank == HEADING:
        word = f"{group.unit} "
        found = division_at(word + text[position : min(position + 24, end)])
        if not found or not found.number:
            return None
        address, stop = Address.of_division(found), position + found.end_pos - len(word)
        if not found.is_annex:
            return Item(address, position, stop)
    elif style is not None:
        if not (clause := number_at(text, position, end, style, is_plural)):
            return None
        if style in ("Regulation", "Rule") and _YEAR.fullmatch(clause.id.key):  # The end of a title.
            return None
        address, stop = Address.of_clause(clause.id), clause.end_pos
    else:
        label = _OPEN_LABEL.match(text, position, end) or _OPEN_LETTER.match(text, position, end)
        parts, stop = _parts(text, label.end() if label else position, end)
        if not (parts := (label[1], *parts) if label else parts):
            return None
        if group.unit == RECITAL:
            return Item(Address(f"Recital {parts[0]}", RECITAL, parts[0].lower()), position, stop)
        return Item(Address(parts=parts), position, stop)
    parts, stop = _parts(text, stop, end)
    return Item(replace(address, parts=parts), position, stop)


def _parts(text: str, position: int, end: int) -> tuple[tuple[str, ...], int]:
    parts: list[str] = []
    while len(parts) < 10 and (match := _PART.match(text, position, end)):
        parts.append(match[1] or match[2])
        position = match.end()
    return tuple(parts), position


def _sibling(before: tuple[str, ...], parts: tuple[str, ...]) -> tuple[str, ...] | None:
    """In "(b)(2)(i) and (3)", the (3) takes the place of the marker that it follows most closely."""
    if not parts:
        return None
    gaps = [
        (abs(new.number - old.number) + 50 * (new.number < old.number + (len(parts) == 1)), -depth)
        for depth, label in enumerate(before)
        for old in readings(label)
        for new in readings(parts[0])
        if old.style == new.style
    ]
    return before[: -min(gaps)[1]] + parts if gaps else None


def is_quantity(text: str, position: int) -> bool:
    """Whether what follows a number here makes it an amount or a date."""
    return _QUANTITY.match(text, position) is not None
