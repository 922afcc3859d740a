"""Citations in English: "points (a) to (c) of Article 6(1)", "§§ 164.502(a) and 164.512", "s. 12(3)(a)"."""

import re
from typing import NamedTuple

from msgspec.structs import replace

from streams.structure.citations.addresses import RECITAL, Address, Anchor, Item, Phrase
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
BEGINS = (
    r"(?i:art(?:i|s?\b|\d)|s(?:ec|ub-?[pscr]|ched|s?\.|s? ?\d)|cl(?:au|\.)|rule|reg(?:ul|s?\b)|recital|par(?:a|ts? )"
    r"|pre(?:ced|vio)|point|item|chapter|title|annex|appendi|exhibit|attachm|book |division)"
)
"""How every word that opens a citation begins."""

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
_OUTWARD = re.compile(rf"(?:{SPACE}\([^()\n]{{4,80}}\))?,?{SPACE}(?:of|(?P<loose>in|to)){SPACE}(?:the{SPACE})?")
_INWARD = re.compile(rf",?{SPACE}")
_NEXT_CHAIN = re.compile(rf"(?:,?{SPACE}(?:and/or|and|or|(?P<range>to|through))|,){SPACE}(?:in{SPACE})?")
_ANCHOR = re.compile(
    rf",?{SPACE}(?:of{SPACE}(?i:(?:this|the present){SPACE}(?:(?P<clause>article|section|clause|rule|regulation(?-i:"
    r"(?<=regulation))|annex|schedule)|(?P<paragraph>(?:sub-?)?(?:paragraph|section)|point)|(?P<definition>definition))"
    rf"|(?:that|the same|the said|such){SPACE}(?P<cited>article|section|clause|rule|annex|schedule|paragraph))\b"
    rf"|of{SPACE}(?:this|these|the present){SPACE}(?:[A-Z]\w{{1,20}} ){{0,3}}\w{{1,20}}|here(?:of|to)\b)"
)
_OF_DEFINITION = re.compile(r",? of the definition of (?:the term )?[“\"‘']?(?=([\w -]{1,80}))")
_BEFORE = re.compile(r"(?:preceding|previous) (?i:article|section|clause|(?P<paragraph>paragraph|subsection))\b")
_YEAR = re.compile(r"(?:19|20)\d\d")
_MOST_ITEMS = 60
_HEADING, _CLAUSE, _LOWER = 0, 1, 2


class _Group(NamedTuple):
    """A word and the numbers that follow it."""

    rank: int
    unit: str
    items: list[Item]
    end_pos: int


def phrase_at(text: str, position: int, end: int, style: str | None = None) -> Phrase | None:
    """The citations that start exactly here. With a `style`, the first number needs no word before it."""
    if before := _BEFORE.match(text, position, end):
        anchor: Anchor = "paragraphs before" if before["paragraph"] else "clauses before"
        return Phrase(*before.span(), [Item(Address(), *before.span())], anchor)
    if not (found := _chain(text, position, end, style)):
        return None
    # In "Article 5 and Article 7 of that Directive", the law is that of both.
    while (
        not found.anchor and len(found.items) < _MOST_ITEMS and (joint := _NEXT_CHAIN.match(text, found.end_pos, end))
    ):
        more = _chain(text, joint.end(), end, None)
        if not more or bool(more.items[0].address.head) != bool(found.items[0].address.head):
            break
        if not found.items[0].address.head and (more.unit != found.unit or more.anchor == "cited"):
            break
        is_range = bool(joint["range"]) and more.items[0].address.word == found.items[-1].address.word
        items = [*found.items, more.items[0]._replace(ends_range=is_range), *more.items[1:]]
        found = more._replace(start_pos=position, items=items)
    return found


def is_quantity(text: str, position: int) -> bool:
    """Whether what follows a number here makes it an amount or a date."""
    return _QUANTITY.match(text, position) is not None


def _chain(text: str, position: int, end: int, style: str | None) -> Phrase | None:
    """Groups that narrow one another: "point (a) of Article 6(1)", "Article 6(1), point (a)"."""
    if not (group := _group(text, position, end, style)):
        return None
    while True:
        link = _OUTWARD.match(text, group.end_pos, end)
        outer = link and _group(text, link.end(), end, None)
        if link and outer and _is_around(outer, group, bool(link["loose"])):
            group = _joined(_narrowed(text, outer, end), group)
        elif (narrowed := _narrowed(text, group, end)) is not group:
            group = narrowed
        else:
            break
    if not group.items:
        return None
    if group.rank == _LOWER and (defined := _OF_DEFINITION.match(text, group.end_pos, end)):
        return Phrase(position, group.end_pos, group.items, "definition", group.unit, term=defined[1])
    if not (match := _ANCHOR.match(text, group.end_pos, end)):
        return Phrase(position, group.end_pos, group.items, "", group.unit)
    anchors: tuple[Anchor, ...] = ("clause", "paragraph", "definition", "cited")
    named = [each for each in anchors if match[each] and (group.rank == _LOWER or each == "cited")]
    return Phrase(position, match.end(), group.items, named[0] if named else "law", group.unit)


