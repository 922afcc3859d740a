"""The ends of the branches: each stores its record and leaves the chunk's receipt."""

from streams.catalog.entries import Receipt
from streams.documents.receipts import SEARCHABLE
from streams.records import DocumentEmbeddings, EntityContext, GraphEmbeddings, Triples
from streams.search.indexing import point
from streams.stages import Job, Outputs
from streams.stores.vectors import Kind, Point, Space


async def _upsert(job: Job, kind: Kind, points: list[Point]) -> None:
    await job.services.stores.vectors.upsert(Space(job.run.metadata.scope, kind, job.run.embedding_model), points)


async def write_chunks(record: DocumentEmbeddings, job: Job) -> Outputs:
    await _upsert(job, "chunks", [point(record.metadata, c.chunk_id, c.passage, c.vector) for c in record.chunks])
    yield Receipt(SEARCHABLE, record.chunk_index)


async def write_entities(record: GraphEmbeddings, job: Job) -> Outputs:
    points = [
        point(
            record.metadata,
            f"{record.chunk_index} {e.entity.value}",
            EntityContext(e.entity, e.context, e.chunk_id),
            e.vector,
        )
        for e in record.entities
    ]
    await _upsert(job, "entities", points)
    yield Receipt("entities", record.chunk_index, stored=len({each.id for each in points}))


async def write_triples(record: Triples, job: Job) -> Outputs:
    await job.services.stores.graph.add(record.metadata, record.chunk_index, record.triples)
    yield Receipt("triples", record.chunk_index)
