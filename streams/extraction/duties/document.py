"""A document as duties are read from it: its sentences, its provisions, and the way back to its exact words."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from streams.catalog.duties import FoundDuty, Words
from streams.extraction.duties.drafts import trimmed
from streams.extraction.duties.sentences import Part, Sentence, sentences, without_asides
from streams.extraction.patterns.prose import Prose, Span
from streams.structure.analysis import Structure
from streams.structure.provisions.tree import Provision, Tree

LONGEST_QUOTE = 20_000
"""Of a sentence that is quoted with its whole list, as a condition or an exception is."""
_LONGEST_PARAGRAPH = 2000
"""Words that stand further from a paragraph's number say little about the rest of its clause."""


class Cited(NamedTuple):
    """A reference to one of the document's own provisions."""

    start: int
    end: int
    target: Provision


def _cited(prose: Prose, structure: Structure) -> Iterator[Cited]:
    own = {each.provision_id: each for each in (*structure.provisions, *structure.divisions)}
    for each in structure.references:
        if target := own.get(each.target_id or ""):
            yield Cited(prose.position(each.start_pos), prose.position(each.end_pos), target)


def in_its_provision(duty: FoundDuty, tree: Tree, at: int | None = None) -> FoundDuty:
    """With the smallest provision that holds a position, by default its start."""
    if not (held := tree.holding(duty.start_pos if at is None else at)):
        return replace(duty, provision_id=None, pinpoint=None, clause_id=None)
    return replace(duty, provision_id=held.provision_id, pinpoint=held.pinpoint, clause_id=held.clause_id)


class Document:
    """Positions count in `text`, except those of a Provision and of Words."""

    def __init__(self, given: str, prose: Prose, structure: Structure | None) -> None:
        self._given, self._prose, self.tree = given, prose, Tree(structure.provisions if structure else [])
        self.text = without_asides(prose.text)
        self._line_ends = [each.start() for each in re.finditer("\n", self.text)]
        self._cited = sorted(_cited(prose, structure), key=lambda each: each.start) if structure else []

    def words(self, span: Span) -> Words:
        start, end = self._prose.original(*span)
        return Words(self._given[start:end], start, end)

    def each(self, spans: Sequence[Span]) -> tuple[Words, ...]:
        return tuple(self.words(span) for span in sorted(set(spans)) if span[1] > span[0])

    def whole(self, sentence: Sentence, since: Sentence | None = None) -> Words:
        start = (since or sentence).start
        return self.words(trimmed(self.text, start, min(sentence.whole_end, start + LONGEST_QUOTE)))

    def lineage(self, at: int) -> list[Provision]:
        """The smallest provision that holds a place, then its parent, and so on."""
        return [*self.tree.lineage(self.tree.holding(self._given_at(at)))]

    def scopes(self, at: int) -> set[str | int]:
        """Its line and, if it stands in a numbered paragraph or point, the clause that those are parts of."""
        lineage, line = self.lineage(at), bisect_left(self._line_ends, at)
        is_numbered = len(lineage) > 1 and self._given_at(at) - lineage[0].start_pos < _LONGEST_PARAGRAPH
        return {line, lineage[-1].provision_id} if is_numbered else {line}

    def _given_at(self, at: int) -> int:
        return self._prose.original(at, at + 1)[0]

    def is_recital(self, at: int) -> bool:
        """Recitals give reasons, and bind nobody."""
        return any(each.kind == "recital" for each in self.lineage(at))

    def is_quoted(self, at: int) -> bool:
        """Words that an amendment puts into another law are that law's."""
        given, place = self._given, self._given_at(at)
        starts = (start for each in self.lineage(at) for start, end in each.quoted if start <= place < end)
        # A mark that opens within a line and is still open after it was most likely never closed.
        return any("\n" in given[max(start - 4, 0) : start] or given.find("\n", start, place) < 0 for start in starts)

    def cited(self, start: int, end: int) -> list[Cited]:
        first, last = (bisect_left(self._cited, at, key=lambda each: each.start) for at in (start, end))
        return self._cited[first:last]

    def paragraphs(self) -> Iterator[list[Sentence]]:
        """Without recitals."""
        at, tree = self._prose.position, self.tree
        parts = [
            Part(
                at(each.start_pos), at(each.end_pos), len([*tree.lineage(each)]), at(each.text_pos), bool(each.lead_in)
            )
            for each in tree.provisions
        ]
        paragraph: list[Sentence] = []
        for sentence in sentences(self._prose, self.text, parts):
            if sentence.opens and paragraph:
                yield paragraph
                paragraph = []
            if sentence.items and self.is_recital(sentence.items[0][0].start):  # Under "Whereas:".
                continue
            if not self.is_recital(sentence.start):
                paragraph.append(sentence)
        yield paragraph
