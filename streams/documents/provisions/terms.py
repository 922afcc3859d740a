"""A document's defined terms, each with its scope and its uses."""

import asyncio

from msgspec import Struct

from streams.documents import glossaries
from streams.documents.provisions.laws import Laws
from streams.documents.provisions.stored import StoredStructure
from streams.documents.view import View
from streams.records import Box
from streams.services import Services
from streams.structure.terms import Term, terms


class TermUse(Struct, kw_only=True):
    provision_id: str | None
    pinpoint: str | None
    start_pos: int
    end_pos: int
    boxes: list[Box]


class DefinedTerm(TermUse, kw_only=True):
    """Its span is that of its definition."""

    term: str
    definition: str
    scope: list[str]
    """The pinpoints within which it holds. Empty if it holds throughout the document."""
    uses: list[TermUse]


async def terms_of(services: Services, structure: StoredStructure) -> list[Term]:
    text, glossary = await structure.text(), await glossaries.of(services, structure.run)
    definitions = [(each.term, each.start, each.end) for each in glossary.definitions.overlapping(0, len(text))]
    return await asyncio.to_thread(terms, text, structure.locator, await structure.references(), definitions)


async def defined_terms(view: View, doc_id: str) -> list[DefinedTerm]:
    """In the order of their definitions."""
    structure = await Laws(view).structure(doc_id)
    text, found = await structure.text(), await terms_of(view.services, structure)

    placed = {}
    # In the text's order, each block of chunks is read once.
    for start, end in sorted({span for each in found for span in (each.definition, *each.uses)}):
        holder = structure.tree.holding(start, end) or structure.tree.holding(start)
        placed[start, end] = TermUse(
            provision_id=holder.provision_id if holder else None,
            pinpoint=holder.pinpoint if holder else None,
            start_pos=start,
            end_pos=end,
            boxes=await structure.boxes(start, end) if structure.run.page_count else [],
        )
    return [
        DefinedTerm(
            **{name: getattr(placed[each.definition], name) for name in TermUse.__struct_fields__},
            term=each.term,
            definition=text[slice(*each.definition)],
            scope=[part.pinpoint for part in each.scope],
            uses=[placed[span] for span in each.uses],
        )
        for each in found
    ]
