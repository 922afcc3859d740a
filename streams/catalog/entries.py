"""What the catalog holds. Entries are stored as JSON, so a field added later needs a default."""

from typing import Literal

from msgspec import Struct

from streams.records import Metadata, State, Usage

DocumentType = Literal["source", "page", "chunk", "answer"]


class StoredDocument(Struct, kw_only=True, frozen=True):
    """A file that a user added. Its content is the object `doc/{object_id}`."""

    id: str
    name: str
    title: str
    kind: str
    object_id: str
    size: int
    sha256: str
    """Of the file as it was given, before any unlocking."""
    page_count: int = 0
    parent_id: str | None = None
    document_type: DocumentType = "source"
    origin: str | None = None
    etag: str | None = None
    added_at: int


class Child(Struct, kw_only=True):
    """A page or chunk: a byte range of its run's text."""

    id: str
    parent_id: str
    document_type: DocumentType
    index: int
    start_byte: int
    end_byte: int


class Run(Struct, kw_only=True, frozen=True):
    """One processing of a document: first what is pinned at its start, then how far it has come."""

    metadata: Metadata
    doc_name: str
    origin: str | None = None
    source: StoredDocument | None
    """None if the file was refused before it was stored."""
    flow_name: str
    flow_digest: str
    branches: tuple[str, ...]
    embedding_model: str
    llm_model: str | None = None
    inherits: tuple[str, ...] = ()
    """Earlier runs of the document, whose vectors and model answers this one may reuse."""
    created_at: int

    state: State = "queued"
    attempt: int = 0
    title: str | None = None
    chunks: int | None = None
    facts: int = 0
    usage: Usage | None = None
    error: str | None = None
    warnings: tuple[str, ...] = ()
    failed_pages: tuple[int, ...] = ()
    failed_chunks: tuple[str, ...] = ()
    finished_at: int | None = None

    @property
    def id(self) -> str:
        return self.metadata.run_id

    @property
    def try_id(self) -> str:
        return f"{self.id}/{self.attempt}"

    @property
    def finished(self) -> bool:
        return self.state not in ("queued", "processing")

    @property
    def stored(self) -> StoredDocument:
        assert self.source is not None, "A refused run is never processed."
        return self.source


class DocumentEntry(Struct, kw_only=True, frozen=True):
    """A document's place in a collection. With no wanted run it is a tombstone, which turns late requests away."""

    wanted: Run | None = None
    live: Run | None = None
    requested_at: int
    replaced: str | None = None
    """The id of the run that was live until `replaced_at`."""
    replaced_at: int = 0

    def run(self, run_id: str) -> Run | None:
        return next((run for run in (self.wanted, self.live) if run and run.id == run_id), None)


class Receipt(Struct, omit_defaults=True):
    """One unit of a run (a chunk or a range of pages) has been through one branch."""

    branch: str
    index: int
    error: str | None = None
    usage: Usage | None = None


class OpenRun(Struct):
    """A run that has not been seen to its end."""

    run: Run
    sent: bool = True
    receipts: int = 0
    """How many it had at `moved_at`."""
    moved_at: int = 0
    resumes: int = 0


class Retired(Struct):
    """A run that is about to lose its entry, or has lost it."""

    run: Run
    since: int
    purged: bool = False


class LooseObject(Struct):
    """A source object that may have no owner by the time it is due."""

    user: str
    doc_id: str
    object_id: str
    due: int


class Tombstone(Struct):
    metadata: Metadata
    deleted_at: int


class Collection(Struct):
    name: str
    embedding_model: str
