"""Stored answers. One quotes documents, so it is read only while their runs are live, and swept with any of them."""

import hashlib
import uuid
from collections.abc import Sequence

from streams.catalog.answers import AnswerDocument
from streams.catalog.entries import Run, StoredDocument
from streams.names import digest, now, scope_key, source_key
from streams.records import Scope
from streams.services import Services


async def keep(services: Services, scope: Scope, answer_id: str, title: str, text: str, runs: Sequence[Run]) -> None:
    """Each write is named by the one before it, so a crash leaves nothing that the sweep cannot find."""
    catalog, content = services.catalog, text.encode()
    document = StoredDocument(
        id=answer_id,
        name=f"{answer_id}.txt",
        title=title,
        kind="text/plain",
        object_id=str(uuid.UUID(digest(scope_key(scope), answer_id))),
        size=len(content),
        sha256=hashlib.sha256(content).hexdigest(),
        document_type="answer",
        added_at=now(),
    )
    for run in runs:
        await catalog.quoted_in.put(run.id, answer_id, answer_id)
    entry = AnswerDocument(document, [run.metadata for run in runs])
    await catalog.answer_documents.put(scope_key(scope), answer_id, entry)
    await services.stores.objects.put(source_key(document.object_id), content)


async def read(services: Services, scope: Scope, answer_id: str) -> bytes | None:
    """None if there is no such answer, or if a document that it rests on has been deleted or replaced."""
    if not (entry := await services.catalog.answer_documents.get(scope_key(scope), answer_id)):
        return None
    for metadata in entry.rests_on:
        document = await services.catalog.document(scope, metadata.id)
        if not (document and document.live and document.live.id == metadata.run_id):
            return None
    return await services.stores.objects.get(source_key(entry.document.object_id))


async def forget(services: Services, run: Run) -> None:
    """Removes every answer that rests on the run."""
    catalog, partition = services.catalog, scope_key(run.metadata.scope)
    for answer_id in await catalog.quoted_in.values(run.id):
        if entry := await catalog.answer_documents.get(partition, answer_id):
            await services.stores.objects.delete(source_key(entry.document.object_id))
            await catalog.answer_documents.put(partition, answer_id, None)
