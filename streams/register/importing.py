"""Takes in the edits that were made in an exported register. Only a cell that was changed there counts."""

import asyncio
from collections.abc import Sequence

from msgspec import Struct

from streams.documents.view import View
from streams.errors import Conflict, NotFound, UsageError
from streams.register import keys, sheets
from streams.register.duty import fields
from streams.register.entries import CORRECTIONS, Entry
from streams.register.reviewing import FIELDS, LISTS, Register, checked
from streams.structure.comparison.words import wording
from streams.text.spreadsheets import is_cut

_YES_OR_NO = {
    **dict.fromkeys(("yes", "y", "true", "1", "是"), True),
    **dict.fromkeys(("no", "n", "false", "0", "否"), False),
}


class RowProblem(Struct):
    row: int
    """As the spreadsheet numbers it."""
    message: str


class Imported(Struct, kw_only=True):
    changed: int = 0
    added: int = 0
    unchanged: int = 0
    problems: list[RowProblem] = []
    """Nothing of these rows was saved."""


def _given(field: str, text: str) -> str | bool | Sequence[str]:
    if field == "applies":
        return _YES_OR_NO.get(text.lower(), text)
    return text.splitlines() if field in LISTS else text


def _revision(row: dict[str, str], entry: Entry) -> int:
    """Without the column, the sheet is taken for up to date."""
    written = row.get("revision", "").removesuffix(".0")
    if written and not (written.isascii() and written.isdigit() and len(written) < 10):
        raise UsageError("The revision was changed. Leave that column as it was exported.")
    return int(written) if written else len(entry.review.history) if entry.review else 0


def _edited(row: dict[str, str], entry: Entry, revision: int) -> dict[str, str]:
    """The cells that differ from what the row held when it was exported."""
    exported = fields(entry.duty) | (entry.review.values(revision) if entry.review else {})

    def is_as_exported(field: str, text: str) -> bool:
        before = sheets.cell(exported.get(field))
        if field == "state":
            return text.lower() in (before or "unreviewed", before, "obsolete")
        if field in CORRECTIONS:
            return [*map(wording, text.splitlines())] == [*map(wording, before.splitlines())] or (
                field not in LISTS and wording(text) == wording(before)
            )
        return text.split() == before.split()

    cells = {field: row[field] for field in FIELDS if field in row and not is_cut(row[field])}
    return {field: text for field, text in cells.items() if not is_as_exported(field, text)}


async def take_in(view: View, data: bytes, by: str | None) -> Imported:
    """A row with no duty_id adds a duty, from its doc_id and quote. Taking a sheet in twice changes nothing more."""
    report, registers = Imported(), dict[str, Register]()
    for number, row in (await asyncio.to_thread(sheets.read, data)).items():
        try:
            doc_id, key = keys.split_id(row["duty_id"]) if row.get("duty_id") else (row.get("doc_id", ""), "")
            if not (key or (doc_id and row.get("quote"))):
                raise UsageError("A row needs its duty_id, or a doc_id and a quote to add a duty.")
            register = registers[doc_id] = registers.get(doc_id) or await Register.of(view, doc_id)
            if key:
                revision = _revision(row, entry := register.entry(key))
                values = checked({name: _given(name, text) for name, text in _edited(row, entry, revision).items()})
                is_changed = bool(values) and await register.change(key, values, by, revision)
                report.changed += is_changed
            else:
                values = checked({field: _given(field, row[field]) for field in FIELDS if row.get(field)})
                # If the row was taken in before, it knows of no change but the one that added the duty.
                _, is_changed = await register.add(row["quote"], values, by, revision=1)
                report.added += is_changed
            report.unchanged += not is_changed
        except (UsageError, NotFound, Conflict) as error:
            report.problems.append(RowProblem(number, str(error)))
    return report
