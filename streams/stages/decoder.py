"""Decodes a range of pages: stores their images, and passes on their text."""

import asyncio
import hashlib
from collections import deque
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing
from pathlib import Path

import msgspec
from msgspec.structs import replace

from streams import codec
from streams.catalog.entries import PartName
from streams.documents import transitions
from streams.documents.receipts import range_count, range_pages
from streams.errors import BadInput
from streams.names import image_key, run_prefix, source_key
from streams.reading.layout import PrintedPage
from streams.reading.pool import ParserDied
from streams.records import Document, Page, Pages, Record
from streams.services import Services
from streams.stages import Job, Outputs

MOST_DEATHS = 3
"""A file that kills this many parsers within one range fails as a whole, so that it cannot tie up a worker."""
MOST_WRITES = 4
"""Images of one range that may be on their way to the store while the parser goes on."""


def layout_question(part: int) -> str:
    return f"layout/{part}"


async def decode(document: Document, job: Job) -> Outputs:
    services, page_count = job.services, job.run.stored.page_count
    if not (0 <= document.part < range_count(page_count) and document.stride > 0):
        raise BadInput(f"The document has no range {document.part} with stride {document.stride}.")
    if job.run.state == "queued" and (run := await transitions.advance(services.catalog, job.run, state="processing")):
        yield transitions.event(run)

    layout_key, pages = await _decoded(document, job)
    yield Pages(
        metadata=document.metadata, part=document.part, page_count=page_count, pages=pages, layout_key=layout_key
    )
    if document.part + document.stride < range_count(page_count):
        key = source_key(job.run.stored.object_id)
        yield replace(document, part=document.part + document.stride, data=None, object_key=key)


def forget(document: Document, services: Services) -> list[Record]:
    """No more pages will come. An empty range has the chunker clear those that it holds."""
    return [Pages(metadata=document.metadata, part=document.part, page_count=document.page_count)]


async def kept(job: Job, part: PartName, question: str, make: Callable[[], Awaitable[bytes]]) -> tuple[str, bytes]:
    """The key and content of something that a part stores once.

    Two tries at a range may differ, as when a page times out in only one. All go on with the first result.
    """
    objects, answers, part_id = job.services.stores.objects, job.services.catalog.answers, job.run.part_id(part)
    if not (key := await answers.get(part_id, question)):
        content = await make()
        ours = f"{run_prefix(part_id)}{question}-{hashlib.sha256(content).hexdigest()[:16]}"
        await objects.put(ours, content)
        if (key := await answers.put_if_absent(part_id, question, ours)) == ours:
            return key, content
    return key, await objects.get(key)


async def _decoded(document: Document, job: Job) -> tuple[str, list[Page]]:
    """The key of the range's stored layout, and its pages without their lines."""
    services, made = job.services, {}

    async def read() -> bytes:
        async with job.source(document.data) as content:
            printed = await _read(content, range_pages(job.run.stored.page_count, document.part), job)
        return msgspec.msgpack.encode(printed)

    async def lay_out() -> bytes:
        _, printed = await kept(job, "pages", f"printed/{document.part}", read)
        seconds = services.settings.limits.file_seconds
        packed, made[packed] = await services.parsers.call("streams.reading.paged:lay_out", printed, seconds=seconds)
        return packed

    key, packed = await kept(job, "structure", layout_question(document.part), lay_out)
    return key, made.get(packed) or [replace(page, lines=[]) for page in codec.unpack(Page, packed)]


async def _read(content: bytes | Path, numbers: range, job: Job) -> list[PrintedPage]:
    """Returns once every image is stored."""
    writes: deque[asyncio.Task[None]] = deque()
    pages = []
    try:
        async with aclosing(_printed(content, numbers, job)) as reading:
            async for printed, image in reading:
                pages.append(printed)
                if image is not None:
                    writes.append(asyncio.create_task(store_image(printed.page, image, job)))
                if len(writes) > MOST_WRITES:
                    await writes.popleft()
        while writes:
            await writes.popleft()
    finally:
        for write in writes:
            write.cancel()
        await asyncio.gather(*writes, return_exceptions=True)
    return pages


async def store_image(page: Page, image: bytes, job: Job) -> None:
    run, image_format = job.run, job.flow.processors.decoder.image_format
    page.image_path = image_key(run.part_id("pages"), run.metadata.id, page.page_num, image_format)
    page.image_md5 = hashlib.md5(image, usedforsecurity=False).hexdigest()
    await job.services.stores.objects.put(page.image_path, image)


async def _printed(content: bytes | Path, numbers: range, job: Job) -> AsyncGenerator[tuple[PrintedPage, bytes | None]]:
    """A page that hangs or crashes its parser comes with an error, and a new parser goes on after it."""
    services, source, options = job.services, job.run.stored, job.flow.processors.decoder
    limits = services.settings.limits
    deaths = 0
    while numbers:
        arguments = (source.object_id, content, source.kind, numbers, options, limits)
        reading = services.parsers.stream("streams.reading.paged:read_pages", *arguments, seconds=limits.page_seconds)
        try:
            async with aclosing(reading):
                async for page in reading:
                    numbers = numbers[1:]
                    yield page
        except ParserDied as error:
            if (deaths := deaths + 1) == MOST_DEATHS:
                raise
            if numbers:
                yield PrintedPage(Page(page_num=numbers[0], error=str(error))), None
                numbers = numbers[1:]
