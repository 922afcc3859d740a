"""What the retrievers for LangChain and LlamaIndex share: one search, blocking or async, as plain metadata."""

import asyncio
from typing import Any

import msgspec

from pagetrail.api.collection import AsyncCollection, Collection
from streams.errors import UsageError
from streams.search.hit import Hit

Metadata = dict[str, Any]


def _described(collection: Collection | AsyncCollection, hits: list[Hit], url: str | None) -> list[Metadata]:
    return [{**msgspec.to_builtins(hit), "link": collection.link(hit, url)} for hit in hits]


def retrieve(collection: Collection | AsyncCollection, query: str, url: str | None, **options: Any) -> list[Metadata]:
    if isinstance(collection, AsyncCollection):
        raise UsageError("This collection is async. Await the retriever, or give it one from `pagetrail.open`.")
    return _described(collection, collection.search(query, **options), url)


async def retrieve_async(
    collection: Collection | AsyncCollection, query: str, url: str | None, **options: Any
) -> list[Metadata]:
    if isinstance(collection, Collection):
        return await asyncio.to_thread(retrieve, collection, query, url, **options)
    return _described(collection, await collection.search(query, **options), url)
