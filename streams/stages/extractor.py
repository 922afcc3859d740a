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
from streams.extraction import findings, naming, plugged, rules
from streams.extraction.asking import Asker
from streams.extraction.chunk_extraction import ChunkExtraction
from streams.extraction.duties import facts as duty_facts
from streams.extraction.glossary import Glossary
from streams.extraction.modes import agent, duties, ontology, rows, statements
from streams.flows import row_vectors_branch, rows_branch
from streams.records import Chunk, EntityContexts, Record, Row, Rows, Triples, Usage
from streams.stages import Job, Outputs


class ChunkFailed(BadInput):
    """The tokens that a chunk used count even though it failed."""

    def __init__(self, cause: BadInput, usage: Usage) -> None:
        super().__init__(str(cause))
        self.usage = usage


async def extract(chunk: Chunk, job: Job) -> Outputs:
    """Sends nothing until every mode has its answer, so a chunk is never half extracted."""
    services, index, processors = job.services, chunk.passage.chunk_index, job.flow.processors
    glossary = await glossaries.of(services, job.run) if job.flow.gives_facts else Glossary()
    extraction = ChunkExtraction(chunk, lambda name: naming.entity(name, chunk.passage, glossary))
    extraction.duties = glossary.duties_in(chunk.passage)
    tables, usage = dict[str, list[Row]](), None
    if job.run.llm_model:
        tables, usage = await _ask_model(extraction, glossary, job)
        extraction.findings = [
            duty_facts.limited(each, extraction.duties, chunk.passage) for each in extraction.findings
        ]
        if processors.relationships or processors.agent:  # Rules find references between clauses better than a model.
            extraction.findings += rules.citations(chunk.passage, glossary)
        if processors.duties:
            extraction.findings += duty_facts.stated(extraction.duties, chunk.passage, glossary)
    else:
        wanted = {"definitions": bool(processors.definitions), "relationships": bool(processors.relationships)}
        extraction.findings += rules.find(chunk.passage, glossary, **wanted)
    for name in processors.extractors:
        extractor = await asyncio.to_thread(services.plugins.function, "extractor", name)
        extraction.findings += await asyncio.to_thread(plugged.find, name, extractor, extraction)
    if extraction.rejections:
        await services.catalog.rejections.put(job.run.id, f"{index:08d}", extraction.rejections)
    await stored_duties.store(services, job.run, chunk.passage, extraction.duties, glossary.register.unread)

    for output in _graph_outputs(extraction) if job.flow.gives_facts else ():
        yield output
    for schema in job.flow.row_schemas:
        if found := tables.get(schema.name):
            yield Rows(metadata=chunk.metadata, chunk_index=index, row_schema=schema, rows=found)
        else:
            yield Receipt(rows_branch(schema.name), index)
            yield Receipt(row_vectors_branch(schema.name), index)
    yield Receipt("extracted", index, usage=usage)


async def _ask_model(extraction: ChunkExtraction, glossary: Glossary, job: Job) -> tuple[dict[str, list[Row]], Usage]:
    services, run = job.services, job.run
    settings = services.settings.llm
    if settings.missing or settings.model != run.llm_model:
        has = f"none. {settings.missing}" if settings.missing else f"{settings.model}. Give all the same llm settings."
        raise Fatal(f"The document was submitted for the language model {run.llm_model}, but a worker has {has}")
    asker = Asker(services.llm, services.catalog, run, extraction.chunk.passage.chunk_index)
    try:
        tables = await _run_modes(asker, extraction, glossary, job)
    except Fatal:
        raise
    except BadInput as error:
        raise ChunkFailed(error, asker.usage) from error
    return tables, replace(asker.usage, rejected=len(extraction.rejections))


async def _run_modes(asker: Asker, extraction: ChunkExtraction, glossary: Glossary, job: Job) -> dict[str, list[Row]]:
    """Fills the extraction, and returns the rows of each schema."""
    processors, tables = job.flow.processors, {}
    if together := {name: mode for name in statements.KEYS if (mode := getattr(processors, name))}:
        await statements.extract(together, asker, extraction)
    if processors.ontology:
        await ontology.extract(processors.ontology, asker, extraction)
    if processors.agent:
        tools = DocumentTools(job.services, job.run, extraction.chunk, glossary)
        await agent.extract(processors.agent, tools, asker, extraction)
    if processors.duties:
        await duties.extract(processors.duties, asker, extraction, (await structure_of(job.services, job.run)).tree)
    if processors.rows:
        for spec in processors.rows.schemas:
            tables[spec.name] = await rows.extract(processors.rows, spec, asker, extraction)
    return tables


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
