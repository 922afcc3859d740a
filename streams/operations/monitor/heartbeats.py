"""Each process that runs stages publishes its meters to the catalog, where any server can read them."""

import asyncio
import logging
import os
import socket
import uuid
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress

from msgspec import Struct

from streams.catalog.table import ALL, TypedTable
from streams.engine.meters import Meter
from streams.errors import Unavailable
from streams.names import SECOND, now
from streams.pipeline import Pipeline
from streams.services import Services
from streams.stores.tables import Table
from streams.topology import LANE_STAGES, STAGES, Stage

log = logging.getLogger(__name__)

KEPT = 600 * SECOND
"""How long a silent process's last heartbeat stays in the catalog."""


class Reading(Struct, kw_only=True):
    """One stage's meter in one process. The counts run from the start of the process."""

    handled: int = 0
    errors: int = 0
    seconds: float = 0.0
    in_flight: int = 0
    moved_at: float = 0.0
    waiting_for: list[str] = []
    reasons: list[str] = []
    """Why it waits. They may hold addresses, so only an admin sees them."""


class Heartbeat(Struct, kw_only=True):
    id: str
    command: str
    host: str
    pid: int
    started_at: int
    at: int
    stages: dict[str, Reading]
    queued: dict[str, int] = {}
    """By stage, on the embedded runner, whose queues no other process can see."""
    metrics_url: str | None = None
    stopped: bool = False


def heartbeats(services: Services) -> TypedTable[Heartbeat]:
    """In the partition ALL, by id."""
    return TypedTable(services.stores.tables, Table("heartbeats"), Heartbeat)


async def collect(services: Services) -> list[Heartbeat]:
    """The last heartbeat of every recent process. Removes the older ones."""
    table = heartbeats(services)
    beats, oldest = await table.values(ALL), now() - KEPT
    if expired := [beat.id for beat in beats if beat.at < oldest]:
        await table.put_all(ALL, dict.fromkeys(expired))
    return [beat for beat in beats if beat.id not in expired]


def _read(meter: Meter, silent: set[str]) -> Reading:
    return Reading(
        handled=meter.handled,
        errors=meter.errors,
        seconds=meter.seconds,
        in_flight=meter.in_flight,
        moved_at=meter.moved_at,
        waiting_for=sorted(silent | {name for name, messages in [*meter.waiting.items()] if messages > 0}),
        reasons=[
            *[each.reason for each in meter.present_outages().values()],
            *[f"{n} does not answer." for n in silent],
        ],
    )


class Reporter:
    """The heartbeats of this process."""

    def __init__(self, pipeline: Pipeline, command: str, stages: Sequence[Stage] = STAGES) -> None:
        self.settings = pipeline.services.settings
        self.metrics_url: str | None = None
        self._pipeline = pipeline
        self._command = command
        self._meters = {stage.name: pipeline.runner.stepper.meters[stage.name] for stage in stages}
        self._id = uuid.uuid4().hex[:12]
        self._started_at = now()

    def readings(self) -> dict[str, Reading]:
        """Safe to call from any thread."""
        llm = vars(self._pipeline.services).get("llm")  # Only if it has been used.
        silent = {LANE_STAGES["model"]: {"The language model"}} if llm and llm.is_silent else {}
        return {name: _read(meter, silent.get(name, set())) for name, meter in self._meters.items()}

    async def beat(self, stopped: bool = False) -> None:
        backlog = await self._pipeline.runner.backlog() if self.settings.runner == "embedded" else {}
        beat = Heartbeat(
            id=self._id,
            command=self._command,
            host=socket.gethostname(),
            pid=os.getpid(),
            started_at=self._started_at,
            at=now(),
            stages=self.readings(),
            queued={stage: sum(waiting.values()) for stage, waiting in backlog.items()},
            metrics_url=self.metrics_url,
            stopped=stopped,
        )
        try:
            await heartbeats(self._pipeline.services).put(ALL, beat.id, beat)
        except Unavailable as error:  # The next one has the same counts, and more.
            log.debug("A heartbeat was not stored: %s", error)

    async def _forever(self) -> None:
        while True:
            await self.beat()
            await asyncio.sleep(self.settings.server.heartbeat_seconds)

    @asynccontextmanager
    async def reporting(self) -> AsyncIterator[None]:
        """Ends with a last heartbeat, so that even the work of a short command is counted."""
        task = asyncio.create_task(self._forever())
        try:
            yield
        finally:
            task.cancel()
            with suppress(asyncio.CancelledError):
                await task
            with suppress(TimeoutError, Unavailable):
                await asyncio.wait_for(self._last_beat(), 3)

    async def _last_beat(self) -> None:
        await self.beat(stopped=True)
        await collect(self._pipeline.services)  # With no server running, nobody else would remove old ones.
