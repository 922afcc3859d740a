"""Filters on attributes: reads one, tests a document against it, and finds its documents in the index."""

import json
import operator
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from streams.catalog import Catalog
from streams.catalog.attributes import type_of
from streams.catalog.details import Value
from streams.documents.changes import checked_key, checked_value
from streams.errors import UsageError
from streams.records import Scope

MOST_VALUES = 1000
DEEPEST = 8

_ORDERS: dict[str, Callable[[Any, Any], bool]] = {
    "$gt": operator.gt,
    "$gte": operator.ge,
    "$lt": operator.lt,
    "$lte": operator.le,
}
_OPERATORS = ("$eq", "$ne", *_ORDERS, "$in", "$nin", "$and", "$or")
_EXAMPLE = '{"region": "CN", "year": {"$gte": 2020}}'


class Documents(NamedTuple):
    """Some documents by their ids, or all but those."""

    ids: frozenset[str] = frozenset()
    all_but: bool = True

    def inverse(self) -> "Documents":
        return Documents(self.ids, not self.all_but)

    def __and__(self, other: "Documents") -> "Documents":
        if self.all_but and other.all_but:
            return Documents(self.ids | other.ids)
        kept, second = (other, self) if self.all_but else (self, other)
        return Documents(kept.ids - second.ids if second.all_but else kept.ids & second.ids, all_but=False)

    def __or__(self, other: "Documents") -> "Documents":
        return (self.inverse() & other.inverse()).inverse()


class Comparison(NamedTuple):
    key: str
    operator: str
    """$in, $nin or an order. Values of different types are unequal, and have no order."""
    values: tuple[Value, ...]

    def admits(self, attributes: Mapping[str, Value]) -> bool:
        test, has = _ORDERS.get(self.operator, operator.eq), attributes.get(self.key)
        met = has is not None and any(type_of(has) == type_of(value) and test(has, value) for value in self.values)
        return met != (self.operator == "$nin")

    def comparisons(self) -> Iterator["Comparison"]:
        yield self

    async def documents(self, catalog: Catalog, scope: Scope) -> Documents:
        """All that it admits, and perhaps a few more."""
        found = set[str]()
        for value in self.values:
            low = None if self.operator in ("$lt", "$lte") else value
            high = None if self.operator in ("$gt", "$gte") else value
            found |= {doc_id async for doc_id in catalog.attributes.between(scope, self.key, low, high)}
        if self.operator != "$nin":
            return Documents(frozenset(found), all_but=False)
        entries = {doc_id: await catalog.document(scope, doc_id) for doc_id in found}
        return Documents(
            frozenset(id_ for id_, entry in entries.items() if entry and not self.admits(entry.details.attributes))
        )


class Junction(NamedTuple):
    needs_all: bool
    parts: tuple["Comparison | Junction", ...]

    def admits(self, attributes: Mapping[str, Value]) -> bool:
        return (all if self.needs_all else any)(part.admits(attributes) for part in self.parts)

    def comparisons(self) -> Iterator[Comparison]:
        return (each for part in self.parts for each in part.comparisons())

    async def documents(self, catalog: Catalog, scope: Scope) -> Documents:
        found = Documents(all_but=self.needs_all)
        for part in self.parts:
            its = await part.documents(catalog, scope)
            found = found & its if self.needs_all else found | its
        return found


Condition = Comparison | Junction
ANY = Junction(True, ())


def loaded(written: str) -> Any:
    try:
        return json.loads(written)
    except (ValueError, RecursionError) as error:
        raise UsageError(f"A filter is JSON, such as {_EXAMPLE}. This one is not: {error}.") from None


def parse(where: Mapping[str, Any] | str | None) -> Condition:
    """From a mapping, or the same as JSON. Raises UsageError."""
    condition = _all_of(loaded(where) if isinstance(where, str) else where, DEEPEST) if where else ANY
    if sum(len(each.values) for each in condition.comparisons()) > MOST_VALUES:
        raise UsageError(f"A filter has at most {MOST_VALUES:,} values.")
    return condition


def _all_of(where: object, depth: int) -> Junction:
    if not isinstance(where, Mapping):
        raise UsageError(f"A filter has keys with their values, such as {_EXAMPLE}, unlike {str(where)[:80]}.")
    if not depth:
        raise UsageError(f"A filter nests at most {DEEPEST} deep.")
    parts: list[Condition] = []
    for key, given in where.items():
        if key in ("$and", "$or"):
            parts.append(Junction(key == "$and", tuple(_all_of(each, depth - 1) for each in _listed(key, given))))
        elif str(key).startswith("$"):
            raise _unknown(key, "Only $and and $or stand in place of a key.")
        else:
            tests = given if isinstance(given, Mapping) and given else {"$eq": given}
            parts += [_comparison(checked_key(key), name, value) for name, value in tests.items()]
    return Junction(True, tuple(parts))


def _comparison(key: str, name: str, given: object) -> Comparison:
    if name not in _OPERATORS or name in ("$and", "$or"):
        raise _unknown(name, f"It stands under the key {key}.")
    values = _listed(name, given) if name in ("$in", "$nin") else [given]
    name = {"$eq": "$in", "$ne": "$nin"}.get(name, name)
    return Comparison(key, name, tuple(checked_value(key, value) for value in values))


def _listed(name: str, given: object) -> list[object]:
    if not isinstance(given, list | tuple | set):
        raise UsageError(f"{name} takes a list, unlike {str(given)[:80]}.")
    return [*given]


def _unknown(name: object, place: str) -> UsageError:
    return UsageError(f"A filter has no operator {str(name)[:80]} here. {place} The operators: {' '.join(_OPERATORS)}")
