"""How documents stand."""

import asyncio
import unicodedata
from collections.abc import AsyncGenerator
from typing import get_args

from msgspec import Struct

from streams.catalog.entries import DocumentEntry, Run
from streams.documents.receipts import DECODED, Receipts, part_pages, total_usage
from streams.errors import NotFound
from streams.names import scope_key
from streams.records import Scope, State, Usage
from streams.services import Services


class Status(Struct, kw_only=True):
    doc_id: str
    doc_name: str
    title: str
    user: str
    collection: str
    state: State
    pages: int
    chunks: int
    facts: int
    error: str | None
    warnings: list[str]
    failed_pages: list[int]
    failed_chunks: list[str]
    kind: str | None
    origin: str | None
    flow: str
    extractor: str | None
    """"rules", a language model's name, or None if the flow extracts nothing."""
    usage: Usage
    run_id: str
    live_run_id: str | None
    """The run that readers see. It differs from `run_id` while a replacement is under way, or after it failed."""
    created_at: int
    finished_at: int | None
    progress: dict[str, int]
    """While unfinished: how many pages are decoded, and how many chunks are through each branch."""


class StatusPage(Struct):
    documents: list[Status]
    next: str | None
    """Pass it as `after` to go on. None on the last page."""


class Filter(Struct, kw_only=True, frozen=True):
    """Which documents to list. What is left out does not narrow the list."""

    states: tuple[State, ...] = ()
    words: str = ""
    """Part of the id, the file's name or the title, in any case."""
    flow: str | None = None

    def admits(self, run: Run) -> bool:
        if (self.states and run.state not in self.states) or self.flow not in (None, run.flow_name):
            return False
        return not self.words or _fold(self.words) in _fold(f"{run.metadata.id}\n{run.doc_name}\n{run.title or ''}")


EVERY = Filter()


class Summary(Struct):
    states: dict[State, int]
    documents: int = 0
    pages: int = 0
    chunks: int = 0
    facts: int = 0
    tokens: int = 0


def _fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().strip()


async def _progress(services: Services, run: Run) -> tuple[dict[str, int], Usage]:
    receipts = Receipts(services.catalog, run)
    decoded = sum(len(part_pages(run.stored.page_count, receipt.index)) for receipt in await receipts.of(DECODED))
    earned = await receipts.of_chunks() if run.chunks else []
    branches = {branch: sum(receipt.branch == branch for receipt in earned) for branch in run.branches}
    return {DECODED: decoded, **branches}, total_usage(earned)


async def describe(services: Services, entry: DocumentEntry) -> Status:
    run = entry.wanted
    assert run
    progress, usage = ({}, run.usage or Usage()) if run.finished else await _progress(services, run)
    return Status(
        doc_id=run.metadata.id,
        doc_name=run.doc_name,
        title=run.title or (run.source.title if run.source else run.doc_name),
        user=run.metadata.user,
        collection=run.metadata.collection,
        state=run.state,
        pages=run.source.page_count if run.source else 0,
        chunks=run.chunks or 0,
        facts=run.facts,
        error=run.error,
        warnings=list(run.warnings),
        failed_pages=list(run.failed_pages),
        failed_chunks=list(run.failed_chunks),
        kind=run.source.kind if run.source else None,
        origin=run.origin,
        flow=run.flow_name,
        extractor=(run.llm_model or "rules") if len(run.branches) > 1 else None,
        usage=usage,
        run_id=run.id,
        live_run_id=entry.live.id if entry.live else None,
        created_at=run.created_at,
        finished_at=run.finished_at,
        progress=progress,
    )


async def held(services: Services, scope: Scope, doc_id: str) -> DocumentEntry:
    """The entry of a document that the collection holds. Raises NotFound."""
    entry = await services.catalog.document(scope, doc_id)
    if not (entry and entry.wanted):
        raise NotFound(f"There is no document {doc_id!r} in the collection {scope.collection!r}.")
    return entry


async def status(services: Services, scope: Scope, doc_id: str) -> Status:
    return await describe(services, await held(services, scope, doc_id))


async def _entries(
    services: Services, scope: Scope, after: str = ""
) -> AsyncGenerator[tuple[DocumentEntry, Run], None]:
    scanned = 0
    async for doc_id, entry in services.catalog.documents.scan(scope_key(scope), after):
        if entry.wanted and doc_id != after:
            yield entry, entry.wanted
        if (scanned := scanned + 1) % 500 == 0:
            await asyncio.sleep(0)  # SQLite never suspends, so a long scan would hold up the whole server.


async def statuses(
    services: Services, scope: Scope, after: str = "", wanted: Filter = EVERY
) -> AsyncGenerator[Status, None]:
    """In the order of their ids."""
    async for entry, run in _entries(services, scope, after):
        if wanted.admits(run):
            yield await describe(services, entry)


async def page(services: Services, scope: Scope, wanted: Filter, limit: int, after: str = "") -> StatusPage:
    found: list[Status] = []
    async for each in statuses(services, scope, after, wanted):
        if len(found) == limit:
            return StatusPage(found, found[-1].doc_id)
        found.append(each)
    return StatusPage(found, None)


async def summary(services: Services, scope: Scope) -> Summary:
    total = Summary(dict.fromkeys(get_args(State), 0))
    async for _, run in _entries(services, scope):
        total.states[run.state] += 1
        total.documents += 1
        total.pages += run.source.page_count if run.source else 0
        total.chunks += run.chunks or 0
        total.facts += run.facts
        total.tokens += run.usage.prompt_tokens + run.usage.completion_tokens if run.usage else 0
    return total
