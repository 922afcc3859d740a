"""Counts the catalog's calls, and the bytes on the topics, for one generated PDF.

    python -m benchmarks.catalog [PAGES...]

The stages run in this process, on the Cassandra of `make up`: how many calls are shared depends on their latency.
"""

import asyncio
import sys
import tempfile
import uuid
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pymupdf

from streams import codec
from streams.documents.sources import Upload
from streams.engine.messages import Message
from streams.pipeline import open_pipeline
from streams.records import DocumentEvent, Scope
from streams.settings import Settings
from streams.stores.cassandra.tables import CassandraTables
from streams.stores.tables import Table

KEYSPACE = "pagetrail_catalog_benchmark"
calls = Counter[tuple[str, str]]()


def _count(method: str) -> None:
    real = getattr(CassandraTables, method)

    def counted(store: CassandraTables, table: Table, *arguments: Any) -> Any:
        calls[method, table.name] += 1
        return real(store, table, *arguments)

    setattr(CassandraTables, method, counted)


def _law(pages: int) -> bytes:
    document = pymupdf.open()
    for number in range(1, 2 * pages + 1):
        page = document.new_page() if number % 2 else document[-1]
        duty = f"The keeper of lamp {number} shall record each repair within {number + 2} days."
        page.insert_text((72, 450 - number % 2 * 300), f"Article {number}\n{duty}", fontsize=11)
    return document.tobytes()


async def _measure(settings: Settings, sizes: list[int]) -> None:
    sent, ended = Counter[str](), asyncio.Event()
    async with open_pipeline(settings) as pipeline, pipeline.processing():
        send = pipeline.runner.send

        async def weighed(messages: Sequence[Message]) -> None:
            for message in messages:
                sent[message.topic] += len(message.value)
                event = codec.decode(message.value) if message.topic == "document-events" else None
                if isinstance(event, DocumentEvent) and event.state not in ("queued", "processing"):
                    ended.set()
            await send(messages)

        pipeline.runner.send = weighed  # type: ignore[method-assign]
        for pages in sizes:
            scope, content = Scope(collection=f"of{pages}"), _law(pages)
            flow = await pipeline.flow(scope, None)
            calls.clear()
            sent.clear()
            ended.clear()
            started = await pipeline.ingest(scope, Upload("law.pdf", content), flow, None)
            await ended.wait()  # Asking for the status would be counted too.
            counted = calls.copy()
            status = await pipeline.wait(scope, started.doc_id)
            print(f"{pages} pages, {len(content):,} bytes, {status.chunks} chunks, {status.state}")
            for method in ("get", "scan", "put", "swap"):
                tables = Counter({table: count for (each, table), count in counted.items() if each == method})
                print(f"  {method:5}{tables.total():6}  {dict(tables.most_common(4))}")
            print(f"  bytes {sent.total():,}, on document-load {sent['document-load']:,}")
    async with open_pipeline(settings) as pipeline:
        await pipeline.services.stores.cassandra.execute(f"DROP KEYSPACE {KEYSPACE}")


if __name__ == "__main__":
    for name in ("get", "scan", "put", "swap"):
        _count(name)
    with tempfile.TemporaryDirectory() as home:
        cassandra = {"keyspace": KEYSPACE, "prefix": uuid.uuid4().hex}
        given = {"home": Path(home), "stores": {"database": "cassandra"}, "cassandra": cassandra}
        asyncio.run(_measure(Settings.model_validate(given), [*map(int, sys.argv[1:])] or [1, 64]))
