"""Drops the clauses that an amendment quotes for another law."""

import re
from collections.abc import Sequence
from itertools import pairwise

from streams.structure.clause_ids import BARE, TIAO
from streams.structure.clauses.candidates import STRONG, Candidate

_OPENS = re.compile(
    r"[:：—–](?:(?<![—–])\s{1,8}[‘“'\"](?=第|Article|Section|§)"
    r"|(?:(?<=insert.)|(?<=substitute.)|(?<=namely:.))\s{1,8}[“‘](?![^\n”’]{0,200}[”’]))"
)
_CLOSES = re.compile(r"[’”'\"][.;。；]?$", re.MULTILINE)
_LONGEST = 20_000
_AMENDS = re.compile(r"\b(?:is|are)\s+(?:hereby\s+)?(?:amended|added|created|enacted)\b[^:]{0,300}:")
_BEFORE_THE_COLON = 600


def unquoted(text: str, candidates: Sequence[Candidate]) -> list[Candidate]:
    return _outside_bill_sections(text, _outside_quotation_marks(text, candidates))


def _outside_quotation_marks(text: str, candidates: Sequence[Candidate]) -> list[Candidate]:
    quotes, position = [], 0
    while (opens := _OPENS.search(text, position)) and (closes := _CLOSES.search(text, opens.end())):
        position = closes.end()
        if position - opens.end() < _LONGEST:
            quotes.append(range(opens.end(), position))
    kept = []
    quotes.reverse()
    for each in candidates:
        while quotes and quotes[-1].stop <= each.start_pos:
            quotes.pop()
        if not (quotes and each.start_pos in quotes[-1]):
            kept.append(each)
    return kept


def _outside_bill_sections(text: str, candidates: list[Candidate]) -> list[Candidate]:
    """A state's bill uses no marks: "SECTION 2. The code is amended to read:", then "Sec. 541.001." and so on."""
    own: list[Candidate] = []
    for each in candidates:
        if each.id.style in ("Section", "§") and each.id.order == ((len(own) + 1,), 0) and each.score >= STRONG:
            own.append(each)
    quoted: set[int] = set()
    others = iter(candidates)
    for section, after in pairwise(own):
        amends = _AMENDS.search(text, section.start_pos, min(after.start_pos, section.start_pos + _BEFORE_THE_COLON))
        while (each := next(others)) is not after:
            is_foreign = each.id.style == BARE or each.id.number[0] not in (section.id.number[0], after.id.number[0])
            if amends and each.start_pos >= amends.end() and is_foreign and each.id.style != TIAO:
                quoted.add(each.start_pos)
    kept = [each for each in candidates if each.start_pos not in quoted]
    if len(own) > 1 and own[0].id.style == "Section" and own[1].id.style == "§":
        # New York spells the word out only the first time.
        first = own[0]._replace(id=own[0].id._replace(text="§ 1", style="§"))
        return [first if each is own[0] else each for each in kept]
    return kept
