"""Workers in processes of their own, and ways to watch what they do."""

import asyncio
import inspect
import os
import subprocess
import sys
import time
import uuid
from contextlib import ExitStack
from pathlib import Path

import yaml

from scripts.servers import CHECKOUT
from streams import codec
from streams.documents.status import status, statuses
from streams.engine.kafka.follower import follow
from streams.engine.kafka.topics import Admin
from streams.engine.messages import Message
from streams.errors import NotFound, Unavailable
from streams.records import Submission
from streams.settings import Settings
from tests.support.cluster import cluster_config, merged

PATIENCE = 240

QUICK = {
    "kafka": {"partitions": 2, "session_seconds": 6},
    "decoding": {"processes": 1},
    # Upkeep would resume a run whose message was lost, and so hide the loss from a test.
    "upkeep": {"stall_seconds": 86400},
}


class Worker:
    def __init__(self, file, command, environment=os.environ):
        self._log = file.with_name(f"worker-{uuid.uuid4().hex[:6]}.log")
        with self._log.open("wb") as log:
            environment = {**environment, "PAGETRAIL_CONFIG": str(file)}
            self.process = subprocess.Popen(command, env=environment, stdout=log, stderr=log, cwd=CHECKOUT)

    @property
    def log(self):
        return self._log.read_text(errors="replace")

    def has_ended(self):
        return self.process.poll() is not None

    def stop(self):
        """SIGTERM, which must end it cleanly."""
        self.process.terminate()
        assert self.process.wait(60) == 0, self.log

    def kill(self):
        self.process.kill()
        self.process.wait()


class Site(ExitStack):
    """An installation of its own on a set of servers. Its workers end with the context."""

    def __init__(self, ports, folder: Path, quick=True, **changes):
        super().__init__()
        config = cluster_config(ports, folder / "home", **merged(QUICK if quick else {}, changes))
        self.settings = Settings(**config)
        self.file = folder / "site.yaml"
        self.file.write_text(yaml.safe_dump(config))

    def _start(self, *arguments):
        worker = Worker(self.file, [sys.executable, "-m", *arguments])
        self.callback(lambda: (worker.kill(), print(worker.log, end="", file=sys.stderr)))
        return worker

    def worker(self, *stages):
        return self._start("pagetrail", "worker", *(["--stages", ",".join(stages)] if stages else []))

    def doomed_worker(self, stage, at=1):
        """Runs every stage, and gets SIGKILL in the middle of this stage's message number `at`."""
        return self._start("tests.support.doomed_worker", stage, str(at))

    async def staffed(self, workers=1, *stages):
        """Returns once so many workers are in the group of these stages, or of all."""
        async with Admin(self.settings.kafka) as admin:

            async def all_have_joined():
                members = await admin.members()
                return all(members[stage] >= workers for stage in stages or members)

            await eventually(all_have_joined)


async def eventually(check, seconds=PATIENCE):
    """The first true result of `check`, which may be async. An outage or a missing document counts as not yet."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            result = check()
            if result := await result if inspect.isawaitable(result) else result:
                return result
        except (NotFound, Unavailable) as error:
            result = error
        assert time.monotonic() < deadline, f"{check.__name__} still gives {result!r}"
        await asyncio.sleep(0.2)


async def finished(pipeline, scope, doc_id, other_than=None):
    """The document's status once it has a finished run, other than the one given."""

    async def has_finished():
        found = await status(pipeline.services, scope, doc_id)
        return found.finished_at and found.run_id != other_than and found

    return await eventually(has_finished)


async def all_finished(pipeline, scope, count, seconds=PATIENCE):
    async def have_finished():
        found = [each async for each in statuses(pipeline.view(scope))]
        return len(found) >= count and all(each.finished_at for each in found) and found

    return await eventually(have_finished, seconds)


async def drained(pipeline, *stages):
    """Returns once these stages, or all, have committed every message."""

    async def is_drained():
        backlog = await pipeline.runner.backlog()
        return not any(lag for stage in stages or backlog for lag in backlog[stage].values())

    await eventually(is_drained)


async def produce(pipeline, scope, name, data, timestamp=None, **fields):
    """Submits through the documents topic, with the name as the id, and tries again through an outage."""
    record = Submission(name=name, id=name, user=scope.user, collection=scope.collection, data=data, **fields)

    async def is_sent():
        await pipeline.runner.send([Message("documents", name.encode(), codec.encode(record), timestamp=timestamp)])
        return True

    await eventually(is_sent)


async def first(settings, topic, wanted):
    """The first message on the topic whose record `wanted` accepts, and that record."""
    async with asyncio.timeout(PATIENCE), follow(settings.kafka, topic, from_start=True) as messages:
        async for message in messages:
            if message.value.startswith(codec.MARKER) and wanted(record := codec.decode(message.value)):
                return message, record
    raise AssertionError("A topic has no end.")
