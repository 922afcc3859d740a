"""Fetches a query's candidates from the vector store, leaving out those that the view does not show."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Sequence
from copy import copy
from functools import partial
from typing import NamedTuple

from streams.documents.collections import models_of
from streams.documents.view import View
from streams.models.embeddings import Embedder
from streams.records import Chunk
from streams.stores.vectors import MOST_IDS, Kind, Match, Space, Where

_MOST_A_REQUEST = 1000


class Ranking(NamedTuple):
    matches: list[Match]
    """Best first."""
    floor: float = 0.0
    """No point that was left out scores higher."""


Docs = dict[View, frozenset[str]]
"""Ids of documents, by their collections."""


class SpaceCandidates:
    """From one collection, under one model."""

    def __init__(self, view: View, space: Space, needed: int) -> None:
        self.view = view
        self.is_live: dict[str, bool] = {}
        """By the ids of the runs that have come up."""
        self._space = space
        self._only: frozenset[str] | None = None
        self._store = view.services.stores.vectors
        self._limit = max(needed, view.services.settings.search.candidates)
        # A few candidates more or less change nothing, and asking again would double the time during an ingest.
        self._enough = max(needed, self._limit * 3 // 4)

    def within(self, docs: Docs | None) -> "SpaceCandidates":
        narrowed = copy(self)
        narrowed._only = None if docs is None else docs.get(self.view, frozenset())
        return narrowed

    async def matching(self, terms: Sequence[str], tag: str | None) -> Ranking:
        return await self._live(partial(self._store.matching, self._space, terms), tag) if terms else Ranking([])

    async def nearest(self, vector: Sequence[float], tag: str | None) -> Ranking:
        return await self._live(partial(self._store.nearest, self._space, vector), tag)

    async def _where(self, tag: str | None) -> Where | None:
        """None if the selection is empty. One too long to name is left to `_live`, which is slower but as exact."""
        ids, all_but = await self.view.selected()
        if self._only is not None:
            ids, all_but = frozenset(sorted(self._only - ids if all_but else self._only & ids)[:MOST_IDS]), False
        if len(ids) > MOST_IDS:
            return Where(tag=tag)
        return Where(tag=tag, not_docs=ids) if all_but else Where(ids, tag) if ids else None

    async def _live(self, find: Callable[[int, Where], Awaitable[list[Match]]], tag: str | None) -> Ranking:
        """Asks again without the runs that are not shown, so that they cannot crowd out those that are."""
        if not (where := await self._where(tag)):
            return Ranking([])
        limit = self._limit
        while True:
            hidden = {run_id for run_id, is_live in self.is_live.items() if not is_live}
            matches = await find(limit, where._replace(not_runs=frozenset(hidden)))
            new = {match.run_id: match.doc_id for match in matches if match.run_id not in self.is_live}
            shown = await asyncio.gather(*[self.view.shows(doc_id, run_id) for run_id, doc_id in new.items()])
            self.is_live.update(zip(new, shown, strict=True))
            live = [match for match in matches if self.is_live[match.run_id]]
            if len(live) > self._limit:
                return Ranking(live[: self._limit], live[self._limit].score)
            if len(matches) < limit:
                return Ranking(live)
            if len(live) >= self._enough:
                return Ranking(live, matches[-1].score)
            limit = max(limit, min(2 * limit, _MOST_A_REQUEST))


class Candidates:
    """From several collections, as if they were one."""

    def __init__(self, sources: Sequence[SpaceCandidates]) -> None:
        self._sources = sources

    async def matching(self, terms: Sequence[str], tag: str | None) -> Ranking:
        return await _merged(each.matching(terms, tag) for each in self._sources)

    async def nearest(self, vector: Sequence[float], tag: str | None) -> Ranking:
        """Only for sources that share a model."""
        return await _merged(each.nearest(vector, tag) for each in self._sources)


async def _merged(asked: Iterable[Awaitable[Ranking]]) -> Ranking:
    rankings = [await each for each in asked]
    matches = sorted((match for each in rankings for match in each.matches), key=lambda match: -match.score)
    return Ranking(matches, max((each.floor for each in rankings), default=0.0))


class Sources:
    """The collections of one search. One has several models while it moves from one to another."""

    def __init__(self, spaces: dict[Embedder, list[SpaceCandidates]]) -> None:
        self._spaces = spaces
        self._all = [each for of_model in spaces.values() for each in of_model]
        self.views = [*dict.fromkeys(each.view for each in self._all)]
        """Of those collections that exist."""

    @classmethod
    async def of(cls, views: Sequence[View], kind: Kind, needed: int) -> "Sources":
        spaces: dict[Embedder, list[SpaceCandidates]] = {}
        for view in views:
            collection = await view.collection()
            for model in models_of(view.services, collection) if collection else ():
                space = SpaceCandidates(view, Space(view.scope, kind, model.key), needed)
                spaces.setdefault(view.services.embedder_of(model), []).append(space)
        return cls(spaces)

    def together(self, docs: Docs | None = None) -> Candidates:
        """For keywords, which need no model."""
        return Candidates([each.within(docs) for each in self._all])

    def by_model(self, docs: Docs | None = None) -> list[tuple[Embedder, Candidates]]:
        return [(model, Candidates([each.within(docs) for each in own])) for model, own in self._spaces.items()]

    def note(self, view: View, chunk: Chunk) -> Chunk:
        """Makes `view_of` know a chunk that came from the view's documents and not from the vector store."""
        next(each for each in self._all if each.view is view).is_live[chunk.passage.run_id] = True
        return chunk

    def view_of(self, match: Match) -> View:
        return next(each.view for each in self._all if each.is_live.get(match.run_id))
