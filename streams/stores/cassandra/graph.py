"""Quads in Cassandra, arranged by entity.

The table `quads` files the statements of one chunk, with their evidence, as one row under each of several headings:

    a term        those that have it as subject or object
    a block       all of them; a block is up to 16 chunks of one run
    a predicate   none: the row only points at the block
    the scope     the same

`quad_filings` lists a run's headings, so that a purge finds every row.
"""

import asyncio
import hashlib
from collections import defaultdict
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from itertools import groupby

import msgspec

from streams.names import now
from streams.records import Metadata, Scope, Term, Triple
from streams.stores.cassandra.database import Database, Query, Row
from streams.stores.cassandra.shards import Shards
from streams.stores.graph import Pattern, Statement, quad_key, term_key

BLOCK_CHUNKS = 16
LONGEST_HEADING = 200
"""A longer literal is a sentence, not a name. It is found through its subject or predicate, or by a scan."""

_HASH_BYTES = 16
_READS_AT_ONCE = 8
_PARTITION = "FROM quads WHERE heading = ? AND shard = ?"
_FILE = "INSERT INTO quads (heading, shard, run_id, chunk, digest, doc_id, triples) VALUES (?, ?, ?, ?, ?, ?, ?)"
_NOTE = "INSERT INTO quad_filings (run, chunk, digest, shard, headings, facts) VALUES (?, ?, ?, ?, ?, ?)"

_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(list[Triple]).decode


def _hash(*parts: object) -> bytes:
    return hashlib.blake2b(_encode(parts), digest_size=_HASH_BYTES).digest()


def _hashes(joined: bytes) -> Iterator[bytes]:
    return (joined[start : start + _HASH_BYTES] for start in range(0, len(joined), _HASH_BYTES))


def _filed_under(term: Term | None) -> str | None:
    """What is said about a quoted triple is filed under that triple's subject."""
    while term and term.quoted:
        term = term.quoted[0]
    if term is None or (term.kind == "literal" and len(term.value) > LONGEST_HEADING):
        return None
    return term_key(term)


def _fits(triple: Triple, pattern: Pattern) -> bool:
    pairs = ((pattern.s, triple.s), (pattern.p, triple.p), (pattern.o, triple.o))
    return pattern.g in (None, triple.g or "") and all(term_key(a) == term_key(b) for a, b in pairs if a)


def _statements(rows: Iterable[Row], seen: set[bytes]) -> Iterator[Statement]:
    """A chunk that was stored twice may stand in two shards."""
    for run_id, chunk, doc_id, triples in rows:
        for triple in _decode(triples):
            if (identity := _hash(run_id, chunk, quad_key(triple))) not in seen:
                seen.add(identity)
                yield Statement(doc_id, run_id, triple)


