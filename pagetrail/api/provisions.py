"""The provisions of a collection's laws, what they cite, and what cites them."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import TYPE_CHECKING, Unpack

from pagetrail.api.blocking import Blocking, blocking
from pagetrail.api.listing import Listing
from pagetrail.api.scopes import OfCollection, Only
from streams.errors import UsageError

if TYPE_CHECKING:
    from streams.documents.provisions.citing import CitedProvision, ProvisionView
    from streams.documents.provisions.references import ReferenceView
    from streams.documents.provisions.terms import DefinedTerm
    from streams.documents.view import View


class AsyncProvisions(OfCollection):
    async def provisions(self, doc_id: str, *, divisions: bool = False) -> "Listing[ProvisionView]":
        """A document's tree, in the text's order. With `divisions`, also its chapters and other numbered headings."""
        from streams.documents.provisions.citing import provisions

        view = self._pipeline.view(self._scope)
        await view.warn_unless_in_force(doc_id)
        return Listing(await provisions(view, doc_id, divisions), [view])

    async def provision(self, doc_id: str, provision_id: str) -> "CitedProvision":
        """With its words and boxes. Raises NotFound."""
        from streams.documents.provisions.citing import by_id, cited
        from streams.documents.provisions.laws import Laws

        view = self._pipeline.view(self._scope)
        return await cited(view, await by_id(Laws(view), doc_id, provision_id))

    async def cite(self, citation: str, **only: Unpack[Only]) -> "Listing[CitedProvision]":
        """What "Art 6(1)(f) GDPR" or 劳动合同法第39条第2项 names, in each law that it fits. Raises NotFound."""
        from streams.documents.provisions.citing import cite

        view = await self._view(**only)
        return Listing(await cite(view, citation), [view])

    async def references(
        self, *, to: str | None = None, limit: int | None = None, after: str | None = None, **only: Unpack[Only]
    ) -> "Listing[ReferenceView]":
        """What the chosen documents cite, one target each. With `to`, only a provision or law, and all inside it."""
        from streams.documents.provisions.references import made_by, to_citation

        view, place = await self._view(**only), _place(after)
        found = made_by(view, place[0]) if to is None else _each(await to_citation(view, to))
        return await _page(found, view, limit, place)

    async def cited_by(
        self,
        doc_id: str,
        provision_id: str | None = None,
        *,
        limit: int | None = None,
        after: str | None = None,
        **only: Unpack[Only],
    ) -> "Listing[ReferenceView]":
        """As `references(to=…)`, for a document or a provision that is known by its id."""
        from streams.documents.provisions.references import to_provision

        view = await self._view(**only)
        return await _page(_each(await to_provision(view, doc_id, provision_id)), view, limit, _place(after))

    async def terms(self, doc_id: str) -> "Listing[DefinedTerm]":
        """The terms that a document defines, each with its scope and its uses within that."""
        from streams.documents.provisions.terms import defined_terms

        view = self._pipeline.view(self._scope)
        return Listing(await defined_terms(view, doc_id), [view])


def _place(after: str | None) -> tuple[str, int]:
    """A document, and how many of its references have been listed."""
    doc_id, _, number = (after or "/0").rpartition("/")
    if not (number.isascii() and number.isdigit() and len(number) < 20):
        raise UsageError(f"{(after or '')[:80]!r} is not a place that a page of references gave.")
    return doc_id, int(number)


async def _each(found: "list[ReferenceView]") -> "AsyncGenerator[ReferenceView, None]":
    for each in found:
        yield each


async def _page(
    references: "AsyncGenerator[ReferenceView, None]", view: "View", limit: int | None, after: tuple[str, int]
) -> "Listing[ReferenceView]":
    found: list[ReferenceView] = []
    doc_id, number = "", 0
    async with aclosing(references):
        async for each in references:
            if found and len(found) == limit:
                return Listing(found, [view], f"{doc_id}/{number}")
            doc_id, number = each.doc_id, number + 1 if each.doc_id == doc_id else 1
            if (doc_id, number) > after:
                found.append(each)
    return Listing(found, [view])


class Provisions(Blocking):
    provisions = blocking(AsyncProvisions.provisions)
    provision = blocking(AsyncProvisions.provision)
    cite = blocking(AsyncProvisions.cite)
    references = blocking(AsyncProvisions.references)
    cited_by = blocking(AsyncProvisions.cited_by)
    terms = blocking(AsyncProvisions.terms)
