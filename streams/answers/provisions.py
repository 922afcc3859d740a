"""What must be read with a passage of a law: the rest of its provision, what it points to, and its terms' meanings."""

import re
from typing import Literal, NamedTuple

from streams.documents.provisions.references import Resolver
from streams.documents.provisions.stored import StoredReference, StoredStructure
from streams.documents.provisions.terms import terms_of
from streams.documents.view import View
from streams.structure.provisions.tree import Provision, Span, Tree
from streams.structure.terms import Term

Role = Literal["exception", "definition", "cited"]

LONGEST_PROVISION = 5000
LONGEST_ADDITION = 2000
"""Characters. A longer provision is left out, since its beginning alone could mislead."""

_LOOKS_AROUND = 60
_YIELDS = re.compile(
    r"(?i)(?:\bexcept\b|\bsubject to\b|\bwithout prejudice\b|\bunless\b|\bsave\b|\bother than\b|除|但)[^.;。；]*$"
)
_OVERRIDES = re.compile(r"(?i)(?:\bnotwithstanding\b|\bderogation from\b|\bdespite\b|不适用|不受)[^.;。；]*$")
_DOES_NOT_APPLY = re.compile(r"[^.;。；]{0,40}\b(?:shall|does|do) not apply")


class Addition(NamedTuple):
    structure: StoredStructure
    span: Span
    role: Role


def whole(tree: Tree, start: int, end: int) -> list[Span]:
    """The largest provision around a span that is not too long, with the words that lead into it and close it."""
    holder = tree.holding(start, end)
    for each in tree.lineage(holder):
        if each.end_pos - each.start_pos <= LONGEST_PROVISION:
            holder, start, end = each, each.start_pos, each.end_pos
    # A span in a longer one may start in the midst of a list.
    first = holder if holder and holder.start_pos == start else tree.holding(start)
    closings = [each.closing for each in tree.lineage(holder) if each.closing and each.closing[0] >= end]
    return [*[span for span in tree.lead_ins(first) if span[1] <= start], (start, end), *closings]


class Additions:
    def __init__(self, view: View) -> None:
        self._view = view
        self._resolver = Resolver(view)
        self._terms: dict[str, list[Term]] = {}

    async def to(self, structure: StoredStructure, span: Span) -> list[Addition]:
        found = [*await self._by_reference(structure, span), *await self._definitions(structure, span)]
        return [each for each in found if each.span[1] - each.span[0] <= LONGEST_ADDITION]

    async def _by_reference(self, structure: StoredStructure, span: Span) -> list[Addition]:
        """What the span cites, and the provisions of its law that set it aside."""
        found, text = [], await structure.text()
        for each in await structure.references():
            before = text[max(each.start_pos - _LOOKS_AROUND, 0) : each.start_pos]
            if span[0] <= each.start_pos < span[1]:
                if target := await self._target(structure, each):
                    found.append(
                        Addition(target[0], _span(target[1]), "exception" if _YIELDS.search(before) else "cited")
                    )
            elif (own := structure.tree.get(each.target_id)) and own.start_pos < span[1] and span[0] < own.end_pos:
                holder = structure.tree.get(each.provision_id)
                if holder and (_OVERRIDES.search(before) or _DOES_NOT_APPLY.match(text, each.end_pos)):
                    found.append(Addition(structure, _span(holder), "exception"))
        return found

    async def _target(
        self, structure: StoredStructure, reference: StoredReference
    ) -> tuple[StoredStructure, Provision] | None:
        if not reference.law:
            return (structure, own) if (own := structure.tree.get(reference.target_id)) else None
        other = await self._resolver.target(structure.run.metadata.id, reference) if reference.address else None
        # A filter on the question holds for what its passages cite, too.
        if other and other.provision and await self._view.shows(other.doc_id, other.structure.run.id):
            return other.structure, other.provision
        return None

    async def _definitions(self, structure: StoredStructure, span: Span) -> list[Addition]:
        """Those of the terms that the law uses least come first, as they say most about this span."""
        if (run := structure.run).id not in self._terms:
            found = await terms_of(self._view.services, structure)
            self._terms[run.id] = sorted(found, key=lambda term: len(term.uses))
        used = [term for term in self._terms[run.id] if any(span[0] <= start < span[1] for start, _ in term.uses)]
        return [Addition(structure, term.definition, "definition") for term in used]


def _span(provision: Provision) -> Span:
    return provision.start_pos, provision.end_pos
