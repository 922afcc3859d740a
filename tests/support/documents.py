"""Documents for tests, and the short way to ingest one."""

import pymupdf

from streams.documents.sources import Upload
from streams.documents.view import Selection, View
from streams.records import Scope

SCOPE = Scope()


def pdf(*pages, **save):
    """Each page is a string, with one printed line for each of its lines."""
    document = pymupdf.open()
    for text in pages:
        page = document.new_page(width=420, height=595)
        for number, line in enumerate(text.splitlines()):
            page.insert_text(
                (40, 100 + 16 * number), line, fontsize=10, fontname="helv" if line.isascii() else "china-s"
            )
    return document.tobytes(no_new_id=True, **save)


def within(view, doc_id):
    """A new read of the same collection, for only this document. With None, for all."""
    return View(view.services, view.scope, Selection(doc_id and frozenset([doc_id])))


async def ingest(pipeline, name, content, flow=None, doc_id=None, scope=SCOPE, password=None):
    upload = Upload(name, content.encode() if isinstance(content, str) else content, password=password)
    async with pipeline.processing():
        started = await pipeline.ingest(scope, upload, await pipeline.flow(scope, flow), doc_id)
        return await pipeline.wait(scope, started.doc_id)
