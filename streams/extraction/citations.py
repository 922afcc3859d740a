"""A document's references, as the graph needs them: by chunk, and down to the clause."""

from bisect import bisect_left
from collections.abc import Sequence

from streams.records import Passage
from streams.structure.analysis import Structure
from streams.structure.citations.addresses import Address, Reference
from streams.structure.citations.locating import Locator
from streams.structure.provisions.tree import Provision


class Citations:
    def __init__(self, structure: Structure | None) -> None:
        self._references = structure.references if structure else []
        provisions, divisions = (structure.provisions, structure.divisions) if structure else ([], [])
        self._locator = Locator(provisions, divisions)
        self._by_id = {each.provision_id: each for each in (*provisions, *divisions)}

    def within(self, passage: Passage) -> Sequence[Reference]:
        """Those that start in it."""
        edges = (passage.start_pos, passage.end_pos)
        first, last = (bisect_left(self._references, at, key=lambda each: each.start_pos) for at in edges)
        return self._references[first:last]

    def target(self, reference: Reference) -> Provision | None:
        """The document's own clause, recital, annex or heading that it names, or names a part of."""
        if found := self._by_id.get(reference.target_id or ""):
            return [*self._locator.tree.lineage(found)][-1]
        return self.held(reference.address) if reference.address else None

    def held(self, address: Address) -> Provision | None:
        return self._locator.find(Address(address.head, address.word, address.number, (), address.within))
