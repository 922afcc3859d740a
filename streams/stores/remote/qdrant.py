"""Qdrant: a dense and a sparse vector a point. The server weighs terms by their rarity."""

import re
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from qdrant_client import AsyncQdrantClient, models
from qdrant_client.common.client_exceptions import QdrantException
from qdrant_client.http.exceptions import ResponseHandlingException, UnexpectedResponse

from streams.errors import BadInput, Misconfigured, PagetrailError, Unavailable
from streams.settings.stores import Qdrant
from streams.stores.remote.sparse import term_counts, term_weights
from streams.stores.remote.store import BATCH_POINTS, Migration, NoCollection, point_digest, space_name
from streams.stores.vectors import Match, Point, Space, Where

_DENSE, _SPARSE = "meaning", "terms"
_FORMAT = "pagetrail_format"
_LIVE_POINTS = models.SearchParams(idf=models.IdfCorpusParams(corpus=models.Filter()))
"""Without a corpus, deleted points count in a term's rarity until their segment is rebuilt, which may be never."""


class _Exists(BadInput):
    pass


def _meaning(error: UnexpectedResponse) -> PagetrailError:
    status, detail = error.status_code or 500, error.content.decode(errors="replace")[:300]
    if status in (401, 403):
        return Misconfigured("Qdrant", f"it refuses the request ({detail}). Check qdrant.api_key.")
    if status == 404 and re.search(r"\bcollection\b", detail, re.I):  # Another server may echo /collections/.
        return NoCollection("Qdrant", detail)
    if status < 400 or status in (404, 405):  # The client follows no redirect.
        return Misconfigured("Qdrant", f"qdrant.url does not lead to its HTTP API (status {status}).")
    if status >= 500 or status in (408, 429):
        return Unavailable("Qdrant", f"status {status}: {detail}")
    return (_Exists if status == 409 or "already exists" in detail else BadInput)(f"Qdrant refuses: {detail}")


@contextmanager
def _errors() -> Iterator[None]:
    try:
        yield
    except UnexpectedResponse as error:
        raise _meaning(error) from error
    except ResponseHandlingException as error:
        raise Unavailable("Qdrant", str(error.source) or type(error.source).__name__) from error
    except QdrantException as error:  # A rate limit.
        raise Unavailable("Qdrant", error) from error


def _confirm(result: models.UpdateResult) -> None:
    """A write that outlasts the server's patience is answered with status 200 all the same."""
    if result.status != models.UpdateStatus.COMPLETED:
        raise Unavailable("Qdrant", f"a write was not completed ({result.status.value})")


def _client(settings: Qdrant) -> AsyncQdrantClient:
    if settings.path is None:
        key = settings.api_key.get_secret_value() if settings.api_key else None
        # The client would add port 6333 to any URL, and ask for the server's version in a thread of its own.
        return AsyncQdrantClient(
            url=settings.url, port=None, api_key=key, timeout=settings.timeout_seconds, check_compatibility=False
        )
    try:
        return AsyncQdrantClient(path=str(settings.path.expanduser()))
    except (RuntimeError, OSError) as error:
        raise Misconfigured("Qdrant", f"qdrant.path must be a folder that no other process uses. {error}") from error


def _sparse(weights: Mapping[int, float]) -> models.SparseVector:
    return models.SparseVector(indices=[*weights], values=[*weights.values()])


def _equal(key: str, value: str) -> models.Condition:
    return models.FieldCondition(key=key, match=models.MatchValue(value=value))


def _among(key: str, values: frozenset[str]) -> models.Condition:
    return models.FieldCondition(key=key, match=models.MatchAny(any=sorted(values)))


def _filter(where: Where) -> models.Filter | None:
    if where == Where():
        return None
    wanted = [_among("doc_id", where.doc_ids)] if where.doc_ids else []
    wanted += [] if where.tag is None else [_equal("tag", where.tag)]
    hidden = [_among(key, ids) for key, ids in (("run_id", where.not_runs), ("doc_id", where.not_docs)) if ids]
    return models.Filter(must=wanted or None, must_not=hidden or None)


def _match(found: Any) -> Match:
    fields, vector = found.payload, (found.vector or {}).get(_DENSE)
    return Match(
        fields["id"], fields["run_id"], fields["doc_id"], getattr(found, "score", 0.0), fields["payload"], vector
    )


