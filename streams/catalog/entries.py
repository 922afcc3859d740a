"""What the catalog holds. Entries are stored as JSON, so a field added later needs a default."""

from typing import Literal

from msgspec import Struct

from streams.catalog.details import Details
from streams.names import digest
from streams.records import Metadata, State, Usage
from streams.settings.search import Embeddings, Pooling

DocumentType = Literal["source", "page", "chunk", "answer"]
PartName = Literal["pages", "structure", "index"]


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
    encoding: str | None = None
    """Of a text file, if whoever added it named one."""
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


class EmbeddingModel(Struct, kw_only=True, frozen=True, omit_defaults=True):
    """All that decides which vector a text gets. What is None is as the model's own files say."""

    name: str
    key: str
    """What its vectors are stored and cached under."""
    pooling: Pooling | None = None
    query_prefix: str | None = None
    passage_prefix: str | None = None
    served: bool = False
    """By the server that `embeddings.base_url` names."""

    @classmethod
    def of(cls, settings: Embeddings) -> "EmbeddingModel":
        name, options = settings.model, (settings.pooling, settings.query_prefix, settings.passage_prefix)
        return cls(
            name=name,
            key=name if options == (None, None, None) else f"{name}#{digest(*options)[:12]}",
            pooling=settings.pooling,
            query_prefix=settings.query_prefix,
            passage_prefix=settings.passage_prefix,
            served=settings.base_url is not None,
        )


class Part(Struct, frozen=True):
    fingerprint: str
    """Of its input, its settings and the version of its code."""
    id: str
    """What its storage is kept under, for as long as any run names it."""
    version: int
    made_by: str
    """The id of a run."""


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
    """The key of `embedding`."""
    embedding: EmbeddingModel | None = None
    """None in a run of format 1, and in one that was refused."""
    parts: dict[PartName, Part] = {}
    """Empty in a run of format 1, which keeps everything under its own id."""
    llm_model: str | None = None
    inherits: tuple[str, ...] = ()
    """Earlier runs of the document, whose vectors and model answers this one may reuse."""
    request_warnings: tuple[str, ...] = ()
    created_at: int

    state: State = "queued"
    attempt: int = 0
    repairs: int = 0
    """How often what it stored was lost and made again. Each time has receipts of its own."""
    title: str | None = None
    chunks: int | None = None
    printed_pages: int = 0
    """How many pages the converter gave a file that has none of its own."""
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

    @property
    def page_count(self) -> int:
        return self.printed_pages or (self.source.page_count if self.source else 0)

    @property
    def shown_title(self) -> str:
        return self.title or (self.source.title if self.source else self.doc_name)

    @property
    def storage(self) -> set[str]:
        """The ids under which it and its parts are kept."""
        return {self.id, *[part.id for part in self.parts.values()]}

    def part_id(self, name: PartName) -> str:
        return self.parts[name].id if self.parts else self.id

    def makes(self, name: PartName) -> bool:
        """False if it took the part over, whole, from an earlier run."""
        return not self.parts or self.parts[name].made_by == self.id


class DocumentEntry(Struct, kw_only=True, frozen=True):
    """One file in one collection. With no wanted run it is a tombstone, which turns late requests away."""

    wanted: Run | None = None
    live: Run | None = None
    requested_at: int
    replaced: str | None = None
    """The id of the run that was live until `replaced_at`, if any was."""
    replaced_at: int = 0
    details: Details = Details()

    @property
    def latest(self) -> Run:
        assert self.wanted is not None, "A tombstone has no run."
        return self.wanted

    @property
    def current(self) -> Run:
        """What the document is or is about to be: the latest run, unless that ended without going live."""
        return self.live if self.live and self.latest.finished else self.latest

    @property
    def runs(self) -> list[Run]:
        """The wanted one, then the live one if it is another."""
        return [*{run.id: run for run in (self.wanted, self.live) if run}.values()]

    def run(self, run_id: str) -> Run | None:
        return next((run for run in (self.wanted, self.live) if run and run.id == run_id), None)


class Receipt(Struct, omit_defaults=True):
    """One unit of a run (a chunk or a range of pages) has been through one branch."""

    branch: str
    index: int
    error: str | None = None
    usage: Usage | None = None
    stored: int = 0
    """How many entities or rows, for `verify` to look for."""


class OpenRun(Struct):
    """A run that has not been seen to its end."""

    run: Run
    sent: bool = True
    receipts: int = 0
    """How many it had at `moved_at`."""
    moved_at: int = 0
    resumes: int = 0


class Pause(Struct, kw_only=True, frozen=True):
    user: str
    stage: str
    reason: str
    since: int
    held: dict[str, Metadata] = {}
    """The runs of the messages that were put off, by those messages' keys."""


class Retired(Struct):
    """A run that is about to be let go by its document, or has been."""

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
    """The key of `embedding`."""
    embedding: EmbeddingModel | None = None
    """None in a collection that nothing has been added to since format 1."""
    former: tuple[EmbeddingModel, ...] = ()
    """Those that some of its documents still have."""
