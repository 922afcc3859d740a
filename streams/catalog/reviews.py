"""What people have said of duties. It is not derived, so it lives outside runs."""

from typing import Literal

from msgspec import Struct

from streams.catalog.duties import FoundDuty
from streams.catalog.table import TypedTable
from streams.names import digest, scope_key
from streams.records import Scope
from streams.stores.tables import Table, TableStore

State = Literal["unreviewed", "confirmed", "rejected", "recheck", "obsolete"]
Value = str | bool | tuple[str, ...] | None


class Change(Struct, frozen=True):
    at: int
    """Microseconds since 1970."""
    by: str | None
    values: dict[str, Value]
    """By field. None takes a value, or a correction, back."""
    automatic: bool = False
    """Made by Pagetrail, since the duty's words changed."""


class StoredReview(Struct, kw_only=True, frozen=True):
    doc_id: str
    duty: FoundDuty
    """As it was read from that document when it was last reviewed."""
    was: FoundDuty | None = None
    """While it is to be checked again: as it was when a person last decided on it."""
    history: tuple[Change, ...] = ()
    """Only ever added to. Its length is the review's revision."""

    def values(self, revision: int | None = None) -> dict[str, Value]:
        """What stood at a revision, or stands now."""
        entered = {field: value for change in self.history[:revision] for field, value in change.values.items()}
        return {field: value for field, value in entered.items() if value is not None}


class Reviews:
    def __init__(self, store: TableStore) -> None:
        # digest of scope and document id, the review's key, which it keeps from one version to the next
        self.table = TypedTable(store, Table("reviews", guarded=True), StoredReview)

    @staticmethod
    def partition(scope: Scope, doc_id: str) -> str:
        return digest(scope_key(scope), doc_id)

    async def of(self, scope: Scope, doc_id: str) -> dict[str, StoredReview]:
        return {key: review async for key, review in self.table.scan(self.partition(scope, doc_id))}

    async def forget(self, scope: Scope, doc_id: str) -> None:
        for key, review in (await self.of(scope, doc_id)).items():
            await self.table.swap(self.partition(scope, doc_id), key, review, None)
