"""All that readers see of a collection, in a form that two installations can be compared in."""

import hashlib
import json

import msgspec

from streams.documents import content as documents
from streams.documents.sources import Upload
from streams.documents.status import statuses
from streams.graph import facts as graph
from streams.pipeline import open_pipeline
from streams.search import rows
from streams.settings import Settings
from streams.stores.vectors import Space, Where
from tests.support.documents import within

_PER_RUN = {"run_id", "image_path", "page_image_paths"}


def plain(value, without=()):
    """Without run ids, and with boxes rounded, since Avro carries their numbers in single precision."""
    if isinstance(value, msgspec.Struct):
        value = msgspec.to_builtins(value)
    if isinstance(value, dict):
        return {key: plain(each, without) for key, each in value.items() if key not in (*_PER_RUN, *without)}
    if isinstance(value, list | tuple):
        return [plain(each, without) for each in value]
    return round(value, 3) if isinstance(value, float) else value


async def _document(view, status):
    doc_id = status.doc_id
    seen = {"state": status.state, "counts": (status.pages, status.chunks, status.facts), "error": status.error}
    if not status.live_run_id:
        return seen
    pages = await documents.pages(view, doc_id)
    for page in pages:
        assert hashlib.md5(await documents.get(view, page.image_path)).hexdigest() == page.image_md5
    services = view.services
    space, anywhere = (
        Space(view.scope, "chunks", services.settings.embeddings.model),
        await services.embedder.embed("a"),
    )
    points = await services.stores.vectors.nearest(space, anywhere, 2 * status.chunks + 1, Where(frozenset([doc_id])))
    return seen | {
        "pages": plain(pages),
        "chunks": plain([chunk async for chunk in documents.chunks(view, doc_id)]),
        "facts": sorted(json.dumps(plain(fact), sort_keys=True) for fact in await graph.facts(within(view, doc_id))),
        "rows": [plain(await rows.rows(within(view, doc_id), each.name)) for each in await rows.schemas(view)],
        "searchable": sorted(point.id for point in points),
    }


async def results(pipeline, scope):
    view = pipeline.view(scope)
    return {status.doc_id: await _document(view, status) async for status in statuses(pipeline.view(scope))}


async def clean_run(home, scope, files, flow=None, **settings):
    """The results of the embedded runner, undisturbed. Each file's name is its id."""
    async with open_pipeline(Settings(home=home, **settings)) as pipeline:
        async with pipeline.processing():
            for name, data in files.items():
                await pipeline.ingest(scope, Upload(name, data), await pipeline.flow(scope, flow), name)
            for name in files:
                await pipeline.wait(scope, name)
        return await results(pipeline, scope)
