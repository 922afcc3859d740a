"""Times the refusal of two small files that unpack to far more than a machine holds, with a good file behind them.
Then measures the memory that `get` takes for a file of 300 MB, and how long 50 MB on one line hold up the process.

python -m benchmarks.limits
"""

import asyncio
import io
import json
import tempfile
import time
import zipfile
from pathlib import Path

import docx
import xlsxwriter

import pagetrail
from benchmarks.measure import PAGETRAIL, measure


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


def download(folder: Path) -> None:
    """The Word file is large by a part that nothing reads."""
    for name, size in (("small", 1), ("large", 300 * 10**6)):
        document = docx.Document()
        document.add_paragraph("Every ferry shall carry a lamp.")
        document.save(str(file := folder / f"{name}.docx"))
        with zipfile.ZipFile(file, "a") as archive:
            archive.writestr("word/media/film.bin", bytes(size))
        measure(["env", "PAGETRAIL_CONVERSION__ENABLED=false", *PAGETRAIL, "ingest", file, "--id", name], folder)
        print(f"get, {name}:", measure(["sh", "-c", '"$@" > /dev/null', "sh", *PAGETRAIL, "get", name], folder))


def refusals() -> None:
    with tempfile.TemporaryDirectory() as name:
        files = [Path(name, each) for each in ("shared.xlsx", "empty.docx", "next.txt")]
        _workbook(files[0])
        _word_file(files[1])
        files[2].write_text("Every ferry shall carry a lamp.")
        command = [*PAGETRAIL, "ingest", *files, "--flow", "search-only", "--json"]
        cost = measure(command, Path(name, "home"), ends_with=1)
    for status in map(json.loads, cost.output.splitlines()):
        print(status["doc_name"], status["state"], status["error"] or "")
    print(cost)


async def one_line(folder: Path) -> None:
    """Until its first chunk has given its facts. From then on it is many chunks like any others."""
    (file := folder / "line.txt").write_text("The keeper of the record " * 2_000_000)
    async with pagetrail.open_async(folder / "home") as library, library.serving():
        document, began, longest = await library.collection().add(file, wait=False), time.monotonic(), 0.0
        while not (document.finished or document.progress.get("extracted")):
            before = time.monotonic()
            await asyncio.sleep(0.2)
            document = await document.refresh()
            longest = max(longest, time.monotonic() - before - 0.2)
    print(f"one line: {document.state} after {time.monotonic() - began:.0f} s, never held up for over {longest:.1f} s")


if __name__ == "__main__":
    refusals()
    with tempfile.TemporaryDirectory() as scratch:
        download(Path(scratch))
        asyncio.run(one_line(Path(scratch)))