class QdrantCollections:
    title = "Qdrant"

    def __init__(self, settings: Qdrant) -> None:
        self._settings = settings
        self._client = _client(settings)
        self.migrations: Sequence[Migration] = [self._index_fields]

    def name(self, space: Space) -> str:
        return space_name(self._settings.prefix, space)

    async def version(self, name: str) -> int | None:
        with _errors():
            if not await self._client.collection_exists(name):
                return None
            return ((await self._client.get_collection(name)).config.metadata or {}).get(_FORMAT, 0)

    async def create(self, name: str, size: int) -> None:
        with suppress(_Exists), _errors():
            await self._client.create_collection(
                name,
                vectors_config={_DENSE: models.VectorParams(size=size, distance=models.Distance.COSINE)},
                sparse_vectors_config={_SPARSE: models.SparseVectorParams(modifier=models.Modifier.IDF)},
                shard_number=self._settings.shards,
                replication_factor=self._settings.replication,
                write_consistency_factor=self._settings.replication // 2 + 1,
            )

    async def _index_fields(self, name: str) -> None:
        """Qdrant Cloud refuses a filter on a field without an index. The local mode has no indexes."""
        with _errors():
            for field in ("run_id", "doc_id", "tag") if self._settings.path is None else ():
                _confirm(await self._client.create_payload_index(name, field, models.PayloadSchemaType.KEYWORD))

    async def stamp(self, name: str, version: int) -> None:
        with _errors():
            await self._client.update_collection(name, metadata={_FORMAT: version})

    async def upsert(self, name: str, points: Sequence[Point]) -> None:
        structs = [
            models.PointStruct(
                id=str(uuid.UUID(point_digest(point))),
                vector={_DENSE: [*map(float, point.vector)], _SPARSE: _sparse(term_weights(point.terms))},
                payload={key: getattr(point, key) for key in ("id", "run_id", "doc_id", "tag", "payload")},
            )
            for point in points
        ]
        with _errors():
            _confirm(await self._client.upsert(name, structs, wait=True))

    async def _search(
        self, name: str, using: str, query: list[float] | models.SparseVector, limit: int, where: Where
    ) -> list[Match]:
        """One replica is asked: any that missed a write was taken out of use first. `majority` needs all to be up."""
        with _errors():
            reply = await self._client.query_points(
                name,
                query,
                using,
                query_filter=_filter(where),
                search_params=_LIVE_POINTS if using == _SPARSE and self._settings.path is None else None,
                limit=limit,
                with_vectors=[_DENSE] if using == _DENSE else False,
            )
        return [*map(_match, reply.points)]

    async def nearest(self, name: str, vector: Sequence[float], limit: int, where: Where) -> list[Match]:
        return await self._search(name, _DENSE, [*map(float, vector)], limit, where)

    async def matching(self, name: str, terms: Sequence[str], limit: int, where: Where) -> list[Match]:
        return await self._search(name, _SPARSE, _sparse(term_counts(terms)), limit, where)

    async def holds(self, name: str, run_id: str, count: int) -> bool:
        with _errors():
            return (await self._client.count(name, models.Filter(must=[_equal("run_id", run_id)]))).count >= count

    async def of_run(self, name: str, run_id: str) -> list[Match]:
        own, found, offset = models.Filter(must=[_equal("run_id", run_id)]), list[Match](), None
        while True:
            with _errors():
                page, offset = await self._client.scroll(name, own, BATCH_POINTS, offset=offset, with_vectors=[_DENSE])
            found += map(_match, page)
            if offset is None:
                return found

    async def purge(self, name: str, run_id: str) -> None:
        with _errors():
            _confirm(await self._client.delete(name, models.Filter(must=[_equal("run_id", run_id)]), wait=True))

    async def is_empty(self, name: str) -> bool:
        with _errors():
            return not (await self._client.scroll(name, limit=1, with_payload=False))[0]

    async def drop(self, name: str) -> None:
        """Each collection keeps files open and memory in use, however empty it is."""
        with _errors():
            await self._client.delete_collection(name)

    async def close(self) -> None:
        await self._client.close()
