"""Stored answers. One quotes documents, so it is read only while their files are live, and swept with any of them."""

import hashlib
import uuid
from collections.abc import Sequence

from streams.catalog.answers import AnswerDocument
from streams.catalog.entries import Run, StoredDocument
from streams.documents import transitions
from streams.names import digest, now, same_file, scope_key, source_key
from streams.records import RETRIEVAL_GRAPH, Scope, Triple
from streams.services import Services
from streams.stores.graph import Pattern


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
        if not (document and document.live and same_file(document.live.id, metadata.run_id)):
            return None
    return await services.stores.objects.get(source_key(entry.document.object_id))


async def note_use(services: Services, run: Run, used: Sequence[Triple]) -> None:
    """States what one answer used of a run. No stage could rebuild that, so the catalog has it as well as the graph."""
    await services.catalog.retrievals.put(run.id, used[0].s.value, [*used])
    await services.stores.graph.add(run.metadata, -1, used)


async def restate(services: Services, run: Run) -> None:
    for used in await services.catalog.retrievals.values(run.id):
        await services.stores.graph.add(run.metadata, -1, used)


async def hand_on(services: Services, run_id: str, heir: Run) -> None:
    """Files the answers that rest on a run, and what they used of it, under a later run of the same file too."""
    catalog = services.catalog
    await catalog.quoted_in.put_all(heir.id, {each: each for each in await catalog.quoted_in.values(run_id)})
    noted = {name: used async for name, used in catalog.retrievals.scan(run_id)}
    stated: dict[str, list[Triple]] = {}
    async for each in services.stores.graph.match(heir.metadata.scope, Pattern(g=RETRIEVAL_GRAPH, run_id=run_id)):
        stated.setdefault(each.triple.s.value, []).append(each.triple)  # Format 1 kept it only in the graph.
    for used in (stated | noted).values():
        await note_use(services, heir, used)


async def release(services: Services, run: Run) -> None:
    """For a run that is being swept: its answers go to the runs of the same file, or are removed if there is none."""
    catalog, partition = services.catalog, scope_key(run.metadata.scope)
    document = await catalog.document(run.metadata.scope, run.metadata.id)
    heirs = [each for each in (document.runs if document else ()) if same_file(each.id, run.id)]
    for heir in heirs:
        await hand_on(services, run.id, heir)
        if not await catalog.run(heir.metadata):  # The sweep may have been there already.
            await transitions.retire(catalog, heir)
    if heirs:
        return
    for answer_id in await catalog.quoted_in.values(run.id):
        if entry := await catalog.answer_documents.get(partition, answer_id):
            await services.stores.objects.delete(source_key(entry.document.object_id))
            await catalog.answer_documents.put(partition, answer_id, None)
