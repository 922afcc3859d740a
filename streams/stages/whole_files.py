"""Reads a file that has no pages of its own. A word processor's gets those that LibreOffice prints."""

import asyncio
from contextlib import aclosing
from pathlib import Path

from streams import codec
from streams.errors import BadInput
from streams.flows import Decoder
from streams.reading.conversion import libreoffice
from streams.reading.options import Options
from streams.records import Page, TextDocument
from streams.stages import Job
from streams.stages.decoder import kept, store_image
from streams.text.body import Body


async def read(document: TextDocument, job: Job) -> Body:
    services, source, limits = job.services, job.run.stored, job.services.settings.limits
    kind, converter = services.plugins.kind(source.kind), libreoffice.find(services.settings.conversion)
    if not kind.reader:
        raise BadInput("A document with pages belongs on document-load.")
    if plugin := services.plugins.version("format", kind.mime):  # A broken import is not the file's fault.
        await asyncio.to_thread(services.plugins.function, "format", kind.mime)
    async with job.source(document.text) as content:
        options = Options(source.encoding, converter, Decoder(ocr=job.flow.processors.decoder.ocr))
        try:
            body: Body = await services.parsers.call(kind.reader, content, limits, options, seconds=limits.file_seconds)
        except BadInput as error:
            if plugin and (traces := getattr(error, "__notes__", None)):  # Its author needs to know what it raised.
                raise BadInput(f"The plug-in {plugin} failed: {traces[0].splitlines()[-1][:300]}") from error
            raise
        if not (kind.is_printed and converter):
            return body
        try:
            _, printed = await kept(job, "pages", "printed", lambda: _print(converter, content, job))
            align = "streams.reading.conversion.alignment:align_packed"
            return await services.parsers.call(align, body, printed, seconds=limits.file_seconds)
        except BadInput as error:  # The text is whole without them.
            body.warnings.append(f"The document has no page images. {error}")
            return body


async def _print(converter: str, content: bytes | Path, job: Job) -> bytes:
    """The pages with their lines, once every image is stored."""
    limits, pages = job.services.settings.limits, []
    arguments = (
        converter,
        content,
        job.services.plugins.kind(job.run.stored.kind).endings[0],
        job.flow.processors.decoder,
        limits,
    )
    seconds = limits.conversion_seconds + limits.page_seconds
    printing = job.services.parsers.stream(
        "streams.reading.conversion.printed:print_pages", *arguments, seconds=seconds
    )
    async with aclosing(printing):
        async for page, image in printing:
            await store_image(page, image, job)
            pages.append(page)
    return codec.pack(Page, pages)
