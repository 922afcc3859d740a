"""Chooses the back ends that the settings name."""

from contextlib import AsyncExitStack
from functools import cached_property
from typing import TYPE_CHECKING

from streams.plugins.registry import registry
from streams.settings import Settings
from streams.settings.stores import Backends
from streams.stores import reserve
from streams.stores.buckets import Buckets
from streams.stores.folder import FolderObjects
from streams.stores.graph import GraphStore
from streams.stores.objects import ObjectStore
from streams.stores.sqlite.database import Database
from streams.stores.sqlite.graph import SqliteGraph
from streams.stores.sqlite.tables import SqliteTables
from streams.stores.tables import TableStore
from streams.stores.vectors import VectorStore

if TYPE_CHECKING:
    from streams.stores.cassandra.database import Database as CassandraDatabase
    from streams.stores.rows import RowStore
    from streams.stores.s3.client import Client

_DEFAULTS = {
    "embedded": Backends(objects="folder", database="sqlite", vectors="sqlite"),
    "kafka": Backends(objects="s3", database="cassandra", vectors="qdrant"),
}


class Stores:
    """A back end is imported and opened on first use, so a command pays only for those that it needs."""

    def __init__(self, settings: Settings, cleanup: AsyncExitStack) -> None:
        self.settings = settings
        self.cleanup = cleanup
        self.chosen = _DEFAULTS[settings.runner].model_copy(update=settings.stores.model_dump(exclude_none=True))

    @cached_property
    def _database(self) -> Database:
        database = Database(self.settings.home / "pagetrail.db")
        self.cleanup.callback(database.close)
        reserve.set_aside(self.settings.home)
        return database

    @cached_property
    def cassandra(self) -> "CassandraDatabase":
        from streams.stores.cassandra.database import Database

        database = Database(self.settings.cassandra)
        self.cleanup.push_async_callback(database.close)
        return database

    @cached_property
    def _s3(self) -> "Client":
        from streams.stores.s3.client import Client

        client = Client(self.settings.s3)
        self.cleanup.push_async_callback(client.close)
        return client

    @cached_property
    def objects(self) -> ObjectStore:
        if self.chosen.objects == "folder":
            return FolderObjects(self.settings.home / "objects")
        from streams.stores.s3.cache import FileCache
        from streams.stores.s3.objects import S3Objects

        cache = FileCache(self.settings.home / "s3-cache", self.settings.s3.cache_bytes)
        self.cleanup.callback(cache.close)
        return S3Objects(self._s3, self.settings.s3, cache)

    @cached_property
    def buckets(self) -> Buckets:
        from streams.stores.s3.buckets import S3Buckets

        return S3Buckets(self._s3, self.settings.s3)

    @cached_property
    def tables(self) -> TableStore:
        if self.chosen.database == "sqlite":
            return SqliteTables(self._database)
        from streams.stores.cassandra.tables import CassandraTables

        return CassandraTables(self.cassandra)

    @cached_property
    def graph(self) -> GraphStore:
        if self.chosen.database == "sqlite":
            return SqliteGraph(self._database)
        from streams.stores.cassandra.graph import CassandraGraph
        from streams.stores.cassandra.shards import Shards

        return CassandraGraph(self.cassandra, Shards(self.cassandra))

    @cached_property
    def rows(self) -> "RowStore":
        if self.chosen.database == "sqlite":
            from streams.stores.sqlite.rows import SqliteRows

            return SqliteRows(self._database)
        from streams.stores.cassandra.rows import CassandraRows

        return CassandraRows(self.cassandra)

    @cached_property
    def vectors(self) -> VectorStore:
        return registry(self.settings.plugins).function("vector store", str(self.chosen.vectors))(self)


def embedded_vectors(stores: Stores) -> VectorStore:
    from streams.stores.sqlite.vectors import SqliteVectors

    embedded = SqliteVectors(stores._database, stores.settings.home / "index")

    @stores.cleanup.push_async_exit
    async def save_indexes(failure: type[BaseException] | None, *_: object) -> None:
        if failure is None:  # Ctrl-C must not wait for it. The next search builds what is missing.
            await embedded.save_indexes()

    return embedded


def remote_vectors(stores: Stores) -> VectorStore:
    from streams.stores.remote import open_collections
    from streams.stores.remote.store import RemoteVectors

    vectors = RemoteVectors(open_collections(stores.chosen.vectors, stores.settings, stores.objects))
    stores.cleanup.push_async_callback(vectors.close)
    return vectors
