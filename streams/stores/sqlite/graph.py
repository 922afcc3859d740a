"""Quads in SQLite."""

import hashlib
from collections.abc import AsyncIterator, Sequence

import msgspec

from streams.names import scope_key
from streams.records import Metadata, Scope, Term, Triple
from streams.stores.graph import DEFAULT_GRAPH, Pattern, Statement, term_key
from streams.stores.sqlite.database import Database

_PAGE = 1000
_decode = msgspec.json.Decoder(Triple).decode


def _hash(term: Term) -> bytes:
    return hashlib.blake2b(term_key(term).encode(), digest_size=12).digest()


class SqliteGraph:
    finds_quads = True

    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(self, metadata: Metadata, chunk_index: int, triples: Sequence[Triple]) -> None:
        owner = (scope_key(metadata.scope), metadata.run_id, metadata.id, chunk_index)
        rows = [
            (*owner, *map(_hash, (t.s, t.p, t.o)), t.g or DEFAULT_GRAPH, bool(t.evidence), msgspec.json.encode(t))
            for t in triples
        ]
        async with self._database.writing() as connection:
            connection.executemany("INSERT OR IGNORE INTO quads VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)

    async def match(self, scope: Scope, pattern: Pattern) -> AsyncIterator[Statement]:
        terms = {"s": pattern.s, "p": pattern.p, "o": pattern.o}
        wanted = {
            "scope": scope_key(scope),
            **{column: _hash(term) for column, term in terms.items() if term},
            **{column: value for column, value in (("g", pattern.g), ("run_id", pattern.run_id)) if value is not None},
        }
        where, values = " AND ".join(f"{column} = ?" for column in wanted), [*wanted.values()]
        # Row numbers first: no index keeps them in order, so paging by them would sort the matches for every page.
        numbers = sorted(number for (number,) in self._database.read(f"SELECT rowid FROM quads WHERE {where}", values))
        for at in range(0, len(numbers), _PAGE):
            page = numbers[at : at + _PAGE]
            among = f"rowid IN ({', '.join('?' * len(page))})"
            sql = f"SELECT doc_id, run_id, triple FROM quads NOT INDEXED WHERE {among} AND {where}"
            for doc_id, run_id, triple in self._database.read(sql, [*page, *values]):
                yield Statement(doc_id, run_id, _decode(triple))

    async def about(self, scope: Scope, entity: Term) -> AsyncIterator[Statement]:
        async for statement in self.match(scope, Pattern(s=entity)):
            yield statement
        async for statement in self.match(scope, Pattern(o=entity)):
            if term_key(statement.triple.s) != term_key(entity):
                yield statement

    async def count_facts(self, metadata: Metadata) -> int:
        sql = "SELECT count(*) FROM (SELECT DISTINCT s, p, o, g FROM quads WHERE run_id = ? AND is_fact)"
        return self._database.read(sql, (metadata.run_id,))[0][0]

    async def purge(self, metadata: Metadata) -> None:
        async with self._database.writing() as connection:
            connection.execute("DELETE FROM quads WHERE run_id = ?", (metadata.run_id,))
