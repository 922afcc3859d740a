"""One message through one stage: decode, pass over what is outdated, try, confirm, dead-letter."""

import asyncio
import hashlib
import logging
import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import aclosing, nullcontext, suppress
from typing import Any
from weakref import WeakValueDictionary

from msgspec.structs import replace

from streams import codec
from streams import records as r
from streams.catalog.entries import Receipt, Run
from streams.catalog.table import ALL
from streams.documents.receipts import Receipts
from streams.documents.settling import Settler
from streams.engine.intake import Intake
from streams.engine.messages import REQUEST_HEADER, Message, Transport, chunk_index, unspill, wrap
from streams.engine.meters import Meter
from streams.errors import BadInput, DiskFull, Fatal, Unavailable
from streams.names import digest, now, printable, run_prefix
from streams.services import Services
from streams.stages import Job
from streams.stages.extractor import ChunkFailed
from streams.stages.librarian import Refused
from streams.topology import Stage

log = logging.getLogger(__name__)

TRIES = 3
"""For an error that nobody foresaw. It may be a passing one, but it must not block its partition for good."""

BATCH = 32
"""A stage's outputs are confirmed this many at a time, which bounds what a long document holds in memory."""

FIRST_PAUSE = 0.1
LONGEST_PAUSE = 5.0


