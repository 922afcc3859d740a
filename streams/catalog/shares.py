"""Whose turn it is: the runs that wait for each tenant's share of the stages, and how far each has been let in."""

from msgspec import Struct

from streams.catalog.table import TypedTable
from streams.records import Metadata
from streams.stores.tables import Table, TableStore


class Turn(Struct):
    """A run's place in one of its tenant's queues. It stays there until it is through."""

    metadata: Metadata
    weight: int


class Shares:
    """Work lists, which upkeep can make anew from the open runs."""

    def __init__(self, store: TableStore) -> None:
        # user and queue, time of the request and run id
        self.turns = TypedTable(store, Table("turns", buckets=4, passing=True), Turn)
        # run id, attempt and lane: how many of its chunks have been sent. Absent until the run's turn has come.
        self.released = TypedTable(store, Table("released", passing=True), int)
