"""Fetches a query's candidates from the vector store, leaving out those of runs that are not live."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import NamedTuple

from streams.documents.view import View
from streams.stores.vectors import Match, Space, Where

_MOST_A_REQUEST = 1000


class Ranking(NamedTuple):
    matches: list[Match]
    """Best first."""
    floor: float = 0.0
    """No point that was left out scores higher."""


class Candidates:
    def __init__(self, view: View, space: Space, needed: int) -> None:
        self._view = view
        self._space = space
        self._store = view.services.stores.vectors
        self._limit = max(needed, view.services.settings.search.candidates)
        # A few candidates more or less change nothing, and asking again would double the time during an ingest.
        self._enough = max(needed, self._limit * 3 // 4)
        self._is_live: dict[str, bool] = {}

    async def matching(self, terms: Sequence[str], where: Where) -> Ranking:
        return await self._live(partial(self._store.matching, self._space, terms), where) if terms else Ranking([])

    async def nearest(self, vector: Sequence[float], where: Where) -> Ranking:
        return await self._live(partial(self._store.nearest, self._space, vector), where)

    async def rescoring(self, terms: Sequence[str], where: Where) -> Ranking:
        """For new scores of points that are known to be live, so it spares the catalog and may hold others."""
        matches = await self._store.matching(self._space, terms, self._limit, where) if terms else []
        return Ranking(matches, matches[-1].score if len(matches) == self._limit else 0.0)

    async def _live(self, find: Callable[[int, Where], Awaitable[list[Match]]], where: Where) -> Ranking:
        """Asks again without the runs that are not live, so that they cannot crowd out those that are."""
        limit = self._limit
        while True:
            hidden = {run_id for run_id, is_live in self._is_live.items() if not is_live}
            matches = await find(limit, where._replace(not_runs=where.not_runs | hidden))
            new = {match.run_id: match.doc_id for match in matches if match.run_id not in self._is_live}
            shown = await asyncio.gather(*[self._view.shows(doc_id, run_id) for run_id, doc_id in new.items()])
            self._is_live.update(zip(new, shown, strict=True))
            live = [match for match in matches if self._is_live[match.run_id]]
            if len(live) > self._limit:
                return Ranking(live[: self._limit], live[self._limit].score)
            if len(matches) < limit:
                return Ranking(live)
            if len(live) >= self._enough:
                return Ranking(live, matches[-1].score)
            limit = max(limit, min(2 * limit, _MOST_A_REQUEST))
