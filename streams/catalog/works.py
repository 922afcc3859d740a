"""Each work's versions in order, derived from the documents' details, and the works for which that is out of date."""

import uuid
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from datetime import date

from msgspec import Struct

from streams.catalog.entries import DocumentEntry
from streams.catalog.table import ALL, TypedTable
from streams.names import ABANDONED_AFTER, now, scope_key
from streams.records import Scope
from streams.stores.tables import Table, TableStore


class Member(Struct, frozen=True):
    """A document as a version of its work."""

    doc_id: str
    effective: date | None
    until: date | None
    structure: str | None
    """The id of its live run's structure part, which holds its text. None while it cannot be read."""

    @classmethod
    def of(cls, doc_id: str, entry: DocumentEntry) -> "Member":
        structure = entry.live.part_id("structure") if entry.live else None
        return cls(doc_id, entry.details.effective, entry.details.until, structure)


class Work(Struct, kw_only=True, frozen=True):
    members: tuple[Member, ...] = ()
    """Oldest first, and those with no date last."""
    revision: int = 0
    """When the members were last read from the documents. It only rises."""
    published: dict[str, str] = {}
    """For each two versions in a row, a digest of the texts whose changes are all on the topic."""
    settled: bool = False
    """`published` covers the members."""


class TouchedWork(Struct):
    scope: Scope
    name: str
    due: int
    """Until then, the change to its document may still be on its way."""


class Works:
    def __init__(self, store: TableStore) -> None:
        # scope key, name
        self.table = TypedTable(store, Table("works", guarded=True), Work)
        # ALL, scope key and a random key
        self.touched = TypedTable(store, Table("touched_works", passing=True), TouchedWork)

    @asynccontextmanager
    async def changing(self, scope: Scope, old: DocumentEntry | None, new: DocumentEntry | None) -> AsyncIterator[None]:
        """Stands around a change to a document. It leaves word first, so that a crash cannot hide the change."""
        sides = [(entry.details.work, Member.of("", entry)) for entry in (old, new) if entry and entry.details.work]
        names = set() if len(sides) == 2 and sides[0] == sides[1] else {name for name, _ in sides if name}
        keys = [(f"{scope_key(scope)}/{uuid.uuid4().hex}", name) for name in names]
        await self._touch(scope, keys, now() + ABANDONED_AFTER)
        yield
        await self._touch(scope, keys, 0)

    async def _touch(self, scope: Scope, keys: Iterable[tuple[str, str]], due: int) -> None:
        for key, name in keys:
            await self.touched.put(ALL, key, TouchedWork(scope, name, due))

    def touched_in(self, scope: Scope | None) -> AsyncIterator[tuple[str, TouchedWork]]:
        """With None, in every collection."""
        return self.touched.scan(ALL, prefix=scope_key(scope) if scope else "")

    async def any_touched(self, scope: Scope | None) -> bool:
        return await anext(self.touched_in(scope), None) is not None

    async def known(self, scope: Scope) -> AsyncIterator[Work]:
        """The works of a collection whose members are up to date."""
        touched = {each.name async for _, each in self.touched_in(scope)}
        async for name, work in self.table.scan(scope_key(scope)):
            if name not in touched:
                yield work
