"""Tools that open provisions and follow references."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from pagetrail.api.listing import cut
from pagetrail.mcp.parameters import After, AsOf, Collection, DocId, InDocument, Limit, Reading, Tool, Where
from pagetrail.mcp.results import citation as cited_as
from pagetrail.results import CitedProvision, ReferenceView

LONGEST_TEXT = 6000

Citation = Annotated[
    str, Field(description='Such as "Art 6(1)(f) GDPR", "45 CFR 164.512(f)" or 劳动合同法第39条第2项.')
]
Skip = Annotated[int, Field(ge=0, description="The `next` of the result before, to go on.")]


@dataclass
class Provision:
    citation: str
    doc_id: str
    provision_id: str
    lead_in: str | None
    text: str
    closing: str | None
    page_nums: list[int]
    next: int | None
    """Where a long text was cut. Pass it as `start` to read on."""


@dataclass
class Provisions:
    provisions: list[Provision]
    warnings: list[str]


@dataclass
class Entry:
    provision_id: str
    pinpoint: str
    opening: str


@dataclass
class Entries:
    provisions: list[Entry]
    next: int | None
    warnings: list[str]


@dataclass
class Reference:
    citation: str
    doc_id: str
    quote: str
    law: str | None
    target: str | None
    target_doc_id: str | None
    broken: bool


@dataclass
class References:
    references: list[Reference]
    next: str | None
    warnings: list[str]


@dataclass
class Term:
    term: str
    pinpoint: str | None
    definition: str
    scope: list[str]


@dataclass
class Terms:
    terms: list[Term]
    next: int | None


def _provision(found: CitedProvision, start: int) -> Provision:
    end = start + LONGEST_TEXT
    return Provision(
        cited_as(found.title, found.pinpoint, found.page_nums),
        found.doc_id,
        found.provision_id,
        found.lead_in,
        found.content[start:end],
        found.closing,
        found.page_nums,
        end if end < len(found.content) else None,
    )


def _reference(found: ReferenceView) -> Reference:
    [evidence] = found.evidence
    place = cited_as(found.title, found.pinpoint, evidence.page_nums)
    return Reference(place, found.doc_id, evidence.quote, found.law, found.target, found.target_doc_id, found.broken)


def add_tools(tool: Tool, reading: Reading) -> None:
    @tool
    async def cite(
        citation: Citation,
        doc_id: InDocument = None,
        start: Skip = 0,
        collection: Collection = None,
        where: Where = None,
        as_of: AsOf = None,
    ) -> Provisions:
        """Read the article, paragraph, point, recital or annex that a citation names, with its lead-in."""
        with reading(collection) as of:
            found = await of.cite(citation, doc=doc_id, where=where, as_of=as_of)
            return Provisions([_provision(each, start) for each in found], found.warnings)

    @tool
    async def list_provisions(
        doc_id: DocId,
        parent: Annotated[str | None, Field(description="A `provision_id`. By default, the top level.")] = None,
        limit: Limit = 50,
        after: Skip = 0,
        collection: Collection = None,
    ) -> Entries:
        """List one level of a document's provisions."""
        with reading(collection) as of:
            found = await of.provisions(doc_id)
            level = [Entry(e.provision_id, e.pinpoint, e.heading or e.opening) for e in found if e.parent == parent]
            return Entries(*cut(level, after, limit), found.warnings)

    @tool
    async def references(
        to: Annotated[str | None, Field(description="A citation: only what cites it, or anything inside it.")] = None,
        doc_id: InDocument = None,
        limit: Limit = 25,
        after: After = None,
        collection: Collection = None,
        where: Where = None,
        as_of: AsOf = None,
    ) -> References:
        """List what cites a provision or a law, or what a document cites."""
        with reading(collection) as of:
            found = await of.references(to=to, limit=limit, after=after, doc=doc_id, where=where, as_of=as_of)
            return References([*map(_reference, found)], found.next, found.warnings)

    @tool
    async def defined_terms(
        doc_id: DocId,
        term: Annotated[str, Field(description="Only terms that hold these words.")] = "",
        limit: Limit = 10,
        after: Skip = 0,
        collection: Collection = None,
    ) -> Terms:
        """Look up a document's definitions. `scope` says where one holds; an empty one is the whole document."""
        with reading(collection) as of:
            found = [each for each in await of.terms(doc_id) if term.casefold() in each.term.casefold()]
            page, next_ = cut(found, after, limit)
            return Terms([Term(each.term, each.pinpoint, each.definition, each.scope) for each in page], next_)
