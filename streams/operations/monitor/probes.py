"""Looks whether the object and vector stores answer. An idle stage would not miss one, but readers do."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

from streams.errors import NotFound, PagetrailError, Unavailable
from streams.records import Scope
from streams.services import Services
from streams.stores.vectors import Space, Where

PATIENCE = 10
"""Seconds. A dependency that takes longer to answer is shown as unreachable."""

_NOBODY = Scope("", "")
"""No user has this name, so a probe reads no data."""


async def _objects(services: Services) -> None:
    with suppress(NotFound):
        await services.stores.objects.get("probe")


async def _vectors(services: Services) -> None:
    space = Space(_NOBODY, "chunks", services.settings.embeddings.model)
    await services.stores.vectors.matching(space, ["probe"], 1, Where())


async def _away(name: str, probe: Callable[[Services], Awaitable[None]], services: Services) -> str | None:
    try:
        await asyncio.wait_for(probe(services), PATIENCE)
    except (PagetrailError, TimeoutError) as error:
        return error.dependency if isinstance(error, Unavailable) else name
    return None


async def unreachable_stores(services: Services) -> list[str]:
    found = await asyncio.gather(
        _away("The object store", _objects, services), _away("The vector store", _vectors, services)
    )
    return [name for name in found if name]
