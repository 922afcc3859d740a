"""Citations in Chinese: 第三十九条和第四十条第一项、第二项, 前两款, 本条第（一）至（三）项."""

import re
import unicodedata

from msgspec.structs import replace

from streams.structure.citations.addresses import Address, Anchor, Item, Phrase
from streams.structure.clause_ids import CHINESE_LEVELS, division_at, id_at
from streams.text.lazy import lazy
from streams.text.numerals import CHINESE, value_of

_GAP = r"\s{0,3}"
_NUMBER = rf"[(（]?{_GAP}(?:[{CHINESE}](?:\s?[{CHINESE}]){{0,7}}|\d{{1,4}}){_GAP}[)）]?"
_JOINT = rf"{_GAP}(?:(?P<range>[至到~～—-])|、|以及|或者|[和及与或]|[，,](?={_GAP}第)){_GAP}"
_ELIDED = lazy(rf"{_GAP}第?{_GAP}(?P<number>{_NUMBER}){_GAP}(?:(?P<level>[条條款项項目章节節编編])|(?={_JOINT}))")
_NEXT = re.compile(_JOINT)
_RELATIVE = lazy(
    rf"(?<![目提以之此当事年日])[前上](?P<count>[{CHINESE}]?)(?P<before>[款条條])(?![件例约]|款)"
    r"|(?<![基资日成文样版根])(?P<this>[本该該同])(?P<level>[条條款])(?=\s{0,3}(?:第|前))"
)
BEGINS = rf"第|[前上][{CHINESE}]?[款条條]|[本该該同][条條款]|附[件录錄表]"
_SAME = str.maketrans("條項節編", "条项节编")
_MOST_UNITS = 120
_LONGEST_ELISION = 12


def phrase_at(text: str, position: int, end: int) -> Phrase | None:
    """The citations that start exactly here."""
    if text.startswith("附", position):
        found = division_at(text[:end], position) if end < position + 12 else division_at(text, position)
        if not found or not found.number:
            return None
        return Phrase(position, found.end_pos, [Item(Address.of_division(found), position, found.end_pos)])
    anchor: Anchor = ""
    start, count = position, 1
    if relative := _RELATIVE.match(text, position, end):
        position = relative.end()
        if relative["before"]:
            anchor = "paragraphs before" if relative["before"] == "款" else "clauses before"
            count = value_of(relative["count"] or "1") or 1
        else:
            anchor = "cited" if relative["this"] != "本" else "paragraph" if relative["level"] == "款" else "clause"
    items = _items(text, position, end, only_parts=bool(anchor))
    if not items and anchor.endswith("before"):
        items = [Item(Address(), start, position)]
    return Phrase(start, items[-1].end_pos, items, anchor, "", count) if items else None


def _items(text: str, position: int, end: int, only_parts: bool) -> list[Item]:
    items: list[Item] = []
    address, is_new, is_range = Address(), True, False
    if not text[position : position + 4].lstrip().startswith("第"):
        return items
    for _ in range(_MOST_UNITS):
        if not (unit := _unit(text, position, end)):
            break
        level, number, stop = unit
        if level in CHINESE_LEVELS:
            if address.head and not address.is_clause:
                break
            depth = CHINESE_LEVELS.index(level)
            address = replace(address, parts=(*(*address.parts, "", "")[:depth], number))
        elif only_parts:
            break
        elif level == "条":
            if not (clause := id_at(f"第{number}条")):
                break
            inserted = id_at(text, position)
            if inserted and inserted.id.insert and inserted.end_pos <= end:
                clause, stop = inserted, inserted.end_pos
            address = Address.of_clause(clause.id)
        elif division := division_at(f"第{number}{level}"):
            is_same = address.word == division.word
            within = address.within if is_same else address if address.head and not is_new else None
            address = replace(Address.of_division(division), within=within)
        if is_new:
            items.append(Item(address, position, stop, is_range))
        else:
            items[-1] = items[-1]._replace(address=address, end_pos=stop)
        joint = _NEXT.match(text, stop, end)
        position, is_new, is_range = joint.end() if joint else stop, bool(joint), bool(joint and joint["range"])
        is_elided = text[stop - 1] not in "条條款项項目章节節编編" and joint
        if not is_elided and not text[position : position + 4].lstrip().startswith(
            ("第", "（", "(") if joint else "第"
        ):
            break
    return items


def _unit(text: str, position: int, end: int) -> tuple[str, str, int] | None:
    """Its level, number and end. In 第一、二项 the first takes its level from the last."""
    if not (first := _ELIDED.match(text, position, end)):
        return None
    last: re.Match[str] | None = first
    for _ in range(_LONGEST_ELISION):
        if not last or last["level"]:
            break
        joint = _NEXT.match(text, last.end(), end)
        last = joint and _ELIDED.match(text, joint.end(), end)
    number = value_of(re.sub(r"[()\s]", "", unicodedata.normalize("NFKC", first["number"])))
    if not (last and last["level"] and number):
        return None
    return last["level"].translate(_SAME), str(number), first.end()
