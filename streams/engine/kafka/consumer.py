"""Faust's consumer, with commits that cannot pass unfinished work.

Faust infers what to commit from the acknowledgements that it has seen. With concurrency it passes a message that is
still running, and around a rebalance it drops messages that it has fetched. Here every offset is entered in a ledger
as it is fetched, and holds the commit until the agent strikes it out. These are private methods of the pinned release.
"""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from typing import Any

from aiokafka import AIOKafkaConsumer
from aiokafka.errors import IllegalStateError
from faust.transport.drivers import aiokafka as driver
from faust.types import TP
from mode.threads import WorkerThread

from streams.engine.kafka.batches import forgive_header_names
from streams.engine.kafka.connection import close_consumer

_LAST_COMMIT_SECONDS = 3
_GLANCE_SECONDS = 0.05


class Ledger:
    """Offsets need not be consecutive: transactions and compaction leave gaps."""

    def __init__(self) -> None:
        self._open: defaultdict[TP, set[int]] = defaultdict(set)
        self._next: dict[TP, int] = {}

    def enter(self, partition: TP, offsets: list[int], position: int) -> None:
        """`position` is where the next fetch starts."""
        self._open[partition].update(offsets)
        self._next[partition] = position

    def strike(self, partition: TP, offset: int) -> None:
        self._open[partition].discard(offset)

    def safe_offsets(self) -> dict[TP, int]:
        return {partition: min(self._open[partition], default=after) for partition, after in self._next.items()}


class _DaemonThread(WorkerThread):
    """With the brokers gone, aiokafka may never finish closing. That must not keep the process alive."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.daemon = True

    def stop(self) -> None:
        """The original blocks the event loop until the thread has ended."""


class _Thread(driver.AIOKafkaConsumerThread):
    logger = logging.getLogger("faust")
    Worker = _DaemonThread
    positions: dict[TP, int]

    def _create_worker_consumer(self, transport: Any) -> AIOKafkaConsumer:
        forgive_header_names()
        consumer = super()._create_worker_consumer(transport)
        consumer._isolation_level = "read_committed"  # A document from an aborted transaction was never sent.
        consumer._fetch_max_wait_ms = 400  # A fetch for idle partitions holds up the next one for a busy partition.
        consumer._fetch_max_bytes = 2 * consumer._max_partition_fetch_bytes
        return consumer

    async def on_thread_stop(self) -> None:
        if self._consumer is not None:
            await close_consumer(self._consumer)
        await super().on_thread_stop()

    async def _fetch_records(
        self, consumer: AIOKafkaConsumer, active_partitions: Any, *args: Any, **options: Any
    ) -> Any:
        """Also notes the positions, which lie past the last record if a transaction's marker follows it."""
        records = await super()._fetch_records(consumer, active_partitions, *args, **options)
        assignment = consumer._subscription.subscription.assignment
        states = {partition: assignment.state_value(partition) for partition in active_partitions}
        self.positions = {tp: state.position for tp, state in states.items() if state and state.has_valid_position}
        return records


class GuardedConsumer(driver.Consumer):
    logger = logging.getLogger("faust")
    _thread: _Thread
    wind_down: Callable[[], Awaitable[None]]
    """Ends the work in flight. The agent sets it."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self.ledger = Ledger()
        self._interrupted = True
        super().__init__(*args, **kwargs)

    def _new_consumer_thread(self) -> _Thread:
        return _Thread(self, loop=self.loop, beacon=self.beacon)

    def stop_flow(self) -> None:
        self._interrupted = True
        super().stop_flow()

    def resume_flow(self) -> None:
        """Faust empties its queues whenever it stops or resumes the flow."""
        self._interrupted = True
        super().resume_flow()

    async def _getmany(self, active_partitions: set[TP] | None, timeout: float) -> Any:
        partitions = {*(active_partitions or ())}
        changelogs = {partition for partition in partitions if self._is_changelog_tp(partition)}
        if self.app.rebalancing or not self.flow_active or partitions == changelogs:
            if changelogs:
                return await super()._getmany(changelogs, _GLANCE_SECONDS)
            return await asyncio.sleep(_GLANCE_SECONDS, {})
        if self._interrupted:
            await self._start_over(partitions - changelogs)
        records = {} if self._interrupted else await super()._getmany(partitions - changelogs, timeout)
        if self._interrupted:
            return {}
        for partition, position in self._thread.positions.items():
            self.ledger.enter(partition, [record.offset for record in records.get(partition, ())], position)
        return records

    async def _start_over(self, partitions: set[TP]) -> None:
        """Goes back to the committed offsets. Unlike Faust's own seek, this cannot overlap a fetch."""
        self._interrupted, self.ledger = False, Ledger()
        try:
            committed = await self.seek_to_committed()
            if unread := [partition for partition in partitions if (committed.get(partition) or 0) <= 0]:
                await self._thread.seek_to_beginning(*driver.ensure_aiokafka_TPset(unread))
        except IllegalStateError:  # The next rebalance has begun.
            self._interrupted = True
        for partition in partitions:
            self._read_offset.pop(partition, None)
            self._committed_offset.pop(partition, None)

    def _filter_committable_offsets(self, tps: Iterable[TP]) -> dict[TP, int]:
        return {tp: offset for tp, offset in self.ledger.safe_offsets().items() if self._should_commit(tp, offset)}

    async def wait_empty(self) -> None:
        """Before partitions are given up. Faust would wait for every message, even through an outage."""
        await self.wind_down()
        with suppress(TimeoutError):
            async with asyncio.timeout(_LAST_COMMIT_SECONDS):
                await self.maybe_wait_for_commit_to_finish()
                await self.commit()
        self.ledger = Ledger()

    def on_buffer_full(self, tp: TP) -> None:
        """A full queue holds up the fetch loop by itself. Faust would also sleep for a second at a time."""

    async def _add_gap(self, tp: TP, offset_from: int, offset_to: int) -> None:
        """The ledger needs no list of gaps."""

    def verify_event_path(self, now: float, tp: TP) -> None:
        """Faust takes a quiet partition for a fault."""
