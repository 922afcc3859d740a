"""A comparison to keep: a table as CSV or XLSX, or a redline as one HTML file that needs no other."""

from collections import Counter
from collections.abc import Iterator, Sequence
from html import escape
from typing import NamedTuple

from streams.structure.comparison.differences import Difference, Place
from streams.text import spreadsheets
from streams.text.spans import ranges

FORMATS = ("csv", "xlsx", "html")

_COLUMNS = ("old", "new", "change", "notes", "edits", "old_text", "new_text", "old_pages", "new_pages")
_STYLE = """
body { font: 16px/1.55 system-ui, sans-serif; margin: 2rem auto; padding: 0 1rem; max-width: 78rem; color: #1c1c1c }
h1 { font-size: 1.4rem }
table { border-collapse: collapse; width: 100%; table-layout: fixed; margin-top: 1rem }
th, td { border-top: 1px solid #ccc; padding: .6rem .8rem; text-align: left; vertical-align: top }
td { white-space: pre-line; overflow-wrap: anywhere }
th:first-child { width: 9rem }
tbody th, small { font-size: .85rem; font-weight: normal; color: #555 }
small { display: block }
del { background: #ffe0de; color: #8c1610 }
ins { background: #d9f5df; color: #0d5423 }
.reference, .moved { background: #e6ebf5; color: #27406e }
#hide:checked ~ table .same { display: none }
"""
_PAGE = """<!doctype html>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{old} → {new}</title>
<style>{style}</style>
<h1>{old} → {new}</h1>
<p>{summary}</p>{warnings}
<p><del>Removed</del> <ins>Added</ins> <ins class="reference">Only follows a renumbering, a split or a merge</ins></p>
<input type="checkbox" id="hide"> <label for="hide">Hide what has the same words</label>
<table>
<thead><tr><th>Change</th><th>{old}</th><th>{new}</th></tr></thead>
<tbody>
{rows}
</tbody>
</table>
"""


class Heading(NamedTuple):
    old: str
    new: str
    warnings: Sequence[str] = ()


def report(differences: Sequence[Difference], heading: Heading, format: str) -> bytes:
    if format == "html":
        return _redline(differences, heading).encode()
    rows = map(_row, differences)
    if format == "xlsx":
        return spreadsheets.as_xlsx(_COLUMNS, rows, "Comparison")
    return spreadsheets.as_csv(_COLUMNS, rows).encode("utf-8-sig")


def _row(each: Difference) -> list[spreadsheets.Cell]:
    places = (each.old_place, each.new_place)
    edits = [
        f"{edit.new_place.pinpoint or ''} “{edit.removed}” → “{edit.added}”".lstrip()
        for edit in each.edits
        if edit.old_place and edit.new_place
    ]
    return [
        *(place.pinpoint if place else None for place in places),
        *(each.change, ", ".join(each.notes), "\n".join(edits), each.old_text, each.new_text),
        *(ranges(place.page_nums) if place else None for place in places),
    ]


def _redline(differences: Sequence[Difference], heading: Heading) -> str:
    return _PAGE.format(
        old=escape(heading.old),
        new=escape(heading.new),
        style=_STYLE,
        summary=", ".join(f"{n:,} {change}" for change, n in Counter(e.change for e in differences).most_common()),
        warnings="".join(f"<p>{escape(each)}</p>" for each in heading.warnings),
        rows="\n".join(map(_table_row, differences)),
    )


def _table_row(each: Difference) -> str:
    old = _marked(each.old_text, each.old_place, "del", [(edit.old_place, edit.kind) for edit in each.edits])
    new = _marked(each.new_text, each.new_place, "ins", [(edit.new_place, edit.kind) for edit in each.edits])
    return (
        f'<tr class="{"changed" if each.edits else "same"}"><th>{each.change.replace("+", ", ")}'
        f"<small>{', '.join(each.notes)}</small></th><td>{''.join(old)}</td><td>{''.join(new)}</td></tr>"
    )


def _marked(text: str | None, whole: Place | None, tag: str, edits: list[tuple[Place | None, str]]) -> Iterator[str]:
    if text is None or whole is None:
        return
    position = 0
    for place, kind in edits:
        if place and place.start_pos < place.end_pos:
            start, end = place.start_pos - whole.start_pos, place.end_pos - whole.start_pos
            yield f'{escape(text[position:start])}<{tag} class="{kind}">{escape(text[start:end])}</{tag}>'
            position = end
    yield escape(text[position:])
    if whole.page_nums:
        yield f"<small>p. {ranges(whole.page_nums)}</small>"
