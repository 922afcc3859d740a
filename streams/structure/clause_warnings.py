"""Says where the clauses that were found are probably not all that a text has."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from streams.structure.clause_ids import BARE, TIAO, ClauseId, id_at
from streams.structure.clauses.genre import Genre
from streams.structure.sections import Section
from streams.text.body import Body
from streams.text.spans import overlapping

NO_CLAUSES = "The text reads like a law or a contract, but no clauses were found in it. Its results name no clause."

_LEFT_OUT = re.compile(
    r"\b(?:[Rr]epealed|[Dd]eleted|[Oo]mitted|[Rr]eserved|[Rr]evoked|[Ss]pent|REPEALED|DELETED|OMITTED|RESERVED"
    r"|weggefallen|aufgehoben)\b\W{0,3}(?:by\b|[\d(\[]|$)|Rep\. by|(?:\* ?){3}|[（(](?:删去|删除|刪除|略)[）)]|削除"
    r"|^\W{0,4}(?:[A-Za-z.§]{1,9} )?\d[\w.]{0,7} ?(?:[-–—]|to|and|bis) ?\d[\w.]{0,7} ?[(\[]",
    re.MULTILINE,
)
_MOST_NAMED = 5


class _Numbered(NamedTuple):
    id: ClauseId
    start_pos: int


def clause_warnings(body: Body, found: Sequence[Section]) -> list[str]:
    if not any(section.clause_id for section in found):
        return [NO_CLAUSES] if Genre(body.text).has_rules else []
    if not (clauses := [*_numbered(found)]):
        return []
    places = [_place(body, before, after) for before, after in _gaps(body.text, clauses)]
    if not places:
        return []
    named = "; ".join(places[:_MOST_NAMED])
    if len(places) > _MOST_NAMED:
        named += f"; and in {len(places) - _MOST_NAMED} more places"
    return [f"Clause numbers are missing {named}. A clause that was not recognised is cited as the text before it."]


def _numbered(found: Sequence[Section]) -> Iterator[_Numbered]:
    """With the numbered headings that have no text, and so stand only in heading paths."""
    path: tuple[str, ...] = ()
    last = ""
    for section in found:
        if not (section.clause_id and (own := id_at(section.clause_id))):
            continue
        for title in section.heading_path if own.id.style == BARE else ():
            above = None if title in path else id_at(title)
            if above and own.id.text.startswith(f"{above.id.text}.") and above.id.text != last:
                yield _Numbered(above.id, section.start_pos)
        path, last = section.heading_path, own.id.text
        yield _Numbered(own.id, section.start_pos)


def _gaps(text: str, clauses: Sequence[_Numbered]) -> list[tuple[_Numbered | None, _Numbered]]:
    """None in a code that skips numbers by design, and none where the text says that it left some out."""
    clauses = [each for each in clauses if each.id.style == clauses[0].id.style]
    gaps: list[tuple[_Numbered | None, _Numbered]] = []
    first = clauses[0]
    if len(clauses) > 1 and first.id.number == (2,) and not _LEFT_OUT.search(text, 0, first.start_pos):
        gaps.append((None, first))
    skips = [(before, after) for before, after in pairwise(clauses) if _skips(before.id, after.id)]
    is_one_chapter = len(first.id.number) == 2 and first.id.number[0] == clauses[-1].id.number[0]
    is_a_code = is_one_chapter or (first.id.style == "§" and (len(first.id.number) > 1 or first.id.insert > 0))
    if is_a_code or (first.id.style not in (TIAO, "Article") and len(skips) > max(2, len(clauses) / 5)):
        return []
    return gaps + [pair for pair in skips if not _LEFT_OUT.search(text, pair[0].start_pos, pair[1].start_pos)]


def _skips(before: ClauseId, after: ClauseId) -> bool:
    if (before.insert or after.insert) and "-" in before.text + after.text:
        return False
    for depth, (last, number) in enumerate(zip(before.number, after.number, strict=False)):
        if number != last:
            starts_a_hundred = number >= 100 and number % 100 < 2 and number - last > 9
            # 1.03, 1.031 and 82.3, 82.31 miss nothing.
            is_a_fraction = (
                depth == 1 and len(before.number) == len(after.number) == 2 and _digits(after) > _digits(before)
            )
            return number > last + 1 and not starts_a_hundred and not is_a_fraction
    return False


def _digits(found: ClauseId) -> int:
    return len(found.text.rpartition(".")[2])


def _place(body: Body, before: _Numbered | None, after: _Numbered) -> str:
    pages = overlapping(body.pages, after.start_pos, after.start_pos + 1)
    between = f"between {before.id.text} and {after.id.text}" if before else f"before {after.id.text}"
    return between + (f" (page {pages[0].page_num})" if pages else "")
