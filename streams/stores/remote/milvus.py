"""Milvus: a dense vector a point, and its terms as a text that the server ranks by BM25."""

import asyncio
import logging
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, closing
from typing import Any

import grpc
import msgspec
from pymilvus import AsyncMilvusClient, CollectionSchema, DataType, Function, FunctionType, MilvusClient
from pymilvus.exceptions import DataNotMatchException, MilvusException, ParamError

from streams.errors import BadInput, Misconfigured, PagetrailError, Unavailable
from streams.names import digest
from streams.settings.stores import Milvus
from streams.stores.remote.payloads import Payloads
from streams.stores.remote.sparse import WORD_BYTES, term_text
from streams.stores.remote.store import Migration, NoCollection, point_digest, space_name
from streams.stores.vectors import BM25_B, BM25_K1, Match, Point, Space, Where

# The client logs a traceback for every failure that it also raises.
logging.getLogger("pymilvus").setLevel(logging.CRITICAL)

TEXT_BYTES = 65_535
MOST_WORDS = TEXT_BYTES // WORD_BYTES
MOST_HITS = 16_384

_READ_AT_ONCE = 500
_FORMAT = "pagetrail.format"
_RANKING = {"bm25_k1": BM25_K1, "bm25_b": BM25_B}
_INDEXES: dict[str, dict[str, Any]] = {
    "meaning": {"index_type": "AUTOINDEX", "metric_type": "COSINE"},
    "terms": {"index_type": "SPARSE_INVERTED_INDEX", "metric_type": "BM25", "params": _RANKING},
    **{field: {"index_type": "INVERTED"} for field in ("run", "doc", "tag")},
}
_NOT_FOUND, _NOT_LOADED, _TOO_MANY_COLLECTIONS, _NO_DATABASE = 100, 101, 102, 800
_BAD_ARGUMENT = (6, 1100, 1101, 1102)  # The first is Milvus Lite's.
_REFUSALS = (grpc.StatusCode.UNAUTHENTICATED, grpc.StatusCode.PERMISSION_DENIED)
_ONCE: dict[str, Any] = {"retry_times": 1}
"""Left to itself, the client tries 75 times before it reports an outage."""


class _NotLoaded(Unavailable):
    pass


def _meaning(error: BaseException, url: str) -> PagetrailError:
    cause: Any = error
    while cause and not isinstance(cause, grpc.RpcError):
        cause = cause.__context__
    if cause and cause.code() in _REFUSALS:
        return Misconfigured("Milvus", f"it refuses the request ({cause.details()}). Check milvus.token.")
    if cause or not isinstance(error, MilvusException):
        return Unavailable("Milvus", f"{url}: {cause.details() if cause else 'no answer in time'}")
    if error.code == _NOT_FOUND:
        return NoCollection("Milvus", error.message)
    if error.code == _NOT_LOADED:
        return _NotLoaded("Milvus", error.message)
    if error.code in (_NO_DATABASE, _TOO_MANY_COLLECTIONS) or error.message.lower().startswith("database"):
        return Misconfigured("Milvus", f"{error.message}. Check milvus.database.")
    if error.code in _BAD_ARGUMENT or isinstance(error, ParamError | DataNotMatchException):
        return BadInput(f"Milvus refuses: {error.message}")
    return Unavailable("Milvus", error.message)


def _schema(size: int) -> CollectionSchema:
    schema = AsyncMilvusClient.create_schema()
    schema.add_field("key", DataType.VARCHAR, max_length=32, is_primary=True)
    for field in ("run", "doc", "tag"):
        schema.add_field(field, DataType.VARCHAR, max_length=32)
    schema.add_field("ids", DataType.VARCHAR, max_length=TEXT_BYTES)
    schema.add_field("payload", DataType.VARCHAR, max_length=TEXT_BYTES)
    schema.add_field("meaning", DataType.FLOAT_VECTOR, dim=size)
    schema.add_field("text", DataType.VARCHAR, max_length=TEXT_BYTES, enable_analyzer=True)
    schema.add_field("terms", DataType.SPARSE_FLOAT_VECTOR)
    return schema.add_function(Function("bm25", FunctionType.BM25, ["text"], ["terms"]))


def _filter(where: Where) -> str:
    """The fields hold digests, so no name ever becomes part of an expression."""
    tests = (("doc in", where.doc_ids), ("doc not in", where.not_docs), ("run not in", where.not_runs))
    clauses = [f"{test} {sorted(map(digest, ids))}" for test, ids in tests if ids]
    clauses += [] if where.tag is None else [f'tag == "{digest(where.tag)}"']
    return " and ".join(clauses)


def _match(hit: Any) -> Match:
    fields = hit["entity"]
    point_id, run_id, doc_id = msgspec.json.decode(fields["ids"])
    vector = fields.get("meaning")
    score = abs(hit["distance"]) if vector is None else hit["distance"]  # Milvus Lite gives BM25 scores a minus sign.
    return Match(point_id, run_id, doc_id, score, fields["payload"], vector)


