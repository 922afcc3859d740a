"""Keeps each work's order of versions up to date, and publishes what changed between them, at least once.

Any number of processes may do so at once. A work stays touched until all its records are confirmed.
"""

import asyncio
import logging
from collections import defaultdict
from itertools import pairwise

from msgspec.structs import replace

from streams.catalog.change_log import BATCH, Published, without_words
from streams.catalog.table import ALL
from streams.catalog.works import Work
from streams.documents import content
from streams.documents.settling import Send
from streams.documents.view import View
from streams.errors import NotFound, Unavailable
from streams.names import SECOND, digest, now, scope_key
from streams.records import ProvisionChange, Scope
from streams.services import Services
from streams.versions.change_records import change_records, step_key, work_key

log = logging.getLogger(__name__)

POLL_SECONDS = 2.0
_HEAD_START = 30 * SECOND
"""How long a worker leaves a work to the process that has begun on it."""


class Publisher:
    def __init__(self, services: Services, send: Send) -> None:
        self._services = services
        self._works, self._changes = services.catalog.works, services.catalog.changes
        self._send = send

    async def forever(self) -> None:
        while True:
            try:
                await self.once(is_patient=True)
            except Unavailable as error:
                log.warning("Provision changes wait: %s", error)
            await asyncio.sleep(POLL_SECONDS)

    async def once(self, scope: Scope | None = None, is_patient: bool = False) -> None:
        touched: dict[tuple[Scope, str], list[str]] = defaultdict(list)
        async for key, each in self._works.touched_in(scope):
            touched[each.scope, each.name] += [key] if each.due <= now() else []
        for (where, name), keys in touched.items():
            try:
                if await self._settle(where, name, is_patient):
                    await self._works.touched.put_all(ALL, dict.fromkeys(keys))
            except Unavailable:
                raise
            except Exception as error:  # One work must hold up no other. NotFound: a version was swept meanwhile.
                log.warning("The changes of %r wait: %s", name, error, exc_info=not isinstance(error, NotFound))

    async def _settle(self, scope: Scope, name: str, is_patient: bool) -> bool:
        """False if it is left to another process."""
        table, partition = self._works.table, scope_key(scope)
        while True:
            stored, view = await table.get(partition, name), View(self._services, scope)
            work, members = stored or Work(), await view.members(name)
            is_known = stored is not None and work.members == members
            if is_patient and is_known and not work.settled and now() < work.revision + _HEAD_START:
                return False
            # A new revision even for the same members, so that a process which read older ones cannot store them.
            begun = Work(
                members=members,
                revision=max(now(), work.revision + 1),
                published=work.published if work.settled else {},
                settled=is_known and work.settled,
            )
            if not await table.swap(partition, name, stored, begun):
                continue
            if begun.settled or await self._finish(view, name, begun):
                return True

    async def _finish(self, view: View, name: str, begun: Work) -> bool:
        """False if the members have changed meanwhile."""
        scope = view.scope
        dated = [each.doc_id for each in begun.members if each.effective and each.structure]
        texts = {doc_id: await _text_digest(view, doc_id) for doc_id in dated}
        published, wanted = {}, []
        for old, new in pairwise(dated):
            step = step_key(scope, name, old, new)
            published[step] = digest(texts[old], texts[new])
            if begun.published.get(step) != published[step]:
                wanted += await change_records(view, name, old, new, begun.revision)
        kept = tuple(step for step, texts in published.items() if begun.published.get(step) == texts)
        standing = {
            key: each
            async for key, each in self._changes.standing.scan(scope_key(scope), prefix=work_key(scope, name))
            if not key.startswith(kept)
        }
        due = [record for record in wanted if not _is_published(record, standing.pop(record.change_id, None))]
        gone = [
            replace(without_words(each.record), withdrawn=True, revision=begun.revision) for each in standing.values()
        ]
        records = [*gone, *due]
        for first in range(0, len(records), BATCH):
            await self._publish(scope, records[first : first + BATCH])

        def finished(work: Work | None) -> Work | None:
            if work and work.members == begun.members:
                return replace(work, published=published, settled=True) if work.members else None
            return work and replace(work, settled=False)

        work = await self._works.table.update(scope_key(scope), name, finished)
        return (work.members if work else ()) == begun.members

    async def _publish(self, scope: Scope, records: list[ProvisionChange]) -> None:
        """A record is noted before it is sent, so that it can be withdrawn whatever became of the sending."""
        standing, partition = self._changes.standing, scope_key(scope)
        await standing.put_all(partition, {each.change_id: Published(each) for each in records})
        await self._send(records)
        await self._changes.append(scope, records)
        await standing.put_all(
            partition, {each.change_id: None if each.withdrawn else Published(each, True) for each in records}
        )


async def _text_digest(view: View, doc_id: str) -> str:
    return digest(await content.text(view, doc_id))


def _is_published(record: ProvisionChange, known: Published | None) -> bool:
    if not (known and known.confirmed):
        return False
    return record == replace(known.record, metadata=record.metadata, revision=record.revision)
