"""A manifest: a CSV with a `file` column, and one column for each thing to be entered about those files."""

import csv
import io
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from streams import notices
from streams.documents.changes import Change, typed
from streams.documents.feeds import origin_of
from streams.errors import BadInput, UsageError
from streams.reading import plain

LARGEST = 64 * 1024**2
_DELIMITERS = ",;\t|"
_FIELDS = ("title", "work", "effective", "until")


def _rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    """From the header on, with their line numbers. A title may stand above it."""
    try:
        if path.stat().st_size > LARGEST:
            raise UsageError(f"The manifest {path} is larger than {LARGEST // 1024**2} MiB.")
        text = plain.decode(path.read_bytes()).text
        for delimiter in _DELIMITERS:
            reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
            rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader]
            for at, (_, row) in enumerate(rows[:20]):
                if "file" in map(str.lower, row) and len(row) > 1:
                    return (each for each in rows[at:] if any(each[1]))
    except OSError as error:
        raise UsageError(f"Cannot read the manifest {path}: {error.strerror}.") from None
    except (csv.Error, BadInput) as error:
        raise UsageError(f"The manifest {path} is not CSV: {str(error).rstrip('.')}.") from None
    raise UsageError(f"The manifest {path} needs a header with a column `file`, and one column for each key.")


def _change(cells: dict[str, str]) -> Change:
    """An empty cell leaves its key as it is."""
    given: dict[str, Any] = {"attributes": {}}
    for key, cell in cells.items():
        if key in _FIELDS:
            given[key] = cell
        elif key in ("alias", "aliases"):
            given["aliases"] = [each for each in cell.replace("；", ";").split(";") if each.strip()]
        else:  # A spreadsheet writes TRUE and FALSE.
            given["attributes"][key] = typed(cell.lower() if cell in ("TRUE", "FALSE") else " ".join(cell.split()))
    return Change.of(**given)


def _read(path: Path) -> Iterator[tuple[str, str, Change]]:
    """Each row's place, for messages, its file and its change."""
    (_, header), *rows = _rows(path)
    keys = [key.lower() if key.lower() in ("file", "alias", "aliases", *_FIELDS) else key for key in header]
    if twice := [key for key, count in Counter(keys).items() if key and count > 1]:
        raise UsageError(f"The manifest {path} has two columns {twice[0]!r}.")
    for line, row in rows:
        place = f"{path}, line {line}"
        if any(cell for at, cell in enumerate(row) if at >= len(keys) or not keys[at]):
            raise UsageError(f"{place}: a value stands in a column without a name.")
        cells = {key: cell for key, cell in zip(keys, row, strict=False) if cell}
        if not (file := cells.pop("file", "")):
            raise UsageError(f"{place}: the row names no file.")
        try:
            yield place, file.replace("\\", "/"), _change(cells)
        except UsageError as error:
            raise UsageError(f"{place}: {error}") from None


def _plain(name: str) -> str:
    return unicodedata.normalize("NFC", name)


def read_manifest(path: Path, origins: Iterable[str]) -> dict[str, Change]:
    """By origin. A row names its file by a path from the manifest's folder, or by any ending that fits only one."""
    by_name: dict[str, dict[str, str]] = {}
    for origin in origins:
        plain = _plain(unquote(origin) if origin.startswith("file:") else origin)
        by_name.setdefault(plain.rpartition("/")[2], {})[plain] = origin
    changes: dict[str, Change] = {}
    for place, file, change in _read(path):
        named = by_name.get(_plain(file).rpartition("/")[2], {})
        beside, ending = _plain(unquote(origin_of(path.parent / file))), _plain(file).removeprefix("./")
        fits = [beside] if beside in named else [each for each in named if f"/{each}".endswith(f"/{ending}")]
        if len(fits) > 1:
            raise UsageError(f"{place}: {file} fits {len(fits)} files. Give its folder too.")
        if not fits:
            notices.warning(f"{place}: {file} is not among the files.")
        elif changes.setdefault(named[fits[0]], change) != change:
            raise UsageError(f"{place}: {file} has another row already.")
    return changes
