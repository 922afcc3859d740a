"""The provision changes that stand published, and the order in which they were, for readers without Kafka."""

from collections.abc import AsyncIterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from streams.catalog.table import TypedTable
from streams.names import scope_key
from streams.records import ProvisionChange, Scope
from streams.stores.tables import Table, TableStore

BATCH = 100
"""Records an entry of the log. Positions count in it, so it is part of the stored format."""


class Published(Struct):
    record: ProvisionChange
    confirmed: bool = False
    """It is on the topic and in the log."""


def without_words(record: ProvisionChange) -> ProvisionChange:
    return replace(record, edits=[], truncated=False)


class ChangeLog:
    """Only a change that stands holds words, so a deleted version leaves none of its own behind."""

    def __init__(self, store: TableStore) -> None:
        # scope key, change id
        self.standing = TypedTable(store, Table("provision_changes", buckets=16), Published)
        # scope key, number from 0 without a gap
        self._log = TypedTable(store, Table("change_log", guarded=True, buckets=16), list[ProvisionChange])
        # scope key, "": a number that the log has reached
        self._reached = TypedTable(store, Table("change_log_ends"), int)

    async def append(self, scope: Scope, records: Sequence[ProvisionChange]) -> None:
        """At most BATCH. An entry is written only behind all others, so a reader that has passed it misses none."""
        partition, entry = scope_key(scope), [*map(without_words, records)]
        number = await self._reached.get(partition, "") or 0
        while not await self._log.swap(partition, f"{number:012}", None, entry):
            number += 1
        await self._reached.put(partition, "", number + 1)

    async def after(self, scope: Scope, position: int) -> AsyncIterator[tuple[int, ProvisionChange]]:
        """Each record with its position, from 1. One that a later record has replaced is left out."""
        partition, (number, skipped) = scope_key(scope), divmod(position, BATCH)
        while (entry := await self._log.get(partition, f"{number:012}")) is not None:
            for index, record in enumerate(entry[skipped:], skipped + 1):
                if record.withdrawn:
                    yield number * BATCH + index, record
                    continue
                standing = await self.standing.get(partition, record.change_id)
                if standing and standing.record.revision <= record.revision:
                    yield number * BATCH + index, standing.record
            number, skipped = number + 1, 0
