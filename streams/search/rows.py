"""Rows as readers see them: one for each key, with every source, and with the values on which sources differ."""

from collections import defaultdict
from collections.abc import AsyncIterator, Iterable, Mapping, Sequence
from typing import NamedTuple

import msgspec
from msgspec import Struct

from streams.documents.view import View
from streams.errors import NotFound, UsageError
from streams.extraction import values
from streams.records import Evidence, Row, RowSchema
from streams.search.hits import MOST_HITS, hybrid
from streams.stores.rows import StoredRow, Value, comparable, index_fields, row_key, typed

_POINTS_A_ROW = 5
"""A row has a point for each index field and each source, so a search asks for more points than it wants rows."""


class Claim(Struct):
    """One of the values that the sources give for a field."""

    field: str
    value: Value
    evidence: list[Evidence]


class MergedRow(Struct, kw_only=True):
    schema: str
    values: dict[str, Value | None]
    """Every field. Where sources differ, the first by document id and position."""
    evidence: list[Evidence]
    conflicts: list[Claim]
    score: float | None = None


class _Source(NamedTuple):
    schema: RowSchema
    row: Row


async def schemas(view: View) -> list[RowSchema]:
    """Those that have rows in the collection, each with the fields of all its versions that do."""
    versions = defaultdict[str, list[RowSchema]](list)
    for schema in await view.services.catalog.row_schemas.values(view.scope.user):
        versions[schema.name] += await _in_use(view, [schema])
    return [_joined(each) for each in versions.values() if each]


async def schema_of(view: View, name: str) -> RowSchema:
    """Raises NotFound."""
    return _joined(await _versions(view, name))


async def rows(view: View, schema_name: str, where: Mapping[str, str] | None = None) -> list[MergedRow]:
    """Those for which some source gives each value in `where`. A key or an index field is looked up, not scanned for.

    Only the selected documents' sources count. Raises NotFound and UsageError.
    """
    versions = await _versions(view, schema_name)
    wanted = _checked(_joined(versions), where or {})
    keys = await _candidates(view, versions, wanted)
    groups = await _gather(view, versions, keys)
    return [_merge(_joined(versions), group) for group in groups.values() if _satisfies(group, wanted)]


async def search_rows(
    view: View,
    schema_name: str,
    query: str,
    k: int = 10,
    where: Mapping[str, str] | None = None,
) -> list[MergedRow]:
    """The rows whose key and index fields best match the query by keywords and meaning, best first."""
    versions = await _versions(view, schema_name)
    schema = _joined(versions)
    wanted, limit = _checked(schema, where or {}), min(_POINTS_A_ROW * k, MOST_HITS)
    while True:
        matches = await hybrid(view, "rows", query, limit, schema.name)
        scores: dict[str, float] = {}
        for match in matches:
            scores.setdefault(msgspec.json.decode(match.payload)["row_key"], match.score)
        groups = await _gather(view, versions, scores)
        best = [key for key in scores if key in groups and _satisfies(groups[key], wanted)][:k]
        if len(best) == k or len(matches) < limit or limit >= MOST_HITS:
            return [msgspec.structs.replace(_merge(schema, groups[key]), score=scores[key]) for key in best]
        limit = min(4 * limit, MOST_HITS)


async def _versions(view: View, name: str) -> list[RowSchema]:
    """Documents may have been read with different versions of one schema."""
    services, user = view.services, view.scope.user
    known = await services.catalog.row_schemas.values(user)
    if not any(schema.name == name for schema in known):
        for flow_name in await services.flows.names(user):
            known += (await services.flows.named(user, flow_name)).row_schemas
    if not (versions := [schema for schema in known if schema.name == name]):
        names = ", ".join(sorted({schema.name for schema in known}))
        raise NotFound(f"There is no row schema {name!r}. The schemas are: {names}.")
    return versions if len(versions) == 1 else await _in_use(View(services, view.scope), versions) or versions


