"""Compares what the stores hold of a run with what the catalog says that they hold."""

from contextlib import suppress
from typing import Literal, NamedTuple
from weakref import WeakKeyDictionary

from cachetools import TTLCache

from streams.catalog.entries import PartName, Run, StoredDocument
from streams.documents.receipts import SEARCHABLE, Receipts
from streams.errors import NotFound
from streams.flows import row_vectors_branch, rows_branch
from streams.names import run_prefix, scope_key, source_key
from streams.records import Scope
from streams.services import Services
from streams.stores.graph import Pattern
from streams.stores.vectors import Kind, Space

Store = Literal["source", "objects", "vectors", "graph", "rows"]

REMEDY = "`pagetrail verify --repair` rebuilds it."

NOTED: tuple[tuple[PartName, str], ...] = (("pages", "printed"), ("structure", "layout/"))
"""Under which questions each part notes the objects that the decoder stored."""

_SAMPLED_SECONDS = 30
_LOOKED_AT = 50
_sampled: WeakKeyDictionary[Services, TTLCache[tuple[Scope, Store], list["Loss"]]] = WeakKeyDictionary()


class Loss(NamedTuple):
    store: Store
    what: str


async def has_source(services: Services, source: StoredDocument) -> bool:
    """Whether the object is there to its last byte."""
    with suppress(NotFound):
        return bool(await services.stores.objects.get(source_key(source.object_id), max(0, source.size - 1)))
    return False


async def _source(services: Services, run: Run) -> list[Loss]:
    if await has_source(services, run.stored):
        return []
    return [Loss("source", f"Its file is gone. Ingest {run.origin or run.doc_name} again.")]


async def _objects(services: Services, run: Run) -> list[Loss]:
    from streams.documents.artifacts import Artifacts
    from streams.documents.provisions.stored import REFERENCES, TREE

    objects, artifacts = services.stores.objects, Artifacts(services, run)
    present = {key for storage in sorted(run.storage) async for key in objects.keys(run_prefix(storage))}
    if not present.issuperset(artifacts.keys(*(TREE, REFERENCES) * bool(run.parts))):
        return [Loss("objects", "Its text or chunks are missing from the object store.")]
    images = [page.image_path for page in await artifacts.pages(with_text=False) if page.image_path]
    if lost := [path for path in images if path not in present]:
        return [Loss("objects", f"{len(lost):,} of its {len(images):,} page images are missing from the object store.")]
    noted = [key for part, prefix in NOTED for key in await services.catalog.answers.values(run.part_id(part), prefix)]
    return (
        [] if present.issuperset(noted) else [Loss("objects", "Its printed lines are missing from the object store.")]
    )


async def _stored(receipts: Receipts, branches: list[str]) -> int:
    return sum([receipt.stored for branch in branches for receipt in await receipts.of(branch)])


async def vector_counts(services: Services, run: Run) -> dict[Kind, int]:
    """How many the run has stored, by its receipts."""
    receipts, schemas = Receipts(services.catalog, run), (await services.flows.of(run)).row_schemas
    return {
        "chunks": sum(not receipt.error for receipt in await receipts.of(SEARCHABLE)),
        "entities": await _stored(receipts, ["entities"]),
        "rows": await _stored(receipts, [row_vectors_branch(schema.name) for schema in schemas]),
    }


async def _vectors(services: Services, run: Run) -> list[Loss]:
    return [
        Loss("vectors", f"The vectors of its {kind} are missing from the vector store.")
        for kind, count in (await vector_counts(services, run)).items()
        if count
        and not await services.stores.vectors.holds(Space(run.metadata.scope, kind, run.embedding_model), run.id, count)
    ]


async def _graph(services: Services, run: Run) -> list[Loss]:
    from streams.extraction import terms

    graph = services.stores.graph
    if run.facts and (lost := run.facts - await graph.count_facts(run.metadata)) > 0:
        return [Loss("graph", f"{lost:,} of its {run.facts:,} facts are missing from the graph.")]
    described = Pattern(s=terms.document(run.metadata.id), run_id=run.id)
    is_there = run.facts or [each async for each in graph.match(run.metadata.scope, described)]
    return [] if is_there else [Loss("graph", "Its lineage is missing from the graph.")]


async def _rows(services: Services, run: Run) -> list[Loss]:
    receipts = Receipts(services.catalog, run)
    return [
        Loss("rows", f"Its rows of {schema.name} are missing from the row store.")
        for schema in (await services.flows.of(run)).row_schemas
        if await _stored(receipts, [rows_branch(schema.name)]) > await services.stores.rows.count(run.metadata, schema)
    ]


_CHECKS = {"source": _source, "objects": _objects, "vectors": _vectors, "graph": _graph, "rows": _rows}


async def losses(services: Services, run: Run, *stores: Store) -> list[Loss]:
    """In these stores, or in all. Of a run that is not done or partial, only the source is expected."""
    if not run.source:
        return []
    names = [name for name in stores or _CHECKS if name == "source" or run.state in ("done", "partial")]
    found: list[Loss] = []
    with suppress(NotFound):  # Then it is being swept.
        for name in names:
            found += await _CHECKS[name](services, run)
    # It may have been replaced, or tried anew, meanwhile.
    return found if found and await services.catalog.run(run.metadata) == run else []


def _has_some(run: Run, store: Store) -> bool:
    if store == "rows":
        return any(branch.startswith(rows_branch("")) for branch in run.branches)
    return bool(run.facts if store == "graph" else run.chunks)


async def sample(services: Services, scope: Scope, store: Store) -> list[Loss]:
    """Whether a store has lost a collection, judged by one document. Cheap enough for every read."""
    known = _sampled.setdefault(services, TTLCache(1024, _SAMPLED_SECONDS))
    if (found := known.get((scope, store))) is None:
        runs, seen = list[Run](), 0
        async for _, entry in services.catalog.documents.scan(scope_key(scope)):
            if (seen := seen + 1) > _LOOKED_AT:
                break
            runs += [run for run in [entry.live] if run and run.finished and (_has_some(run, store))]
        # What was added after a loss is whole, so the oldest tells most.
        found = await losses(services, min(runs, key=lambda run: run.created_at), store) if runs else []
        if not found:
            known[scope, store] = found
    return found
