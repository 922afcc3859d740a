"""Cuts a document into its clauses and the text between them, each under its headings."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from streams.structure.clause_ids import BARE, TIAO
from streams.structure.clauses import candidates, headings
from streams.structure.clauses.bounds import closing, enactment, further_laws
from streams.structure.clauses.candidates import Candidate, candidate
from streams.structure.clauses.headings import ANNEX, CLOSING, INSERT, Heading, division
from streams.structure.clauses.numbering import numbering
from streams.structure.clauses.openings import REACH, line_end, openings
from streams.structure.clauses.sequences import Breaks, follows
from streams.structure.clauses.side_notes import with_side_notes
from streams.structure.splitting import strip
from streams.structure.wording import is_contents_entry, is_title, plain
from streams.text.body import Body

_BEGINS = re.compile(f"{candidates.BEGINS}|{headings.BEGINS}")
_STATUS = re.compile(r"\s+[(（][^\n]{2,20}[)）]\n")
"""A standard prints "(normative)" between an annex's label and its title."""


class Section(NamedTuple):
    """A clause, or the text between clauses."""

    start_pos: int
    end_pos: int
    clause_id: str | None = None
    heading_path: tuple[str, ...] = ()


def sections(body: Body) -> list[Section]:
    """In order. All that they leave out is white space, and headings that stand in a later section's path."""
    text = body.text
    numbered, divisions = [], []
    for opening in openings(body, _BEGINS):
        if heading := division(text, opening):
            divisions.append(heading)
        elif found := candidate(text, opening):
            numbered.append(found)
    annexes = [each for each in divisions if each.kind == ANNEX]
    laws = further_laws(text, numbered, annexes)
    clauses, outline = numbering(text, numbered, Breaks([each.start_pos for each in annexes], laws))
    enacted = enactment(text, clauses)
    divisions = [each for each in _not_in_contents(text, divisions, numbered, clauses) if each.start_pos >= enacted]
    divisions += [laws[each.start_pos] for each in clauses[1:] if each.start_pos in laws]
    divisions += closing(text, clauses, annexes)
    marked = [
        Heading(mark.start_pos, mark.end_pos, level=mark.level or 1)
        for mark in body.marks
        if mark.kind == "heading" and 0 < mark.end_pos - mark.start_pos <= REACH
    ]
    known: list[Heading | Candidate] = [*marked, *[_as_heading(text, each) for each in outline], *divisions, *clauses]
    by_position = {each.start_pos: each for each in known}  # Of two readings of a line, the later in `known` wins.
    items = _outside_clauses(text, [by_position[position] for position in sorted(by_position)])
    return _cut(text, with_side_notes(text, [*items]))


def _not_in_contents(
    text: str, divisions: Sequence[Heading], numbered: Sequence[Candidate], clauses: Sequence[Candidate]
) -> Iterator[Heading]:
    """On a contents page, what follows a chapter's line is an entry, and no clause."""
    first, last = (clauses[0].start_pos, clauses[-1].start_pos) if clauses else (0, 0)
    styles = {each.id.style for each in clauses}
    entries = {
        each.start_pos
        for each in numbered
        if each.id.style in styles and (each.id.style != BARE or (each.start_pos < first and each.is_titled))
    } - {each.start_pos for each in clauses}
    contents = min([*entries, *[each.start_pos for each in divisions if each.kind != ANNEX]], default=first)
    for heading in divisions:
        after, _ = strip(text, heading.end_pos, len(text))
        below, _ = strip(text, line_end(text, after), len(text))
        is_listed = after in entries or (heading.lacks_title and below < first and below in entries)
        if heading.kind == ANNEX and after > last:
            is_listed = False
        elif heading.kind == ANNEX and after > first:
            heading = heading._replace(kind=INSERT)
        elif heading.kind == ANNEX:  # Rules may be attached to a notice, but not to a list of their own parts.
            is_listed |= contents < heading.start_pos
        if not is_listed and not is_contents_entry(text[after : line_end(text, after)]):
            yield heading


def _as_heading(text: str, numbered: Candidate) -> Heading:
    end = line_end(text, numbered.start_pos)
    if numbered.id.style == BARE:
        return Heading(numbered.start_pos, end, level=numbered.opening.level or len(numbered.id.number))
    return Heading(numbered.start_pos, end, numbered.id.style, numbered.opening.level, not numbered.rest)


