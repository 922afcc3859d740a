"""Pinecone: one document index a model, and one namespace a space. The server ranks terms by BM25."""

import asyncio
import json
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Any

import msgspec
from pinecone import AsyncPinecone, RetryConfig
from pinecone.errors.exceptions import ApiError, PineconeError, PineconeValueError

from streams.errors import BadInput, Misconfigured, PagetrailError, Unavailable, UsageError
from streams.names import digest
from streams.settings.stores import Pinecone
from streams.stores.batching import in_batches
from streams.stores.remote.payloads import Payloads
from streams.stores.remote.sparse import term_counts, term_text, term_word
from streams.stores.remote.store import Migration, NoCollection, point_digest, space_name
from streams.stores.vectors import Match, Point, Space, Where

# Pinecone's limits, each with some room to spare.
REQUEST_DOCUMENTS = 1000
REQUEST_BYTES = 1_900_000
METADATA_BYTES = 39_000
TEXT_WORDS = 10_000
QUERY_WORDS = 1000
MOST_HITS = 10_000
_FETCHED_AT_ONCE = 32

_FORMAT = "pagetrail_format"
_POLL_SECONDS = 0.2


class _Exists(BadInput):
    pass


def _meaning(error: ApiError) -> PagetrailError:
    status = error.status_code
    if status in (401, 402, 403):
        return Misconfigured("Pinecone", f"{error.message} Check pinecone.api_key, and the project's plan and quotas.")
    if status == 404:
        return NoCollection("Pinecone", error.message)
    if status >= 500 or status in (408, 412, 429):
        return Unavailable("Pinecone", f"status {status}: {error.message}")
    return (_Exists if status == 409 else BadInput)(f"Pinecone refuses: {error.message}")


def _size(value: object) -> int:
    """As JSON at its longest, with every character outside ASCII escaped."""
    return len(json.dumps(value))


def _filter(where: Where) -> dict[str, Any] | None:
    tests = (("doc", "$in", where.doc_ids), ("doc", "$nin", where.not_docs), ("run", "$nin", where.not_runs))
    clauses: list[Any] = [{field: {test: sorted(map(digest, ids))}} for field, test, ids in tests if ids]
    clauses += [] if where.tag is None else [{"tag": {"$eq": digest(where.tag)}}]
    return {"$and": clauses} if clauses else None


def _in_run(run_id: str) -> dict[str, Any]:
    return {"run": {"$eq": digest(run_id)}}


def _by_terms(terms: Sequence[str]) -> dict[str, Any]:
    """A plain text query would not weigh a repeated term."""
    weighed = [f"{term_word(term)}^{count}" for term, count in term_counts(terms).most_common(QUERY_WORDS)]
    return {"type": "query_string", "query": f"text:({' OR '.join(weighed)})"}


def _match(document: Any, score: float) -> Match:
    point_id, run_id, doc_id = msgspec.json.decode(document["ids"])
    return Match(point_id, run_id, doc_id, score, document["payload"], document.get("meaning"))


def _parts(name: str) -> tuple[str, str]:
    index, _, namespace = name.partition("/")
    return index, namespace


