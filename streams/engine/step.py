"""One message through one stage: decode, pass over what is outdated, try, confirm, dead-letter."""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import aclosing, nullcontext, suppress
from functools import partial
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from streams import codec, notices
from streams import records as r
from streams.catalog.entries import Receipt, Run
from streams.documents import parts, work
from streams.documents.librarian import Librarian
from streams.documents.pauses import Pauses
from streams.documents.receipts import CHUNKED, EXTRACTED, SEARCHABLE, Receipts
from streams.documents.settling import Settler
from streams.documents.sweep import purge_late_writes
from streams.documents.view import View
from streams.engine import dead_letters
from streams.engine.intake import Intake
from streams.engine.messages import REQUEST_HEADER, Message, Transport, chunk_index, key_of, unspill, wrap
from streams.engine.meters import Meter
from streams.engine.waiting import persist
from streams.errors import BadInput, Fatal, Misconfigured, NotFound, Unavailable, Unforeseen
from streams.services import Services
from streams.stages import Job
from streams.stages.extractor import ChunkFailed
from streams.stages.librarian import Refused
from streams.topology import LANE_STAGES, Branches, Stage, branches, receipts_due

log = logging.getLogger(__name__)

BATCH = 32
"""A stage's outputs are confirmed this many at a time, which bounds what a long document holds in memory."""


A_MEND = "A mend of Pagetrail itself"


class Task(NamedTuple):
    record: r.RunRecord
    job: Job
    due: Branches
    """The receipts that the record leads to."""


