"""Submits an object from someone else's bucket."""

import tempfile
from pathlib import Path

from streams.catalog.entries import Run
from streams.documents import requests
from streams.documents.sources import Upload, check_size
from streams.errors import BadInput, NotFound
from streams.flows import Flow
from streams.records import Scope
from streams.services import Services
from streams.stores.buckets import Listed


async def submit_object(
    services: Services,
    scope: Scope,
    doc_id: str,
    name: str,
    listed: Listed,
    flow: Flow,
    requested_at: int,
    sent: bool = True,
    password: str | None = None,
) -> Run | None:
    """As `requests.submit`. An object whose ETag is known is not downloaded again."""
    origin = str(listed.address)
    known = await services.catalog.sources.get(scope.user, doc_id)
    if known and (known.origin, known.etag, known.name) == (origin, listed.etag, name):
        return await requests.add_processing(services, scope, known, flow, requested_at, sent)
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "object")
        try:
            check_size(listed.size, services)
            etag = (
                await services.stores.buckets.download(listed.address, path, services.settings.limits.file_bytes)
            ).etag
        except (BadInput, NotFound) as error:
            return await requests.refuse(
                services, scope, doc_id, Upload(name, path, origin), flow, requested_at, str(error)
            )
        return await requests.submit(
            services, scope, doc_id, Upload(name, path, origin, etag, password), flow, requested_at, sent
        )