def _outside_clauses(text: str, items: Sequence[Heading | Candidate]) -> Iterator[Heading | Candidate]:
    """Drops the headings that are part of a clause: its title, its subheadings, or a list of annexes in it."""
    upcoming = (each for each in items if isinstance(each, Candidate))
    clause, following = None, next(upcoming, None)
    open_titles: dict[str, str] = {}
    for item in items:
        if isinstance(item, Candidate):
            following = next(upcoming, None)
            if clause and _translates(text, clause, item):
                continue
            clause = item
        elif clause and _is_within(text, clause, item, following):
            continue
        elif item.kind:
            title = plain(text[item.start_pos : item.end_pos])
            if clause and open_titles.get(item.kind) == title and item.kind != ANNEX:
                continue  # A running header that was left in, as in a text file made from a PDF.
            clause, open_titles[item.kind] = None, title
        else:
            clause = None
        yield item


def _translates(text: str, clause: Candidate, after: Candidate) -> bool:
    """A heading given in two languages opens one clause."""
    in_two = (clause.id.style == TIAO) != (after.id.style == TIAO) and clause.id.order == after.id.order
    return in_two and is_title(text[clause.start_pos : after.start_pos], 80)


def _is_within(text: str, clause: Candidate, heading: Heading, following: Candidate | None) -> bool:
    if heading.kind == INSERT:
        return bool(following and follows(clause.id, following.id))
    if heading.kind:
        return False
    is_its_title = not clause.rest and strip(text, line_end(text, clause.start_pos), len(text))[0] == heading.start_pos
    return is_its_title or 0 < clause.opening.level < heading.level


class _Path:
    def __init__(self, text: str) -> None:
        self._text = text
        self.headings: list[Heading] = []
        self.titles: tuple[str, ...] = ()

    def leave(self, closed: Iterator[bool]) -> None:
        depth = next((depth for depth, is_closed in enumerate(closed) if is_closed), len(self.headings))
        self.headings, self.titles = self.headings[:depth], self.titles[:depth]

    def enter(self, heading: Heading) -> None:
        self.leave(map(heading.closes, self.headings))
        self.headings.append(heading)
        self.titles += (plain(self._text[heading.start_pos : heading.end_pos]),)


def _cut(text: str, items: Sequence[Heading | Candidate]) -> list[Section]:
    found = [Section(0, items[0].start_pos if items else len(text))]
    path = _Path(text)
    waiting: list[Heading] = []  # Headings with no text under them so far.
    parents: list[tuple[str, str]] = []  # 6 and 6.4 above 6.4.1.
    for item, after in zip(items, [*items[1:], None], strict=False):
        end = after.start_pos if after else len(text)
        if isinstance(item, Heading) and item.kind == CLOSING:
            found.append(Section((waiting or [item])[0].start_pos, end))
            path, waiting = _Path(text), []
            continue
        if isinstance(item, Heading):
            path.enter(item := _with_title(text, item, end))
            waiting.append(item)
            if text[item.end_pos : end].strip() or after is None:
                found.append(Section(waiting[0].start_pos, end, None, path.titles))
                waiting = []
            continue

        own_heading = Heading(item.start_pos, end, level=item.opening.level)
        path.leave(each.kind == INSERT or (not each.kind and own_heading.closes(each)) for each in path.headings)
        # No clause stands under the headings of a contents list, or of a reserved part, so they stay as text.
        if unused := [each for each in waiting if each not in path.headings]:
            start = found.pop().start_pos if _ends_in_plain_text(found, waiting[0]) else waiting[0].start_pos
            found.append(Section(start, unused[-1].end_pos))
        waiting = []

        parents = [parent for parent in parents if _is_under(item, parent[0])]
        titles = (*path.titles, *[title for _, title in parents])
        if item.id.style == BARE and item.is_titled:
            title_end = min(line_end(text, item.opening.text_pos), end)
            parents.append((item.id.text, plain(text[item.start_pos : title_end])))
            if isinstance(after, Candidate) and _is_under(after, item.id.text) and not text[title_end:end].strip():
                continue
        found.append(Section(item.start_pos, end, item.id.text, titles))
    return found


def _ends_in_plain_text(found: Sequence[Section], heading: Heading) -> bool:
    return found[-1].clause_id is None and found[-1].end_pos == heading.start_pos


def _is_under(clause: Candidate, parent: str) -> bool:
    return clause.is_subclause and clause.id.text.startswith(f"{parent}.")


def _with_title(text: str, heading: Heading, limit: int) -> Heading:
    """A title may stand on the lines below "CHAPTER II". `limit` is where the next heading or clause starts."""
    end = min(heading.end_pos, limit)
    if heading.kind and not heading.level:
        if is_title(text[end:limit]) and len(text[end:limit].split("\n")) <= 7 and limit < len(text):
            end = limit
        elif heading.lacks_title:
            status = _STATUS.match(text, end, limit)
            title_end = min(line_end(text, strip(text, status.end() if status else end, limit)[0]), limit)
            title = text[end:title_end]
            end = title_end if is_title(title) and not title.endswith(".") else end
    return heading._replace(end_pos=end)
