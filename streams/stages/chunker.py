"""Waits for all of a document's pages, or reads a document that has none, and cuts it into chunks."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Iterable
from contextlib import closing
from itertools import islice

from msgspec.structs import replace

from streams import codec
from streams.catalog.entries import Receipt, Run
from streams.catalog.signatures import Signature
from streams.documents import transitions
from streams.documents.artifacts import BLOCK, Artifacts, ByteOffsets
from streams.documents.provisions.storing import StructureWriter
from streams.documents.receipts import CHUNKED, DECODED, Receipts, range_count
from streams.errors import BadInput
from streams.reading.assembly import assemble
from streams.reading.options import check_text
from streams.records import Chunk, Page, Pages, Record, TextDocument
from streams.services import Services
from streams.stages import Job, Outputs, whole_files
from streams.stages.decoder import layout_question
from streams.stages.line_spool import LineSpool, SpooledBody
from streams.stages.page_table import PageTable
from streams.structure.analysis import Structure, analyse
from streams.structure.chunking import Piece, chunks
from streams.structure.comparison.signature import signature
from streams.text.body import Body
from streams.text.spans import ranges


async def chunk(record: Pages | TextDocument, job: Job) -> Outputs:
    with closing(LineSpool()) as spool:
        body = await (_gather(record, job, spool) if isinstance(record, Pages) else whole_files.read(record, job))
        if body is None:
            return
        if body.pages and all(page.error for page in body.pages):
            raise BadInput(f"No page could be processed. {body.pages[0].error}")
        check_text(len(body.text), limits := job.services.settings.limits)

        structure, offsets, hashes = await asyncio.to_thread(_studied, body, job)
        if (count := len(structure.pieces)) > limits.chunks:
            raise BadInput(f"The file gives {count:,} chunks, over the limit of {limits.chunks:,} (limits.chunks).")
        pieces, title = structure.pieces, structure.title or job.run.stored.title
        artifacts = Artifacts(job.services, job.run)
        await artifacts.put_body(body, offsets)
        await _sign(hashes, job)
        writer = StructureWriter(body.text, structure)
        async for block in _blocks(body, pieces, title, job):
            await artifacts.put_block(block, offsets)
            writer.place(block)
        await writer.store(job.services, job.run)

        if run := await _announce(body, len(pieces), title, structure.warnings, job):
            if job.run.state == "queued":
                yield transitions.event(run)
            yield Receipt(CHUNKED, 0)  # The dispatcher then sends the chunks, a window at a time.
    forget(record, job.services)


def _studied(body: Body, job: Job) -> tuple[Structure, ByteOffsets, list[int]]:
    return analyse(body, job.flow.processors.chunker), ByteOffsets(body.text), signature(body.text)


async def _sign(hashes: list[int], job: Job) -> None:
    metadata = job.run.metadata
    await job.services.catalog.signatures.add(
        metadata.scope, Signature(metadata.id, job.run.part_id("structure"), hashes)
    )


async def _blocks(body: Body, pieces: list[Piece], title: str, job: Job) -> AsyncIterator[list[Chunk]]:
    """Only one block is ever in memory."""
    made = chunks(body, pieces, job.run.metadata, job.run.doc_name, title)
    for _ in range(0, len(pieces), BLOCK):
        yield await asyncio.to_thread(list, islice(made, BLOCK))


async def _announce(body: Body, chunk_count: int, title: str, doubts: list[str], job: Job) -> Run | None:
    warnings = [*_by_reason((page.page_num, page.warning) for page in body.pages), *doubts]
    return await transitions.advance(
        job.services.catalog,
        job.run,
        state="processing",
        title=title,
        chunks=chunk_count,
        printed_pages=len(body.pages) if body.is_converted else 0,
        warnings=tuple(warnings if chunk_count or warnings else ["The document has no text."]),
        failed_pages=tuple(page.page_num for page in body.pages if page.error),
        error=" ".join(_by_reason((page.page_num, page.error) for page in body.pages)[:5]) or None,
    )


def forget(record: Pages | TextDocument, services: Services) -> list[Record]:
    """Clears the page table of a run that is chunked, or never will be."""
    if isinstance(record, Pages):
        PageTable(
            services.page_table, record.metadata.run_id, min(record.page_count, services.settings.limits.pages)
        ).clear()
    return []


async def _gather(record: Pages, job: Job, spool: LineSpool) -> Body | None:
    """The whole document once the page table has every page, and until then None."""
    services, page_count = job.services, job.run.stored.page_count
    table, receipts = PageTable(services.page_table, job.run.id, page_count), Receipts(services.catalog, job.run)
    if record.layout_key is None:
        raise BadInput("The pages name no layout.")
    table.enter(record.pages, record.layout_key)
    await receipts.add([Receipt(DECODED, record.part)])
    if not (table.is_complete() and job.run.parts):  # Records and entries of format 1 lack the marks.
        if len(await receipts.of(DECODED)) < range_count(page_count):
            return None
        await _rebuild(table, job)
    entries = table.entries()
    body = await asyncio.to_thread(assemble, [entry.page for entry in entries])
    for key in dict.fromkeys(entry.layout_key for entry in entries):
        await asyncio.to_thread(spool.take, await _layout(key, job))
    return SpooledBody(body.text, body.marks, [replace(page, text="") for page in body.pages], spool=spool)


async def _rebuild(table: PageTable, job: Job) -> None:
    """Every range has been entered once, so what the table lacks was lost."""
    for part in range(range_count(job.run.stored.page_count)):
        if key := await job.services.catalog.answers.get(job.run.part_id("structure"), layout_question(part)):
            table.enter(await _layout(key, job), key)


async def _layout(key: str, job: Job) -> list[Page]:
    return await asyncio.to_thread(codec.unpack, Page, await job.services.stores.objects.get(key))


def _by_reason(notes: Iterable[tuple[int, str | None]]) -> list[str]:
    pages = defaultdict(list)
    for number, reason in notes:
        if reason:
            pages[reason].append(number)
    return [f"Page{'s' * (len(numbers) > 1)} {ranges(numbers)}: {reason}" for reason, numbers in pages.items()]
