"""The ends of the branches: each stores its record and leaves the chunk's receipt."""

from pathlib import PurePosixPath

import msgspec

from streams.catalog.entries import Receipt
from streams.documents.receipts import SEARCHABLE
from streams.records import DocumentEmbeddings, GraphEmbeddings, Passage, Triples
from streams.stages import Job, Outputs
from streams.stores.vectors import Kind, Point, Space
from streams.text.keywords import keywords


async def _upsert(job: Job, kind: Kind, points: list[Point]) -> None:
    await job.services.stores.vectors.upsert(Space(job.run.metadata.scope, kind, job.run.embedding_model), points)


def passage_terms(passage: Passage) -> list[str]:
    """Those of its words, and once each those that say where it stands."""
    context = [*passage.heading_path, passage.table_header or "", passage.lead_in or "", passage.clause_id or ""]
    if passage.title != PurePosixPath(passage.doc_name).stem:
        context.append(passage.title)
    around = set(keywords("; ".join(context)))
    terms = keywords(passage.content)
    return terms + sorted(around.difference(terms))


async def write_chunks(record: DocumentEmbeddings, job: Job) -> Outputs:
    points = []
    for chunk in record.chunks:
        passage = chunk.passage
        terms = passage_terms(passage)
        payload = msgspec.json.encode(passage).decode()
        points.append(
            Point(chunk.chunk_id, job.run.id, passage.doc_id, chunk.vector, terms, payload, passage.clause_id)
        )
    await _upsert(job, "chunks", points)
    yield Receipt(SEARCHABLE, record.chunk_index)


async def write_entities(record: GraphEmbeddings, job: Job) -> Outputs:
    points = []
    for each in record.entities:
        payload = msgspec.json.encode(
            {"entity": each.entity, "context": each.context, "chunk_id": each.chunk_id}
        ).decode()
        point_id = f"{record.chunk_index} {each.entity.value}"
        points.append(Point(point_id, job.run.id, record.metadata.id, each.vector, keywords(each.context), payload))
    await _upsert(job, "entities", points)
    yield Receipt("entities", record.chunk_index)


async def write_triples(record: Triples, job: Job) -> Outputs:
    await job.services.stores.graph.add(record.metadata, record.chunk_index, record.triples)
    yield Receipt("triples", record.chunk_index)
