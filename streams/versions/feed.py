"""The provision-changes topic as the API gives it, on either runner."""

from collections.abc import AsyncGenerator

from msgspec.structs import asdict

from streams.documents.view import View
from streams.errors import UsageError
from streams.records import ProvisionChange


class FeedEntry(ProvisionChange, kw_only=True):
    position: int
    """It rises through a collection's feed, with gaps."""


async def feed(view: View, work: str | None, after: int | str | None) -> AsyncGenerator[FeedEntry, None]:
    if not ((start := str(after or 0)).isdecimal() and len(start) < 14):
        raise UsageError(f"after takes the position of an earlier record, unlike {start[:80]!r}.")
    async for position, record in view.services.catalog.changes.after(view.scope, int(start)):
        if work in (None, record.work):
            yield FeedEntry(**asdict(record), position=position)
