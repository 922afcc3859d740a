"""Counts a worker's calls to the catalog, and the bytes on the topics, for each of some files.

    python -m benchmarks.catalog [FILE...]

The default is a page and the GDPR. The worker runs in this process, on the servers of `make up`.
"""

import asyncio
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from benchmarks.ingest import FILES
from benchmarks.measure import corpus
from scripts.servers import Cluster
from streams import codec
from streams.documents.sources import Upload
from streams.engine.messages import Message
from streams.engine.tasks import alongside
from streams.pipeline import open_pipeline
from streams.records import DocumentEvent, Scope
from streams.stores.cassandra.tables import CassandraTables
from streams.stores.tables import Table
from streams.topology import STAGES
from tests.support.cluster import clear
from tests.support.documents import pdf
from tests.support.workers import Site

calls = Counter[tuple[str, str]]()


def _count(method: str) -> None:
    real = getattr(CassandraTables, method)

    def counted(store: CassandraTables, table: Table, *arguments: Any) -> Any:
        calls[method, table.name] += 1
        return real(store, table, *arguments)

    setattr(CassandraTables, method, counted)


def _report(sent: Counter[str]) -> None:
    for label, methods in (("reads", ("get", "scan")), ("writes", ("put",)), ("compare-and-sets", ("swap",))):
        tables = sum((Counter({table: count}) for (each, table), count in calls.items() if each in methods), Counter())
        print(f"  {tables.total():,} {label}: {dict(tables.most_common(6))}")
    print(f"  {sent.total():,} bytes: {dict(sent.most_common(4))}")


async def _measure(site: Site, files: dict[str, bytes]) -> None:
    sent, ended = Counter[str](), asyncio.Queue[DocumentEvent]()
    async with open_pipeline(site.settings) as pipeline:
        send = pipeline.runner.send

        async def weighed(messages: Sequence[Message]) -> None:
            await send(messages)
            for message in messages:
                sent[message.topic] += len(message.value)
                event = codec.decode(message.value) if message.topic == "document-events" else None
                if isinstance(event, DocumentEvent) and event.state not in ("queued", "processing"):
                    ended.put_nowait(event)

        pipeline.runner.send = weighed  # type: ignore[method-assign]
        async with alongside([pipeline.work(STAGES)]):
            await site.staffed()
            flow = await pipeline.flow(Scope())
            for name, content in ({"warm-up.pdf": pdf("Article 1\nA keeper may rest.")} | files).items():
                calls.clear()
                sent.clear()
                await pipeline.ingest(Scope(), Upload(name, content), flow)
                event = await ended.get()  # Asking for the status would be counted too.
                if name in files:
                    print(f"{name}: {event.state}, {len(content):,} bytes, {event.pages} pages, {event.chunks} chunks")
                    _report(sent)


async def main(paths: list[Path]) -> None:
    page = {} if paths else {"page.pdf": pdf("Article 1\nThe keeper shall record each repair within two days.")}
    files = page | {path.name: path.read_bytes() for path in paths or [corpus() / "pdf" / FILES[0]]}
    started = (cluster := Cluster()).up("kafka", "cassandra", "s3", "milvus")
    try:
        with tempfile.TemporaryDirectory() as folder, Site(cluster.ports, Path(folder), quick=False) as site:
            await _measure(site, files)
    finally:
        await clear(cluster)
        for server in started:
            server.stop()


if __name__ == "__main__":
    for name in ("get", "scan", "put", "swap"):
        _count(name)
    asyncio.run(main([*map(Path, sys.argv[1:])]))
