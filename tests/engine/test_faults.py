"""Whatever is killed or restarted, readers end up with the results of a clean run. `-m chaos` runs the long ones."""

import asyncio
import os
import random
import resource
import shutil
import time
from contextlib import asynccontextmanager

import psutil
import pytest
from aiokafka.admin import AIOKafkaAdminClient, NewTopic

from streams.documents.status import statuses
from streams.engine.kafka.topics import CHANGELOG, Admin
from streams.names import now
from streams.operations.dead_letters import DeadLetters
from streams.pipeline import open_pipeline
from streams.search.hits import search
from streams.topology import STAGES
from tests.support.documents import SCOPE, pdf
from tests.support.model_server import ModelServer, every_mode
from tests.support.results import clean_run, results
from tests.support.workers import Site, drained, eventually, produce

pytestmark = pytest.mark.servers
chaos = pytest.mark.chaos


def law(number, articles):
    return [
        f"Article {n}\nKeeper {number} shall file record {n} within {n + number} days." for n in range(1, articles + 1)
    ]


def small_files(count):
    """Texts, and every third a PDF."""
    return {
        f"{n}.txt" if n % 3 else f"{n}.pdf": "\n\n".join(law(n, 3)).encode() if n % 3 else pdf(*law(n, 3))
        for n in range(count)
    }


THREE_RANGES = {"long.pdf": pdf(*law(0, 34))}
WATCHFUL = {"interval_seconds": 5, "stall_seconds": 100}
"""Only upkeep can resume a run whose messages Kafka has lost."""


class Trial:
    def __init__(self, site, pipeline, model, folder, flow):
        self.site, self.pipeline, self.model = site, pipeline, model
        self._folder, self._flow, self._files, self._open = folder, flow, {}, set()

    async def send(self, files, timestamp=None):
        self._files |= files
        self._open |= {*files}
        for name, data in files.items():
            await produce(self.pipeline, SCOPE, name, data, timestamp, flow=self._flow)

    async def under_load(self, files):
        """Returns while the files are being worked on."""
        calls = len(self.model.calls)
        await self.send(files)
        await eventually(lambda: len(self.model.calls) > calls)

    async def admitted(self):
        """Returns once no file is only on the documents topic."""

        async def all_are_known():
            return all([await self.pipeline.view(SCOPE).held(name) for name in self._open])

        await eventually(all_are_known)

    async def settled(self):
        async def all_have_ended():
            for name in [*self._open]:
                if not (await self.pipeline.view(SCOPE).held(name)).latest.finished:
                    return False
                self._open.remove(name)
            return True

        await eventually(all_have_ended)

    async def both_results(self):
        self.model.delay = 0
        clean = await clean_run(self._folder / "clean", SCOPE, self._files, self._flow, llm=self.model.settings())
        assert {each["state"] for each in clean.values()} == {"done"}
        return await eventually(lambda: results(self.pipeline, SCOPE)), clean

    async def ends_as_a_clean_run(self):
        await self.settled()
        await drained(self.pipeline)
        found, clean = await self.both_results()
        assert found == clean
        assert [letter async for letter in DeadLetters(self.pipeline).scan()] == []


@asynccontextmanager
async def trial_on(ports, folder, flow=None, **changes):
    with ModelServer(every_mode) as model:
        llm = {"base_url": model.url, "model": model.settings().model, "concurrency": 4}
        with Site(ports, folder, llm=llm, **changes) as site:
            async with open_pipeline(site.settings) as pipeline:
                yield Trial(site, pipeline, model, folder, flow)


@pytest.fixture
async def trial(cluster, tmp_path):
    async with trial_on(cluster.ports, tmp_path) as trial:
        yield trial


@chaos
@pytest.mark.parametrize("stage", [stage.name for stage in STAGES])
async def test_a_worker_is_killed_in_a_stage(cluster, tmp_path, stage):
    of_rows = stage.startswith("row")
    files = {name: data for name, data in small_files(5).items() if name.endswith(".txt") or not of_rows}
    async with trial_on(cluster.ports, tmp_path, "text-rows" if of_rows else None) as trial:
        doomed = trial.site.doomed_worker(stage, at=2)
        await trial.send(files)
        await eventually(doomed.has_ended)
        assert doomed.process.returncode == -9
        trial.site.worker()
        await trial.ends_as_a_clean_run()


