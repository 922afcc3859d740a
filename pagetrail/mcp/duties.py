"""The tool that lists duties."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from pagetrail import results
from pagetrail.mcp.parameters import After, AsOf, Collection, InDocument, Limit, Reading, Tool, Where
from pagetrail.mcp.results import citation


@dataclass
class Duty:
    citation: str
    duty_id: str
    doc_id: str
    pinpoint: str | None
    party: str | None
    kind: str
    action: str
    conditions: list[str]
    exceptions: list[str]
    deadlines: list[str]
    penalties: list[str]
    page_nums: list[int]
    review: str
    owner: str | None
    applies: bool | None


@dataclass
class Duties:
    duties: list[Duty]
    next: str | None
    warnings: list[str]


def _duty(found: results.Duty) -> Duty:
    pages, review = found.evidence[0].page_nums if found.evidence else [], found.review
    return Duty(
        citation=citation(found.title, found.pinpoint, pages),
        duty_id=found.duty_id,
        doc_id=found.doc_id,
        pinpoint=found.pinpoint,
        party=found.party,
        kind=found.kind,
        action=": ".join(filter(None, (found.lead_in, found.action))),
        conditions=found.conditions,
        exceptions=found.exceptions,
        deadlines=found.deadlines,
        penalties=[each.pinpoint for each in found.penalties],
        page_nums=pages,
        review=review.state if review else "unreviewed",
        owner=review.owner if review else None,
        applies=review.applies if review else None,
    )


def add_tools(tool: Tool, reading: Reading) -> None:
    @tool
    async def duties(
        party: Annotated[str | None, Field(description="Words of the party's name, as the law writes it.")] = None,
        kind: Literal["must", "must_not", "may", "right"] | None = None,
        contains: Annotated[str | None, Field(description="Words of the duty, or its pinpoint.")] = None,
        review: Literal["unreviewed", "confirmed", "rejected", "recheck", "obsolete"] | None = None,
        doc_id: InDocument = None,
        limit: Limit = 15,
        after: After = None,
        collection: Collection = None,
        where: Where = None,
        as_of: AsOf = None,
    ) -> Duties:
        """List who must, must not or may do what. Never state one without its conditions and exceptions.

        One whose review is `rejected` or `obsolete` does not hold.
        """
        with reading(collection) as of:
            found = await of.duties(
                party,
                kind=kind,
                state=review,
                contains=contains,
                limit=limit,
                after=after,
                doc=doc_id,
                where=where,
                as_of=as_of,
            )
            return Duties([*map(_duty, found)], found.next, found.warnings)
