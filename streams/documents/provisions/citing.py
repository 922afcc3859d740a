"""The provisions of a document, and those that a typed citation names."""

from collections.abc import AsyncIterator
from typing import NamedTuple

from msgspec import Struct

from streams.documents.provisions.laws import Laws
from streams.documents.provisions.stored import StoredStructure
from streams.documents.view import View
from streams.errors import NotFound, UsageError
from streams.records import Box
from streams.structure.citations.addresses import Address
from streams.structure.citations.locating import is_in_style
from streams.structure.citations.typed import Citation, parse
from streams.structure.provisions.tree import Kind, Provision

OPENING = 120
LONGEST_CITATION = 500
MOST_LAWS = 20
"""Of a citation that names no law."""


class ProvisionView(Struct, kw_only=True):
    """A provision in a document's tree. Its span starts at its number or marker, and holds its descendants."""

    provision_id: str
    pinpoint: str
    kind: Kind
    parent: str | None
    clause_id: str | None
    heading: str | None
    start_pos: int
    end_pos: int
    page_nums: list[int]
    opening: str
    """Its first words."""


class CitedProvision(ProvisionView, kw_only=True):
    """A provision with its words and its place."""

    doc_id: str
    doc_name: str
    title: str
    run_id: str
    chunk_id: str
    citation: str
    """The law's title and the pinpoint, which `cite` takes again."""
    heading_path: list[str]
    content: str
    lead_in: str | None
    """The earlier words that introduce its list, and the lists around that."""
    closing: str | None
    """The later words that finish the sentence of its list."""
    boxes: list[Box]
    lead_in_boxes: list[Box]
    page_image_paths: list[str]


class Found(NamedTuple):
    structure: StoredStructure
    provision: Provision


def _outlined(each: Provision, text: str) -> ProvisionView:
    shared = {name: getattr(each, name) for name in ProvisionView.__struct_fields__[:-1]}
    return ProvisionView(**shared, opening=text[each.text_pos : min(each.text_pos + OPENING, each.end_pos)])


async def provisions(view: View, doc_id: str, with_divisions: bool = False) -> list[ProvisionView]:
    """In the text's order."""
    found = await Laws(view).structure(doc_id)
    listed = [*found.divisions, *found.provisions] if with_divisions else found.provisions
    text = await found.text() if listed else ""
    return [_outlined(each, text) for each in sorted(listed, key=lambda each: each.start_pos)]


async def by_id(laws: Laws, doc_id: str, provision_id: str) -> Found:
    structure = await laws.structure(doc_id)
    if not (found := structure.get(provision_id)):
        raise NotFound(f"{doc_id} has no provision with the id {provision_id[:200]!r}.")
    return Found(structure, found)


def read(written: str) -> Citation:
    if not 0 < len(written.strip()) <= LONGEST_CITATION:
        raise UsageError(f"A citation needs 1 to {LONGEST_CITATION} characters.")
    return parse(written.encode(errors="replace").decode())


async def find(laws: Laws, citation: Citation) -> list[Found]:
    """In each law that its name fits. If it names none, in each that has the provision."""
    found: list[Found] = []
    in_other_style: list[Found] = []
    count = 0
    async for doc_id, style in _candidates(laws, citation):
        if style and (found or len(in_other_style) >= MOST_LAWS) and not is_in_style(citation.addresses[0], style):
            continue
        structure = await laws.structure(doc_id)
        these = [Found(structure, each) for one in citation.addresses for each in structure.locator.find_all(one)]
        if these and not citation.law and not is_in_style(citation.addresses[0], structure.locator.style):
            in_other_style += these
        elif these and (count := count + 1) > MOST_LAWS and not citation.law:
            laws.view.warn(f"More than {MOST_LAWS} laws have this provision. Name the law to find another.")
            break
        else:
            found += these
    return found or in_other_style[:MOST_LAWS]


async def _candidates(laws: Laws, citation: Citation) -> AsyncIterator[tuple[str, str]]:
    """Each document, with the style of its clauses where the index tells."""
    if citation.law:
        for doc_id in await laws.named(citation.law):
            yield doc_id, ""
    elif doc_ids := laws.view.selection.doc_ids:
        for doc_id in sorted(doc_ids):
            if await laws.shown(doc_id):
                yield doc_id, ""
    elif citation.addresses:
        async for listed in laws.having(citation.addresses[0]):
            yield listed.doc_id, listed.style


async def cite(view: View, written: str) -> list[CitedProvision]:
    """Raises NotFound, saying what is missing: the law, or the provision."""
    laws, citation = Laws(view), read(written)
    if not citation.addresses:
        raise UsageError(
            f"{written!r} names no provision. Write one as in “Art 6(1)(f) GDPR” or 劳动合同法第39条第2项."
        )
    if not (found := await find(laws, citation)):
        raise NotFound(await why_not(laws, citation))
    if citation.law and (count := len({each.structure.run.id for each in found})) > 1:
        view.warn(f"{citation.law!r} fits {count} documents. An alias or a document's id tells them apart.")
    return [await cited(view, each) for each in found]


async def why_not(laws: Laws, citation: Citation) -> str:
    collection = laws.view.scope.collection
    named = await laws.named(citation.law) if citation.law else []
    if citation.law and not named:
        return f"No law in the collection {collection!r} is known as {citation.law!r}. `set --alias` gives one a name."
    address = citation.addresses[0]
    if not named:
        return f"No law in the collection {collection!r} has {address.pinpoint}."
    locator = (await laws.structure(named[0])).locator
    around = (
        Address(address.head, address.word, address.number, address.parts[:kept]) for kept in range(len(address.parts))
    )
    nearest = [found.pinpoint for each in around if (found := locator.find(each))]
    return f"{await laws.view.title(named[0])} has no {address.pinpoint}." + "".join(
        f" It has {e}." for e in nearest[-1:]
    )


async def cited(view: View, found: Found) -> CitedProvision:
    structure, each = found
    run, text, title = structure.run, await structure.text(), await view.title(structure.run.metadata.id)
    chunks, lead_ins = await structure.chunks(each.start_pos, each.end_pos), structure.tree.lead_ins(each)
    images = {
        number: path
        for chunk in chunks
        for number, path in zip(chunk.passage.page_nums, chunk.passage.page_image_paths, strict=False)
    }
    parent = structure.tree.get(each.parent)
    closing = text[slice(*parent.closing)] if each.lead_in and parent and parent.closing else ""
    outlined = _outlined(each, text)
    return CitedProvision(
        **{name: getattr(outlined, name) for name in ProvisionView.__struct_fields__},
        doc_id=run.metadata.id,
        doc_name=run.doc_name,
        title=title,
        run_id=run.id,
        chunk_id=chunks[0].passage.chunk_id,
        citation=f"{title}{'' if each.pinpoint.startswith('第') else ', '}{each.pinpoint}",
        heading_path=chunks[0].passage.heading_path,
        content=text[each.start_pos : each.end_pos],
        lead_in="\n".join(text[start:end] for start, end in lead_ins) or None,
        closing=closing.partition("\n")[0] if closing[:1].islower() else None,
        boxes=await structure.boxes(each.start_pos, each.end_pos),
        lead_in_boxes=[box for span in lead_ins for box in await structure.boxes(*span)],
        page_image_paths=[images[number] for number in each.page_nums if number in images],
    )
