"""Kafka and Cassandra on three nodes with three copies: work goes on without any one node, and ends as a clean run."""

import asyncio
import time
from collections import Counter
from contextlib import asynccontextmanager

import pytest
from aiokafka.admin import AIOKafkaAdminClient
from aiokafka.admin.config_resource import ConfigResource, ConfigResourceType

from scripts.servers.nodes import HOSTS, three_brokers, three_cassandra_nodes
from streams.engine.kafka.topics import Admin
from streams.errors import Unavailable
from streams.settings.kafka import Kafka
from streams.settings.stores import Cassandra
from streams.stores.cassandra.database import Database
from streams.stores.cassandra.routing import Routing
from streams.stores.cassandra.tables import CassandraTables
from streams.stores.tables import Table
from tests.engine.test_faults import THREE_RANGES, small_files, trial_on
from tests.support.cluster import RUN
from tests.support.workers import eventually

pytestmark = [pytest.mark.servers, pytest.mark.chaos, pytest.mark.timeout(1200)]

FAULTS = ["killed", "parted", "silent"]
"""Clients still reach a node that is parted from the others. One that is silent answers nobody, and refuses nobody."""


@asynccontextmanager
async def without_a_node(network, fault):
    """Each fault takes another node, since one that has come back leads nothing for a while."""
    node = network.nodes[FAULTS.index(fault)]
    process = node.process()
    if fault == "killed":
        await asyncio.to_thread(node.kill)
    elif fault == "parted":
        network.parted = node
    else:
        process.suspend()
    try:
        yield
    finally:
        network.parted = None
        if fault == "silent":
            process.resume()
        await asyncio.to_thread(node.start)


async def ingest_through(trial, network, fault):
    """Documents are under way as the node goes and comes back. Meanwhile they finish, and workers are replaced."""
    files = [*small_files(30).items()]
    trial.model.delay = 0.5
    workers = [trial.site.worker(), trial.site.worker()]
    await trial.site.staffed(2)
    await trial.under_load(dict(files[:12]) | THREE_RANGES)
    async with without_a_node(network, fault):
        began = time.monotonic()
        await trial.send(dict(files[12:20]))
        await trial.settled()
        print(f"\nWith a {network.nodes[0].name} node {fault}, all was done after {time.monotonic() - began:.0f} s")
        for worker in workers:
            await asyncio.to_thread(worker.stop)
        workers.append(trial.site.worker())
        await trial.under_load(dict(files[20:]))
    await trial.ends_as_a_clean_run()
    for worker in workers:
        assert "Traceback" not in worker.log
        assert "have lost their messages" not in worker.log


class TestKafka:
    @pytest.fixture(scope="class")
    @classmethod
    def network(cls, cluster, tmp_path_factory):
        with three_brokers(tmp_path_factory.mktemp("brokers")) as network:
            yield network

    @pytest.fixture
    def kafka(self, network):
        return {"brokers": ",".join(f"{node.host}:{node.port}" for node in network.nodes), "replication": 3}

    @pytest.mark.parametrize("fault", FAULTS)
    async def test_documents_finish_without_a_node(self, cluster, network, kafka, tmp_path, fault):
        async with trial_on(cluster.ports, tmp_path, kafka=kafka) as trial:
            await ingest_through(trial, network, fault)

    async def test_topics_that_would_not_outlast_a_broker_are_named(self, kafka):
        ours, by_default = Kafka(**kafka, prefix="ours-"), Kafka(brokers=kafka["brokers"], prefix="default-")
        async with Admin(by_default) as admin:
            await admin.create_topics()
            (risk,) = await eventually(admin.risks)
            assert "fewer than 3 replicas: default-chunks, " in risk
        async with Admin(ours) as admin:
            await admin.create_topics()
            assert await admin.risks() == []
            lax = ConfigResource(ConfigResourceType.TOPIC, "ours-pages", {"min.insync.replicas": "1"})
            operator = AIOKafkaAdminClient(bootstrap_servers=ours.brokers.split(","))
            await operator.start()
            await operator.alter_configs([lax])
            await operator.close()
            (risk,) = await eventually(admin.risks)
            assert "One replica alone can confirm a message on these topics: ours-pages." in risk


