"""A Cassandra session for asyncio: prepared statements, paging, bounded concurrency, and the meaning of its errors."""

import asyncio
import re
from collections import deque
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, islice
from typing import Any

import cassandra
from cassandra import protocol
from cassandra.cluster import NoHostAvailable, ResponseFuture, ResultSet, Session
from cassandra.connection import ConnectionException
from cassandra.policies import FallthroughRetryPolicy
from cassandra.pool import Host
from cassandra.query import BoundStatement, PreparedStatement

from streams.errors import Misconfigured, Unavailable
from streams.names import digest
from streams.settings.stores import Cassandra
from streams.stores.batching import in_batches
from streams.stores.cassandra import connection
from streams.stores.cassandra.routing import Routing
from streams.stores.cassandra.schema import MIGRATIONS

Row = tuple[Any, ...]
Query = tuple[str, Sequence[Any]]

PAGE_ROWS = 500
_WRITES_AT_ONCE = 32
# Cassandra logs a warning for a batch of more than 10 partitions or 5 KiB.
_BATCH_ROWS = 10
_BATCH_BYTES = 4500

_OUTAGES = (
    cassandra.RequestExecutionException,
    cassandra.OperationTimedOut,
    cassandra.UnresolvableContactPoints,
    protocol.RequestExecutionException,
    protocol.ServerError,
    ConnectionException,
    OSError,
)


def _row_bytes(row: Sequence[Any]) -> int:
    values = (value.encode() if isinstance(value, str) else value for value in row)
    return sum(len(value) if isinstance(value, bytes) else 16 for value in values)


def _result(request: ResponseFuture) -> ResultSet:
    """Also tells the routing which nodes have failed the request."""
    routing = Routing.of(request.session)
    try:
        result = request.result()
    except Exception:
        routing.doubt(request.attempted_hosts)
        raise
    routing.doubt(node for node in request.attempted_hosts if node != request.coordinator_host)
    return result


