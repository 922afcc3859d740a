"""Citations in English: "points (a) to (c) of Article 6(1)", "§§ 164.502(a) and 164.512", "s. 12(3)(a)"."""

import re

from msgspec.structs import replace

from streams.structure.citations.addresses import Address, Anchor, Item, Phrase
from streams.structure.citations.english_lists import CLAUSE, HEADING, LOWER, MOST_ITEMS, SPACE, Group, group_at
from streams.structure.clause_ids import ANNEX_WORDS
from streams.text.lazy import lazy

BEGINS = (
    r"(?i:art(?:i|s?\b|\d)|s(?:ec|ub-?[pscr]|ched|s?\.|s? ?\d)|cl(?:au|\.)|rule|reg(?:ul|s?\b)|recital|par(?:a|ts? )"
    r"|pre(?:ced|vio)|point|item|chapter|title|annex|appendi|exhibit|attachm|book |division)"
)
"""How every word that opens a citation begins."""

_OUTWARD = re.compile(rf"(?:{SPACE}\([^()\n]{{4,80}}\))?,?{SPACE}(?:of|(?P<loose>in|to)){SPACE}(?:the{SPACE})?")
_INWARD = re.compile(rf",?{SPACE}")
_NEXT_CHAIN = re.compile(rf"(?:,?{SPACE}(?:and/or|and|or|(?P<range>to|through))|,){SPACE}(?:in{SPACE})?")
_ANCHOR = lazy(
    rf",?{SPACE}(?:of{SPACE}(?i:(?:this|the present){SPACE}(?:(?P<clause>article|section|clause|rule|regulation(?-i:"
    r"(?<=regulation))|annex|schedule)|(?P<paragraph>(?:sub-?)?(?:paragraph|section)|point)|(?P<definition>definition))"
    rf"|(?:that|the same|the said|such){SPACE}(?P<cited>article|section|clause|rule|annex|schedule|paragraph))\b"
    rf"|of{SPACE}(?:this|these|the present){SPACE}(?:[A-Z]\w{{1,20}} ){{0,3}}\w{{1,20}}|here(?:of|to)\b)"
)
_OF_DEFINITION = re.compile(r",? of the definition of (?:the term )?[“\"‘']?(?=([\w -]{1,80}))")
_BEFORE = re.compile(r"(?:preceding|previous) (?i:article|section|clause|(?P<paragraph>paragraph|subsection))\b")


def phrase_at(text: str, position: int, end: int, style: str | None = None) -> Phrase | None:
    """The citations that start exactly here. With a `style`, the first number needs no word before it."""
    if before := _BEFORE.match(text, position, end):
        anchor: Anchor = "paragraphs before" if before["paragraph"] else "clauses before"
        return Phrase(*before.span(), [Item(Address(), *before.span())], anchor)
    if not (found := _chain(text, position, end, style)):
        return None
    # In "Article 5 and Article 7 of that Directive", the law is that of both.
    while not found.anchor and len(found.items) < MOST_ITEMS and (joint := _NEXT_CHAIN.match(text, found.end_pos, end)):
        more = _chain(text, joint.end(), end, None)
        if not more or bool(more.items[0].address.head) != bool(found.items[0].address.head):
            break
        if not found.items[0].address.head and (more.unit != found.unit or more.anchor == "cited"):
            break
        is_range = bool(joint["range"]) and more.items[0].address.word == found.items[-1].address.word
        items = [*found.items, more.items[0]._replace(ends_range=is_range), *more.items[1:]]
        found = more._replace(start_pos=position, items=items)
    return found


def _chain(text: str, position: int, end: int, style: str | None) -> Phrase | None:
    """Groups that narrow one another: "point (a) of Article 6(1)", "Article 6(1), point (a)"."""
    if not (group := group_at(text, position, end, style)):
        return None
    while True:
        link = _OUTWARD.match(text, group.end_pos, end)
        outer = link and group_at(text, link.end(), end, None)
        if link and outer and _is_around(outer, group, bool(link["loose"])):
            group = _joined(_narrowed(text, outer, end), group)
        elif (narrowed := _narrowed(text, group, end)) is not group:
            group = narrowed
        else:
            break
    if not group.items:
        return None
    if group.rank == LOWER and (defined := _OF_DEFINITION.match(text, group.end_pos, end)):
        return Phrase(position, group.end_pos, group.items, "definition", group.unit, term=defined[1])
    if not (match := _ANCHOR.match(text, group.end_pos, end)):
        return Phrase(position, group.end_pos, group.items, "", group.unit)
    anchors: tuple[Anchor, ...] = ("clause", "paragraph", "definition", "cited")
    named = [each for each in anchors if match[each] and (group.rank == LOWER or each == "cited")]
    return Phrase(position, match.end(), group.items, named[0] if named else "law", group.unit)


def _is_around(outer: Group, inner: Group, is_loose: bool) -> bool:
    """After "in" or "to", only an annex holds what stands before: "Part 2 of" but "paragraph 1 to Article 5"."""
    if is_loose:
        return bool(outer.items) and outer.items[0].address.word in ANNEX_WORDS and inner.rank != CLAUSE
    return outer.rank < inner.rank or outer.rank == inner.rank != CLAUSE


def _narrowed(text: str, group: Group, end: int) -> Group:
    while group.items and (comma := _INWARD.match(text, group.end_pos, end)):
        inner = group_at(text, comma.end(), end, None)
        if not inner or inner.unit == group.unit:
            break
        is_below = inner.rank == LOWER or (group.rank == HEADING and inner.unit in ("section", "subpart", "chapter"))
        if inner.unit == "part" and group.items[-1].address.word in ANNEX_WORDS:
            is_below = True
        after = _OUTWARD.match(text, inner.end_pos, end)
        has_own = after and not after["loose"] and group_at(text, after.end(), end, None)
        anchor = _ANCHOR.match(text, inner.end_pos, end)
        if not is_below or has_own or (anchor and anchor["clause"]):
            break
        last = _joined(group._replace(items=group.items[-1:]), inner)
        group = last._replace(items=[*group.items[:-1], *last.items], unit=group.unit if group.rank else last.unit)
    return group


def _joined(outer: Group, inner: Group) -> Group:
    end = max(outer.end_pos, inner.end_pos)
    if not (outer.items and inner.items):  # "The first subparagraph" has no number, and so is in no pinpoint.
        return (outer if outer.items else inner)._replace(end_pos=end)
    items = [
        item._replace(address=_inside(around.address, item.address))
        for around in outer.items[:MOST_ITEMS]
        for item in inner.items
    ]
    rank = inner.rank if inner.rank == CLAUSE and outer.items[0].address.word not in ANNEX_WORDS else outer.rank
    return Group(rank, outer.unit, items[: 4 * MOST_ITEMS], end)


def _inside(outer: Address, inner: Address) -> Address:
    if not inner.head:
        return replace(outer, parts=outer.parts + inner.parts)
    if outer.word in ANNEX_WORDS:  # Its parts and sections are no provisions.
        return outer
    if inner.is_clause and inner.word != "section":
        return inner
    return replace(inner, within=_inside(outer, inner.within) if inner.within else outer)
