import csv
import io
import json
import os
import subprocess
import sys
from datetime import date

import pytest

from streams.documents.rejected import rejected
from streams.errors import NotFound, UsageError
from streams.records import Scope
from streams.search.row_export import as_csv
from streams.search.rows import rows, schema_of, schemas, search_rows
from tests.support.documents import SCOPE, ingest, within
from tests.support.model_server import every_mode

FIELDS = {
    "name": {"primary": True},
    "trade": {"indexed": True},
    "size": {"enum": ["small", "large"], "indexed": True},
    "staff": "integer",
    "opened": "date",
}


def table(call):
    """Each line of a document is a row: its values in the order of FIELDS, between bars."""
    lines = call.text.splitlines()
    return {"rows": [{"values": dict(zip(FIELDS, line.split("|"), strict=False)), "quote": line} for line in lines]}


@pytest.fixture
def add(pipeline, server, flow):
    server.answer = table

    def add(doc_id, text, fields=FIELDS):
        firms = flow(rows={"schemas": [{"name": "firms", "fields": fields}]})
        return ingest(pipeline, f"{doc_id}.txt", text, firms, doc_id)

    return add


async def names(found):
    return [row.values["name"] for row in await found]


async def test_rows_are_typed_and_quote_their_words(pipeline, add):
    assert (await add("a", "Acme|baking|SMALL|1,200|3 May 1990\nBirch|lending")).state == "done"
    acme, birch = await rows(pipeline.view(SCOPE), "firms")
    assert [*acme.values.values()] == ["Acme", "baking", "small", 1200, date(1990, 5, 3)]
    assert [*birch.values.values()] == ["Birch", "lending", None, None, None]
    assert [(each.doc_id, each.quote, each.start_pos) for each in birch.evidence] == [("a", "Birch|lending", 35)]


async def test_rows_that_break_the_schema_are_rejected(pipeline, add):
    await add("a", "Acme|baking|huge\n|lending\nCedar|law|small|many\nDune|law")
    assert await names(rows(pipeline.view(SCOPE), "firms")) == ["Dune"]
    assert [each.reason for each in await rejected(pipeline.view(SCOPE))] == [
        "For size, 'huge' is not one of small, large.",
        "The required field name has no value.",
        "For staff, 'many' is not a number.",
    ]


async def test_an_invented_row_under_a_true_quote_is_rejected(pipeline, server, add):
    server.answer = {"rows": [{"values": {"name": "Zenith"}, "quote": "Acme bakes"}]}
    await add("a", "Acme bakes bread.")
    assert await rows(pipeline.view(SCOPE), "firms") == []
    assert [each.reason for each in await rejected(pipeline.view(SCOPE))] == ["The chunk does not mention 'Zenith'."]


async def test_one_key_merges_and_a_conflict_keeps_both_sources_until_one_is_deleted(pipeline, add):
    await add("a", "Acme|baking||10")
    await add("b", "ACME||small|12")
    (row,) = await rows(pipeline.view(SCOPE), "firms", {"trade": "Baking", "size": "small"})
    assert [*row.values.values()] == ["Acme", "baking", "small", 10, None]
    assert [each.doc_id for each in row.evidence] == ["a", "b"]
    claims = [(claim.field, claim.value, claim.evidence[0].doc_id) for claim in row.conflicts]
    assert claims == [("staff", 10, "a"), ("staff", 12, "b")]

    await pipeline.delete(SCOPE, "a")
    (row,) = await rows(pipeline.view(SCOPE), "firms")
    assert (row.values["staff"], row.values["trade"], row.conflicts) == (12, None, [])


async def test_rows_are_found_by_key_index_any_field_document_and_meaning(pipeline, add):
    await add("a", "Acme|bread and cakes|small|1200\nBirch|mortgage lending|large")
    await add("b", "Cedar|legal advice|small")
    view = pipeline.view(SCOPE)
    assert await names(rows(view, "firms", {"name": "ｂｉｒｃｈ"})) == ["Birch"]
    assert await names(rows(view, "firms", {"size": "small"})) == ["Acme", "Cedar"]
    assert await names(rows(view, "firms", {"staff": "1,200"})) == ["Acme"]
    assert await names(rows(within(view, "b"), "firms")) == ["Cedar"]
    assert await names(search_rows(view, "firms", "home loans", k=1)) == ["Birch"]
    assert await names(search_rows(view, "firms", "lawyer", k=1, where={"size": "small"})) == ["Cedar"]
    assert await rows(pipeline.view(Scope(collection="other")), "firms") == []
    with pytest.raises(UsageError, match="no field 'colour'"):
        await rows(view, "firms", {"colour": "red"})
    with pytest.raises(NotFound, match="The schemas are: obligations"):
        await rows(pipeline.view(Scope(user="other")), "firms")


async def test_a_replaced_documents_rows_go_from_reads_and_then_from_storage(pipeline, add):
    await add("a", "Acme|baking")
    await add("a", "Birch|lending")
    view = pipeline.view(SCOPE)
    assert await names(rows(view, "firms")) == await names(search_rows(view, "firms", "Acme or Birch")) == ["Birch"]
    stored = pipeline.services.stores.rows.scan(SCOPE, await schema_of(view, "firms"))
    assert [each.row.values["name"] async for each in stored] == ["Birch"]


async def test_two_versions_of_a_schema_read_as_one_table(pipeline, add):
    await add("a", "Acme|baking", {"name": {"primary": True}, "trade": "string"})
    await add("b", "Acme||small")
    (row,) = await rows(pipeline.view(SCOPE), "firms", {"trade": "baking"})
    assert (row.values["size"], len(row.evidence)) == ("small", 2)
    assert [len(schema.fields) for schema in await schemas(pipeline.view(SCOPE))] == [5]


async def test_csv_keeps_text_as_text_and_numbers_as_numbers(pipeline, add):
    await add("a", '=SUM(A1)|@home, "x"||-3')
    view = pipeline.view(SCOPE)
    (line,) = csv.DictReader(io.StringIO(as_csv(await schema_of(view, "firms"), await rows(view, "firms"))))
    assert (line["name"], line["trade"], line["staff"]) == ("'=SUM(A1)", '\'@home, "x"', "-3")
    assert (line["source_doc_ids"], line["source_quotes"][:5]) == ("a", "'=SUM")


async def test_the_command_prints_the_shipped_flows_rows(pipeline, settings, server):
    server.answer = every_mode
    await ingest(pipeline, "a.txt", "保管人 应当 报告", "text-rows")

    def pagetrail(*arguments):
        environment = {**os.environ, "PAGETRAIL_HOME": str(settings.home)}
        return subprocess.check_output([sys.executable, "-m", "pagetrail", *arguments], env=environment).decode()

    row = json.loads(pagetrail("rows", "obligations", "--where", "kind=duty", "--json"))
    assert (row["values"]["party"], row["evidence"][0]["quote"]) == ("保管人", "保管人 应当 报告")
    assert pagetrail("rows", "obligations", "--csv").startswith('\ufeff"party","action"')
