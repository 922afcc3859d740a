import csv
import io

from openpyxl import load_workbook

from streams.text.spreadsheets import Link, as_csv, as_xlsx

ROW = ["=1+1", " @x", "#N/A", "007", -2.0, None, Link("page 3", "http://127.0.0.1/#p3"), "罚款\x00"]
HEADER = [*"abcdefgh"]


def test_text_stays_text_in_csv():
    _, row = csv.reader(io.StringIO(as_csv(HEADER, [ROW])))
    assert row[:7] == ["'=1+1", "' @x", "#N/A", "007", "-2", "", "http://127.0.0.1/#p3"]


def test_text_stays_text_in_xlsx():
    row = load_workbook(io.BytesIO(as_xlsx(HEADER, [ROW], "Rows"))).active[2]
    assert [cell.value for cell in row] == ["=1+1", " @x", "#N/A", "007", -2, None, "page 3", "罚款\ufffd"]
    assert {cell.data_type for cell in row[:4]} == {"s"}
    assert row[6].hyperlink.target == "http://127.0.0.1/#p3"


def test_a_cell_that_is_too_long_says_where_it_is_cut():
    cell = load_workbook(io.BytesIO(as_xlsx(["a"], [["x" * 40_000]], "Rows"))).active["A2"]
    assert len(cell.value) == 32_767
    assert "cut here" in cell.value
