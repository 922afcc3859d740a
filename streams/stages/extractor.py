"""Extracts what the flow asks for from a chunk: with the run's language model, or else by rules."""

import asyncio
from collections.abc import Iterator

from msgspec.structs import replace

from streams.catalog.entries import Receipt
from streams.documents import duties as stored_duties
from streams.documents import glossaries
from streams.documents.agent_tools import DocumentTools
from streams.documents.provisions.stored import structure_of
from streams.errors import BadInput, Fatal
from streams.extraction import findings, naming, plugged
from streams.extraction.asking import Asker
from streams.extraction.chunk_extraction import ChunkExtraction
from streams.extraction.glossary import Glossary
from streams.extraction.task import Task
from streams.flows import RULES, row_vectors_branch, rows_branch
from streams.plugins.registry import Registry
from streams.records import Chunk, EntityContexts, Record, Rows, Triples, Usage
from streams.stages import Job, Outputs
from streams.structure.provisions.tree import Tree


class ChunkFailed(BadInput):
    """The tokens that a chunk used count even though it failed."""

    def __init__(self, cause: BadInput, usage: Usage) -> None:
        super().__init__(str(cause))
        self.usage = usage


async def extract(chunk: Chunk, job: Job) -> Outputs:
    """Sends nothing until every mode has its answer, so a chunk is never half extracted."""
    services, index = job.services, chunk.passage.chunk_index
    task = await _task(chunk, job)
    await _run_extractors(task, services.plugins)
    extraction = task.extraction
    usage = replace(task.model.usage, rejected=len(extraction.rejections)) if task.model else None
    if extraction.rejections:
        await services.catalog.rejections.put(job.run.id, f"{index:08d}", extraction.rejections)
    await stored_duties.store(services, job.run, chunk.passage, extraction.duties, task.glossary.register.unread)

    for output in _graph_outputs(extraction) if job.flow.gives_facts else ():
        yield output
    for schema in job.flow.row_schemas:
        if found := task.tables.get(schema.name):
            yield Rows(metadata=chunk.metadata, chunk_index=index, row_schema=schema, rows=found)
        else:
            yield Receipt(rows_branch(schema.name), index)
            yield Receipt(row_vectors_branch(schema.name), index)
    yield Receipt("extracted", index, usage=usage)


async def _task(chunk: Chunk, job: Job) -> Task:
    services, run = job.services, job.run
    glossary = await glossaries.of(services, run) if job.flow.gives_facts else Glossary()
    extraction = ChunkExtraction(chunk, lambda name: naming.entity(name, chunk.passage, glossary))
    extraction.duties = glossary.duties_in(chunk.passage)

    async def tree() -> Tree:
        return (await structure_of(services, run)).tree

    return Task(
        extraction=extraction,
        processors=job.flow.processors,
        glossary=glossary,
        model=_asker(chunk, job) if run.llm_model else None,
        tools=DocumentTools(services, run, chunk, glossary),
        tree=tree,
    )


def _asker(chunk: Chunk, job: Job) -> Asker:
    services, run = job.services, job.run
    settings = services.settings.llm
    if settings.missing or settings.model != run.llm_model:
        has = f"none. {settings.missing}" if settings.missing else f"{settings.model}. Give all the same llm settings."
        raise Fatal(f"The document was submitted for the language model {run.llm_model}, but a worker has {has}")
    return Asker(services.llm, services.catalog, run, chunk.passage.chunk_index)


async def _run_extractors(task: Task, plugins: Registry) -> None:
    """The model's modes, then the rules, then those of plug-ins. Modes that share a function share its one call."""
    ours = (*(task.processors.modes if task.model else ()), RULES)
    try:
        for extractor in dict.fromkeys(plugins.function("extractor", name) for name in ours):
            await extractor(task)
        for name in task.processors.extractors:
            await plugged.run(name, await asyncio.to_thread(plugins.function, "extractor", name), task)
    except BadInput as error:
        if isinstance(error, Fatal) or not task.model:
            raise
        raise ChunkFailed(error, task.model.usage) from error


def _graph_outputs(extraction: ChunkExtraction) -> Iterator[Record | Receipt]:
    chunk = extraction.chunk
    metadata, index = chunk.metadata, chunk.passage.chunk_index
    facts = findings.facts(chunk, extraction.findings)
    if facts or extraction.lineage:
        triples = [*facts, *findings.labels(facts), *findings.lineage(chunk, facts), *extraction.lineage]
        yield Triples(metadata=metadata, chunk_index=index, triples=triples)
    else:
        yield Receipt("triples", index)
    if entities := findings.contexts(chunk, facts):
        yield EntityContexts(metadata=metadata, chunk_index=index, entities=entities)
    else:
        yield Receipt("entities", index)
