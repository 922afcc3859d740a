"""What travels between stages. `avro/*.avsc` defines the wire format; these classes mirror it."""

from typing import Literal

from msgspec import Struct

SOURCE_GRAPH = "urn:graph:source"
RETRIEVAL_GRAPH = "urn:graph:retrieval"

State = Literal["queued", "processing", "done", "partial", "failed"]
FieldType = Literal["string", "integer", "number", "boolean", "date"]


class Scope(Struct, frozen=True):
    """A user's collection. Nothing is shared between two scopes."""

    user: str = "default"
    collection: str = "default"


class Metadata(Struct, frozen=True):
    """Whose document a record belongs to, and to which processing of it."""

    id: str  # The document's id.
    user: str  # The tenant.
    collection: str
    run_id: str  # One processing of the document; never used again.

    @property
    def scope(self) -> Scope:
        return Scope(self.user, self.collection)


class Submission(Struct, kw_only=True):
    """A request on the documents topic: store a file and process it, or remove it."""

    name: str  # The file's name. Its ending helps to tell the kind.
    id: str | None = None  # Replaces the document with this id. By default the id derives from uri, or else from data.
    user: str | None = None
    collection: str | None = None
    flow: str | None = None
    data: bytes | None = None  # The file itself. From 2 MiB on, give uri instead.
    uri: str | None = None  # s3://bucket/key, in a bucket that the settings allow.
    remove: bool = False  # Delete the document that id or uri names.
    submitted_at: int | None = None  # Microseconds since 1970; by default the message's time. The latest request wins.
    # What a person has entered about the document. What is left out stays as it is.
    attributes: dict[str, bool | int | float | str] = {}
    title: str | None = None
    aliases: list[str] = []
    work: str | None = None
    effective: str | None = None  # YYYY-MM-DD.
    until: str | None = None  # The first day out of force.


class Document(Struct, kw_only=True):
    """A range of pages to decode."""

    metadata: Metadata
    document_id: str
    data: bytes | None = None  # The whole file, when under 2 MiB.
    object_key: str | None = None  # The file's key, from 2 MiB on.
    page_count: int
    part: int = 0  # Which range of pages, from 0.
    stride: int = 1  # When this range is done, range part + stride is sent.


class TextDocument(Struct, kw_only=True):
    """A document without pages, to be chunked."""

    metadata: Metadata
    document_id: str
    text: bytes | None = None  # The file as it was saved, when under 2 MiB.
    object_key: str | None = None  # The file's key, from 2 MiB on.


class Box(Struct, frozen=True):
    """A rectangle in fractions of the page image, from its top left."""

    page_num: int
    x0: float
    y0: float
    x1: float
    y1: float


class Line(Struct):
    """A printed line, or part of one, and where each of its characters stands."""

    start_pos: int
    end_pos: int
    box: Box
    edges: bytes  # Two little-endian uint16 a character: its low and high edge along the line, in 65535ths of the page.
    vertical: bool = False  # The line runs along the image's y axis.
    size: float = 0.0  # The font size in points.


class Mark(Struct):
    """Something known about a span from its look or its markup."""

    kind: Literal["bold", "heading", "table_header", "table_row"]
    start_pos: int
    end_pos: int
    level: int = 0  # Of a heading, from 1.


class Page(Struct, kw_only=True):
    """One page. Offsets count from the page's own start until the chunker has placed it in the whole text."""

    page_num: int  # From 1.
    text: str = ""
    start_pos: int = 0
    end_pos: int = 0
    image_md5: str | None = None  # Null only when the page could not be processed.
    image_path: str | None = None  # The image's object key.
    label: str | None = None  # The printed page number.
    ocr: bool = False
    opens_paragraph: bool = True  # False if the first line may go on from the page before.
    closes_paragraph: bool = True  # False if the last line may go on to the next page.
    warning: str | None = None
    error: str | None = None  # Why the page could not be processed.
    lines: list[Line] = []
    marks: list[Mark] = []


class Pages(Struct, kw_only=True):
    """A decoded range of pages."""

    metadata: Metadata
    part: int
    page_count: int  # Of the whole document.
    pages: list[Page] = []  # Without lines.
    layout_key: str | None = None  # The object that holds these pages with their lines.


class Passage(Struct, kw_only=True):
    """A chunk as readers see it. content equals the document's text from start_pos to end_pos, in code points."""

    chunk_id: str
    doc_id: str
    doc_name: str
    title: str
    run_id: str
    chunk_index: int  # From 0.
    content: str
    clause_id: str | None = None
    heading_path: list[str] = []
    table_header: str | None = None
    lead_in: str | None = None  # The earlier words that introduce the list in which it starts.
    start_pos: int
    end_pos: int
    page_nums: list[int] = []
    page_labels: list[str | None] = []
    page_image_md5s: list[str] = []
    page_image_paths: list[str] = []
    boxes: list[Box] = []


class Chunk(Struct, kw_only=True):
    """A passage, with what it takes to draw boxes around any part of it."""

    metadata: Metadata
    document_id: str
    passage: Passage
    lines: list[Line] = []


class ChunkReference(Struct, kw_only=True):
    """A stored chunk whose turn it is to go to the language model."""

    metadata: Metadata
    chunk_index: int


class Evidence(Struct, kw_only=True):
    """The exact words that support a fact, row or answer."""

    doc_id: str
    run_id: str
    chunk_id: str
    clause_id: str | None = None
    quote: str
    start_pos: int
    end_pos: int
    page_nums: list[int] = []
    boxes: list[Box] = []


class Term(Struct, omit_defaults=True):
    """An RDF term."""

    kind: Literal["iri", "blank", "literal", "triple"]
    value: str = ""
    datatype: str | None = None
    language: str | None = None
    quoted: list["Term"] = []  # Subject, predicate and object of a quoted triple.
    label: str | None = None  # How the text names an IRI. No part of the term's identity.


