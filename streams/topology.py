"""The whole system: which topic carries which record, and which stage reads it. Both runners run exactly this."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from streams import records as r
from streams.documents.receipts import CHUNKED, EXTRACTED, SEARCHABLE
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
    r.ChunkReference: "extraction-requests",
    r.DocumentEmbeddings: "document-embeddings",
    r.Triples: "triples",
    r.EntityContexts: "entity-contexts",
    r.GraphEmbeddings: "graph-embeddings",
    r.Rows: "rows",
    r.RowEmbeddings: "row-embeddings",
    r.DocumentEvent: "document-events",
    r.ProvisionChange: "provision-changes",
    r.DeadLetter: "dead-letters",
}


Branches = tuple[str, ...]


@dataclass(frozen=True)
class Stage:
    name: str
    handle: Callable[..., Outputs] = field(compare=False)
    reads: tuple[type, ...]
    writes: tuple[type, ...] = ()
    store: str | None = None
    """The store that it fills."""
    ends: Callable[[Flow], Branches] = lambda flow: ()
    """The branches of a flow whose receipts it leaves, one for each chunk."""
    concurrency: Callable[[Settings], int] = lambda settings: 32
    """How many records one process works on at once. Writers mostly wait, to share a write or a settling."""
    ordered: bool = False
    """Records with one key take turns."""
    forget: Callable[[Any, Services], list[r.Record]] = lambda record, services: []
    """Tidies up when a record is passed over or fails its run, and gives the records that this takes."""

    @property
    def topics(self) -> tuple[str, ...]:
        return tuple(TOPICS[kind] for kind in self.reads)


def _eight(settings: Settings) -> int:
    return 8


def _with_facts(branch: str) -> Callable[[Flow], Branches]:
    return lambda flow: (branch,) if flow.gives_facts else ()


def _by_schema(branch: Callable[[str], str]) -> Callable[[Flow], Branches]:
    return lambda flow: tuple(branch(schema.name) for schema in flow.row_schemas)


STAGES = [
    Stage(
        "librarian",
        librarian.admit,
        (r.Submission,),
        (r.Document, r.TextDocument),
        "catalog",
        concurrency=_eight,
        ordered=True,
    ),
    Stage(
        "decoder",
        decoder.decode,
        (r.Document,),
        (r.Pages, r.Document),
        "objects",
        concurrency=lambda settings: settings.decoding.processes + 1,
        forget=decoder.forget,
    ),
    Stage(
        "chunker",
        chunker.chunk,
        (r.Pages, r.TextDocument),
        (r.Chunk, r.ChunkReference),
        concurrency=lambda settings: 4,
        ordered=True,
        forget=chunker.forget,
    ),
    Stage("embedder", embedder.embed_chunk, (r.Chunk,), (r.DocumentEmbeddings,), concurrency=_eight),
    Stage("vector-writer", writers.write_chunks, (r.DocumentEmbeddings,), (), "vectors", lambda flow: (SEARCHABLE,)),
    Stage(
        "extractor",
        extractor.extract,
        (r.Chunk, r.ChunkReference),
        (r.Triples, r.EntityContexts, r.Rows),
        ends=lambda flow: (EXTRACTED,) if flow.extracts else (),
        concurrency=lambda settings: 2 * settings.llm.concurrency,
    ),
    Stage("triple-writer", writers.write_triples, (r.Triples,), (), "graph", _with_facts("triples")),
    Stage("entity-embedder", embedder.embed_entities, (r.EntityContexts,), (r.GraphEmbeddings,), concurrency=_eight),
    Stage("entity-writer", writers.write_entities, (r.GraphEmbeddings,), (), "vectors", _with_facts("entities")),
    Stage("row-writer", rows.write_rows, (r.Rows,), (), "rows", _by_schema(rows_branch)),
    Stage("row-embedder", rows.embed_rows, (r.Rows,), (r.RowEmbeddings,), concurrency=_eight),
    Stage(
        "row-vector-writer", rows.write_row_vectors, (r.RowEmbeddings,), (), "vectors", _by_schema(row_vectors_branch)
    ),
]

LANE_STAGES = {"search": "embedder", "model": "extractor"}
"""A tenant's share of a lane grows with the workers of its dearest stage."""


def branches(flow: Flow) -> Branches:
    """The receipts that every chunk needs before a run is finished."""
    return tuple(branch for stage in STAGES for branch in stage.ends(flow))


def _downstream(stage: Stage) -> list[Stage]:
    """The stage, and all that its records reach. A stage stands after those that feed it."""
    reached, written = [stage], {*stage.writes}
    for each in STAGES:
        if each.name != stage.name and not written.isdisjoint(each.reads):
            reached.append(each)
            written.update(each.writes)
    return reached


def receipts_due(stage: Stage, flow: Flow, record: r.RunRecord) -> Branches:
    """The receipts that a record leads to. With all of them there it is passed over; if it is bad, they fail."""
    if isinstance(record, r.Document | r.TextDocument | r.Pages):
        return (CHUNKED,)
    due = tuple(branch for each in _downstream(stage) for branch in each.ends(flow))
    if isinstance(record, r.Rows | r.RowEmbeddings):
        schema = record.row_schema.name if isinstance(record, r.Rows) else record.schema_name
        return tuple(branch for branch in due if branch in (rows_branch(schema), row_vectors_branch(schema)))
    return due
