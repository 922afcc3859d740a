"""Tables as text, with commas, semicolons, tabs or bars between the cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from streams.errors import BadInput
from streams.reading import plain
from streams.reading.draft import Draft
from streams.reading.options import DEFAULT, Options
from streams.settings import Limits
from streams.text.body import Body

_SAMPLE = 32_768


def read(content: bytes | Path, limits: Limits, options: Options = DEFAULT) -> Body:
    decoded = plain.read(content, limits, options)
    text = re.sub(r"\Asep=.\n", "", decoded.text)  # Excel's hint is no row.
    csv.field_size_limit(max(len(text), _SAMPLE))
    draft = Draft(limits)
    draft.table(_rows(text, max("\t;,|", key=lambda delimiter: _evenness(text, delimiter))))
    return replace(draft.body(), warnings=decoded.warnings)


def _evenness(text: str, delimiter: str) -> tuple[int, int]:
    """How many rows agree on a width of two or more, and that width. csv.Sniffer gives up on a title row."""
    widths = Counter(len(row) for row in csv.reader(io.StringIO(text[:_SAMPLE]), delimiter=delimiter))
    return max(((count, width) for width, count in widths.items() if width > 1), default=(0, 0))


def _rows(text: str, delimiter: str) -> Iterator[list[str]]:
    # The last line, which is empty, stays a row of its own unless an open quote swallows it.
    reader = csv.reader([*io.StringIO(text), "\n"], delimiter=delimiter, skipinitialspace=True)
    row, first_line, next_line = [], 1, 1
    for row in reader:
        first_line, next_line = next_line, reader.line_num + 1
        yield row
    if row:
        raise BadInput(f"The quote that opens in the row on line {first_line} is never closed. Add the closing one.")