class PineconeCollections:
    """A collection's name is `index/namespace`. The format version is the index's."""

    title = "Pinecone"

    def __init__(self, settings: Pinecone, payloads: Payloads) -> None:
        if settings.api_key is None:
            raise UsageError("stores.vectors is pinecone, which needs pinecone.api_key.")
        self._settings = settings
        self._payloads = payloads
        try:
            self._client = AsyncPinecone(
                settings.api_key.get_secret_value().strip(),
                host=settings.url,
                timeout=settings.timeout_seconds,
                retry_config=RetryConfig(max_retries=1, max_wait=5),
            )
        except PineconeValueError:
            raise UsageError("pinecone.api_key is not a key. Copy it again from Pinecone's console.") from None
        self._indexes: dict[str, Any] = {}
        self._hosts: dict[str, str] = {}
        self.migrations: Sequence[Migration] = [self._await_ready]

    @asynccontextmanager
    async def _call(self) -> AsyncIterator[None]:
        try:
            async with asyncio.timeout(self._settings.timeout_seconds):
                yield
        except ApiError as error:
            raise _meaning(error) from error
        except PineconeValueError as error:
            raise BadInput(f"Pinecone refuses: {error}") from error
        except (PineconeError, TimeoutError) as error:
            raise Unavailable("Pinecone", str(error) or "no answer in time") from error

    def name(self, space: Space) -> str:
        return f"{self._settings.prefix}-{digest(space.model)[:16]}/{space_name(self._settings.prefix, space)}"

    async def _describe(self, name: str) -> Any:
        index, _ = _parts(name)
        model = await self._client.indexes.describe(index)
        if model.host:
            self._hosts[index] = model.host
            if model.host not in self._indexes:
                self._indexes[model.host] = await self._client.index(host=model.host)
        return model

    def _documents(self, name: str) -> tuple[Any, str]:
        index, namespace = _parts(name)
        return self._indexes[self._hosts[index]].documents, namespace

    async def version(self, name: str) -> int | None:
        with suppress(NoCollection):
            async with self._call():
                return int(((await self._describe(name)).tags or {}).get(_FORMAT, 0))
        return None

    async def create(self, name: str, size: int) -> None:
        fields = {
            "meaning": {"type": "dense_vector", "dimension": size, "metric": "cosine"},
            "text": {"type": "string", "full_text_search": {"stemming": False, "stop_words": False}},
        }
        place = {"deployment_type": "managed", "cloud": self._settings.cloud, "region": self._settings.region}
        try:
            async with self._call():
                index, _ = _parts(name)
                await self._client.indexes.create(name=index, schema={"fields": fields}, deployment=place, timeout=-1)
        except _Exists:
            pass
        except (BadInput, NoCollection) as error:
            raise Misconfigured("Pinecone", f"{error} Check pinecone.cloud and pinecone.region.") from error

    async def _await_ready(self, name: str) -> None:
        async with self._call():
            while not (await self._describe(name)).status.ready:
                await asyncio.sleep(_POLL_SECONDS)

    async def stamp(self, name: str, version: int) -> None:
        async with self._call():
            await self._client.indexes.configure(_parts(name)[0], tags={_FORMAT: str(version)})

    async def _await_indexed(self, name: str, written: Any) -> None:
        """A write is accepted at a position of the log, and only a search tells how far that has been indexed."""
        documents, namespace = self._documents(name)
        position = written.response_info and written.response_info.lsn_committed
        async with self._call():
            while position is not None:
                try:
                    found = await documents.search(namespace=namespace, score_by=[_by_terms(["any"])], top_k=1)
                    if found.response_info.is_reconciled(position):
                        return
                except ApiError as error:
                    if error.status_code != 404:  # A new namespace appears with its first indexed write.
                        raise
                await asyncio.sleep(_POLL_SECONDS)

    async def _document(self, point: Point) -> dict[str, Any]:
        metadata = {
            "run": digest(point.run_id),
            "doc": digest(point.doc_id),
            "tag": digest(point.tag),
            "ids": msgspec.json.encode((point.id, point.run_id, point.doc_id)).decode(),
        }
        fits = len(msgspec.json.encode([metadata, point.payload])) < METADATA_BYTES
        return {
            "_id": point_digest(point),
            "meaning": [*map(float, point.vector)],
            **({"text": term_text(point.terms, TEXT_WORDS)} if point.terms else {}),
            **metadata,
            "payload": await self._payloads.field(point, fits),
        }

    async def upsert(self, name: str, points: Sequence[Point]) -> None:
        documents, namespace = self._documents(name)
        for batch in in_batches([await self._document(p) for p in points], _size, REQUEST_DOCUMENTS, REQUEST_BYTES):
            async with self._call():
                written = await documents.upsert(namespace=namespace, documents=batch)
        await self._await_indexed(name, written)

    async def _search(self, name: str, by: dict[str, Any], fields: list[str], limit: int, where: Where) -> list[Match]:
        documents, namespace = self._documents(name)
        query = {"namespace": namespace, "score_by": [by], "top_k": min(limit, MOST_HITS), "filter": _filter(where)}
        try:
            async with self._call():
                hits = (await documents.search(**query, include_fields=fields)).matches
            return await self._payloads.restored([_match(hit, hit.score) for hit in hits])
        except BadInput:  # A reply holds at most 4 MB. Any other refusal comes again below.
            stored: dict[str, Any] = {}
            async with self._call():
                hits = (await documents.search(**query)).matches
                for start in range(0, len(hits), _FETCHED_AT_ONCE):
                    ids = [hit.id for hit in hits[start : start + _FETCHED_AT_ONCE]]
                    stored |= (await documents.fetch(namespace=namespace, ids=ids, include_fields=fields)).documents
            return await self._payloads.restored([_match(stored[h.id], h.score) for h in hits if h.id in stored])

    async def nearest(self, name: str, vector: Sequence[float], limit: int, where: Where) -> list[Match]:
        by = {"type": "dense_vector", "field": "meaning", "values": [*map(float, vector)]}
        return await self._search(name, by, ["ids", "payload", "meaning"], limit, where)

    async def matching(self, name: str, terms: Sequence[str], limit: int, where: Where) -> list[Match]:
        return await self._search(name, _by_terms(terms), ["ids", "payload"], limit, where)

    async def _of_run(self, name: str, run_id: str, fields: list[str], at_once: int) -> list[Any]:
        documents, namespace = self._documents(name)
        query = {"namespace": namespace, "filter": _in_run(run_id), "include_fields": fields, "limit": at_once}
        found, token = list[Any](), None
        while True:
            async with self._call():
                page = await documents.fetch(**query, pagination_token=token)
            found += page.documents.values()
            if not (token := page.pagination and page.pagination.next):
                return found

    async def holds(self, name: str, run_id: str, count: int) -> bool:
        return len(await self._of_run(name, run_id, ["run"], REQUEST_DOCUMENTS)) >= count

    async def of_run(self, name: str, run_id: str) -> list[Match]:
        found = await self._of_run(name, run_id, ["ids", "payload", "meaning"], _FETCHED_AT_ONCE)
        return await self._payloads.restored([_match(document, 0.0) for document in found])

    async def purge(self, name: str, run_id: str) -> None:
        documents, namespace = self._documents(name)
        async with self._call():
            written = await documents.delete(namespace=namespace, filter=_in_run(run_id))
        if written.matched_records != 0:
            await self._await_indexed(name, written)

    async def close(self) -> None:
        for client in (*self._indexes.values(), self._client):
            await client.close()
