"""Six messages with a fault at offset 2, on a real broker. Faust as it comes commits all six, and loses that one."""

import asyncio
import itertools
import shutil
from contextlib import asynccontextmanager, suppress

import faust
import pytest
from aiokafka import AIOKafkaProducer
from aiokafka.admin import AIOKafkaAdminClient, NewTopic

from streams.engine.kafka import app as stage_app
from streams.engine.kafka import supervisor
from streams.engine.kafka.app import StageApp
from streams.engine.kafka.consumer import Ledger
from streams.engine.kafka.producer import Producer
from streams.engine.kafka.table import FaustPages
from streams.engine.kafka.topics import Admin, group
from streams.engine.messages import Message
from streams.errors import Unavailable
from streams.topology import STAGES
from tests.support.cluster import cluster_settings
from tests.support.workers import eventually

pytestmark = pytest.mark.servers

CHUNKER = next(stage for stage in STAGES if stage.name == "chunker")
FAULTY = 2


class Bench:
    """The chunker's topic and group, with any function in place of the chunker."""

    def __init__(self, kafka, folder):
        self.kafka, self.folder = kafka, folder
        self.admin = Admin(kafka)
        self.producer = Producer(kafka, self.admin)

    async def fill(self, count=6):
        await self.producer.send([Message("pages", b"key", b"%d" % number) for number in range(count)])

    async def lag(self):
        return (await self.admin.lag())["chunker"]["pages/0"]

    async def lag_becomes(self, wanted):
        async def has_that_lag():
            return await self.lag() == wanted

        await eventually(has_that_lag, 90)

    async def narrow(self, topic, limit):
        """Creates a topic before we do, with a smaller limit than ours."""
        client = AIOKafkaAdminClient(bootstrap_servers=self.kafka.brokers)
        await client.start()
        await client.create_topics([NewTopic(self.kafka.prefix + topic, 1, 1, None, {"max.message.bytes": str(limit)})])
        await client.close()
        await asyncio.sleep(0.5)

    @asynccontextmanager
    async def guarded(self, step, concurrency=2, table=False):
        app = StageApp(self.kafka, CHUNKER, step, concurrency, self.folder)
        self.table = FaustPages(app, self.kafka.prefix) if table else None
        starting = asyncio.create_task(app.start())
        try:
            yield app
        finally:
            await supervisor._stop(app, starting)

    @asynccontextmanager
    async def unguarded(self, step, concurrency=1):
        options = {"web_enabled": False, "topic_disable_leader": True, "canonical_url": "http://localhost"}
        app = faust.App(
            group(self.kafka, CHUNKER),
            loop=asyncio.get_running_loop(),
            broker=f"kafka://{self.kafka.brokers}",
            datadir=str(self.folder),
            broker_commit_interval=0.5,
            stream_wait_empty=False,
            **options,
        )

        @app.agent(
            app.topic(f"{self.kafka.prefix}pages", value_serializer="raw", key_serializer="raw"),
            concurrency=concurrency,
        )
        async def agent(stream):
            async for event in stream.events():
                await step(event.message)

        await app.start()
        try:
            yield
        finally:
            await app.stop()


@pytest.fixture
async def bench(cluster, tmp_path):
    bench = Bench(cluster_settings(cluster.ports, tmp_path, kafka={"partitions": 1}).kafka, tmp_path / "table")
    yield bench
    await bench.producer.close()
    await bench.admin.close()


class Steps:
    """Does `fault` at the faulty offset, and notes every other."""

    def __init__(self, fault=None):
        self.fault, self.done = fault, []

    async def __call__(self, message):
        if self.fault and message.offset == FAULTY:
            await self.fault()
        self.done.append(message.offset)

    async def reach(self, count):
        await eventually(lambda: len({*self.done}) >= count, 90)


async def raises():
    raise RuntimeError("no dead letter can be written")


def test_the_ledger_stops_at_the_first_open_offset_and_steps_over_gaps():
    ledger = Ledger()
    ledger.enter("p", [0, 1, 4, 7], 9)
    seen = []
    for offset in (1, 7, 0, 4):
        ledger.strike("p", offset)
        seen.append(ledger.safe_offsets()["p"])
    assert seen == [0, 0, 4, 9]


async def test_unguarded_faust_commits_a_message_whose_agent_raised(bench):
    await bench.fill()
    async with bench.unguarded(steps := Steps(raises)):
        await bench.lag_becomes(0)
    assert FAULTY not in steps.done