class TestCassandra:
    @pytest.fixture(scope="class")
    @classmethod
    def network(cls, cluster, tmp_path_factory):
        with three_cassandra_nodes(tmp_path_factory.mktemp("nodes")) as network:
            yield network

    @pytest.fixture
    async def cassandra(self, network):
        """Once the keyspace is there, and every node has a copy of it."""
        settings = {"hosts": ",".join(HOSTS), "port": network.nodes[0].port, "keyspace": RUN, "replication": 3}
        database = Database(Cassandra(**settings))
        await eventually(database.session)
        await database.close()
        return settings

    @pytest.mark.parametrize("fault", FAULTS)
    async def test_documents_finish_without_a_node(self, cluster, network, cassandra, tmp_path, fault):
        async with trial_on(cluster.ports, tmp_path, cassandra=cassandra) as trial:
            await ingest_through(trial, network, fault)

    async def test_a_table_that_is_made_on_one_side_of_a_partition_can_be_used(self, network, cassandra):
        """Cassandra takes DDL without a quorum. The first row of a new schema makes a table."""
        parted = network.nodes[FAULTS.index("parted")].host
        databases = [Database(Cassandra(**cassandra | {"hosts": parted})) for _ in range(3)]
        misled, other, reader = databases

        async def route(database, to_the_parted_node):
            session = await database.session()
            nodes = session.cluster.metadata.all_hosts()
            Routing.of(session).doubt(node for node in nodes if (node.address == parted) != to_the_parted_node)

        async def write(database, table):
            await database.define(table, [f"CREATE TABLE IF NOT EXISTS {table} (id int PRIMARY KEY)"])
            await database.execute(f"INSERT INTO {table} (id) VALUES (?)", [1])
            return True

        try:
            await asyncio.gather(*[database.session() for database in databases])
            async with without_a_node(network, "parted"):
                await asyncio.gather(route(misled, True), route(other, False))
                await asyncio.gather(
                    eventually(lambda: write(misled, "minor")), eventually(lambda: write(other, "major"))
                )
                await route(reader, True)
                assert await reader.has_table("major")
                assert not await reader.has_table("never")
            for table in ("minor", "major"):
                assert await eventually(lambda table=table: reader.execute(f"SELECT id FROM {table}")) == [(1,)]
        finally:
            await asyncio.gather(*[database.close() for database in databases])

    @pytest.mark.parametrize("fault", FAULTS)
    async def test_a_swap_that_rivals_and_a_fault_disturb_says_truly_what_came_of_it(self, network, cassandra, fault):
        """Each swap appends a mark of its own to one of a few values, so the values record what happened."""
        table, keys = Table(fault, guarded=True), [f"key {number}" for number in range(6)]
        databases = [Database(Cassandra(**cassandra)) for _ in range(3)]
        told, stale, is_over = {}, [], False

        async def append(tables, key, writer):
            while not is_over:
                confirmed = {mark for mark, answer in told.items() if answer and mark.startswith(key.encode())}
                try:
                    old = await tables.get(table, key, "")
                except Unavailable:
                    await asyncio.sleep(0.2)
                    continue
                stale.extend(confirmed - {*(old or b"").split(b",")})
                mark = f"{key}/{writer}/{time.monotonic_ns()}".encode()
                try:
                    told[mark] = await tables.swap(table, key, "", old, (old or b"") + mark + b",")
                except Unavailable:
                    told[mark] = None
                await asyncio.sleep(0.2)

        async def every_value_grows():
            began, before = time.monotonic(), {*told}

            def has_grown():
                grown = Counter(mark.split(b"/")[0] for mark in told.keys() - before if told[mark])
                return all(grown[key.encode()] >= 10 for key in keys)

            await eventually(has_grown)
            return time.monotonic() - began

        stores = [*map(CassandraTables, databases)]
        writers = [asyncio.create_task(append(each, key, n)) for n, each in enumerate(stores) for key in keys]
        try:
            await every_value_grows()
            async with without_a_node(network, fault):
                seconds = await every_value_grows()
            await every_value_grows()
        finally:
            is_over = True
            await asyncio.gather(*writers)
            values = [await eventually(lambda key=key: stores[0].get(table, key, "")) for key in keys]
            for database in databases:
                await database.close()
        stored = Counter(b"".join(values).split(b",")[:-1])
        print(f"\nWith a node {fault}, every value grew by ten in {seconds:.0f} s. Answers: {Counter(told.values())}")
        assert stale == []
        assert [mark for mark, answer in told.items() if answer is not None and stored[mark] != answer] == []
