"""Finds the documents whose wording is like a document's, without reading any others."""

import asyncio
from collections import Counter

from msgspec import Struct

from streams.catalog.table import TypedTable
from streams.names import scope_key
from streams.records import Scope
from streams.stores.tables import Table, TableStore

_INDEXED = 16
"""How many of a signature's hashes lead to it."""
_MOST_HOLDERS = 30
"""A phrase that more documents have is a formula, and it is enough to see some of them."""
_NEAREST = 8


class Signature(Struct):
    doc_id: str
    part_id: str
    """The structure part with the text. It may no longer be the document's live one."""
    hashes: list[int]


class Signatures:
    def __init__(self, store: TableStore) -> None:
        # scope key, part id
        self._signatures = TypedTable(store, Table("signatures", buckets=16), Signature)
        # scope key, hash and part id
        self._phrases = TypedTable(store, Table("phrases"), str)

    def _keys(self, signature: Signature) -> list[str]:
        return [f"{each:012x}/{signature.part_id}" for each in signature.hashes[:_INDEXED]]

    async def add(self, scope: Scope, signature: Signature) -> None:
        if signature.hashes:
            await self._signatures.put(scope_key(scope), signature.part_id, signature)
            await self._phrases.put_all(scope_key(scope), dict.fromkeys(self._keys(signature), signature.part_id))

    async def remove(self, scope: Scope, part_id: str) -> None:
        if signature := await self.get(scope, part_id):
            await self._phrases.put_all(scope_key(scope), dict.fromkeys(self._keys(signature)))
            await self._signatures.put(scope_key(scope), part_id, None)

    async def get(self, scope: Scope, part_id: str) -> Signature | None:
        return await self._signatures.get(scope_key(scope), part_id)

    async def near(self, scope: Scope, signature: Signature) -> list[Signature]:
        """The few others that have most of its indexed hashes."""
        holders = await asyncio.gather(*(self._holders(scope, each) for each in signature.hashes[:_INDEXED]))
        votes = Counter(part_id for some in holders for part_id in some if part_id != signature.part_id)
        found = [await self.get(scope, part_id) for part_id, _ in votes.most_common(_NEAREST)]
        return [each for each in found if each and each.doc_id != signature.doc_id]

    async def _holders(self, scope: Scope, phrase: int) -> list[str]:
        found = []
        async for _, part_id in self._phrases.scan(scope_key(scope), prefix=f"{phrase:012x}/"):
            found.append(part_id)
            if len(found) == _MOST_HOLDERS:
                break
        return found
