"""Drops a vector database's collection once it is empty, without losing what a new run is about to write.

A run is entered in `open_runs` and then looks for a drop. A drop is announced and then looks for open runs. So at least
one of them sees the other, and the run waits or the drop is given up.
"""

import asyncio
import uuid
from contextlib import suppress

from streams.catalog import Catalog
from streams.catalog.table import ALL
from streams.names import SECOND, now, scope_key
from streams.records import Scope
from streams.services import Services
from streams.stores.vectors import Space

NOTICE_SECONDS = 180
"""How long the announcement of a process that has died holds new runs back."""
_DROP_SECONDS = 30
"""The rest of the notice is for a request that is still on its way, and for clocks that differ."""


async def wait_for_drops(catalog: Catalog, scope: Scope) -> None:
    while any(until > now() for until in await catalog.drops.values(scope_key(scope))):
        await asyncio.sleep(0.2)


async def _is_in_use(catalog: Catalog, space: Space) -> bool:
    async for _, entry in catalog.open_runs.scan(ALL):
        if (entry.run.metadata.scope, entry.run.embedding_model) == (space.scope, space.model):
            return True
    return bool(await catalog.restoring.values(ALL))


async def drop_if_empty(services: Services, space: Space) -> None:
    catalog, vectors, partition = services.catalog, services.stores.vectors, scope_key(space.scope)
    if not await vectors.is_left_empty(space):
        return
    notice = uuid.uuid4().hex
    lapsed = [key async for key, until in catalog.drops.scan(partition) if until < now()]
    # After a timeout or a failure the server may yet drop it, so the notice then stays until it lapses.
    with suppress(TimeoutError):
        async with asyncio.timeout(_DROP_SECONDS):
            await catalog.drops.put(partition, notice, now() + NOTICE_SECONDS * SECOND)
            if not await _is_in_use(catalog, space) and await vectors.is_left_empty(space):
                await vectors.drop(space)
        await catalog.drops.put_all(partition, dict.fromkeys([notice, *lapsed]))
