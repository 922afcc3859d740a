"""Checking the stores against the catalog, and copying them."""

from collections import defaultdict
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from pagetrail.api.batch import Batch, Listener
from pagetrail.api.blocking import Blocking, blocking
from pagetrail.api.scopes import OfLibrary
from streams import notices
from streams.documents.status import Status
from streams.errors import NotFound, UsageError
from streams.records import Scope

if TYPE_CHECKING:
    from streams.operations.backup.folder import Backup
    from streams.operations.verifying import Problem


class AsyncSafekeeping(OfLibrary):
    async def verify(
        self,
        *,
        repair: bool = False,
        user: str | None = None,
        collection: str | None = None,
        listener: Listener | None = None,
    ) -> "list[Problem]":
        """What the stores lack, by default of every user and collection.

        With `repair`, makes again all that derives from the sources, reusing the stored answers of models.
        """
        from streams.operations.tenants import scopes
        from streams.operations.verifying import problems

        found = []
        for scope in await scopes(self._services):
            if user in (None, scope.user) and collection in (None, scope.collection):
                own = [each async for each in problems(self._services, scope)]
                if repair and own:
                    await self._repair(scope, own, listener)
                found += own
        return found

    async def _repair(self, scope: Scope, problems: "list[Problem]", listener: Listener | None) -> None:
        from streams.operations.verifying import problems_of

        async def start(doc_id: str) -> Status:
            try:
                return await self._pipeline.repair(scope, doc_id)
            except UsageError as error:
                notices.warning(str(error))
                return await self._pipeline.status(scope, doc_id)

        by_document = defaultdict(list)
        for problem in problems:
            by_document[problem.doc_id].append(problem)
        with suppress(NotFound):  # One was deleted meanwhile. The next call takes those that this left.
            await Batch(self._pipeline, scope, True, listener).run([partial(start, each) for each in by_document])
        for doc_id, own in by_document.items():
            entry = await self._services.catalog.document(scope, doc_id)
            is_open = entry and any(not run.finished or run.state == "failed" for run in entry.runs)
            remaining = {each.store for each in await problems_of(self._services, scope, doc_id)}
            for problem in own:
                problem.repaired = not is_open and problem.store not in remaining

    async def backup(self, folder: str | Path) -> "Backup":
        """Copies the whole store, of all users, into a new folder while work goes on."""
        from streams.operations.backup.taking import take

        return await take(self._services, Path(folder).expanduser())

    async def restore(self, folder: str | Path) -> "Backup":
        """Loads a backup into this store, which must be empty and may be of any kind."""
        from streams.operations.backup.restoring import restore

        return await restore(self._services, Path(folder).expanduser())


class Safekeeping(Blocking):
    verify = blocking(AsyncSafekeeping.verify)
    backup = blocking(AsyncSafekeeping.backup)
    restore = blocking(AsyncSafekeeping.restore)
