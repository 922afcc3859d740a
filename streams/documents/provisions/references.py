"""What a document cites and what cites a provision. Each target is looked up now, among the laws that are stored."""

from collections.abc import AsyncGenerator, AsyncIterator, Iterable, Sequence
from typing import NamedTuple

import msgspec
from msgspec import Struct

from streams.catalog.entries import Run
from streams.documents.provisions import citing
from streams.documents.provisions.laws import Laws
from streams.documents.provisions.stored import StoredReference, StoredStructure
from streams.documents.view import Selection, View
from streams.errors import NotFound
from streams.records import Evidence
from streams.structure.citations.addresses import Address, top_key
from streams.structure.citations.names import cited_keys, is_code
from streams.structure.provisions.tree import Provision

_unpack = msgspec.msgpack.Decoder(list[StoredReference]).decode


class ReferenceView(Struct, kw_only=True):
    """One target of a citation."""

    doc_id: str
    title: str
    provision_id: str | None
    pinpoint: str | None
    """Of the smallest provision that holds the words."""
    law: str | None
    """As the text names it, with "that Directive" spelt out. None for the same document."""
    target: str | None
    """A pinpoint. None for a whole law."""
    target_doc_id: str | None
    """None if the law is not stored."""
    target_provision_id: str | None
    broken: bool
    """The law is stored, and lacks the target."""
    evidence: list[Evidence]


class Target(NamedTuple):
    structure: StoredStructure
    provision: Provision | None

    @property
    def doc_id(self) -> str:
        return self.structure.run.metadata.id


class Resolver:
    """`view` chooses the citing documents. A cited law is sought among all that are in force on the view's day."""

    def __init__(self, view: View) -> None:
        self.view, self.sources = view, Laws(view)
        self.targets = Laws(View(view.services, view.scope, Selection(as_of=view.selection.as_of)))
        self._named: dict[tuple[str, tuple[str, ...]], list[str]] = {}

    async def target(self, doc_id: str, reference: StoredReference, prefer: str | None = None) -> Target | None:
        """None if the law is not stored. Of several that the name fits, one that has the provision."""
        if not reference.law:
            own = await self.sources.structure(doc_id)
            return Target(own, own.get(reference.target_id))
        name, address = (reference.law, reference.law_keys), reference.address
        if name not in self._named:
            self._named[name] = await self.targets.named(*name, is_typed=False)
        lacking = None
        for each in sorted(self._named[name], key=lambda each: (each != doc_id, each != prefer)):
            structure = await self.targets.structure(each)
            if provision := address and structure.locator.find(address):
                return Target(structure, provision)
            # A title of a code is spread over many documents, so one lacks only what is missing from its own part.
            if not is_code(reference.law) or (address and structure.locator.has_top(address)):
                lacking = lacking or Target(structure, None)
        return lacking

    async def resolved(self, run: Run, reference: StoredReference, target: Target | None) -> ReferenceView:
        doc_id, address, provision = run.metadata.id, reference.address, target.provision if target else None
        evidence = Evidence(
            doc_id=doc_id,
            run_id=run.id,
            chunk_id=reference.chunk_id,
            clause_id=reference.clause_id,
            quote=reference.quote,
            start_pos=reference.start_pos,
            end_pos=reference.end_pos,
            page_nums=sorted({box.page_num for box in reference.boxes}),
            boxes=reference.boxes,
        )
        return ReferenceView(
            doc_id=doc_id,
            title=await self.view.title(doc_id),
            provision_id=reference.provision_id,
            pinpoint=reference.pinpoint,
            law=None if target and target.doc_id == doc_id else reference.law,
            target=provision.pinpoint if provision else address.pinpoint if address else None,
            target_doc_id=target.doc_id if target else None,
            target_provision_id=provision.provision_id if provision else None,
            # Where no provisions were found at all, nothing can be said to be missing.
            broken=bool(target and address and not provision and target.structure.provisions),
            evidence=[evidence],
        )


async def made_by(view: View, first: str = "") -> AsyncGenerator[ReferenceView, None]:
    """The references of the view's documents from the id `first` on, each document's in its text's order."""
    resolver = Resolver(view)
    async for shown in view.shown_runs(first):
        structure = await resolver.sources.structure(shown.id)
        for each in await structure.references():
            target = await resolver.target(shown.id, each)
            if each.address or not target or target.doc_id != shown.id:  # A law that names itself cites nothing.
                yield await resolver.resolved(structure.run, each, target)


