"""Times the refusal of two small files that unpack to far more than a machine holds, with a good file behind them.

python -m benchmarks.limits
"""

import io
import json
import sys
import tempfile
import zipfile
from pathlib import Path

import docx
import xlsxwriter

from benchmarks.measure import measure


def _workbook(path: Path) -> None:
    """30,000 cells that share one string of 32 KB."""
    with xlsxwriter.Workbook(path) as workbook:
        sheet, text = workbook.add_worksheet(), "word " * 6500
        for row in range(3000):
            sheet.write_row(row, 0, [text] * 10)


def _word_file(path: Path) -> None:
    """200 MB of empty paragraphs."""
    docx.Document().save(empty := io.BytesIO())
    with zipfile.ZipFile(empty) as old, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"<w:body>", b"<w:body>" + b"<w:p/>" * 33_400_000))


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        files = [Path(name, each) for each in ("shared.xlsx", "empty.docx", "next.txt")]
        _workbook(files[0])
        _word_file(files[1])
        files[2].write_text("Every ferry shall carry a lamp.")
        command = [sys.executable, "-m", "pagetrail", "ingest", *files, "--flow", "search-only", "--json"]
        cost = measure(command, Path(name, "home"), ends_with=1)
    for status in map(json.loads, cost.output.splitlines()):
        print(status["doc_name"], status["state"], status["error"] or "")
    print(cost)


if __name__ == "__main__":
    main()
