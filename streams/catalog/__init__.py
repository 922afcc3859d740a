"""The catalog: documents, runs, receipts and flows, on any table store."""

from typing import Any

from streams.catalog.answers import AnswerDocument
from streams.catalog.attributes import AttributeIndex
from streams.catalog.change_log import ChangeLog
from streams.catalog.details import LooseDetails
from streams.catalog.duties import Found
from streams.catalog.entries import (
    Child,
    Collection,
    DocumentEntry,
    LooseObject,
    OpenRun,
    Pause,
    Receipt,
    Retired,
    Run,
    StoredDocument,
    Tombstone,
)
from streams.catalog.keys import StoredKey
from streams.catalog.laws import LawIndex
from streams.catalog.rejections import Rejection
from streams.catalog.reviews import Reviews
from streams.catalog.signatures import Signatures
from streams.catalog.table import ALL, TypedTable, tables_in
from streams.catalog.works import Works
from streams.names import scope_key
from streams.records import DeadLetter, Metadata, RowSchema, Scope, Triple
from streams.stores.tables import Table, TableStore


class Catalog:
    """Each comment gives a table's partition and key."""

    def __init__(self, store: TableStore) -> None:
        # user, document id: the file that was last added under this id, in any collection
        self.sources = TypedTable(store, Table("documents", guarded=True, buckets=64), StoredDocument)
        # user, name
        self.collections = TypedTable(store, Table("collections", guarded=True), Collection)
        # scope key, document id
        self.documents = TypedTable(store, Table("slots", guarded=True, buckets=64), DocumentEntry)
        self.attributes = AttributeIndex(store)
        self.laws = LawIndex(store)
        self.works = Works(store)
        self.changes = ChangeLog(store)
        self.signatures = Signatures(store)
        # digest of user and document id, run id: every run that has not been swept, in any collection
        self.runs = TypedTable(store, Table("runs"), Run)
        # id of the structure part, child id
        self.children = TypedTable(store, Table("children"), Child)
        # run id and branch, index
        self.receipts = TypedTable(store, Table("receipts"), Receipt)
        # id of a part, digest of the question: results that may differ between tries, so the first one stands
        self.answers = TypedTable(store, Table("answers", guarded=True, buckets=16), str)
        # run id, digest of model and text
        self.vectors = TypedTable(store, Table("vectors", buckets=16), bytes)
        # run id, chunk index
        self.rejections = TypedTable(store, Table("rejections"), list[Rejection])
        # run id, chunk index
        self.duties = TypedTable(store, Table("duties"), Found)
        self.reviews = Reviews(store)
        # scope key, answer id
        self.answer_documents = TypedTable(store, Table("answer_documents", buckets=64), AnswerDocument)
        # run id, answer id: the stored answers that quote the run
        self.quoted_in = TypedTable(store, Table("quoted_in"), str)
        # run id, answer: what the answer used of the run
        self.retrievals = TypedTable(store, Table("retrievals"), list[Triple])
        # user, name: the digest of the flow's latest version
        self.flow_names = TypedTable(store, Table("flow_names"), str)
        # user, digest
        self.flows = TypedTable(store, Table("flows"), str)
        # user, name and layout: every row schema of those flows
        self.row_schemas = TypedTable(store, Table("row_schemas"), RowSchema)
        # ALL, id; without the message's bytes
        self.dead_letters = TypedTable(store, Table("dead_letters", buckets=16), DeadLetter)
        # ALL, id
        self.keys = TypedTable(store, Table("keys"), StoredKey)
        # ALL, name: everyone who has used a flow
        self.users = TypedTable(store, Table("users"), str)
        # ALL, digest of the user and stage
        self.pauses = TypedTable(store, Table("pauses", guarded=True), Pause)
        # ALL, the time that a request claimed and a digest of it: when it came, if that was earlier
        self.arrivals = TypedTable(store, Table("arrivals", buckets=16, passing=True), int)
        # ALL, a backup's id: until when the sweep waits for it
        self.holds = TypedTable(store, Table("holds", passing=True), int)
        # scope key, a random key: until when one of its vector collections may be dropped
        self.drops = TypedTable(store, Table("drops", passing=True), int)
        # ALL, a backup's id, while it is being restored
        self.restoring = TypedTable(store, Table("restoring"), str)
        # What upkeep looks after. ALL, run id or a random key
        self.open_runs = TypedTable(store, Table("open_runs", buckets=16, passing=True), OpenRun)
        self.retired = TypedTable(store, Table("retired", buckets=16, passing=True), Retired)
        self.loose_objects = TypedTable(store, Table("loose_objects", buckets=16, passing=True), LooseObject)
        self.loose_details = TypedTable(store, Table("loose_details", buckets=16, passing=True), LooseDetails)
        # ALL, time of deletion and run id
        self.tombstones = TypedTable(store, Table("tombstones", buckets=16, passing=True), Tombstone)

        self.by_run: list[TypedTable[Any]] = [
            self.children,
            self.answers,
            self.vectors,
            self.rejections,
            self.duties,
            self.quoted_in,
            self.retrievals,
        ]
        """The sweep drops the partition of a retired run, and of each part that no run names, from these."""
        # What a backup copies whole, beside those. It makes the rest anew from the documents.
        self.by_collection = tables_in(
            self.answer_documents, self.laws, self.works.table, self.changes, self.signatures
        )
        self.by_user = tables_in(self.sources, self.collections, self.flow_names, self.flows, self.row_schemas)
        self.for_all = tables_in(self.keys, self.users, self.dead_letters)

    def tables(self) -> list[TypedTable[Any]]:
        return tables_in(*vars(self).values())

    async def document(self, scope: Scope, doc_id: str) -> DocumentEntry | None:
        return await self.documents.get(scope_key(scope), doc_id)

    async def run(self, metadata: Metadata) -> Run | None:
        """The run as it stands now, if it is still wanted or live."""
        entry = await self.document(metadata.scope, metadata.id)
        return entry.run(metadata.run_id) if entry else None

    async def drop_dead_letters(self, run: Run) -> None:
        letters = await self.dead_letters.values(ALL, prefix=run.id)
        await self.dead_letters.put_all(ALL, {letter.id: None for letter in letters})
