"""Provisions, references and defined terms."""

from typing import Annotated

from fastapi import Path, Query

from pagetrail.api.listing import cut
from pagetrail.results import CitedProvision, DefinedTerm, ProvisionView, ReferenceView
from pagetrail.web.access import TheCollection
from pagetrail.web.parameters import LONGEST_ID, AfterCount, DocId, Limit, Selected, Words
from pagetrail.web.replies import Routes, Warned

router = Routes("provisions")

ProvisionId = Annotated[str, Path(max_length=2000, description="Such as art_6__para_1__point_f.")]
After = Annotated[str, Query(max_length=LONGEST_ID + 24, description="The `next` of the answer before.")]
Many = Annotated[int, Query(ge=1, le=10_000, description="The most to give.")]


class ProvisionList(Warned):
    provisions: list[ProvisionView]
    next: int | None


class CitedList(Warned):
    provisions: list[CitedProvision]


class ReferencePage(Warned):
    references: list[ReferenceView]
    next: str | None


class TermList(Warned):
    terms: list[DefinedTerm]
    next: int | None


@router.get("/documents/{doc_id}/provisions")
async def list_provisions(
    collection: TheCollection, doc_id: DocId, divisions: bool = False, after: AfterCount = 0, limit: Many = 1000
) -> ProvisionList:
    """In the text's order. With `divisions=true`, also the chapters and other numbered headings."""
    return ProvisionList(*cut(await collection.provisions(doc_id, divisions=divisions), after, limit))


@router.get("/documents/{doc_id}/provisions/{provision_id}")
async def get_provision(collection: TheCollection, doc_id: DocId, provision_id: ProvisionId) -> CitedProvision:
    return await collection.provision(doc_id, provision_id)


@router.get("/documents/{cited_id}/cited-by")
async def list_citing(
    collection: TheCollection,
    cited_id: DocId,
    selected: Selected,
    provision_id: Annotated[str | None, Query(max_length=2000)] = None,
    after: After = "",
    limit: Many = 100,
) -> ReferencePage:
    """What cites a provision or anything inside it. With no `provision_id`, the document or anything in it."""
    found = await collection.cited_by(cited_id, provision_id, limit=limit, after=after, **selected)
    return ReferencePage(found, found.next)


@router.get("/documents/{doc_id}/terms")
async def list_terms(collection: TheCollection, doc_id: DocId, after: AfterCount = 0, limit: Limit = 1000) -> TermList:
    """The terms that it defines, each with its scope and its uses."""
    return TermList(*cut(await collection.terms(doc_id), after, limit))


@router.get("/cite")
async def cite(collection: TheCollection, selected: Selected, q: Words) -> CitedList:
    """What a citation such as "Art 6(1)(f) GDPR" names, in each law that it fits."""
    return CitedList(await collection.cite(q, **selected))


@router.get("/references")
async def list_references(
    collection: TheCollection,
    selected: Selected,
    to: Annotated[str | None, Query(description="Only to this provision or law, and to anything inside it.")] = None,
    after: After = "",
    limit: Many = 100,
) -> ReferencePage:
    """What the chosen documents cite, one target each."""
    found = await collection.references(to=to, limit=limit, after=after, **selected)
    return ReferencePage(found, found.next)
