"""The id of a file that comes with no id and no origin."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from weakref import WeakValueDictionary

from streams.catalog import Catalog
from streams.documents.sources import Upload
from streams.names import default_id, printable, scope_key
from streams.records import Scope


class UploadIds:
    """The usual id hashes the content and leaves out the name's ending, so notes.txt and notes.bak can share it."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._turns = WeakValueDictionary[tuple[str, str], asyncio.Lock]()

    async def _name_of(self, scope: Scope, doc_id: str) -> str | None:
        entry = await self._catalog.document(scope, doc_id)
        return entry.wanted.doc_name if entry and entry.wanted else None

    @asynccontextmanager
    async def taking(self, scope: Scope, upload: Upload) -> AsyncIterator[str]:
        """An id that no file of another name has. Another upload that could take it waits until this ends."""
        usual, name = await upload.default_id(), printable(upload.name)[:255]
        own = default_id(name, f"{usual}/{name}")
        async with self._turns.setdefault((scope_key(scope), usual), asyncio.Lock()):
            taken = await self._name_of(scope, usual) not in (None, name)
            yield own if taken or await self._name_of(scope, own) else usual
