"""From format 1's workers to today's, while a producer goes on writing. Nothing may be lost, doubled or stuck."""

import asyncio
import itertools
import sys
import uuid

import pytest
from aiokafka import AIOKafkaProducer

from streams import codec
from streams.engine.kafka.topics import Admin
from streams.operations.dead_letters import DeadLetters
from streams.pipeline import open_pipeline
from streams.records import Scope, Submission
from tests.engine.test_faults import THREE_RANGES, small_files
from tests.released.releases import Released, check_out
from tests.support.cluster import RUN
from tests.support.commands import Command
from tests.support.model_server import ModelServer, every_mode
from tests.support.results import clean_run, results
from tests.support.workers import Site, Worker, all_finished, drained, eventually, finished

pytestmark = [pytest.mark.servers, pytest.mark.chaos, pytest.mark.timeout(1500)]

GRAPH, ROWS = Scope("default", "graph"), Scope("default", "rows")
FLOWS = {GRAPH: "graphrag", ROWS: "text-rows"}

LAST_TO_FIRST = [
    ("entity-writer", "row-vector-writer"),
    ("vector-writer", "triple-writer", "entity-embedder", "row-writer", "row-embedder"),
    ("embedder", "extractor"),
    ("chunker",),
    ("decoder",),
    ("librarian",),
]
"""The stages of each earlier worker. Ended in this order, they leave work of theirs for every stage."""


class Feed:
    """A producer of someone else's, which knows only the first schema."""

    def __init__(self, kafka):
        self.sent = {scope: {} for scope in FLOWS}
        self._topic = f"{kafka.prefix}documents"
        self._producer = AIOKafkaProducer(bootstrap_servers=kafka.brokers, acks="all")
        self._is_over = False
        self._running = asyncio.create_task(self._run())

    async def send(self, scope, name, data):
        record = Submission(name=name, id=name, collection=scope.collection, data=data, flow=FLOWS[scope])
        await self._producer.send_and_wait(self._topic, codec.encode_for_all(record), name.encode())
        self.sent[scope][name] = data

    async def _run(self):
        async with self._producer:
            for number, (name, data) in enumerate(small_files(250).items()):
                if self._is_over:
                    return
                await self.send(ROWS if number % 3 == 1 else GRAPH, name, data)
                await asyncio.sleep(1 + number / 20)  # Or a slow machine would never catch up.
        raise AssertionError("The files ran out before the upgrade was over.")

    async def end(self):
        self._is_over = True
        await self._running


class Upgrade:
    def __init__(self, site, model, folder):
        self.site, self._model, self._folder = site, model, folder
        self._released = Released(check_out(1, folder / "source"), site.settings.home, config=site.file)
        self._today = Command(site.settings.home, config=site.file)

    def earlier_worker(self, *stages):
        command = [sys.executable, *Released.program, "worker", *(["--stages", ",".join(stages)] if stages else [])]
        worker = Worker(self.site.file, command, self._released.environment)
        self.site.callback(worker.kill)
        return worker

    async def begin(self):
        self.earlier = {stages: self.earlier_worker(*stages) for stages in LAST_TO_FIRST}
        await self.site.staffed(1, *itertools.chain(*LAST_TO_FIRST))
        self.feed = Feed(self.site.settings.kafka)

    async def today(self, *arguments, status=0):
        return await asyncio.to_thread(self._today.json, *arguments, status=status)

    async def end_earlier_workers(self, how, groups):
        for stages in groups:
            if stages == ("decoder",):
                await self.feed.send(GRAPH, "long.pdf", THREE_RANGES["long.pdf"])
                await self._piles_up("chunker")
            await asyncio.to_thread(how, self.earlier[stages])
            await self._piles_up(*stages)

    async def _piles_up(self, *stages):
        """Returns once each of these stages has more messages waiting than now."""
        async with Admin(self.site.settings.kafka) as admin:
            before = await admin.lag()

            async def has_grown():
                lag = await admin.lag()
                return all(sum(lag[stage].values()) > sum(before[stage].values()) for stage in stages)

            await eventually(has_grown)

    async def ends_as_a_clean_run(self):
        """Until `upgrade`, what the earlier release began differs in its details, so only the amounts must agree."""
        self._model.delay = 0
        async with open_pipeline(self.site.settings) as pipeline:
            taken_over = {scope: await _once_finished(pipeline, scope, [*self.feed.sent[scope]]) for scope in FLOWS}
            assert await self.today("upgrade", "--all")
            await self.feed.end()
            for scope, files in self.feed.sent.items():
                await all_finished(pipeline, scope, len(files))
            await drained(pipeline)
            await self.today("sweep")  # The results count stored vectors, also those of a run that was replaced.
            upgraded = {scope: await results(pipeline, scope) for scope in FLOWS}
            assert [letter async for letter in DeadLetters(pipeline).scan()] == []
        for scope, files in self.feed.sent.items():
            home = self._folder / scope.collection
            clean = await clean_run(home, scope, files, FLOWS[scope], llm=self._model.settings())
            assert {each["state"] for each in clean.values()} == {"done"}
            for name, found in taken_over[scope].items():
                assert _amounts(found) == _amounts(clean[name]), name
            assert upgraded[scope].keys() == clean.keys()
            for name, found in upgraded[scope].items():
                assert found == clean[name], name
        assert await self.today("upgrade", "--all", "--dry-run") == []
        await self.today("verify")
        await self.today("doctor")
        print(f"\n{sum(map(len, upgraded.values()))} documents went through the upgrade")


