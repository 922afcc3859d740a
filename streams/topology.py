"""The whole system: which topic carries which record, and which stage reads it. Both runners run exactly this."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from streams import records as r
from streams.documents.receipts import CHUNKED, SEARCHABLE
from streams.flows import Flow, row_vectors_branch, rows_branch
from streams.services import Services
from streams.settings import Settings
from streams.stages import Outputs, chunker, decoder, embedder, extractor, librarian, rows, writers

TOPICS: dict[type, str] = {
    r.Submission: "documents",
    r.Document: "document-load",
    r.TextDocument: "text-load",
    r.Pages: "pages",
    r.Chunk: "chunks",
    r.DocumentEmbeddings: "document-embeddings",
    r.Triples: "triples",
    r.EntityContexts: "entity-contexts",
    r.GraphEmbeddings: "graph-embeddings",
    r.Rows: "rows",
    r.RowEmbeddings: "row-embeddings",
    r.DocumentEvent: "document-events",
    r.DeadLetter: "dead-letters",
}


@dataclass(frozen=True)
class Stage:
    name: str
    handle: Callable[[Any, Any], Outputs]
    reads: tuple[type, ...]
    writes: tuple[type, ...] = ()
    store: str | None = None
    """The store that it fills."""
    owes: Callable[[Flow, Any], tuple[str, ...]] = lambda flow, record: ()
    """The receipts that a record leads to. With all of them there it is passed over; if it is bad, they fail."""
    concurrency: Callable[[Settings], int] = lambda settings: 8
    """How many records one process works on at once."""
    ordered: bool = False
    """Records with one key take turns."""
    forget: Callable[[Any, Services], list[r.Record]] = lambda record, services: []
    """Tidies up when a record is passed over or fails its run, and gives the records that this takes."""

    @property
    def topics(self) -> tuple[str, ...]:
        return tuple(TOPICS[kind] for kind in self.reads)


def _only(branch: str) -> Callable[[Flow, Any], tuple[str, ...]]:
    return lambda flow, record: (branch,)


STAGES = (
    Stage("librarian", librarian.admit, (r.Submission,), (r.Document, r.TextDocument), "catalog", ordered=True),
    Stage(
        "decoder",
        decoder.decode,
        (r.Document,),
        (r.Pages, r.Document),
        "objects",
        _only(CHUNKED),
        concurrency=lambda settings: settings.decoding.processes + 1,
        forget=decoder.forget,
    ),
    Stage(
        "chunker",
        chunker.chunk,
        (r.Pages, r.TextDocument),
        (r.Chunk,),
        owes=_only(CHUNKED),
        concurrency=lambda settings: 4,
        ordered=True,
        forget=chunker.forget,
    ),
    Stage("embedder", embedder.embed_chunk, (r.Chunk,), (r.DocumentEmbeddings,), owes=_only(SEARCHABLE)),
    Stage("vector-writer", writers.write_chunks, (r.DocumentEmbeddings,), (), "vectors", _only(SEARCHABLE)),
    Stage(
        "extractor",
        extractor.extract,
        (r.Chunk,),
        (r.Triples, r.EntityContexts, r.Rows),
        owes=lambda flow, chunk: flow.extraction_branches,
        concurrency=lambda settings: 2 * settings.llm.concurrency,
    ),
    Stage("triple-writer", writers.write_triples, (r.Triples,), (), "graph", _only("triples")),
    Stage(
        "entity-embedder", embedder.embed_entities, (r.EntityContexts,), (r.GraphEmbeddings,), owes=_only("entities")
    ),
    Stage("entity-writer", writers.write_entities, (r.GraphEmbeddings,), (), "vectors", _only("entities")),
    Stage(
        "row-writer",
        rows.write_rows,
        (r.Rows,),
        store="rows",
        owes=lambda flow, record: (rows_branch(record.row_schema.name),),
    ),
    Stage(
        "row-embedder",
        rows.embed_rows,
        (r.Rows,),
        (r.RowEmbeddings,),
        owes=lambda flow, record: (row_vectors_branch(record.row_schema.name),),
    ),
    Stage(
        "row-vector-writer",
        rows.write_row_vectors,
        (r.RowEmbeddings,),
        store="vectors",
        owes=lambda flow, record: (row_vectors_branch(record.schema_name),),
    ),
)
