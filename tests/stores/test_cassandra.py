"""What Cassandra does beyond the contracts: its schema, and the size of its partitions."""

import asyncio
import json
from collections import Counter

import pytest
from cassandra import InvalidRequest

from streams.catalog.table import ALL
from streams.errors import Misconfigured, Unavailable
from streams.names import now
from streams.records import Metadata, Term, Triple
from streams.settings.stores import Cassandra
from streams.stores.cassandra.database import Database
from streams.stores.cassandra.graph import CassandraGraph
from streams.stores.cassandra.schema import MIGRATIONS
from streams.stores.cassandra.shards import Shards
from streams.stores.cassandra.tables import CassandraTables
from streams.stores.graph import Pattern, QuadFinder
from streams.stores.tables import Table
from tests.support.cluster import RUN

pytestmark = pytest.mark.servers

FIRST = ["CREATE TABLE IF NOT EXISTS notes (id int PRIMARY KEY)"]
SECOND = ["ALTER TABLE notes ADD IF NOT EXISTS words text"]


@pytest.fixture
async def connect(cluster):
    opened = []

    def connect(keyspace, migrations=MIGRATIONS, **more):
        opened.append(Database(Cassandra(port=cluster.ports.cassandra, keyspace=keyspace, **more), migrations))
        return opened[-1]

    yield connect
    for database in opened:
        await database.close()


async def test_workers_that_start_together_upgrade_old_data_and_refuse_newer(connect):
    keyspace, insert = f"{RUN}_versions", "INSERT INTO notes (id) VALUES (?)"
    await asyncio.gather(*[connect(keyspace, [FIRST]).execute(insert, [number]) for number in range(3)])
    found = await connect(keyspace, [FIRST, SECOND]).execute("SELECT id, words FROM notes")
    assert sorted(found) == [(0, None), (1, None), (2, None)]
    with pytest.raises(Misconfigured, match="format version 2, and this release reads up to 1"):
        await connect(keyspace, [FIRST]).session()


async def test_a_keyspace_keeps_its_format_while_a_worker_of_the_earlier_release_runs(connect):
    keyspace = f"{RUN}_upgrade"
    old = CassandraTables(connect(keyspace, MIGRATIONS[:1], prefix="site"))

    async def beat(pid, seconds_ago=0, **more):
        said = {"command": "worker", "host": "box", "pid": pid, "at": now() - seconds_ago * 10**6, **more}
        await old.put(Table("heartbeats"), ALL, {str(pid): json.dumps(said).encode()})

    await beat(1, seconds_ago=61)
    await beat(2)
    new = connect(keyspace, prefix="site")
    with pytest.raises(Misconfigured, match=r"from format 1 to 2.*runs: worker on box \(process 2\)\. Stop all"):
        await new.session()
    await beat(2, stopped=True)
    assert sorted(await new.execute("SELECT version FROM versions")) == [(1,), (2,)]


@pytest.mark.parametrize("arrives", ["at once", "before the second try", "never"])
async def test_a_swap_that_timed_out_is_reported_as_done_whenever_it_arrives(connect, monkeypatch, arrives):
    tables, table = CassandraTables(database := connect(RUN, prefix=arrives)), Table("late", guarded=True)
    applied, tries = database.applied, []

    async def the_first_times_out(*query):
        tries.append(query)
        if (arrives, len(tries)) in {("at once", 1), ("before the second try", 2)}:
            assert await applied(*tries[0])
        if len(tries) == 1:
            raise Unavailable("Cassandra", "timed out")
        return await applied(*query)

    monkeypatch.setattr(database, "applied", the_first_times_out)
    assert await tables.swap(table, "p", "k", None, b"new")
    assert await tables.get(table, "p", "k") == b"new"


async def test_a_table_that_a_node_does_not_know_yet_is_waited_for(connect):
    database, select = connect(RUN), "SELECT id FROM notes"
    with pytest.raises(Unavailable, match="notes"):
        await database.execute(select)
    await connect(RUN).define("notes", FIRST)
    assert await database.execute(select) == []
    with pytest.raises(InvalidRequest):
        await database.execute("SELECT misspelt FROM notes")


@pytest.mark.parametrize("wrong", [{"replication": 3}, {"replication": {"mars": 1}}, {"datacenter": "mars"}])
async def test_a_layout_that_the_nodes_cannot_give_is_named(connect, wrong):
    with pytest.raises(Misconfigured, match=rf"cassandra\.{next(iter(wrong))}"):
        await connect(f"{RUN}_never", **wrong).session()


async def test_a_hub_is_spread_over_bounded_partitions_and_a_purge_empties_them(connect):
    database = connect(RUN, prefix="hub")
    graph = CassandraGraph(database, Shards(database, size=32))
    metadata, hub, links = Metadata("doc", "ann", "laws", "hub-run"), Term("iri", "urn:hub"), Term("iri", "urn:links")
    for index in [*range(70), 0]:  # The repeat lands in another shard.
        await graph.add(metadata, index, [Triple(hub, links, Term("iri", f"urn:{index}"))])
    for pattern in (Pattern(s=hub), Pattern(p=links), Pattern(), Pattern(run_id="hub-run")):
        assert len([each async for each in graph.match(metadata.scope, pattern)]) == 70

    async def partitions():
        rows = await database.execute("SELECT heading, shard, run_id FROM quads")
        return Counter((heading, shard) for heading, shard, run_id in rows if run_id == "hub-run")

    assert max((await partitions()).values()) == 32
    await graph.purge(metadata)
    assert not await partitions()
    run = database.key("ann", "laws", "hub-run")
    assert await database.execute("SELECT chunk FROM quad_filings WHERE run = ?", [run]) == []


async def test_asking_who_states_each_fact_of_a_hub_reads_it_once(connect, monkeypatch):
    graph = CassandraGraph(database := connect(RUN, prefix="finder"), Shards(database))
    metadata, hub, links = Metadata("doc", "ann", "laws", "run"), Term("iri", "urn:hub"), Term("iri", "urn:links")
    await graph.add(metadata, 0, triples := [Triple(hub, links, Term("iri", f"urn:{index}")) for index in range(40)])
    match, asked = graph.match, []
    monkeypatch.setattr(graph, "match", lambda *question: asked.append(question) or match(*question))

    finder = QuadFinder(graph, metadata.scope)
    assert [[each.triple for each in await finder.stating(triple)] for triple in triples] == [[t] for t in triples]
    assert len(asked) == 1
