"""In many acts a section's title stands on the line above its number, and belongs to it."""

import re
from collections.abc import Sequence
from itertools import pairwise

from streams.structure.clause_ids import BARE
from streams.structure.clauses.candidates import Candidate
from streams.structure.clauses.headings import Heading
from streams.structure.wording import is_title
from streams.text.lazy import lazy
from streams.text.scripts import HAN

_LAST_LINE = lazy(
    rf"\n\s{{0,8}}((?:\*\*|#{{1,6}} )?(?:[A-Z]|\([A-Z][a-z]{{2}}|[(（](?=[{HAN}]))[^\n]{{2,140}}(?<![;:,\s]))\s+\Z"
)
_FINISHED = (".", ";", ")", "]")


def with_side_notes(text: str, items: Sequence[Heading | Candidate]) -> list[Heading | Candidate]:
    """Moves the start of each such section up to its title."""
    untitled = [
        (before, item)
        for before, item in pairwise([None, *items])
        if isinstance(item, Candidate) and (item.rest or _is_section(item)) and not item.is_titled
    ]
    notes = [(before, item, note) for before, item in untitled if (note := _line_above(text, before, item))]
    is_custom = len(notes) >= max(4, 0.7 * len(untitled))
    moved = {
        item.start_pos: item._replace(opening=item.opening._replace(start_pos=note.start(1)))
        for before, item, note in notes
        if is_custom or (isinstance(before, Candidate) and _is_plainly_a_title(text, item, note))
    }
    for before, item in pairwise(items):
        # A heading over a group of an act's sections has no number, and goes with the first of them.
        if isinstance(before, Candidate) and isinstance(item, Candidate) and item.id.text.startswith("Section"):
            note = _line_above(text, before, item) if item.is_titled else None
            if note and _is_plainly_a_title(text, item, note):
                moved[item.start_pos] = item._replace(opening=item.opening._replace(start_pos=note.start(1)))
    return [moved.get(item.start_pos, item) for item in items]


def _line_above(text: str, before: Heading | Candidate | None, item: Candidate) -> re.Match[str] | None:
    start = 0 if before is None else before.end_pos if isinstance(before, Heading) else before.start_pos
    note = _LAST_LINE.search(text, max(start, item.start_pos - 170), item.start_pos)
    if not note or not is_title(note[1]):
        return None
    titles_the_heading = isinstance(before, Heading) and before.lacks_title and not text[start : note.start()].strip()
    return None if titles_the_heading else note


def _is_plainly_a_title(text: str, item: Candidate, note: re.Match[str]) -> bool:
    """For a document in which most sections have none."""
    after_a_sentence = text[max(0, note.start() - 9) : note.start()].rstrip().endswith(_FINISHED)
    return _is_section(item) and after_a_sentence and not note[1].endswith(".")


def _is_section(item: Candidate) -> bool:
    return item.id.style in (BARE, "Section") and len(item.id.number) == 1