async def _in_use(view: View, versions: Sequence[RowSchema]) -> list[RowSchema]:
    store = view.services.stores.rows
    return [each for each in versions if await anext(_live(view, store.scan(view.scope, each)), None)]


async def _live(view: View, found: AsyncIterator[StoredRow]) -> AsyncIterator[StoredRow]:
    async for each in found:
        if await view.shows(each.row.evidence.doc_id, each.row.evidence.run_id):
            yield each


def _joined(versions: Sequence[RowSchema]) -> RowSchema:
    fields = {field.name: field for schema in versions for field in schema.fields}
    return RowSchema(versions[-1].name, versions[-1].description, [*fields.values()])


def _checked(schema: RowSchema, where: Mapping[str, str]) -> dict[str, str]:
    fields, wanted = {field.name: field for field in schema.fields}, {}
    for name, text in where.items():
        if name not in fields:
            raise UsageError(f"The schema {schema.name} has no field {name!r}. Its fields are: {', '.join(fields)}.")
        try:
            wanted[name] = values.canonical(text, fields[name].type)
        except ValueError as error:
            raise UsageError(f"For {name}, {error}.") from None
    return wanted


async def _candidates(view: View, versions: Sequence[RowSchema], wanted: Mapping[str, str]) -> set[str] | None:
    """The keys that can match, or None if every row must be read."""
    keys = set()
    for schema in versions:
        primary = {field.name for field in schema.fields if field.primary}
        indexed = [field for field in index_fields(schema) if field.name in wanted]
        if primary and primary <= wanted.keys():
            keys.add(row_key(schema, wanted))
        elif indexed:
            keys |= await view.services.stores.rows.keys_with(view.scope, schema, indexed[0], wanted[indexed[0].name])
        else:
            return None
    return keys


async def _gather(view: View, versions: Sequence[RowSchema], keys: Iterable[str] | None) -> dict[str, list[_Source]]:
    """The live sources of each key, all in the order of the documents."""
    store, found = view.services.stores.rows, list[tuple[str, _Source]]()
    for schema in versions:
        reads = (
            [store.scan(view.scope, schema)] if keys is None else [store.by_key(view.scope, schema, k) for k in keys]
        )
        for read in reads:
            found += [(key, _Source(schema, row)) async for key, row in _live(view, read)]
    groups = defaultdict(list)
    for key, source in sorted(found, key=lambda pair: (_position(pair[1].row), pair[0])):
        groups[key].append(source)
    return groups


def _position(row: Row) -> tuple[str, int, str, list[tuple[str, str]]]:
    evidence = row.evidence
    return evidence.doc_id, evidence.start_pos, evidence.chunk_id, sorted(row.values.items())


def _satisfies(sources: Sequence[_Source], wanted: Mapping[str, str]) -> bool:
    stated = {(name, comparable(value)) for source in sources for name, value in source.row.values.items()}
    return all((name, comparable(value)) in stated for name, value in wanted.items())


def _merge(schema: RowSchema, sources: Sequence[_Source]) -> MergedRow:
    claims: dict[str, dict[str, Claim]] = {field.name: {} for field in schema.fields}
    evidence: list[Evidence] = []
    for version, row in sources:
        _cite(evidence, row.evidence)
        for field in version.fields:
            if (text := row.values.get(field.name)) is not None:
                claim = claims[field.name].setdefault(comparable(text), Claim(field.name, typed(field, text), []))
                _cite(claim.evidence, row.evidence)
    return MergedRow(
        schema=schema.name,
        values={name: next((claim.value for claim in each.values()), None) for name, each in claims.items()},
        evidence=evidence,
        conflicts=[claim for each in claims.values() if len(each) > 1 for claim in each.values()],
    )


def _cite(cited: list[Evidence], new: Evidence) -> None:
    """Overlapping chunks state the same words twice. Sources come in order, so a repeat follows its first."""
    if not cited or (cited[-1].doc_id, cited[-1].start_pos, cited[-1].end_pos) != (
        new.doc_id,
        new.start_pos,
        new.end_pos,
    ):
        cited.append(new)
