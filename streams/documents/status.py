"""How documents stand."""

import unicodedata
from collections.abc import AsyncGenerator
from datetime import date
from typing import get_args

from msgspec import Struct

from streams.catalog.details import Value
from streams.catalog.entries import DocumentEntry, PartName, Run
from streams.documents import collections, parts, pauses
from streams.documents.in_force import Standing
from streams.documents.receipts import DECODED, Receipts, range_pages, total_usage
from streams.documents.view import View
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
    attributes: dict[str, Value]
    aliases: list[str]
    work: str | None
    effective: date | None
    until: date | None
    standing: Standing | None
    """Among its work's versions: today, or on the day that a list is for. None if it has no work."""
    caution: str | None
    """Says so if it is not plainly the version in force."""
    behind: list[PartName]
    """The parts that `upgrade` would redo."""

    @property
    def finished(self) -> bool:
        return self.state not in ("queued", "processing")


class Filter(Struct, kw_only=True, frozen=True):
    """Which documents to list. What is left out does not narrow the list."""

    states: tuple[State, ...] = ()
    words: str = ""
    """Part of the id, the file's name, the title, the work or an alias, in any case."""
    flow: str | None = None

    def admits(self, entry: DocumentEntry) -> bool:
        run = entry.latest
        if (self.states and run.state not in self.states) or self.flow not in (None, run.flow_name):
            return False
        details = entry.details
        names = (run.metadata.id, run.doc_name, run.title, details.title, details.work, *details.aliases)
        return not self.words or _fold(self.words) in _fold("\n".join(filter(None, names)))


EVERY = Filter()


class Summary(Struct):
    states: dict[State, int]
    documents: int = 0
    pages: int = 0
    chunks: int = 0
    facts: int = 0
    tokens: int = 0

    @classmethod
    def empty(cls) -> "Summary":
        return cls(dict.fromkeys(get_args(State), 0))

    def add(self, run: Run) -> None:
        self.states[run.state] += 1
        self.documents += 1
        self.pages += run.page_count
        self.chunks += run.chunks or 0
        self.facts += run.facts
        self.tokens += run.usage.prompt_tokens + run.usage.completion_tokens if run.usage else 0


def _fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().strip()


async def _progress(services: Services, run: Run) -> tuple[dict[str, int], Usage]:
    receipts = Receipts(services.catalog, run)
    decoded = sum(len(range_pages(run.stored.page_count, receipt.index)) for receipt in await receipts.of(DECODED))
    earned = await receipts.of_chunks() if run.chunks else []
    branches = {branch: sum(receipt.branch == branch for receipt in earned) for branch in run.branches}
    return {DECODED: decoded, **branches}, total_usage(earned)


async def behind(services: Services, entry: DocumentEntry, embedding_model: str) -> list[PartName]:
    return parts.behind(entry.current, await services.flows.of(entry.current), embedding_model, services.settings)


async def describe(view: View, entry: DocumentEntry, embedding_model: str) -> Status:
    """`embedding_model` is the key of the collection's."""
    services, run, details = view.services, entry.latest, entry.details
    standing, caution = await view.standing(run.metadata.id, entry)
    progress, usage = ({}, run.usage or Usage()) if run.finished else await _progress(services, run)
    paused = [] if run.finished else await pauses.of_user(services.catalog, run.metadata.user)
    return Status(
        doc_id=run.metadata.id,
        doc_name=run.doc_name,
        title=details.title or run.shown_title,
        user=run.metadata.user,
        collection=run.metadata.collection,
        state=run.state,
        pages=run.page_count,
        chunks=run.chunks or 0,
        facts=run.facts,
        error=run.error,
        warnings=[*run.request_warnings, *run.warnings, *map(pauses.words, paused)],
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
        attributes=dict(details.attributes),
        aliases=list(details.aliases),
        work=details.work,
        effective=details.effective,
        until=details.until,
        standing=standing,
        caution=caution,
        behind=await behind(services, entry, embedding_model),
    )


async def status(services: Services, scope: Scope, doc_id: str) -> Status:
    """Raises NotFound."""
    view = View(services, scope)
    return await describe(view, await view.held(doc_id), (await collections.model_for(services, scope)).key)


async def statuses(view: View, after: str = "", wanted: Filter = EVERY) -> AsyncGenerator[Status, None]:
    """In the order of their ids."""
    model = await collections.model_for(view.services, view.scope)
    async for doc_id, entry in view.entries(after):
        if doc_id != after and wanted.admits(entry):
            yield await describe(view, entry, model.key)


async def summary(view: View) -> Summary:
    total = Summary.empty()
    async for _, entry in view.entries():
        total.add(entry.latest)
    return total