@pytest.mark.parametrize(
    "loss", [pytest.param("nothing", marks=chaos), pytest.param("folder", marks=chaos), "changelog too"]
)
async def test_a_worker_is_killed_in_the_middle_of_a_documents_pages(cluster, tmp_path, loss):
    async with trial_on(cluster.ports, tmp_path, "search-only", decoding={"lanes": 1}) as trial:
        kafka = trial.site.settings.kafka
        if loss == "changelog too":  # The broker rejects every write to it, and Faust commits all the same.
            admin = AIOKafkaAdminClient(bootstrap_servers=kafka.brokers)
            await admin.start()
            await admin.create_topics([NewTopic(kafka.prefix + CHANGELOG, 2, 1, None, {"max.message.bytes": "1"})])
            await admin.close()
        doomed = trial.site.doomed_worker("chunker", at=2)
        await trial.send(THREE_RANGES)
        await eventually(doomed.has_ended)
        tables = trial.site.settings.home / "tables"
        assert any(tables.rglob("CURRENT"))
        if loss != "nothing":
            shutil.rmtree(tables)
        trial.site.worker()
        await trial.ends_as_a_clean_run()


async def test_a_second_worker_joins_and_the_first_leaves_while_the_model_is_down(trial):
    trial.model.down = True
    first = trial.site.worker()
    await trial.under_load(small_files(6))

    async def all_are_searchable():
        return len({hit.doc_id for hit in await search(trial.pipeline.view(SCOPE), "keeper", k=50)}) == 6

    await eventually(all_are_searchable)  # The extractor holds up neither decoding nor search.
    second = trial.site.worker()
    await trial.site.staffed(2)
    first.stop()
    backlog = (await trial.pipeline.runner.backlog())["extractor"]
    assert 0 < sum(lag for queue, lag in backlog.items() if queue.startswith("extraction-requests")) <= 18
    trial.model.down = False
    await trial.ends_as_a_clean_run()
    second.stop()
    assert "Traceback" not in first.log + second.log


@chaos
async def test_a_second_worker_joins_and_leaves_under_load(trial):
    trial.model.delay = 1.0
    trial.site.worker()
    await trial.under_load(small_files(30) | THREE_RANGES)
    second = trial.site.worker()
    await trial.site.staffed(2)
    second.stop()
    await trial.ends_as_a_clean_run()


@chaos
async def test_workers_that_run_different_stages_finish_a_document_together(trial):
    names = [stage.name for stage in STAGES]
    trial.site.worker(*names[:3])
    await trial.send(small_files(2))
    await drained(trial.pipeline, *names[:3])
    assert f"No worker runs {', '.join(names[3:])}." in await trial.pipeline.runner.warning()
    trial.site.worker(*names[3:])
    await trial.ends_as_a_clean_run()
    assert await trial.pipeline.runner.warning() is None


@chaos
@pytest.mark.parametrize("name", ["kafka", "cassandra", "s3"])
async def test_a_server_is_killed_and_restarted_under_load(cluster, own_cluster, tmp_path, name):
    server = own_cluster.servers[name]
    await asyncio.to_thread(server.start)
    async with trial_on(cluster.ports._replace(**{name: server.port}), tmp_path) as trial:
        trial.model.delay = 0.5
        worker, files = trial.site.worker(), [*small_files(16).items()]
        await trial.under_load(dict(files[:8]))
        await trial.send(dict(files[8:]))
        await asyncio.to_thread(server.kill)
        await asyncio.to_thread(server.start)
        await trial.ends_as_a_clean_run()
        await asyncio.to_thread(server.kill)
        worker.stop()
        assert "CancelledError" not in worker.log


@chaos
async def test_kafka_loses_its_data_under_load(cluster, own_cluster, tmp_path):
    kafka = own_cluster.kafka
    await asyncio.to_thread(kafka.start)
    async with trial_on(cluster.ports._replace(kafka=kafka.port), tmp_path, upkeep=WATCHFUL) as trial:
        trial.model.delay = 1.0
        trial.site.worker()
        await trial.under_load(small_files(12))
        await trial.admitted()
        await asyncio.to_thread(kafka.wipe)
        await asyncio.to_thread(kafka.start)
        await trial.ends_as_a_clean_run()
        async with Admin(trial.site.settings.kafka) as admin:
            assert await admin.faults() == []
            assert {len(lag) for name, lag in (await admin.lag()).items() if name == "decoder"} == {2}


@chaos
async def test_a_rebalance_during_an_outage_of_the_database(cluster, own_cluster, tmp_path):
    cassandra = own_cluster.cassandra
    await asyncio.to_thread(cassandra.start)
    async with trial_on(cluster.ports._replace(cassandra=cassandra.port), tmp_path) as trial:
        trial.model.delay = 0.5
        first = trial.site.worker()
        await trial.under_load(small_files(12))
        await asyncio.to_thread(cassandra.kill)
        trial.site.worker()
        await trial.site.staffed(2)
        first.stop()
        await asyncio.to_thread(cassandra.start)
        await trial.ends_as_a_clean_run()