def _is_around(outer: _Group, inner: _Group, is_loose: bool) -> bool:
    """After "in" or "to", only an annex holds what stands before: "Part 2 of" but "paragraph 1 to Article 5"."""
    if is_loose:
        return bool(outer.items) and outer.items[0].address.word in ANNEX_WORDS and inner.rank != _CLAUSE
    return outer.rank < inner.rank or outer.rank == inner.rank != _CLAUSE


def _narrowed(text: str, group: _Group, end: int) -> _Group:
    while group.items and (comma := _INWARD.match(text, group.end_pos, end)):
        inner = _group(text, comma.end(), end, None)
        if not inner or inner.unit == group.unit:
            break
        is_below = inner.rank == _LOWER or (group.rank == _HEADING and inner.unit in ("section", "subpart", "chapter"))
        if inner.unit == "part" and group.items[-1].address.word in ANNEX_WORDS:
            is_below = True
        after = _OUTWARD.match(text, inner.end_pos, end)
        has_own = after and not after["loose"] and _group(text, after.end(), end, None)
        anchor = _ANCHOR.match(text, inner.end_pos, end)
        if not is_below or has_own or (anchor and anchor["clause"]):
            break
        last = _joined(group._replace(items=group.items[-1:]), inner)
        group = last._replace(items=[*group.items[:-1], *last.items], unit=group.unit if group.rank else last.unit)
    return group


def _joined(outer: _Group, inner: _Group) -> _Group:
    end = max(outer.end_pos, inner.end_pos)
    if not (outer.items and inner.items):  # "The first subparagraph" has no number, and so is in no pinpoint.
        return (outer if outer.items else inner)._replace(end_pos=end)
    items = [
        item._replace(address=_inside(around.address, item.address))
        for around in outer.items[:_MOST_ITEMS]
        for item in inner.items
    ]
    rank = inner.rank if inner.rank == _CLAUSE and outer.items[0].address.word not in ANNEX_WORDS else outer.rank
    return _Group(rank, outer.unit, items[: 4 * _MOST_ITEMS], end)


def _inside(outer: Address, inner: Address) -> Address:
    if not inner.head:
        return replace(outer, parts=outer.parts + inner.parts)
    if outer.word in ANNEX_WORDS:  # Its parts and sections are no provisions.
        return outer
    if inner.is_clause and inner.word != "section":
        return inner
    return replace(inner, within=_inside(outer, inner.within) if inner.within else outer)


def _group(text: str, position: int, end: int, style: str | None) -> _Group | None:
    if style is not None:
        unit, word, is_plural, start = style.lower(), "", False, position
    elif match := _UNIT.match(text, position, end):
        word, start = match[0].strip().rstrip("\u200e"), match.end()
        is_plural = word == "§§" or (word.rstrip(".").lower().endswith("s") and len(word) > 2)
        style = "§" if match["sign"] else next((each for each in _CLAUSE_WORDS if match[each]), None)
        unit = style.lower() if style else RECITAL if match["recital"] else word.lower().rstrip("s.").replace("-", "")
        if match["heading"]:
            unit = unit.removesuffix("e") if unit == "annexe" else unit
            return _listed(text, start, end, _Group(_HEADING, unit, [], start), None, is_plural)
    elif unnumbered := _UNNUMBERED.match(text, position, end):
        return _Group(_LOWER, "", [], unnumbered.end())
    else:
        return None
    if style is not None and text.startswith("(", start):  # "clause (ii)" is a part of a clause.
        style = None
    rank = _CLAUSE if style is not None or unit == RECITAL else _LOWER
    return _listed(text, start, end, _Group(rank, unit, [], start), style, is_plural)


def _listed(text: str, position: int, end: int, group: _Group, style: str | None, is_plural: bool) -> _Group | None:
    if not (first := _item(text, position, end, group, style, is_plural)):
        return None
    items = [first]
    while len(items) < _MOST_ITEMS and (joint := _JOINT.match(text, items[-1].end_pos, end)):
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


def _item(text: str, position: int, end: int, group: _Group, style: str | None, is_plural: bool) -> Item | None:
    if group.rank == _HEADING:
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
