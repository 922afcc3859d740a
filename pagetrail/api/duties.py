"""A collection's register of duties, and its review."""

import asyncio
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict, Unpack, cast

from pagetrail.api.blocking import Blocking, blocking
from pagetrail.api.listing import Listing, first, tell
from pagetrail.api.scopes import OfCollection, Only
from streams.documents.links import app_address
from streams.errors import UsageError

if TYPE_CHECKING:
    from streams.register.duty import Duty
    from streams.register.importing import Imported
    from streams.register.listing import UnreadSentence
    from streams.register.reviewing import Given


class Entered(TypedDict, total=False):
    """What a person says of a duty. None leaves a field as it is, and "" or [] clears it."""

    state: str | None
    """confirmed, rejected or unreviewed."""
    owner: str | None
    note: str | None
    applies: bool | str | None
    party: str | None
    """This and the rest correct the duty."""
    kind: str | None
    action: str | None
    conditions: Sequence[str] | None
    exceptions: Sequence[str] | None
    deadlines: Sequence[str] | None


class AsyncDuties(OfCollection):
    async def duties(
        self,
        party: str | None = None,
        *,
        kind: str | None = None,
        state: str | None = None,
        owner: str | None = None,
        applies: bool | None = None,
        contains: str | None = None,
        limit: int | None = None,
        after: str | None = None,
        **only: Unpack[Only],
    ) -> "Listing[Duty]":
        """Who must, must not or may do what, in the order of documents and their texts. `state` is the review's."""
        from streams.register import listing

        wanted, view = (
            listing.checked(listing.Filter(party, kind, state, owner, applies, contains)),
            await self._view(**only),
        )
        found = await first(listing.duties(view, wanted, after), limit, lambda each: each[0])
        return Listing([duty for _, duty in found], [view], found.next)

    async def unread_sentences(
        self, *, limit: int | None = None, after: str | None = None, **only: Unpack[Only]
    ) -> "Listing[UnreadSentence]":
        """The sentences with a modal that gave no duty, for a person to look over."""
        from streams.register import listing

        view = await self._view(**only)
        found = await first(listing.unread(view, after), limit, lambda each: each[0])
        return Listing([sentence for _, sentence in found], [view], found.next)

    async def duty(self, duty_id: str) -> "Duty":
        """Raises NotFound."""
        from streams.register.keys import split_id
        from streams.register.reviewing import Register

        doc_id, key = split_id(duty_id)
        tell(view := await self._view(doc=doc_id))
        return await (await Register.of(view, doc_id)).duty(key)

    async def review(
        self, duty_id: str, *, by: str | None = None, revision: int | None = None, **entered: Unpack[Entered]
    ) -> "Duty":
        """With the `revision` that was read, raises Conflict if somebody has changed one of these fields since."""
        from streams.register.keys import split_id
        from streams.register.reviewing import Register, checked

        values, (doc_id, key) = checked(cast("Given", entered)), split_id(duty_id)
        tell(view := await self._view(doc=doc_id))
        register = await Register.of(view, doc_id)
        await register.change(key, values, by, revision)
        return await register.duty(key)

    async def add_duty(
        self,
        doc_id: str,
        quote: str,
        *,
        start_pos: int | None = None,
        by: str | None = None,
        **entered: Unpack[Entered],
    ) -> "Duty":
        """One that was missed. `quote` is its words in the document; if they repeat, `start_pos` says which."""
        from streams.register.reviewing import Register, checked

        values = checked(cast("Given", entered))
        tell(view := await self._view(doc=doc_id))
        register = await Register.of(view, doc_id)
        key, _ = await register.add(quote, values, by, start_pos)
        return await register.duty(key)

    async def duties_as_sheet(self, duties: "Sequence[Duty]", format: str = "xlsx", url: str | None = None) -> bytes:
        """As csv or xlsx. Its links open the web app at `url`, by default where `serve` listens."""
        from streams.register.listing import one_of
        from streams.register.sheets import written

        format, address = one_of("format", format, ("csv", "xlsx")), app_address(self._services.settings.server, url)
        return await asyncio.to_thread(written, duties, format, self._scope, address)

    async def import_reviews(self, sheet: bytes | str | PathLike[str], *, by: str | None = None) -> "Imported":
        """Takes in the edits made in an exported register, given as a file or its content."""
        from streams.register.importing import take_in

        try:
            data = sheet if isinstance(sheet, bytes) else await asyncio.to_thread(Path(sheet).read_bytes)
        except OSError as error:
            raise UsageError(f"{sheet!s} cannot be read: {error.strerror}.") from None
        return await take_in(await self._view(), data, by)


class Duties(Blocking):
    duties = blocking(AsyncDuties.duties)
    unread_sentences = blocking(AsyncDuties.unread_sentences)
    duty = blocking(AsyncDuties.duty)
    review = blocking(AsyncDuties.review)
    add_duty = blocking(AsyncDuties.add_duty)
    duties_as_sheet = blocking(AsyncDuties.duties_as_sheet)
    import_reviews = blocking(AsyncDuties.import_reviews)
