"""Works and their versions: what changed between two, and what that touches."""

import asyncio
from datetime import date
from typing import TYPE_CHECKING, Literal, Unpack

from pagetrail.api.blocking import Blocking, blocking
from pagetrail.api.document import AsyncDocument, giving_documents
from pagetrail.api.listing import Listing, first, tell
from pagetrail.api.scopes import OfCollection, Only
from streams.documents import collections
from streams.documents.changes import Change
from streams.documents.status import describe
from streams.errors import NotFound, UsageError
from streams.names import nearest

if TYPE_CHECKING:
    from streams.structure.comparison.differences import Difference
    from streams.versions.feed import FeedEntry
    from streams.versions.history import Wording
    from streams.versions.impact import Impact
    from streams.versions.suggestions import Suggestion


class AsyncVersions(OfCollection):
    async def works(self) -> list[str]:
        """Their names, in order."""
        view = self._pipeline.view(self._scope)
        entries = [
            await view.entry(each) async for each in self._services.catalog.attributes.having(self._scope, "$work")
        ]
        return sorted({entry.details.work for entry in entries if entry and entry.details.work})

    async def versions(self, work: str, *, as_of: date | str | None = None) -> Listing[AsyncDocument]:
        """All of them: oldest first, and those with no date last. `standing` is for `as_of`. Raises NotFound."""
        view, name = await self._view(as_of=as_of), Change.of(work=work).fields["work"]
        if not (name and (members := await view.members(name))):
            hint = nearest(work, await self.works())
            raise NotFound(f"There is no work {work!r} in the collection {self.name!r}.{hint}")
        model = await collections.model_for(self._services, self._scope)
        found = [await describe(view, await view.held(each.doc_id), model.key) for each in members]
        return Listing((AsyncDocument._of(self._pipeline, each) for each in found), [view])

    async def diff(self, old: str, new: str, *, whole_text: bool = False) -> "Listing[Difference]":
        """Any two documents by their ids, one result a pair. `whole_text` adds what lies outside the provisions."""
        from streams.versions.comparing import differences

        view = self._pipeline.view(self._scope)
        return Listing(await differences(view, old, new, whole_text), [view])

    async def diff_file(self, old: str, new: str, format: Literal["csv", "xlsx", "html"]) -> bytes:
        """The comparison of the whole texts, as a table or as a redline that needs no other file."""
        from streams.structure.comparison import reports
        from streams.versions.comparing import differences

        if format not in reports.FORMATS:
            raise UsageError(f"A comparison is saved as {', '.join(reports.FORMATS)}, and not as {format!r}.")
        view = self._pipeline.view(self._scope)
        found, entries = await differences(view, old, new, True), [await view.held(old), await view.held(new)]
        was, now = (f"{e.current.doc_name} ({e.details.effective or 'undated'})" for e in entries)
        return await asyncio.to_thread(reports.report, found, reports.Heading(was, now, tell(view)), format)

    async def history(self, citation: str, **only: Unpack[Only]) -> "Listing[Wording]":
        """A provision in each version of its work, oldest first. The citation counts in the version in force."""
        from streams.versions.history import history

        view = await self._view(**only)
        return Listing(await history(view, citation), [view])

    async def impact(self, old: str, new: str, **only: Unpack[Only]) -> "Listing[Impact]":
        """The citations in other documents that name other words in the new version than in the old."""
        from streams.versions.impact import impact

        view = await self._view(**only)
        return Listing(await impact(view, old, new), [view])

    async def suggestions(self, **only: Unpack[Only]) -> "Listing[Suggestion]":
        """The documents with no work that look like a version of another, with the dates that their texts give."""
        from streams.versions.suggestions import suggestions

        view = await self._view_of_all_versions(**only)
        return Listing([each async for each in suggestions(view)], [view])

    async def accept(
        self,
        doc_id: str,
        *,
        effective: date | str | None = None,
        other_effective: date | str | None = None,
        work: str | None = None,
    ) -> Listing[AsyncDocument]:
        """Makes a document and the one that it looks like versions of one work, and gives that work's versions.

        A date or a name given here goes before the suggested one. Raises NotFound if there is no suggestion.
        """
        from streams.versions.suggestions import accepted

        view = self._pipeline.view(self._scope)
        name, changes = await accepted(view, doc_id, work, effective, other_effective)
        for each, change in changes.items():
            await self._pipeline.librarian.set(self._scope, each, change)
        await self._pipeline.publish_changes(self._scope)
        return Listing(await self.versions(name), [view])

    async def changes(
        self, *, work: str | None = None, limit: int | None = None, after: int | str | None = None
    ) -> "Listing[FeedEntry]":
        """The records of the provision-changes topic, in order. Pass the last `position` as `after` to get the next."""
        from streams.versions.feed import feed

        await self._pipeline.publish_changes(self._scope)
        view = await self._view()
        return await first(feed(view, work, after), limit, lambda entry: str(entry.position), [view])


class Versions(Blocking):
    works = blocking(AsyncVersions.works)
    versions = giving_documents(AsyncVersions.versions)
    diff = blocking(AsyncVersions.diff)
    diff_file = blocking(AsyncVersions.diff_file)
    history = blocking(AsyncVersions.history)
    impact = blocking(AsyncVersions.impact)
    suggestions = blocking(AsyncVersions.suggestions)
    accept = giving_documents(AsyncVersions.accept)
    changes = blocking(AsyncVersions.changes)
