"""A world in which a seed decides every interleaving, repeat and crash of the real stages on the real embedded stores.

Each store call and each send is a point at which a task waits for its turn, and at which it may crash or find the
store down, before the call takes effect or after.
"""

import asyncio
import copy
import hashlib
import inspect
import itertools
import random
import uuid
from contextvars import ContextVar
from pkgutil import resolve_name
from types import SimpleNamespace

from streams import names
from streams.engine.step import Stepper
from streams.errors import Unavailable
from streams.pipeline import Pipeline
from streams.stores.sharing import Recent
from streams.topology import STAGES

_actor = ContextVar("actor", default=None)


class Crash(BaseException):
    """Ends a task as kill -9 would: no handler of the product's may catch it."""


class InlineParsers:
    """The real readers without their processes, whose timing no seed could decide."""

    async def stream(self, function, *arguments, seconds):
        result = resolve_name(function)(*arguments)
        for item in result if inspect.isgenerator(result) else [result]:
            yield item

    async def call(self, function, *arguments, seconds):
        return resolve_name(function)(*arguments)


async def _inline(function, *arguments, **options):
    return function(*arguments, **options)


class HashEmbedder:
    async def embed(self, text):
        vector = [byte - 127.5 for byte in hashlib.sha256(text.encode()).digest()[:8]]
        length = sum(value * value for value in vector) ** 0.5
        return [value / length for value in vector]

    def start(self):
        pass

    async def check(self):
        pass

    async def coverage(self):
        return lambda text: True

    async def unrelated_cosine(self):
        return 0.0

    embed_query = embed


class Shaky:
    """A store whose calls are points."""

    def __init__(self, store, world):
        self._store, self._world = store, world

    def __getattr__(self, name):
        method = getattr(self._store, name)
        if not inspect.iscoroutinefunction(method):
            return method

        async def call(*arguments, **options):
            await self._world.point()
            result = await method(*arguments, **options)
            self._world.maybe_fail()
            return result

        return call


class World:
    """Also the runner: a message stays in `pending` until a step has acknowledged it."""

    has_workers = True

    def __init__(self, services, seed, monkeypatch, faults=0.0):
        self.random, self.faults = random.Random(seed), faults
        self.time = 1_800_000_000 * 10**6
        self.pending, self.acknowledged, self.events = [], [], []
        self.tasks, self.crashes = {}, 0
        self._parked, self._numbers, self._changed = [], itertools.count(), asyncio.Event()

        ids = random.Random(seed)
        monkeypatch.setattr(uuid, "uuid4", lambda: uuid.UUID(int=ids.getrandbits(128)))
        monkeypatch.setattr(names, "time", SimpleNamespace(time_ns=self._tick))
        monkeypatch.setattr(asyncio, "to_thread", _inline)
        monkeypatch.setattr("streams.engine.waiting.LONGEST_PAUSE", 0)
        monkeypatch.setattr("streams.engine.waiting.FIRST_PAUSE", 0)
        monkeypatch.setattr("streams.documents.glossaries._KEPT", 0)  # Tasks stand for processes, which share no lock.
        for name in ("objects", "tables", "graph", "vectors"):
            setattr(services.stores, name, Shaky(getattr(services.stores, name), self))
        services.parsers, services.embedder_of = InlineParsers(), lambda model: HashEmbedder()
        self.services = services

    @property
    def pipeline(self):
        """A new one each time: a task stands for a process, and shares no lock or memory with another."""
        pipeline = Pipeline(self.services)
        pipeline.runner = self
        return pipeline

    @property
    def stepper(self):
        return Stepper(self.services, self)

    def trust_recent_reads(self, monkeypatch):
        """As on Cassandra. Every task takes what any other has read, until the time next leaps."""
        results, make = {}, Recent.__init__

        def with_common_results(recent, seconds):
            make(recent, seconds)
            recent._results = results

        monkeypatch.setattr(Recent, "__init__", with_common_results)
        self.services.trusted_seconds = 1

    def _tick(self):
        self.time += 1
        return self.time * 1000

    async def workers(self, stage):
        return 1

    async def send(self, messages):
        for message in messages:
            await self.point()
            self.pending += [(stage, message) for stage in STAGES if message.topic in stage.topics]
            if message.topic == "document-events":
                self.events.append(message)
        self.maybe_fail()

    def maybe_fail(self):
        actor = _actor.get()
        if actor and actor.mortal and self.random.random() < self.faults:
            if self.random.random() < 0.3:
                raise Unavailable("The store", "simulated")
            self.crashes += 1
            raise Crash

    async def point(self):
        if actor := _actor.get():
            self._parked.append((actor, turn := asyncio.get_running_loop().create_future()))
            self._changed.set()
            await turn
            self.maybe_fail()

    def start(self, kind, work, mortal=True):
        """Some tasks are far slower than others, so that whole runs pass while one is between two writes."""
        actor = SimpleNamespace(kind=kind, mortal=mortal, number=next(self._numbers))
        actor.speed = self.random.choice([1, 1, 1, 1, 0.1, 0.01])

        async def act():
            _actor.set(actor)
            try:
                await work()
            except* (Crash, Unavailable):
                pass

        task = asyncio.create_task(act())
        task.add_done_callback(lambda _: self._changed.set())
        self.tasks[task] = actor

    def running(self, *kind):
        return sum(actor.kind[: len(kind)] == kind for actor in self.tasks.values())

    def deliver(self):
        """Any waiting message, to a worker of its own: so also one that another worker is still on."""
        stage, message = item = self.random.choice(self.pending)
        kind, services = ("step", stage.name, message.key), self.services
        # A second worker on one key has lost its partition: its page table is its own, and it can acknowledge nothing.
        if zombie := stage.ordered and self.running(*kind):
            services = copy.copy(services)
            services.page_table = dict(services.page_table)

        async def work():
            await Stepper(services, self).step(stage, message)
            if item in self.pending and not zombie:
                self.pending.remove(item)
                self.acknowledged.append(item)

        self.start(kind, work)

    async def _rest(self):
        """Waits until every task has ended or come to a point."""
        while True:
            while asyncio.get_running_loop()._ready:  # A task may have several calls on their way to a point.
                await asyncio.sleep(0)
            self._changed.clear()
            for task in [task for task in self.tasks if task.done()]:
                del self.tasks[task]
                if not task.cancelled():
                    task.result()
            self._parked = [(actor, turn) for actor, turn in self._parked if not turn.done()]
            if {actor.number for actor in self.tasks.values()} <= {actor.number for actor, _ in self._parked}:
                return
            await self._changed.wait()

    async def turn(self):
        await self._rest()
        if self._parked:
            self._parked.sort(key=lambda parked: parked[0].number)
            self.random.choices(self._parked, [actor.speed for actor, _ in self._parked])[0][1].set_result(None)
            await asyncio.sleep(0)
            await self._rest()

    async def power_cut(self):
        """The embedded runner's crash: every step dies, and the queues and the page table are lost."""
        await self._rest()
        steps = [task for task, actor in self.tasks.items() if actor.kind[0] == "step"]
        for task in steps:
            task.cancel()
        await asyncio.gather(*steps, return_exceptions=True)
        self.pending = [item for item in self.pending if item[1].topic == "documents"]
        self.services.page_table.clear()

    async def drain(self):
        while self.pending or self.tasks:
            if self.pending and not self.running("step"):
                self.deliver()
            await self.turn()
