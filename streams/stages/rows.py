"""The two branches of rows: into the row store, and through the embedder into the vector store."""

from streams.catalog.entries import Receipt
from streams.errors import BadInput
from streams.flows import row_vectors_branch, rows_branch
from streams.records import RowEmbedding, RowEmbeddings, Rows
from streams.search.indexing import RowText, point
from streams.stages import Job, Outputs
from streams.stages.embedder import embed
from streams.stores.rows import index_fields, row_key
from streams.stores.vectors import Space


async def write_rows(record: Rows, job: Job) -> Outputs:
    if record.row_schema not in job.flow.row_schemas:  # The sweep would never find its table.
        raise BadInput(f"The run's flow has no such row schema as {record.row_schema.name!r}.")
    await job.services.stores.rows.add(record.metadata, record.chunk_index, record.row_schema, record.rows)
    yield Receipt(rows_branch(record.row_schema.name), record.chunk_index, stored=len(record.rows))


async def embed_rows(record: Rows, job: Job) -> Outputs:
    """A schema with no key and no index field is searched by its strings."""
    schema = record.row_schema
    fields = index_fields(schema) or [field for field in schema.fields if field.type == "string"]
    cells = dict.fromkeys(
        (row_key(schema, row.values), field.name, row.values[field.name])
        for row in record.rows
        for field in fields
        if field.name in row.values
    )
    vectors = {text: await embed(text, job) for text in dict.fromkeys(text for _, _, text in cells)}
    embeddings = [RowEmbedding(key, name, text, vectors[text]) for key, name, text in cells]
    yield RowEmbeddings(
        metadata=record.metadata, chunk_index=record.chunk_index, schema_name=schema.name, embeddings=embeddings
    )


async def write_row_vectors(record: RowEmbeddings, job: Job) -> Outputs:
    run, name = job.run, record.schema_name
    points = [
        point(
            run.metadata,
            f"{record.chunk_index} {number} {name}",
            RowText(each.row_key, each.field, each.text),
            each.vector,
        )
        for number, each in enumerate(record.embeddings)
    ]
    if points:
        await job.services.stores.vectors.upsert(Space(run.metadata.scope, "rows", run.embedding_model), points)
    yield Receipt(row_vectors_branch(name), record.chunk_index, stored=len(points))
