"""Gives chunks and entities their vectors."""

import asyncio
from array import array

from streams.catalog.cache import RunCache
from streams.errors import Misconfigured, UsageError
from streams.names import digest
from streams.records import Chunk, ChunkEmbedding, DocumentEmbeddings, EntityContexts, EntityEmbedding, GraphEmbeddings
from streams.stages import Job, Outputs


async def embed(text: str, job: Job) -> list[float]:
    """Reuses the vector that an earlier version of the document had for the same text."""

    async def compute() -> bytes:
        try:
            return array("f", await job.services.embedder_for(job.run).embed(text)).tobytes()
        except UsageError as error:
            raise Misconfigured("The embedding model", error) from error

    key = digest(job.run.embedding_model, text)
    return array("f", await RunCache(job.services.catalog, job.run).vector(key, compute)).tolist()


async def embed_chunk(chunk: Chunk, job: Job) -> Outputs:
    passage = chunk.passage
    context = [part for part in (*passage.heading_path[-1:], passage.table_header, passage.lead_in) if part]
    text = "\n".join((*[part for part in context if part not in passage.content], passage.content))
    embedding = ChunkEmbedding(passage.chunk_id, await embed(text, job), passage)
    yield DocumentEmbeddings(metadata=chunk.metadata, chunk_index=passage.chunk_index, chunks=[embedding])


async def embed_entities(record: EntityContexts, job: Job) -> Outputs:
    if job.run.embedding and job.run.embedding.served:  # Texts that wait together share a request.
        vectors = await asyncio.gather(*[embed(each.context, job) for each in record.entities])
    else:
        vectors = [await embed(each.context, job) for each in record.entities]
    entities = [
        EntityEmbedding(e.entity, e.context, e.chunk_id, v) for e, v in zip(record.entities, vectors, strict=True)
    ]
    yield GraphEmbeddings(metadata=record.metadata, chunk_index=record.chunk_index, entities=entities)