async def _hang(process):
    process.suspend()
    try:
        await asyncio.sleep(12)  # Longer than a worker's session.
    finally:
        process.resume()


async def _fill_disk(pid):
    """A cap on the size of files fails every write, as a full disk does."""
    before = resource.prlimit(pid, resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))
    await asyncio.sleep(5)
    resource.prlimit(pid, resource.RLIMIT_FSIZE, before)


SKEWS = {"clock ahead": 30 * 60 * 10**6, "clock behind": -30 * 60 * 10**6}
"""Of the producer, in microseconds."""


class Faults:
    """Each method does its harm, and returns when the cause has been removed."""

    def __init__(self, trial, servers, chance):
        self._trial, self._servers, self._chance = trial, servers, chance
        self._workers = [trial.site.worker(), trial.site.worker()]

    async def _replace_worker(self, end):
        await asyncio.to_thread(end, self._workers.pop(self._chance.randrange(2)))
        self._workers.append(self._trial.site.worker())

    async def strike(self, kind):
        assert not any(worker.has_ended() for worker in self._workers), "A worker died by itself."
        if kind == "worker killed":
            await self._replace_worker(lambda worker: worker.kill())
        elif kind == "worker stopped":
            await self._replace_worker(lambda worker: worker.stop())
        elif kind == "model down":
            self._trial.model.down = True
            await asyncio.sleep(3)
            self._trial.model.down = False
        elif kind == "worker hangs":
            await _hang(psutil.Process(self._chance.choice(self._workers).process.pid))
        elif kind.endswith(" hangs"):
            await _hang(self._servers[kind.removesuffix(" hangs")].process())
        elif kind == "disk full":
            await _fill_disk(self._chance.choice(self._workers).process.pid)
        elif kind == "topics lost":
            await self._trial.admitted()
            await asyncio.to_thread(self._servers["kafka"].wipe)
            await asyncio.to_thread(self._servers["kafka"].start)
        elif kind not in SKEWS:
            await asyncio.to_thread(self._servers[kind].kill)
            await asyncio.to_thread(self._servers[kind].start)


KINDS = [
    *["worker killed", "topics lost", "disk full", "clock ahead", "worker hangs", "s3 hangs", "kafka", "model down"],
    *["cassandra hangs", "s3", "clock behind", "kafka hangs", "cassandra", "worker stopped", "milvus", "milvus hangs"],
]


@chaos
@pytest.mark.timeout(4 * 3600)
async def test_documents_outlast_many_faults(own_cluster, tmp_path, capsys):
    """Ten documents are sent before each fault. The time to recover runs from its end until all ten are done."""
    rounds = int(os.environ.get("PAGETRAIL_TEST_FAULTS", "200"))
    await asyncio.to_thread(own_cluster.up, "kafka", "cassandra", "s3", "milvus")
    chance, files, recovery = random.Random(6), [*small_files(10 * rounds).items()], {}
    async with trial_on(own_cluster.ports, tmp_path, kafka={"partitions": 4}, upkeep=WATCHFUL) as trial:
        trial.model.delay = 0.2
        faults = Faults(trial, own_cluster.servers, chance)
        await trial.site.staffed(2)
        for number in range(rounds):
            kind = KINDS[number % len(KINDS)]
            await trial.send(dict(files[10 * number : 10 * number + 10]), now() + SKEWS.get(kind, 0))
            await asyncio.sleep(chance.uniform(0, 1))
            await faults.strike(kind)
            ended = time.monotonic()
            await trial.settled()
            recovery.setdefault(kind, []).append(seconds := time.monotonic() - ended)
            with capsys.disabled():
                print(f"Fault {number + 1} of {rounds}, {kind}: recovered in {seconds:.0f} s", flush=True)
        await drained(trial.pipeline)
        stuck = [each.doc_id async for each in statuses(trial.pipeline.view(SCOPE)) if each.state != "done"]
        found, clean = await trial.both_results()
    lost = [name for name in clean if name not in found or _size(found[name]) < _size(clean[name])]
    doubled = [name for name in found if name not in clean or _size(found[name]) > _size(clean[name])]
    with capsys.disabled():
        print(
            f"\n{len(files)} documents, {rounds} faults: {len(lost)} lost, {len(doubled)} doubled, {len(stuck)} stuck"
        )
        for kind, seconds in recovery.items():
            mean = sum(seconds) / len(seconds)
            print(f"  {kind:<15} {len(seconds):>2} times, recovered in {mean:.1f} s, at worst {max(seconds):.1f} s")
    assert (lost, doubled, stuck) == ([], [], [])
    assert found == clean


def _size(document):
    return sum(len(document.get(part, ())) for part in ("pages", "chunks", "facts", "searchable"))
