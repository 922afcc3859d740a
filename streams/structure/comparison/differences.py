"""A comparison as its reader gets it: each pair and edit with its words, its pinpoint and its place on the page."""

from collections.abc import Sequence
from functools import cached_property

from msgspec import Struct

from streams.records import Box, ChangeKind, EditKind, Line, UnitKind
from streams.structure.comparison.edits import Edit, edits
from streams.structure.comparison.following import Succession
from streams.structure.comparison.pairs import Pair, Version, compare
from streams.structure.comparison.renumbering import Citations, Cited, follows_renumbering
from streams.structure.comparison.units import Unit, words_of
from streams.structure.comparison.words import Words, words
from streams.structure.provisions.tree import Provision, Tree
from streams.text.spans import boxes


class Place(Struct, kw_only=True):
    doc_id: str
    pinpoint: str | None
    """The smallest provision that holds the span."""
    start_pos: int
    end_pos: int
    page_nums: list[int]
    boxes: list[Box]


class WordEdit(Struct, kw_only=True):
    removed: str
    added: str
    kind: EditKind
    old_place: Place | None
    """With nothing removed, an empty span where the words came in. None if the whole clause is new."""
    new_place: Place | None


class Difference(Struct, kw_only=True):
    """A clause, recital, annex or other paragraph, and what became of it."""

    old: str | None
    """A clause's id. A recital or an annex is named in `old_place`."""
    new: str | None
    change: ChangeKind
    edits: list[WordEdit]
    kind: UnitKind
    moved: bool
    split: bool
    merged: bool
    references_only: bool
    """Every edit only follows a provision to its new number."""
    old_text: str | None
    new_text: str | None
    old_place: Place | None
    new_place: Place | None

    @property
    def notes(self) -> list[str]:
        """What a person is told beside `change`."""
        flags = {
            "moved": self.moved,
            "split": self.split,
            "merged": self.merged,
            "references only": self.references_only,
        }
        return [name for name, is_so in flags.items() if is_so]


class Source:
    """One side of a comparison."""

    def __init__(
        self,
        doc_id: str,
        text: str,
        provisions: Sequence[Provision],
        cited: Sequence[Cited] = (),
        lines: Sequence[Line] = (),
    ) -> None:
        self.doc_id, self.text, self._lines = doc_id, text, lines
        self.version, self.tree, self.citations = Version(text, provisions), Tree(provisions), Citations(text, cited)

    def place(self, start: int, end: int, pinpoint: str | None = None) -> Place:
        found = boxes(self._lines, start, end) if start < end else []
        before = start if start < end else max(0, start - 1)
        holder = self.tree.holding(before, end)
        return Place(
            doc_id=self.doc_id,
            pinpoint=pinpoint or (holder.pinpoint if holder else None),
            start_pos=start,
            end_pos=end,
            page_nums=sorted({box.page_num for box in found or boxes(self._lines, before, before + 1)}),
            boxes=found,
        )

    def whole(self, unit: Unit | Provision | None) -> tuple[str | None, Place | None]:
        if unit is None:
            return None, None
        return self.text[unit.start_pos : unit.end_pos], self.place(unit.start_pos, unit.end_pos, unit.pinpoint)

    def wordings(self, provision: Provision) -> list[Words]:
        """The words that introduce a provision's list, if it is in one, and then its own, but for its number."""
        lead_ins = [words(self.text, *span) for span in self.tree.lead_ins(provision)]
        if provision.kind in ("clause", "recital", "annex"):
            unit = Unit(provision.kind, provision.pinpoint, provision.start_pos, provision.end_pos)
            return [words_of(self.text, unit)]
        return [*lead_ins, words(self.text, provision.text_pos, provision.end_pos)]


class Comparison:
    def __init__(self, old: Source, new: Source) -> None:
        self.old, self.new = old, new
        self.pairs = compare(old.version, new.version)
        self.succession = Succession(old.version, new.version, self.pairs)
        self.differences = [*map(self._difference, self.pairs)]

    @cached_property
    def origins(self) -> Succession:
        """Follows a provision of the new version back."""
        return Succession(self.new.version, self.old.version, [Pair(pair.new, pair.old, []) for pair in self.pairs])

    def edits_between(self, old: Provision, new: Provision) -> list[WordEdit]:
        """A point also changes with the words that lead into it."""
        sides = zip(self.old.wordings(old)[::-1], self.new.wordings(new)[::-1], strict=False)
        found = [edit for was, now in [*sides][::-1] for edit in edits(self.old.text, was, self.new.text, now)]
        return [*map(self._word_edit, found)]

    def _difference(self, pair: Pair) -> Difference:
        (old_text, old_place), (new_text, new_place) = self.old.whole(pair.old), self.new.whole(pair.new)
        changed = [*map(self._word_edit, pair.edits)]
        if not (pair.old and pair.new):
            places = {"old_place": old_place, "new_place": new_place}
            changed = [WordEdit(removed=old_text or "", added=new_text or "", kind="wording", **places)]
        old, new = (unit.pinpoint if unit and unit.kind == "clause" else None for unit in (pair.old, pair.new))
        return Difference(
            old=old,
            new=new,
            change=pair.change,
            edits=changed,
            kind=pair.kind,
            moved=pair.moved,
            split=pair.split,
            merged=pair.merged,
            references_only={edit.kind for edit in changed} == {"reference"},
            old_text=old_text,
            new_text=new_text,
            old_place=old_place,
            new_place=new_place,
        )

    def _word_edit(self, edit: Edit) -> WordEdit:
        follows = follows_renumbering(edit, self.old.citations, self.new.citations, self.succession)
        return WordEdit(
            removed=self.old.text[edit.old_start : edit.old_end],
            added=self.new.text[edit.new_start : edit.new_end],
            kind="reference" if follows else edit.kind,
            old_place=self.old.place(edit.old_start, edit.old_end),
            new_place=self.new.place(edit.new_start, edit.new_end),
        )
