"""A collection as one read sees it."""

import asyncio
from collections.abc import AsyncIterator
from datetime import date
from typing import NamedTuple

from streams.catalog.attributes import type_of
from streams.catalog.entries import Collection, DocumentEntry, Run
from streams.catalog.works import Member
from streams.documents import in_force, integrity
from streams.documents.filters import ANY, Comparison, Condition, Documents
from streams.errors import NotFound
from streams.names import nearest, now, scope_key
from streams.records import Metadata, Scope
from streams.services import Services


class Selection(NamedTuple):
    """Which documents a search or list is about. By default, all."""

    doc_ids: frozenset[str] | None = None
    where: Condition = ANY
    as_of: date | None = None
    """Of each work, only the versions in force on this day, and any that `doc_ids` names. With None, every version."""


EVERYTHING = Selection()


class View:
    """Looks each document up once, so that one read never mixes two of its runs. Make one for every read."""

    def __init__(self, services: Services, scope: Scope, selection: Selection = EVERYTHING) -> None:
        self.services = services
        self.scope = scope
        self.selection = selection
        self.warnings: list[str] = []
        """What the reader should know of the result."""
        self._began = now()
        self._entries: dict[str, DocumentEntry | None] = {}
        self._shown: dict[str, str | None] = {}
        self._selected: Documents | None = None
        self._members: dict[str, tuple[Member, ...]] = {}

    def warn(self, warning: str) -> None:
        if warning not in self.warnings:
            self.warnings.append(warning)

    async def entry(self, doc_id: str) -> DocumentEntry | None:
        if doc_id not in self._entries:
            self._entries.setdefault(doc_id, await self.services.catalog.document(self.scope, doc_id))
        return self._entries[doc_id]

    async def collection(self) -> Collection | None:
        """None, with a warning, if there is no such collection."""
        if not (found := await self.services.catalog.collections.get(self.scope.user, self.scope.collection)):
            self.warn(await self._no_collection())
        return found

    async def _no_collection(self) -> str:
        others = [each.name for each in await self.services.catalog.collections.values(self.scope.user)]
        return f"The collection {self.scope.collection!r} has no documents.{nearest(self.scope.collection, others)}"

    async def selected(self) -> Documents:
        """From the catalog's index, before any ranking. It may hold more than `shows` admits, and never less."""
        if self._selected is None:
            doc_ids, where, day = self.selection
            selected = await where.documents(self.services.catalog, self.scope)
            if doc_ids is not None:
                selected &= Documents(doc_ids, all_but=False)
            elif day:
                works = [work async for work in self.services.catalog.works.known(self.scope)]
                selected &= Documents(frozenset(each for work in works for each in in_force.hidden(work.members, day)))
            self._selected = selected
        return self._selected

    async def members(self, work: str) -> tuple[Member, ...]:
        """A work's versions, whatever the selection: oldest first, and those with no date last."""
        if work not in self._members:
            listed = {each async for each in self.services.catalog.attributes.between(self.scope, "$work", work, work)}
            entries = {doc_id: await self.entry(doc_id) for doc_id in sorted(listed)}
            found = (Member.of(id_, entry) for id_, entry in entries.items() if entry and entry.details.work == work)
            self._members.setdefault(work, in_force.in_order(found))
        return self._members[work]

    async def standing(self, doc_id: str, entry: DocumentEntry) -> in_force.Verdict:
        """On the selection's day, or else today."""
        if not (work := entry.details.work):
            return in_force.NO_WORK
        day = self.selection.as_of or date.today()
        return in_force.verdict(work, Member.of(doc_id, entry), await self.members(work), day)

    async def warn_unless_in_force(self, doc_id: str) -> None:
        """For a document that is read by its name."""
        if caution := (await self.standing(doc_id, await self.held(doc_id))).caution:
            self.warn(caution)

    async def _admits(self, doc_id: str, entry: DocumentEntry) -> bool:
        doc_ids, where, day = self.selection
        if (doc_ids is not None and doc_id not in doc_ids) or not where.admits(entry.details.attributes):
            return False
        verdict = await self.standing(doc_id, entry) if day else in_force.NO_WORK
        if verdict.hides and doc_ids is None:
            return False
        if verdict.caution:
            self.warn(verdict.caution)
        return True

    async def _decide(self, doc_id: str, entry: DocumentEntry | None) -> str | None:
        """The id of the run that this read shows. The first decision stands."""
        if not (entry and entry.live and await self._admits(doc_id, entry)):
            return self._shown.setdefault(doc_id, None)
        # A read that began before a run went live may have passed its rows before they were written. A time that has
        # not come yet is from a clock that is ahead.
        is_too_new = self._began < entry.replaced_at <= now()
        return self._shown.setdefault(doc_id, entry.replaced if is_too_new else entry.live.id)

    async def shows(self, doc_id: str, run_id: str) -> bool:
        if doc_id not in self._shown:
            await self._decide(doc_id, await self.entry(doc_id))
        return run_id == self._shown[doc_id]

    async def _candidates(self, first: str) -> AsyncIterator[tuple[str, DocumentEntry | None]]:
        selected = await self.selected()
        if selected.all_but:
            async for doc_id, entry in self.services.catalog.documents.scan(scope_key(self.scope), first):
                yield doc_id, entry
        else:
            for doc_id in sorted(each for each in selected.ids if each >= first):
                yield doc_id, await self.entry(doc_id)

    async def entries(self, first: str = "") -> AsyncIterator[tuple[str, DocumentEntry]]:
        """The selected documents, live or not, in order from the id `first` on."""
        seen = 0
        async for doc_id, entry in self._candidates(first):
            if entry and entry.wanted and await self._admits(doc_id, entry):
                yield doc_id, entry
            if (seen := seen + 1) % 500 == 0:
                await asyncio.sleep(0)  # SQLite never suspends, so a long scan would hold up the whole server.

    async def shown_runs(self, first: str = "") -> AsyncIterator[Metadata]:
        """The runs that `shows` admits, for the documents from the id `first` on."""
        async for doc_id, entry in self.entries(first):
            if run_id := await self._decide(doc_id, entry):
                yield Metadata(doc_id, self.scope.user, self.scope.collection, run_id)

    async def held(self, doc_id: str) -> DocumentEntry:
        """A named document, whatever the selection. Raises NotFound."""
        entry = await self.entry(doc_id)
        if entry and entry.wanted:
            return entry
        exists = await self.services.catalog.collections.get(self.scope.user, self.scope.collection)
        hint = await self._completed(doc_id) if exists else f" {await self._no_collection()}"
        raise NotFound(f"There is no document {doc_id!r} in the collection {self.scope.collection!r}.{hint}")

    async def _completed(self, start: str) -> str:
        """A default id ends in a hash, which nobody remembers."""
        async for doc_id, entry in self.services.catalog.documents.scan(scope_key(self.scope), prefix=start):
            if entry.wanted:
                return f" Did you mean {doc_id!r}?"
        return ""

    async def live(self, doc_id: str) -> Run:
        """Raises NotFound, saying why, if the named document cannot be read."""
        entry = await self.held(doc_id)
        if entry.live:
            return entry.live
        run = entry.latest
        raise NotFound(f"{doc_id} failed: {run.error}" if run.finished else f"{doc_id} is still {run.state}.")

    async def title(self, doc_id: str) -> str:
        """The one that a person gave, or else the one that was found."""
        entry = await self.held(doc_id)
        return entry.details.title or (entry.live or entry.latest).shown_title

    async def attribute_keys(self) -> list[str]:
        keys = [key async for key in self.services.catalog.attributes.keys(self.scope) if not key.startswith("$")]
        return [key for key in keys if await self._in_use(key)]

    async def _in_use(self, key: str, of_type: str | None = None) -> bool:
        async for doc_id in self.services.catalog.attributes.having(self.scope, key, of_type):
            if (entry := await self.entry(doc_id)) and key in entry.details.attributes:
                return True
        return False

    async def _doubt(self, comparison: Comparison) -> None:
        key, types = comparison.key, sorted({*map(type_of, comparison.values)})
        if not await self._in_use(key):
            hint = nearest(key, await self.attribute_keys())
            self.warn(f"No document in {self.scope.collection!r} has the attribute {key!r}.{hint}")
        elif types and not any([await self._in_use(key, each) for each in types]):
            self.warn(f"The filter gives {key!r} as {' or '.join(types)}, and no document has it so. Mind the quotes.")

    async def mind(self, store: integrity.Store) -> "View":
        """Warns if the store that this read depends on has lost the collection."""
        if await integrity.sample(self.services, self.scope, store):
            self.warn(f"Part of {self.scope.collection!r} is missing from the {store} store. {integrity.REMEDY}")
        return self

    async def check(self) -> "View":
        """Warns of a collection or attribute that may be mistyped. Raises NotFound for a document that is."""
        for doc_id in sorted(self.selection.doc_ids or ()):
            await self.live(doc_id)
            await self.warn_unless_in_force(doc_id)
        if await self.collection():
            for comparison in self.selection.where.comparisons():
                await self._doubt(comparison)
        return self