async def to_provision(view: View, doc_id: str, provision_id: str | None) -> list[ReferenceView]:
    """What cites a provision or anything inside it. With no provision, the law or anything in it."""
    resolver = Resolver(view)
    laws = resolver.targets
    provision = (await citing.by_id(laws, doc_id, provision_id)).provision if provision_id else None
    return _in_order(await _to(resolver, Target(await laws.structure(doc_id), provision), None))


async def to_citation(view: View, written: str) -> list[ReferenceView]:
    """As `to_provision`. It also finds what cites a law that is not stored, or a provision that its law lacks."""
    resolver, citation = Resolver(view), citing.read(written)
    laws = resolver.targets if citation.law else resolver.sources
    named = await laws.named(citation.law) if citation.law else []
    found: list[ReferenceView] = []
    is_known = bool(named and not citation.addresses)
    addresses: Sequence[Address | None] = citation.addresses
    for address in addresses or [None]:
        held = await citing.find(laws, citation._replace(addresses=[address])) if address else []
        is_known |= bool(held)
        for structure, provision in held:
            found += await _to(resolver, Target(structure, provision), None)
        for doc_id in () if held else named:
            found += await _to(resolver, Target(await laws.structure(doc_id), None), address)
        if citation.law and not held:
            found += await _unresolved(resolver, citation.law, address)
    if not (found or is_known):
        raise NotFound(await citing.why_not(laws, citation))
    return _in_order(found)


async def _to(resolver: Resolver, wanted: Target, lacking: Address | None) -> list[ReferenceView]:
    return [await resolver.resolved(*each) async for each in leading_to(resolver, wanted, lacking)]


async def leading_to(
    resolver: Resolver, wanted: Target, lacking: Address | None = None
) -> AsyncIterator[tuple[Run, StoredReference, Target]]:
    """The references to a provision and all inside it. `lacking` stands in for one that the law does not have."""
    provision, own = wanted.provision, wanted.structure
    key = provision.key if provision else lacking.key if lacking else None
    is_broad = key is None or (provision and provision.kind == "division")
    candidates = await _indexed(resolver, await resolver.targets.keys_of(wanted.doc_id), None if is_broad else key)
    if run := await resolver.sources.shown(wanted.doc_id):
        candidates += [(run, each) for each in await own.references() if not each.law]
    for run, reference in candidates:
        if reference.law:
            target = await resolver.target(run.metadata.id, reference, wanted.doc_id)
        else:
            target = Target(own, own.get(reference.target_id))
        if target and target.doc_id == wanted.doc_id and _is_inside(reference, target.provision, provision, key):
            yield run, reference, target


async def _unresolved(resolver: Resolver, law: str, address: Address | None) -> list[ReferenceView]:
    key = address.key if address else None
    return [
        await resolver.resolved(run, reference, None)
        for run, reference in await _indexed(resolver, cited_keys(law)[:1], key)
        if _is_inside(reference, None, None, key) and not await resolver.target(run.metadata.id, reference)
    ]


async def _indexed(resolver: Resolver, names: Iterable[str], key: str | None) -> list[tuple[Run, StoredReference]]:
    """The references under any of a law's names that may be to a provision."""
    view, found = resolver.view, []
    for name in sorted(names):
        for listed in await view.services.catalog.laws.citing(view.scope, name, key and top_key(key)):
            if run := await resolver.sources.counts(listed):
                found += [(run, each) for each in _unpack(listed.references)]
    return found


def _is_inside(reference: StoredReference, target: Provision | None, wanted: Provision | None, key: str | None) -> bool:
    if key is None:
        return True
    if target and wanted:
        is_subclause = target.kind == "clause" and target.key.startswith(f"{key}/")
        return is_subclause or wanted.start_pos <= target.start_pos <= target.end_pos <= wanted.end_pos
    return bool(reference.address and f"{reference.address.key}/".startswith(f"{key}/"))


def _in_order(found: Sequence[ReferenceView]) -> list[ReferenceView]:
    """Each once, though it was found under several of the law's names."""
    distinct = {(each.doc_id, each.evidence[0].start_pos, each.target): each for each in found}
    return sorted(distinct.values(), key=lambda each: (each.doc_id, each.evidence[0].start_pos))
