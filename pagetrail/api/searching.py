"""Searching a collection, and asking it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Unpack

from pagetrail.api.blocking import Blocking, blocking
from pagetrail.api.listing import Listing, tell
from pagetrail.api.scopes import OfCollection, Only, selection
from streams.documents.view import View
from streams.names import check_scope
from streams.records import Scope
from streams.search.hit import Hit

if TYPE_CHECKING:
    from streams.answers.asking import Answer


class AsyncSearching(OfCollection):
    async def search(
        self, query: str, k: int = 10, *, clause: str | None = None, also: Sequence[str] = (), **only: Unpack[Only]
    ) -> Listing[Hit]:
        """The best chunks by keywords and meaning, best first. `also` names further collections to search with it."""
        from streams.search.hits import search

        views = await self._views([self.name, *([also] if isinstance(also, str) else also)], only)
        return Listing(await search(views[0], query, k, clause, views[1:]), views)

    async def _views(self, names: Sequence[str], only: Only) -> list[View]:
        """A named document must be in one of the collections, and need not be in all."""
        wanted = selection(**only)
        views = [self._pipeline.view(check_scope(Scope(self.user, name)), wanted) for name in dict.fromkeys(names)]
        if wanted.doc_ids:
            held = [{id_ for id_ in wanted.doc_ids if (e := await view.entry(id_)) and e.live} for view in views]
            held[0] |= wanted.doc_ids.difference(*held)
            for view, doc_ids in zip(views, held, strict=True):
                view.selection = wanted._replace(doc_ids=frozenset(doc_ids))
        return [await (await view.check()).mind("vectors") for view in views]

    async def ask(self, question: str, k: int = 5, **only: Unpack[Only]) -> "Answer":
        """Answers with checked citations, and stores the answer. With no language model it gives the best passages."""
        from streams.answers.asking import ask

        answer = await ask(view := await (await self._view(**only)).mind("vectors"), question, k)
        answer.warnings = tell(view)
        return answer


class Searching(Blocking):
    search = blocking(AsyncSearching.search)
    ask = blocking(AsyncSearching.ask)
