"""Looks whether the stores answer, and hold what they should. An idle stage would not notice, but readers do."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

from streams.catalog.table import ALL
from streams.documents.chores import chore
from streams.documents.integrity import REMEDY
from streams.errors import NotFound, PagetrailError, Unavailable
from streams.operations.verifying import stores_with_losses
from streams.pipeline import Pipeline
from streams.records import Scope
from streams.services import Services
from streams.stores.vectors import Space, Where

PATIENCE = 10
"""Seconds. A dependency that takes longer to answer is shown as unreachable."""

BEATS_A_PROBE = 5
"""A hosted store may count or charge each request."""

_NOBODY = Scope("", "")
"""No user has this name, so a probe reads no data."""


async def _objects(services: Services) -> None:
    with suppress(NotFound):
        await services.stores.objects.get("probe")


async def _catalog(services: Services) -> None:
    await services.catalog.users.get(ALL, "probe")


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
        _away("The catalog", _catalog, services),
        _away("The object store", _objects, services),
        _away("The vector store", _vectors, services),
    )
    return [name for name in found if name]


class Probes:
    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline = pipeline
        self.unreachable: list[str] = []
        self.faults: list[str] = []
        """Without a user's name, since health is read without a key."""

    async def forever(self, thorough: bool) -> None:
        services = self._pipeline.services
        while True:
            self.unreachable = await unreachable_stores(services)
            if thorough and not self.unreachable:
                with chore("look for faults"), suppress(TimeoutError, Unavailable):
                    self.faults = await asyncio.wait_for(self._faults(), 3 * PATIENCE)
            await asyncio.sleep(BEATS_A_PROBE * services.settings.server.heartbeat_seconds)

    async def _faults(self) -> list[str]:
        services = self._pipeline.services
        paused = sorted({pause.stage for pause in await services.catalog.pauses.values(ALL)})
        return [
            *[f"The {stage} is paused by an error of ours. `pagetrail doctor` names it." for stage in paused],
            *[f"The {store} store has lost data. {REMEDY}" for store in await stores_with_losses(services)],
            *["Kafka's topics are not as they should be. `pagetrail doctor` says how."]
            * bool(await self._pipeline.runner.faults()),
        ]