class Stepper:
    def __init__(self, services: Services, transport: Transport) -> None:
        self._services = services
        self._transport = transport
        self._settler = Settler(services, self.send)
        self._intake = Intake(services)
        self._turns: WeakValueDictionary[object, asyncio.Lock] = WeakValueDictionary()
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
                await self._persist(stage, message, meter)
        finally:
            meter.in_flight -= 1
        meter.handled += 1
        meter.moved_at = time.time()
        meter.seconds += meter.moved_at - started

    async def _persist(self, stage: Stage, message: Message, meter: Meter) -> None:
        pause, faults = FIRST_PAUSE, 0
        failure: BadInput | None = None
        waiting_for: str | None = None
        try:
            while True:
                try:
                    return await self._try(stage, message, failure)
                except Unavailable as error:
                    if waiting_for != error.dependency:
                        if not meter.waiting[error.dependency]:  # Once an outage, not once a message.
                            log.warning("%s is waiting. %s", stage.name, error, extra=_context(stage, message))
                        meter.waiting.subtract(filter(None, [waiting_for]))
                        meter.waiting[waiting_for := error.dependency] += 1
                except DiskFull:
                    raise
                except Exception as error:
                    faults += 1
                    if faults > 2 * TRIES:  # Not even a dead letter can be written: stop, and acknowledge nothing.
                        raise
                    if isinstance(error, BadInput) and not failure:
                        failure = error
                        continue
                    if faults == TRIES:
                        log.exception("%s failed", stage.name, extra=_context(stage, message))
                        failure = failure or BadInput(f"{stage.name} failed: {type(error).__name__}: {error}")
                await asyncio.sleep(pause)
                pause = min(2 * pause, LONGEST_PAUSE)
        finally:
            meter.waiting.subtract(filter(None, [waiting_for]))

    async def _try(self, stage: Stage, message: Message, failure: BadInput | None) -> None:
        """Runs the stage; or, given the failure of an earlier try, records that instead."""
        if r.Submission in stage.reads:
            return await (self._bury(stage, message, None, failure) if failure else self._admit(stage, message))
        try:
            record = await self._read(stage, message)
        except (Unavailable, DiskFull):
            raise
        except Exception:
            if not failure:
                raise
            return await self._bury(stage, message, None, failure)
        if record is None:
            return None
        return await self._advance(stage, message, record, failure)

    async def _admit(self, stage: Stage, message: Message) -> None:
        """A message may hold several requests. One that is refused keeps none of the others out."""
        for request in await self._intake.read(message.value, message.headers):
            request.submitted_at = request.submitted_at or message.timestamp
            try:
                # Producers choose their own keys, or none, so the key alone does not keep two requests apart.
                async with self._turn(request.user, request.collection, request.id or request.uri or request.name):
                    await self._emit(stage.handle(request, self._services), _echo(message))
            except BadInput as error:
                await self._bury(stage, message, error.run if isinstance(error, Refused) else None, error)

    async def _read(self, stage: Stage, message: Message) -> Any:
        record = codec.decode(message.value)
        if isinstance(record, r.Spilled):
            if not await self._services.catalog.run(record.metadata):
                return None
            record = await unspill(record, self._services.stores.objects)
        if not isinstance(record, stage.reads):
            raise BadInput(f"A {type(record).__name__} record does not belong on {message.topic}.")
        return record

    async def _advance(self, stage: Stage, message: Message, record: r.RunRecord, failure: BadInput | None) -> None:
        services = self._services
        run = await services.catalog.run(record.metadata)
        if run is None:
            return await self._pass_over(stage, record)
        flow, receipts, index = await services.flows.of(run), Receipts(services.catalog, run), chunk_index(record)
        branches = stage.owes(flow, record)
        if not branches:
            return None
        if index is not None and not 0 <= index < (run.chunks or 0):
            return await self._bury(stage, message, run, BadInput(f"The run has no chunk {index}."))
        owed: list[str] = []
        for branch in () if run.finished else branches:
            # Only a failure needs the whole list.
            if (failure or not owed) and not await receipts.has(branch, index or 0):
                owed.append(branch)
        if not owed:
            await self._pass_over(stage, record)
        elif failure:
            await self._bury(stage, message, run, failure)
            if index is None or isinstance(failure, Fatal):
                await self._settler.fail(run, _reason(failure))
                await self._pass_over(stage, record)
            else:
                spent = {"extracted": failure.usage} if isinstance(failure, ChunkFailed) else {}
                await receipts.add(Receipt(branch, index, _reason(failure), spent.get(branch)) for branch in owed)
        elif earned := await self._emit(stage.handle(record, Job(services, run, flow))):
            await receipts.add(earned)
        elif index is not None and await services.catalog.run(record.metadata):
            return None  # With no new receipt, there is something to settle only if the run was retired meanwhile.
        return await self._settler.settle(run)

    async def _pass_over(self, stage: Stage, record: r.RunRecord) -> None:
        await self.send(stage.forget(record, self._services))

    async def _emit(self, outputs: Any, headers: Mapping[str, bytes] | None = None) -> list[Receipt]:
        receipts, batch = [], []
        async with aclosing(outputs):
            async for output in outputs:
                if isinstance(output, Receipt):
                    receipts.append(output)
                    continue
                batch.append(output)
                if len(batch) == BATCH or isinstance(output, r.DocumentEvent):
                    await self.send(batch, headers)
                    batch = []
        await self.send(batch, headers)
        return receipts

    async def _bury(self, stage: Stage, message: Message, run: Run | None, failure: BadInput) -> None:
        """A run's dead letters are kept under the run, so that they go when the document does."""
        content = hashlib.sha256(message.value).hexdigest()
        name = digest(stage.name, message.topic, message.partition, message.offset, content)
        letter = r.DeadLetter(
            id=f"{run.id}-{name[:12]}" if run else name,
            metadata=run.metadata if run else None,
            stage=stage.name,
            reason=_reason(failure),
            at=now(),
            topic=message.topic,
            partition=message.partition,
            offset=message.offset,
            sent_at=message.timestamp,
            key=message.key and message.key[:1024],
            headers={key[:256]: value[:4096] for key, value in [*message.headers.items()][:64]},
            object_key=f"{run_prefix(run.id) if run else ''}dead-letters/{name}",
        )
        await self._services.stores.objects.put(letter.object_key, message.value)
        await self._services.catalog.dead_letters.put(ALL, letter.id, letter)
        inline = message.value if len(message.value) < codec.INLINE_LIMIT else None
        await self.send([replace(letter, value=inline)], _echo(message))
        self.meters[stage.name].errors += 1
        ids = _ids(run.metadata) if run else {}
        log.info("Dead letter %s: %s", letter.id, letter.reason, extra={"stage": stage.name, **ids})


def _ids(metadata: r.Metadata) -> dict[str, str]:
    return {"user": metadata.user, "collection": metadata.collection, "doc_id": metadata.id, "run_id": metadata.run_id}


def _context(stage: Stage, message: Message) -> dict[str, str]:
    """For a log line. It decodes the message anew, which is cheap beside a fault."""
    with suppress(BadInput):
        if metadata := getattr(codec.decode(message.value), "metadata", None):
            return {"stage": stage.name, **_ids(metadata)}
    return {"stage": stage.name}


def _echo(message: Message) -> dict[str, bytes]:
    """Lets a producer tell the event that answers its request from the document's other events."""
    return {REQUEST_HEADER: tag[:200]} if (tag := message.headers.get(REQUEST_HEADER)) else {}


def _reason(failure: BadInput) -> str:
    return printable(" ".join(str(failure).split()))[:1000]
