import io
import json

import duckdb
import httpx
import pandas
import pyarrow.parquet as pq
import pytest

from pagetrail import UsageError
from streams.exports.tables import TABLES
from tests.support.examples import run_examples


def read(laws, table, **only):
    return pq.read_table(io.BytesIO(b"".join(laws.export_table(table, **only))))


@pytest.mark.parametrize("table", TABLES)
def test_both_formats_hold_the_same_rows_and_an_empty_table_keeps_its_types(laws, table, monkeypatch):
    monkeypatch.setattr("streams.exports.tables._ROW_GROUP", 2)
    lines = b"".join(laws.export_table(table, "jsonl", as_of="2023-01-01"))
    rows, full = [*map(json.loads, lines.splitlines())], read(laws, table, as_of="2023-01-01")
    assert {row["doc_id"] for row in rows} == {"cycles-2022"} and full.to_pylist() == rows
    assert len(pandas.read_json(io.BytesIO(lines), lines=True, dtype=False)) == len(rows)
    empty = read(laws, table, where={"region": "CN"})
    assert (empty.num_rows, empty.schema) == (0, full.schema)


def test_pandas_and_duckdb_get_the_right_types(laws, folder):
    laws.review(laws.duties()[0].duty_id, state="confirmed", applies=True)
    names = run_examples("exports.md", folder, laws=laws)
    assert any("12 hours" in deadline and deadline in " ".join(text.split()) for _, deadline, text in names["due"])
    assert str(names["duties"].start_pos.dtype) == "int64[pyarrow]"
    columns = "start_pos, deadlines, evidence[1].boxes[1].x0, review.applies, review.owner"
    duties = duckdb.read_parquet(str(folder / "duties.parquet")).project(columns)
    assert [*map(str, duties.types)] == ["BIGINT", "VARCHAR[]", "DOUBLE", "BOOLEAN", "VARCHAR"]
    assert duties.fetchall()[0][3:] == (True, None)


def test_a_table_comes_over_http(url, keys, laws):
    headers = {"Authorization": f"Bearer {keys['default']}"}
    address = f"{url}/api/v1/export/table?collection=laws&table=references"
    answer = httpx.get(address, headers=headers, trust_env=False, timeout=120)
    assert pq.read_table(io.BytesIO(answer.content)) == read(laws, "references")


def test_an_unknown_table_is_refused(laws):
    with pytest.raises(UsageError, match="The tables are: chunks"):
        laws.export_table("facts")