class Triple(Struct):
    """A statement. Facts have evidence; labels and lineage have none."""

    s: Term
    p: Term
    o: Term
    g: str | None = None  # The graph's name, or null for the default graph.
    evidence: list[Evidence] = []


class Usage(Struct):
    """What extraction from one chunk cost, and what it threw out."""

    prompt_tokens: int = 0
    completion_tokens: int = 0
    rejected: int = 0


class Triples(Struct, kw_only=True):
    """All the statements from one chunk."""

    metadata: Metadata
    chunk_index: int
    triples: list[Triple]


class EntityContext(Struct):
    """An entity and the words by which to find it."""

    entity: Term
    context: str
    chunk_id: str


class EntityContexts(Struct, kw_only=True):
    """The entities of one chunk."""

    metadata: Metadata
    chunk_index: int
    entities: list[EntityContext]


class EntityEmbedding(Struct):
    """The vector of an entity's context."""

    entity: Term
    context: str
    chunk_id: str
    vector: list[float]


class GraphEmbeddings(Struct, kw_only=True):
    """The entity vectors of one chunk."""

    metadata: Metadata
    chunk_index: int
    entities: list[EntityEmbedding]


class ChunkEmbedding(Struct):
    """A chunk's vector, with all that a search hit shows."""

    chunk_id: str
    vector: list[float]
    passage: Passage


class DocumentEmbeddings(Struct, kw_only=True):
    """The vectors of one chunk."""

    metadata: Metadata
    chunk_index: int
    chunks: list[ChunkEmbedding]


class RowField(Struct, frozen=True):
    """A column of a row schema."""

    name: str
    type: FieldType = "string"
    description: str = ""
    primary: bool = False  # Part of the key. Rows with the same key are one row to readers.
    required: bool = False
    enum_values: list[str] = []
    indexed: bool = False


class RowSchema(Struct, frozen=True):
    """The form of a table's rows."""

    name: str
    description: str
    fields: list[RowField]


class Row(Struct):
    """A row as one passage states it."""

    values: dict[
        str, str
    ]  # By field, as XML Schema writes its type: 12, 1.5, true, 2024-01-31. Unknown ones are absent.
    evidence: Evidence


class Rows(Struct, kw_only=True):
    """The rows of one schema from one chunk."""

    metadata: Metadata
    chunk_index: int
    row_schema: RowSchema
    rows: list[Row]


class RowEmbedding(Struct):
    """The vector of one index field of a row."""

    row_key: str  # A digest of the row's primary key.
    field: str
    text: str
    vector: list[float]


class RowEmbeddings(Struct, kw_only=True):
    """The row vectors of one schema from one chunk."""

    metadata: Metadata
    chunk_index: int
    schema_name: str
    embeddings: list[RowEmbedding]


class DocumentEvent(Struct, kw_only=True):
    """A document changed state. An event may arrive more than once."""

    metadata: Metadata
    doc_name: str
    state: Literal["queued", "processing", "done", "partial", "failed", "deleted"]
    at: int  # Microseconds since 1970.
    pages: int = 0
    chunks: int = 0
    facts: int = 0
    error: str | None = None
    warnings: list[str] = []


UnitKind = Literal["clause", "recital", "annex", "text"]
EditKind = Literal["wording", "reference", "moved"]
ChangeKind = Literal["unchanged", "reworded", "renumbered", "renumbered+reworded", "inserted", "deleted"]


class ChangedWords(Struct):
    """Words of an old version, and those that took their place."""

    removed: str
    added: str
    kind: EditKind
    old_start_pos: int | None = None  # Null if the whole provision is new.
    new_start_pos: int | None = None  # Null if the whole provision is gone.


class ProvisionChange(Struct, kw_only=True):
    """What became of a provision between two versions in a row. It may arrive more than once."""

    metadata: Metadata  # Of the new version.
    change_id: str  # The message's key. The same for the same two provisions of the same two documents.
    revision: int  # Of the records with one id, that with the highest stands.
    work: str
    old_doc_id: str
    new_doc_id: str
    kind: UnitKind
    old: str | None = None  # A pinpoint.
    new: str | None = None
    change: str  # reworded, renumbered, renumbered+reworded, inserted or deleted.
    references_only: bool = False  # Every edit only follows a provision to its new number.
    edits: list[ChangedWords] = []
    truncated: bool = False  # There are more edits than a record holds.
    withdrawn: bool = False  # The change no longer stands: the versions' order or texts have changed.


class DeadLetter(Struct, kw_only=True):
    """A message that could not be processed."""

    id: str
    metadata: Metadata | None = None  # Null if the message could not be tied to a document.
    stage: str
    reason: str
    at: int  # Microseconds since 1970.
    topic: str  # Without the prefix.
    partition: int | None = None
    offset: int | None = None
    sent_at: int | None = None  # The time of the message, in microseconds since 1970.
    key: bytes | None = None
    headers: dict[str, bytes] = {}
    value: bytes | None = None  # The message's bytes, when under 2 MiB.
    object_key: str  # Where the message's bytes are stored, whatever their size.


class Spilled(Struct, kw_only=True):
    """Stands on any topic for a record too large for the broker."""

    metadata: Metadata
    object_key: str  # The object that holds the encoded record.


ChunkRecord = (
    Chunk | ChunkReference | Triples | EntityContexts | GraphEmbeddings | DocumentEmbeddings | Rows | RowEmbeddings
)
RunRecord = Document | TextDocument | Pages | ChunkRecord
Record = Submission | RunRecord | DocumentEvent | ProvisionChange | DeadLetter | Spilled
