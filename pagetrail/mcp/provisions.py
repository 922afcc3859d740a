"""Tools that open provisions and follow references."""

from dataclasses import dataclass
from typing import Annotated

from mcp.server.mcpserver.exceptions import ToolError
from pydantic import Field

from pagetrail.mcp.parameters import After, AsOf, Citation, Collection, InDocument, Limit, Reading, Skip, Tool, Where
from pagetrail.mcp.results import citation as cited_as
from pagetrail.mcp.results import paged, short
from pagetrail.results import CitedProvision, DefinedTerm, ReferenceView

LONGEST_PROVISION = 6000


@dataclass
class Term:
    term: str
    pinpoint: str | None
    definition: str


@dataclass
class Provision:
    citation: str
    doc_id: str
    pinpoint: str
    lead_in: str | None
    text: str
    closing: str | None
    page_nums: list[int]
    cut_at: int | None
    terms: list[Term]


@dataclass
class Entry:
    pinpoint: str
    opening: str


@dataclass
class Provisions:
    provisions: list[Provision]
    contents: list[Entry]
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


def _provision(found: CitedProvision, start: int, terms: list[DefinedTerm]) -> Provision:
    end = start + LONGEST_PROVISION
    used = [each for each in terms if any(found.start_pos <= use.start_pos < found.end_pos for use in each.uses)]
    return Provision(
        citation=cited_as(found.title, found.pinpoint, found.page_nums),
        doc_id=found.doc_id,
        pinpoint=found.pinpoint,
        lead_in=found.lead_in,
        text=found.content[start:end],
        closing=found.closing,
        page_nums=found.page_nums,
        cut_at=end if end < len(found.content) else None,
        terms=[Term(each.term, each.pinpoint, short(each.definition)) for each in used],
    )


def _reference(found: ReferenceView) -> Reference:
    [evidence] = found.evidence
    place = cited_as(found.title, found.pinpoint, evidence.page_nums)
    return Reference(place, found.doc_id, evidence.quote, found.law, found.target, found.target_doc_id, found.broken)


def add_tools(tool: Tool, reading: Reading) -> None:
    @tool
    async def cite(
        citation: Citation = "",
        doc_id: InDocument = None,
        terms: Annotated[bool, Field(description="Also the law's definitions of the terms that it uses.")] = False,
        start: Annotated[int, Field(ge=0, description="A long text's `cut_at`, to read on.")] = 0,
        limit: Limit = 50,
        after: Skip = 0,
        collection: Collection = None,
        where: Where = None,
        as_of: AsOf = None,
    ) -> Provisions:
        """Read the article, paragraph, point, recital or annex that a citation names.

        An item of a list reads as `lead_in`, `text`, `closing`. A `doc_id` alone lists its clauses and annexes.
        """
        with reading(collection) as of:
            if citation:
                found = await of.cite(citation, doc=doc_id, where=where, as_of=as_of)
                defined = {law: await of.terms(law) for law in {each.doc_id for each in found if terms}}
                page, next_ = paged((_provision(e, start, defined.get(e.doc_id, [])) for e in found), after, limit)
                return Provisions(page, [], next_, found.warnings)
            if not doc_id:
                raise ToolError("Give a `citation`, or a `doc_id` for its contents.")
            tree = await of.provisions(doc_id)
            tops = (each for each in tree if not each.parent and each.kind != "recital")
            contents = (Entry(each.pinpoint, each.heading or each.opening) for each in tops)
            return Provisions([], *paged(contents, after, limit), tree.warnings)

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