class MilvusCollections:
    title = "Milvus"

    def __init__(self, settings: Milvus, payloads: Payloads) -> None:
        self._settings = settings
        self._payloads = payloads
        token = settings.token.get_secret_value() if settings.token else ""
        self._address = {"uri": settings.url, "token": token, "db_name": settings.database, "dedicated": True}
        self._client = AsyncMilvusClient(**self._address)
        self._connecting = asyncio.Lock()
        self.migrations: Sequence[Migration] = [self._index_fields]

    @asynccontextmanager
    async def _api(self) -> AsyncIterator[AsyncMilvusClient]:
        try:
            async with asyncio.timeout(self._settings.timeout_seconds):
                async with self._connecting:
                    await self._client.__aenter__()
                yield self._client
        except (MilvusException, grpc.RpcError, TimeoutError) as error:
            raise _meaning(error, self._settings.url) from error
        except asyncio.CancelledError as error:
            if (task := asyncio.current_task()) and task.cancelling():
                raise
            # To reconnect, the client closes its channel, and gRPC cancels every call on it.
            raise Unavailable("Milvus", "the connection was closed") from error

    def name(self, space: Space) -> str:
        return space_name(self._settings.prefix, space)

    async def version(self, name: str) -> int | None:
        async with self._api() as api:
            if not await api.has_collection(name, **_ONCE):
                return None
            return int((await api.describe_collection(name, **_ONCE))["properties"].get(_FORMAT, 0))

    async def create(self, name: str, size: int) -> None:
        async with self._api() as api:
            try:
                await api.create_collection(name, schema=_schema(size), consistency_level="Strong", **_ONCE)
            except MilvusException:
                if not await api.has_collection(name, **_ONCE):
                    raise

    async def _index_fields(self, name: str) -> None:
        async with self._api() as api:
            await asyncio.to_thread(self._create_indexes, name)
            await api.load_collection(name, **_ONCE)

    def _create_indexes(self, name: str) -> None:
        """With the blocking client: the other one waits half a second an index, by a call that Milvus Lite lacks."""
        timeout = self._settings.timeout_seconds
        with closing(MilvusClient(**self._address, timeout=timeout)) as client:
            for field, kind in _INDEXES.items():
                try:
                    client.create_index(name, client.prepare_index_params(field, **kind), timeout, sync=False)
                except MilvusException:  # Milvus accepts the same index twice; Milvus Lite does not.
                    if not client.list_indexes(name, field, timeout=timeout):
                        raise

    async def stamp(self, name: str, version: int) -> None:
        async with self._api() as api:
            await api.alter_collection_properties(name, {_FORMAT: str(version)}, **_ONCE)

    async def _loaded(self, method: str, name: str, **arguments: Any) -> Any:
        """Calls a method that needs the collection in memory, which it may not be after a restart."""
        try:
            async with self._api() as api:
                return await getattr(api, method)(name, **arguments, **_ONCE)
        except _NotLoaded:
            async with self._api() as api:
                await api.load_collection(name, **_ONCE)
                return await getattr(api, method)(name, **arguments, **_ONCE)

    async def upsert(self, name: str, points: Sequence[Point]) -> None:
        rows = [
            {
                "key": point_digest(point),
                "run": digest(point.run_id),
                "doc": digest(point.doc_id),
                "tag": digest(point.tag),
                "ids": msgspec.json.encode((point.id, point.run_id, point.doc_id)).decode(),
                "payload": await self._payloads.field(point, fits=len(point.payload.encode()) < TEXT_BYTES),
                "meaning": [*map(float, point.vector)],
                "text": term_text(point.terms, MOST_WORDS),
            }
            for point in points
        ]
        await self._loaded("upsert", name, data=rows)

    async def _search(self, name: str, field: str, query: object, limit: int, where: Where) -> list[Match]:
        dense = field == "meaning"
        found = await self._loaded(
            "search",
            name,
            data=[query],
            anns_field=field,
            search_params={"metric_type": "COSINE" if dense else "BM25"},
            filter=_filter(where),
            limit=min(limit, MOST_HITS),
            output_fields=["ids", "payload", "meaning"] if dense else ["ids", "payload"],
            consistency_level="Strong",
        )
        return await self._payloads.restored([_match(hit) for hits in found for hit in hits])

    async def nearest(self, name: str, vector: Sequence[float], limit: int, where: Where) -> list[Match]:
        return await self._search(name, "meaning", [*map(float, vector)], limit, where)

    async def matching(self, name: str, terms: Sequence[str], limit: int, where: Where) -> list[Match]:
        return await self._search(name, "terms", term_text(terms, MOST_WORDS), limit, where)

    async def _count(self, name: str, wanted: str) -> int:
        found = await self._loaded("query", name, filter=wanted, output_fields=["count(*)"], consistency_level="Strong")
        return found[0]["count(*)"]

    async def holds(self, name: str, run_id: str, count: int) -> bool:
        return await self._count(name, f'run == "{digest(run_id)}"') >= count

    async def of_run(self, name: str, run_id: str, start: str = "") -> list[Match]:
        """A query gives only so many, so a large run is read by the first digits of its keys."""
        wanted = f'run == "{digest(run_id)}" and key >= "{start}" and key < "{start}g"'
        if await self._count(name, wanted) > _READ_AT_ONCE:
            return [each for digit in "0123456789abcdef" for each in await self.of_run(name, run_id, start + digit)]
        fields = ["ids", "payload", "meaning"]
        rows = await self._loaded(
            "query", name, filter=wanted, output_fields=fields, limit=_READ_AT_ONCE, consistency_level="Strong"
        )
        return await self._payloads.restored([_match({"entity": row, "distance": 0.0}) for row in rows])

    async def purge(self, name: str, run_id: str) -> None:
        await self._loaded("delete", name, filter=f'run == "{digest(run_id)}"')

    async def close(self) -> None:
        await self._client.close()