async def _once_finished(pipeline, scope, names):
    for name in names:
        await finished(pipeline, scope, name)
    found = await eventually(lambda: results(pipeline, scope))
    return {name: found[name] for name in names}


def _amounts(found):
    parts = [found[part] for part in ("pages", "chunks", "facts", "searchable")]
    return found["state"], found["counts"], [*map(len, parts + found["rows"])]


@pytest.fixture
async def upgrade(cluster, tmp_path):
    """The earlier release, at work. It has a keyspace of its own, since the others are in today's format."""
    with ModelServer(every_mode) as model:
        model.delay = 0.5
        llm = {"base_url": model.url, "model": model.settings().model}
        with Site(cluster.ports, tmp_path, cassandra={"keyspace": f"{RUN}_{uuid.uuid4().hex[:6]}"}, llm=llm) as site:
            upgrade = Upgrade(site, model, tmp_path)
            await upgrade.begin()
            await eventually(lambda: len(model.calls) > 12)
            yield upgrade
            await upgrade.feed.end()


async def test_by_the_documented_steps(upgrade):
    async def failed_checks():
        checks = await upgrade.today("doctor", status=1)
        return {each["check"]: each["detail"] for each in checks if each["state"] == "failed"}

    refusal = (await failed_checks())["database"]
    assert all(f"(process {worker.process.pid})" in refusal for worker in upgrade.earlier.values())
    await upgrade.end_earlier_workers(Worker.stop, LAST_TO_FIRST)
    assert [*await failed_checks()] == ["topics"]
    workers = [upgrade.site.worker(), upgrade.site.worker()]
    await upgrade.ends_as_a_clean_run()
    assert not any("Traceback" in worker.log for worker in workers)


async def test_with_earlier_workers_killed_a_new_one_too_early_and_an_earlier_one_too_late(upgrade):
    await upgrade.end_earlier_workers(Worker.kill, LAST_TO_FIRST[:-1])
    early = upgrade.site.worker()
    await eventually(lambda: "must go from format 1 to 2" in early.log)
    await upgrade.end_earlier_workers(Worker.kill, LAST_TO_FIRST[-1:])
    await eventually(lambda: " is done" in early.log)

    late = upgrade.earlier_worker()
    await eventually(lambda: all(f"{stage} is waiting" in late.log for stage in ("librarian", "vector-writer")))
    assert "format version 2" in late.log
    await asyncio.to_thread(late.stop)
    await upgrade.ends_as_a_clean_run()
    assert "Traceback" not in early.log