async def test_a_message_whose_agent_raised_is_not_committed_and_comes_again(bench):
    await bench.fill()
    async with bench.guarded(steps := Steps(raises)) as app:
        await steps.reach(5)
        assert isinstance(app.failure.exception(), RuntimeError)
    assert await bench.lag() == 6 - FAULTY
    async with bench.guarded(steps := Steps()):
        await bench.lag_becomes(0)
    assert sorted(steps.done) == [2, 3, 4, 5]


async def test_unguarded_faust_commits_past_a_message_that_is_still_running(bench):
    await bench.fill()
    async with bench.unguarded(steps := Steps(asyncio.Event().wait), concurrency=2):
        await bench.lag_becomes(0)
        assert FAULTY not in steps.done


async def test_a_commit_waits_for_a_message_that_is_still_running(bench):
    await bench.fill()
    release = asyncio.Event()
    async with bench.guarded(steps := Steps(release.wait)) as app:
        await steps.reach(5)
        for _ in range(3):  # Faust's own check passes the gap only at the second commit.
            await app.consumer.commit()
        await bench.lag_becomes(6 - FAULTY)
        release.set()
        await bench.lag_becomes(0)


async def test_bytes_that_faust_could_not_decode_reach_the_stage_as_they_are(bench):
    values, seen = [b"\xff{", b"", b"null"], []
    await bench.producer.send([Message("pages", b"\xfe", value) for value in values])

    async def step(message):
        seen.append((message.key, message.value))

    async with bench.guarded(step, concurrency=1):
        await bench.lag_becomes(0)
    assert seen == [(b"\xfe", value) for value in values]


async def test_a_send_that_the_broker_rejects_raises_and_the_topic_check_says_why(bench):
    await bench.narrow("chunks", 1000)
    with pytest.raises(Unavailable, match=r"chunks.*MessageSizeTooLarge"):
        await bench.producer.send([Message("triples", b"key", b"x"), Message("chunks", b"key", bytes(2000))])
    (fault,) = await bench.admin.faults()
    assert "1,000 bytes at most" in fault
    assert "max.message.bytes=4194304" in fault


async def test_a_large_table_value_survives_the_loss_of_the_folder(bench):
    large, found = bytes(1_100_000), []

    async def step(message):
        found.append(bench.table.get("entry"))
        bench.table["entry"] = large

    for _ in range(2):
        await bench.fill(1)
        async with bench.guarded(step, table=True) as app:
            await bench.lag_becomes(0)
            assert not app.crashed
        shutil.rmtree(bench.folder)
    assert found == [None, large]


async def test_a_wait_is_given_up_unacknowledged_when_another_worker_joins(bench):
    await bench.fill()
    given_up = asyncio.Event()

    async def wait_for_an_outage_once():
        if not given_up.is_set():
            try:
                await asyncio.Event().wait()
            finally:
                given_up.set()

    async with bench.guarded(steps := Steps(wait_for_an_outage_once)):
        await steps.reach(5)
        async with bench.guarded(steps):
            await bench.lag_becomes(0)
    assert given_up.is_set()
    assert steps.done.count(FAULTY) == 1


@pytest.mark.parametrize("guard", [True, False])
async def test_a_slow_backlog_keeps_the_worker_in_its_group_only_with_the_long_poll_interval(bench, monkeypatch, guard):
    """Faust's own interval is 1,000 s. Here it is scaled down, with a backlog that outlasts it."""
    if not guard:
        monkeypatch.setattr(stage_app, "POLL_INTERVAL", 2.0)
    await bench.fill(100)
    release = asyncio.Event()

    async def has_left():
        return "chunker" in await bench.admin.unstaffed()

    async with bench.guarded(steps := Steps(release.wait), concurrency=1):
        await steps.reach(FAULTY)
        if guard:
            await asyncio.sleep(4)
            assert not await has_left()
            release.set()
            await bench.lag_becomes(0)
            assert steps.done == [*range(100)]
        else:
            await eventually(has_left, 60)


async def test_a_message_from_an_aborted_transaction_is_never_seen(bench):
    await bench.admin.create_topics()
    numbers, seen = itertools.count(), []
    async with AIOKafkaProducer(bootstrap_servers=bench.kafka.brokers, transactional_id=bench.kafka.prefix) as producer:
        for aborts in (False, True, False):
            with suppress(InterruptedError):
                async with producer.transaction():
                    await producer.send_and_wait(f"{bench.kafka.prefix}pages", b"%d" % next(numbers))
                    if aborts:
                        raise InterruptedError

    async def step(message):
        seen.append(message.value)

    async with bench.guarded(step):
        await bench.lag_becomes(0)
    assert seen == [b"0", b"2"]