class Stepper:
    def __init__(self, services: Services, transport: Transport) -> None:
        self._services = services
        self._transport = transport
        self.settler = Settler(services, self.send, lambda lane: transport.workers(LANE_STAGES[lane]))
        self.pauses = Pauses(services.catalog)
        self.librarian = Librarian(services, branches, _hand_on_reviews)
        self._intake = Intake(services)
        self._turns: WeakValueDictionary[object, asyncio.Lock] = WeakValueDictionary()
        self._sightings = self.settler.sightings
        self.meters: defaultdict[str, Meter] = defaultdict(Meter)

    async def send(self, records: Sequence[r.Record], headers: Mapping[str, bytes] | None = None) -> None:
        if records:
            objects = self._services.stores.objects
            await self._transport.send([await wrap(record, objects, headers) for record in records])
        for event in records:
            if isinstance(event, r.DocumentEvent):
                log.info(
                    "%s is %s", event.metadata.id, event.state, extra=_ids(event.metadata) | {"state": event.state}
                )

    def _turn(self, *key: object) -> asyncio.Lock:
        return self._turns.setdefault(key, asyncio.Lock())

    async def step(self, stage: Stage, message: Message) -> None:
        """Returns once the message may be acknowledged. Waits as long as a dependency is down; cancel it to give up."""
        meter, started = self.meters[stage.name], time.time()
        meter.moved_at = meter.moved_at if meter.in_flight else started
        meter.in_flight += 1
        ordered = stage.ordered and message.key is not None
        try:
            async with self._turn(stage.name, message.key) if ordered else nullcontext():
                while failure := await self._persist(self._work, stage, message):
                    if not self._waits_for_a_mend(stage, message, failure):
                        if error := await self._persist(partial(self._record_failure, failure), stage, message):
                            raise error  # Not even a dead letter can be written: stop, and acknowledge nothing.
                        break
                    await self._hold_up(stage, failure)
        finally:
            meter.in_flight -= 1
        meter.handled += 1
        meter.moved_at = time.time()
        meter.seconds += meter.moved_at - started

    async def _persist(
        self, action: Callable[[Stage, Message], Awaitable[None]], stage: Stage, message: Message
    ) -> BadInput | None:
        context = partial(_context, stage, message)
        return await persist(partial(action, stage, message), stage.name, self.meters[stage.name], context)

    def _waits_for_a_mend(self, stage: Stage, message: Message, failure: BadInput) -> bool:
        """No run would send a request again, so the librarian pauses by keeping it."""
        if r.Submission not in stage.reads or not isinstance(failure, Unforeseen):
            return False
        return self.pauses.is_streak(stage.name, None, f"{message.partition}/{message.offset}/{message.key!r}", failure)

    async def _hold_up(self, stage: Stage, failure: BadInput) -> None:
        reason, seconds = f"The {stage.name} is paused. {failure}", self._services.settings.upkeep.interval_seconds
        await self.meters[stage.name].wait_for(A_MEND, reason, seconds, needs_a_person=True)

    async def _work(self, stage: Stage, message: Message) -> None:
        if r.Submission in stage.reads:
            await self._admit(stage, message)
            await self.pauses.passed(stage.name, None, "")
            return
        while task := await self._task(stage, message, lately=True):
            if await self._do(stage, task):
                return

    async def _do(self, stage: Stage, task: Task) -> bool:
        """False if the run has begun another attempt since it was read, which the record may belong to."""
        record, job, due = task
        run, index = job.run, chunk_index(record)
        if await anext(self._missing(run, due, index, lately=index is not None), None) is None:
            await self._pass_over(stage, record)
        else:
            await Receipts(self._services.catalog, run).add(earned := await self._emit(stage.handle(record, job)))
            await self.settler.resume(await self.pauses.passed(stage.name, run.metadata.user, _name(record)))
            if not earned and index is not None and await self._sightings.run(record.metadata, lately=True):
                return True  # With no new receipt, there is something to settle only if the run was retired meanwhile.
        if index is None:
            await self.settler.settle(run)
            return True
        found = await self.settler.settle_chunk(run)
        return not found or found.attempt == run.attempt

    async def _record_failure(self, failure: BadInput, stage: Stage, message: Message) -> None:
        """Fails the record's chunk, or its whole run. A message that names neither gets only its dead letter."""
        if r.Submission in stage.reads:
            return await self._dead_letter(stage, message, None, failure)
        try:
            task = await self._task(stage, message)
        except Unavailable:
            raise
        except Exception as error:
            return await self._dead_letter(stage, message, error.run if isinstance(error, Refused) else None, failure)
        if not task:
            return None
        record, job, due = task
        index, reason = chunk_index(record), dead_letters.reason_of(failure)
        if missing := [branch async for branch in self._missing(job.run, due, index)]:
            if isinstance(failure, Unforeseen) and await self.pauses.holds(stage.name, job.run, _name(record), failure):
                return None
            await self._dead_letter(stage, message, job.run, failure)
        # What can be searched stays so, however extraction ends.
        if missing and index is not None and not (isinstance(failure, Fatal) and SEARCHABLE in missing):
            spent = {EXTRACTED: failure.usage} if isinstance(failure, ChunkFailed) else {}
            failed = (Receipt(branch, index, reason, spent.get(branch)) for branch in missing)
            await Receipts(self._services.catalog, job.run).add(failed)
        else:
            if missing:
                await self.settler.fail(job.run, reason)
            await self._pass_over(stage, record)
        return await self.settler.settle(job.run)

    async def _admit(self, stage: Stage, message: Message) -> None:
        """A message may hold several requests. One that is refused keeps none of the others out."""
        with notices.collecting() as warnings:
            requests = await self._intake.read(None if message.is_null else message.value, message.headers)
        for warning in warnings:
            log.warning("%s", warning, extra={"stage": stage.name})
        for request in requests:
            request.submitted_at = request.submitted_at or message.timestamp
            try:
                # Producers choose their own keys, or none, so the key alone does not keep two requests apart.
                async with self._turn(request.user, request.collection, request.id or request.uri or request.name):
                    await self._emit(stage.handle(request, self.librarian, warnings), _echo(message))
            except BadInput as error:
                await self._dead_letter(stage, message, error.run if isinstance(error, Refused) else None, error)

    async def _task(self, stage: Stage, message: Message, lately: bool = False) -> Task | None:
        """None if the record's run is gone, or its flow has nothing for this stage to do.

        With `lately`, a chunk's run may be as it was a moment ago.
        """
        services = self._services
        if message.value.startswith(codec.MARKER) and len(message.value) > 10 and not codec.kind_of(message.value):
            reason = (
                f"{message.topic} has a record of a newer release ({message.value[2:10].hex()}). Upgrade Pagetrail."
            )
            raise Misconfigured("This worker", reason)
        record = message.record
        if isinstance(record, r.Spilled):
            if not await self._sightings.run(record.metadata):
                return None
            record = await unspill(record, services.stores.objects)
        if not (isinstance(record, stage.reads) and isinstance(record, r.RunRecord)):
            raise BadInput(f"A {type(record).__name__} record does not belong on {message.topic}.")
        index = chunk_index(record)
        if not (run := await self._sightings.run(record.metadata, lately and index is not None)):
            await self._pass_over(stage, record)
            if isinstance(record, r.Document | r.TextDocument | r.Pages):
                await purge_late_writes(services, record.metadata)
            await self.settler.review(record.metadata)
            return None
        if index is not None and not 0 <= index < (run.chunks or 0):
            raise Refused(run, f"The run has no chunk {index}.")
        if newer := parts.newer_than_ours(run):
            raise Misconfigured("This worker", f"a newer release has asked for {newer}. Upgrade Pagetrail.")
        if isinstance(record, r.Chunk) and r.ChunkReference in stage.reads and run.llm_model:
            return None  # A reference to it comes when the model has room.
        if isinstance(record, r.ChunkReference):
            record = await work.chunk(services, run, record.chunk_index)
        flow = await services.flows.of(run)
        # A run of an earlier release waits only for the branches that it knew.
        due = tuple(each for each in receipts_due(stage, flow, record) if each in (CHUNKED, *run.branches))
        return Task(record, Job(services, run, flow), due) if due else None

    async def _missing(self, run: Run, due: Branches, index: int | None, lately: bool = False) -> AsyncIterator[str]:
        for branch in () if run.finished else due:
            if not await self.settler.counts.has(run, branch, index or 0, lately):
                yield branch

    async def _pass_over(self, stage: Stage, record: r.RunRecord) -> None:
        await self.send(stage.forget(record, self._services))

    async def _emit(self, outputs: Any, headers: Mapping[str, bytes] | None = None) -> list[Receipt]:
        receipts, batch = [], []
        async with aclosing(outputs):
            async for output in outputs:
                if isinstance(output, Receipt):
                    receipts.append(output)
                elif isinstance(output, Run):
                    await self.settler.carry_on(output)
                else:
                    batch.append(output)
                if len(batch) == BATCH or isinstance(output, r.DocumentEvent):
                    await self.send(batch, headers)
                    batch = []
        await self.send(batch, headers)
        return receipts

    async def _dead_letter(self, stage: Stage, message: Message, run: Run | None, failure: BadInput) -> None:
        letter = await dead_letters.store(self._services, stage.name, message, run, failure)
        await self.send([letter], _echo(message))
        self.meters[stage.name].errors += 1
        ids = _ids(run.metadata) if run else {}
        log.info("Dead letter %s: %s", letter.id, letter.reason, extra={"stage": stage.name, **ids})


async def _hand_on_reviews(services: Services, scope: r.Scope, doc_id: str) -> None:
    from streams.register.reviewing import hand_on  # Only a version's deletion needs the register.

    with suppress(NotFound):  # Another request has deleted it, or its heir.
        await hand_on(View(services, scope), doc_id)


def _name(record: r.RunRecord) -> str:
    """The same each time that its run sends it."""
    return key_of(record).decode()


def _ids(metadata: r.Metadata) -> dict[str, str]:
    return {"user": metadata.user, "collection": metadata.collection, "doc_id": metadata.id, "run_id": metadata.run_id}


def _context(stage: Stage, message: Message) -> dict[str, str]:
    """For a log line."""
    with suppress(BadInput):
        if metadata := getattr(message.record, "metadata", None):
            return {"stage": stage.name, **_ids(metadata)}
    return {"stage": stage.name}


def _echo(message: Message) -> dict[str, bytes]:
    """Lets a producer tell the event that answers its request from the document's other events."""
    return {REQUEST_HEADER: tag[:200]} if (tag := message.headers.get(REQUEST_HEADER)) else {}