class CassandraGraph:
    finds_quads = False

    def __init__(self, database: Database, shards: Shards) -> None:
        self._database = database
        self._shards = shards

    def _key(self, scope: Scope, *more: str) -> str:
        return self._database.key(scope.user, scope.collection, *more)

    async def add(self, metadata: Metadata, chunk_index: int, triples: Sequence[Triple]) -> None:
        if not triples:
            return
        scope, run_id = self._key(metadata.scope), metadata.run_id
        encoded = [msgspec.Raw(_encode(triple)) for triple in triples]
        by_term: dict[str, list[msgspec.Raw]] = defaultdict(list)
        for triple, raw in zip(triples, encoded, strict=True):
            for term in filter(None, {_filed_under(triple.s), _filed_under(triple.o)}):
                by_term[term].append(raw)
        rows = {_hash(scope, "term", term): _encode(stated) for term, stated in by_term.items()}
        rows |= {_hash(scope, "predicate", term_key(triple.p)): b"" for triple in triples} | {_hash(scope): b""}
        facts = b"".join(_hash(quad_key(triple)) for triple in triples if triple.evidence)
        digest = int.from_bytes(_hash(encoded)[:8], signed=True)
        shard = await self._shards.next(metadata.scope)

        # The note goes first, and all rows bear its time. So a purge that saw the note also covers rows still on
        # their way, and one that did not leaves the note for the next purge.
        stamp = now()
        note = (self._key(metadata.scope, run_id), chunk_index, digest, shard, b"".join(rows), facts, stamp)
        await self._database.execute(f"{_NOTE} USING TIMESTAMP ?", note)
        filed = [(_hash(scope, "block", run_id, chunk_index // BLOCK_CHUNKS), 0, _encode(encoded))]
        filed += [(heading, shard, stated) for heading, stated in rows.items()]
        await self._database.execute_many(
            f"{_FILE} USING TIMESTAMP ?",
            [
                (heading, shard, run_id, chunk_index, digest, metadata.id, stated, stamp)
                for heading, shard, stated in filed
            ],
        )

    async def _under(self, scope: Scope, heading: tuple[str, ...], run_id: str | None) -> AsyncIterator[Row]:
        cql, run = f"SELECT run_id, chunk, doc_id, triples {_PARTITION}", [run_id] if run_id else []
        for shard in await self._shards.in_use(scope):
            key = [_hash(self._key(scope), *heading), shard, *run]
            async for row in self._database.rows(f"{cql} AND run_id = ?" if run else cql, key):
                yield row

    async def _blocks(self, scope: Scope, pattern: Pattern) -> list[tuple[str, int]]:
        """Those that may hold a match."""
        if pattern.run_id and not pattern.p:
            cql = "SELECT chunk FROM quad_filings WHERE run = ?"
            chunks = await self._database.execute(cql, [self._key(scope, pattern.run_id)])
            return sorted({(pattern.run_id, chunk // BLOCK_CHUNKS) for (chunk,) in chunks})
        pointers = self._under(scope, ("predicate", term_key(pattern.p)) if pattern.p else (), pattern.run_id)
        return sorted({(run_id, chunk // BLOCK_CHUNKS) async for run_id, chunk, *_ in pointers})

    async def _candidates(self, scope: Scope, term: Term | None, pattern: Pattern) -> AsyncIterator[Statement]:
        if heading := _filed_under(term):
            seen: set[bytes] = set()
            async for row in self._under(scope, ("term", heading), pattern.run_id):
                for statement in _statements([row], seen):
                    yield statement
            return
        cql = f"SELECT run_id, chunk, doc_id, triples {_PARTITION}"
        headings = [_hash(self._key(scope), "block", *block) for block in await self._blocks(scope, pattern)]
        for start in range(0, len(headings), _READS_AT_ONCE):
            reads = [self._database.execute(cql, [each, 0]) for each in headings[start : start + _READS_AT_ONCE]]
            for rows in await asyncio.gather(*reads):
                for statement in _statements(rows, set()):
                    yield statement

    async def match(self, scope: Scope, pattern: Pattern) -> AsyncIterator[Statement]:
        term = pattern.s if _filed_under(pattern.s) else pattern.o
        async for statement in self._candidates(scope, term, pattern):
            if _fits(statement.triple, pattern):
                yield statement

    async def about(self, scope: Scope, entity: Term) -> AsyncIterator[Statement]:
        async for statement in self._candidates(scope, entity, Pattern()):
            if term_key(entity) in (term_key(statement.triple.s), term_key(statement.triple.o)):
                yield statement

    async def count_facts(self, metadata: Metadata) -> int:
        run = self._key(metadata.scope, metadata.run_id)
        notes = self._database.rows("SELECT facts FROM quad_filings WHERE run = ?", [run])
        return len({fact async for (facts,) in notes for fact in _hashes(facts)})

    async def purge(self, metadata: Metadata) -> None:
        scope, run = self._key(metadata.scope), self._key(metadata.scope, metadata.run_id)
        chunks: set[int] = set()
        partitions: set[tuple[bytes, int]] = set()
        cql = "SELECT chunk, shard, headings FROM quad_filings WHERE run = ?"
        async for chunk, shard, headings in self._database.rows(cql, [run]):
            chunks.add(chunk)
            partitions.add((_hash(scope, "block", metadata.run_id, chunk // BLOCK_CHUNKS), 0))
            partitions.update((heading, shard) for heading in _hashes(headings))
        doomed = [(*partition, metadata.run_id) for partition in partitions]
        await self._database.execute_many(f"DELETE {_PARTITION} AND run_id = ?", doomed)
        await self._database.execute_all(_forget(run, chunks))


def _forget(run: str, chunks: set[int]) -> Iterator[Query]:
    """Removes only the notes that were read, with one tombstone for each unbroken range of chunks."""
    for _, neighbours in groupby(enumerate(sorted(chunks)), lambda each: each[1] - each[0]):
        span = [chunk for _, chunk in neighbours]
        yield "DELETE FROM quad_filings WHERE run = ? AND chunk >= ? AND chunk <= ?", (run, span[0], span[-1])
