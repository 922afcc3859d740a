"""Where a law is enacted, where it ends above its signatures, and where a further one begins in the same file."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from streams.structure.clause_ids import BARE, NUMBERED
from streams.structure.clauses.candidates import STRONG, Candidate
from streams.structure.clauses.headings import CLOSING, LAW, Heading
from streams.structure.clauses.openings import REACH, line_end
from streams.structure.wording import CHINESE_STATUTE_WORDS, STATUTE_WORDS, is_title, plain
from streams.text.lazy import lazy
from streams.text.scripts import HAN

_CLOSING = re.compile(
    r"\n[^\S\n]{0,40}((?:\*\*)?(?:Done at [A-Z]|Geschehen zu |Fait à |(?:IN WITNESS|In [Ww]itness) (?i:whereof)"
    r"|AS WITNESS|[（(]以下无正文))"
)
_ENACTS = re.compile(r"B ?[Ee] (?i:it (?:therefore )?enacted)|ENACTED by|enacts? as follows")
_NAME = lazy(
    rf"《?[{HAN}][\w《》、]{{1,60}}(?:{CHINESE_STATUTE_WORDS})》?(?:[（(][^（(]{{1,20}}[）)])?"
    rf"|[A-Z][\w’'(),& -]{{2,100}} (?=[A-Z])(?i:{STATUTE_WORDS})(?:,? (?i:of )?\d{{4}})?"
)
_UNDER_A_NAME = lazy(rf"[（(]|{NUMBERED}")
_PREAMBLE = 3000
_LINE = re.compile(r"\n[^\S\n]*(\S[^\n]*)")


def enactment(text: str, clauses: Sequence[Candidate]) -> int:
    """The place of the enacting formula, else 0. The chapters above it are those of a cover or a contents list."""
    match = _ENACTS.search(text, max(0, clauses[0].start_pos - _PREAMBLE), clauses[0].start_pos) if clauses else None
    return match.start() if match else 0


def closing(text: str, clauses: Sequence[Candidate], annexes: Sequence[Heading]) -> list[Heading]:
    """The formula that ends the last clause, if there is one."""
    if not clauses:
        return []
    start = clauses[-1].start_pos
    end = next((each.start_pos for each in annexes if each.start_pos > start), len(text))
    match = _CLOSING.search(text, start, end)
    return [Heading(match.start(1), line_end(text, match.start(1)), CLOSING)] if match else []


def further_laws(text: str, candidates: Sequence[Candidate], annexes: Sequence[Heading]) -> dict[int, Heading]:
    """The names that stand above a first clause, by that clause's position. An annex's own title is none."""
    found = {}
    for each in candidates:
        is_first = each.id.order == ((1,), 0) and each.id.style != BARE and each.score >= STRONG
        if is_first and (name := _name_above(text, each.start_pos)):
            passed = bisect_left(annexes, name.end_pos, key=lambda annex: annex.start_pos)
            if not passed or not is_title(text[annexes[passed - 1].end_pos : name.start_pos][: 2 * REACH]):
                found[each.start_pos] = name
    return found


def _name_above(text: str, position: int) -> Heading | None:
    for line in reversed([*_LINE.finditer(text, max(0, position - REACH), position)]):
        words = plain(line[1])
        if not _UNDER_A_NAME.match(words):
            return Heading(*line.span(1), LAW) if _NAME.fullmatch(words) else None
    return None