class Database:
    """Connects on first use. Reads and writes wait for a local quorum. Values are only ever bound, never spliced."""

    def __init__(self, settings: Cassandra, migrations: Sequence[Sequence[str]] = MIGRATIONS) -> None:
        self._settings = settings
        self._migrations = migrations
        self._connecting: asyncio.Task[Session] | None = None
        self._prepared: dict[str, PreparedStatement] = {}
        self._defined: set[str] = set()
        self._seen: set[str] = set()
        self._setting_up = asyncio.Lock()
        self._room = asyncio.Semaphore(settings.concurrency)

    def key(self, *parts: object) -> str:
        """A partition key that no other installation in the keyspace shares."""
        return digest(self._settings.prefix, *parts)

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except NoHostAvailable as error:
            causes = [*error.errors.values()] if isinstance(error.errors, dict) else []  # Or a list of hosts.
            if any(isinstance(cause, cassandra.AuthenticationFailed) for cause in causes):
                reason = "it refuses the credentials. Check cassandra.username and cassandra.password."
                raise Misconfigured("Cassandra", reason) from error
            where = f"{self._settings.hosts} port {self._settings.port}"
            raise Unavailable("Cassandra", f"{where}: {causes[0] if causes else 'no node is up'}") from error
        except cassandra.Unauthorized as error:
            raise Misconfigured("Cassandra", f"cassandra.username lacks a right. {error}") from error
        except protocol.ConfigurationException as error:
            raise Misconfigured("Cassandra", f"{error.message}. Check cassandra.replication.") from error
        except cassandra.InvalidRequest as error:
            # A node may not have heard yet of what another worker has just created through another node.
            if re.search(r"does not exist|unconfigured table", str(error)):
                self._defined.clear()  # The only node that knows may be lost, or parted from the rest.
                raise Unavailable("Cassandra", error) from error
            raise
        except _OUTAGES as error:
            raise Unavailable("Cassandra", error) from error

    async def session(self) -> Session:
        """All callers share one try, and its failure."""
        if self._connecting is None or (self._connecting.done() and self._connecting.exception()):
            opening = asyncio.to_thread(connection.connect, self._settings, self._migrations)
            self._connecting = asyncio.create_task(opening)
        with self._errors():
            return await asyncio.shield(self._connecting)

    async def close(self) -> None:
        if self._connecting:
            with suppress(Exception):  # Whoever needed the session has been told why there is none.
                await asyncio.to_thread((await self._connecting).cluster.shutdown)

    async def define(self, name: str, statements: Sequence[str]) -> None:
        """Runs DDL that is safe to repeat, once a process for each name."""
        if name not in self._defined:
            session = await self.session()
            async with self._setting_up:
                with self._errors():
                    await asyncio.to_thread(connection.define, session, statements)
            self._defined.add(name)

    async def has_table(self, name: str) -> bool:
        """A node answers this from what it knows alone, so a no takes the word of two."""
        if name in self._defined | self._seen:
            return True
        cql = "SELECT table_name FROM system_schema.tables WHERE keyspace_name = ? AND table_name = ?"
        statement = await self._bind(cql, (self._settings.keyspace, name))
        for node in [*islice(Routing.of(await self.session()).make_query_plan(), 2)] or [None]:
            if (await self._send(statement, node=node))[0]:
                self._seen.add(name)
                return True
        return False

    async def _bind(self, cql: str, parameters: Sequence[Any]) -> BoundStatement:
        if cql not in self._prepared:
            session = await self.session()
            async with self._setting_up:
                if cql not in self._prepared:
                    with self._errors():
                        self._prepared[cql] = await asyncio.to_thread(session.prepare, cql)
        return self._prepared[cql].bind(parameters)

    async def _send(
        self, statement: BoundStatement, position: bytes | None = None, node: Host | None = None
    ) -> tuple[list[Row], bytes | None]:
        """One page, and where the next one starts."""
        session, loop = await self.session(), asyncio.get_running_loop()
        ended = asyncio.Event()

        def wake(_: object) -> None:
            with suppress(RuntimeError):  # The loop has closed.
                loop.call_soon_threadsafe(ended.set)

        async with self._room:
            with self._errors():
                request: ResponseFuture = session.execute_async(statement, paging_state=position, host=node)
                request.add_callbacks(wake, wake)
                await ended.wait()
                result = _result(request)
        return result.current_rows, result.paging_state

    async def rows(self, cql: str, parameters: Sequence[Any] = (), page: int = PAGE_ROWS) -> AsyncIterator[Row]:
        statement, position = await self._bind(cql, parameters), None
        statement.fetch_size = page
        while True:
            found, position = await self._send(statement, position)
            for row in found:
                yield row
            if position is None:
                return

    async def execute(self, cql: str, parameters: Sequence[Any] = ()) -> list[Row]:
        return [row async for row in self.rows(cql, parameters)]

    async def execute_all(self, queries: Iterable[Query]) -> None:
        """Writes in no order. After a failure none is begun, and none is still under way when it is raised."""
        pending, failures = deque(queries), list[Exception]()

        async def work() -> None:
            try:
                while pending and not failures:
                    await self._send(await self._bind(*pending.popleft()))
            except Exception as error:
                failures.append(error)

        await asyncio.gather(*[work() for _ in range(min(_WRITES_AT_ONCE, len(pending)))])
        if failures:
            raise failures[0]

    async def execute_many(self, cql: str, rows: Sequence[Sequence[Any]]) -> None:
        """Runs one write for each row, like `execute_all`. Small rows share a request."""
        await self.execute_all(
            (cql, batch[0])
            if len(batch) == 1
            else (f"BEGIN UNLOGGED BATCH {f'{cql};' * len(batch)} APPLY BATCH", [*chain.from_iterable(batch)])
            for batch in in_batches(rows, _row_bytes, _BATCH_ROWS, _BATCH_BYTES)
        )

    async def unpaged(self, cql: str, parameters: Sequence[Any]) -> list[Row]:
        """For a query with a limit. With paging, the partitions of an IN would be read one after another."""
        statement = await self._bind(cql, parameters)
        statement.fetch_size = None
        return (await self._send(statement))[0]

    async def applied(self, cql: str, parameters: Sequence[Any]) -> bool:
        """Runs a conditional write. Sent again by the driver, it would fail on its own first try."""
        statement = await self._bind(cql, parameters)
        statement.retry_policy = FallthroughRetryPolicy()
        return (await self._send(statement))[0][0][0]

    async def settled(self, cql: str, parameters: Sequence[Any]) -> list[Row]:
        """A serial read, which first completes or rules out any conditional write that was left half done."""
        statement = await self._bind(cql, parameters)
        statement.consistency_level = cassandra.ConsistencyLevel.LOCAL_SERIAL
        return (await self._send(statement))[0]
