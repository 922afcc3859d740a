import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.comments import Comment
from openpyxl.styles import Font, PatternFill
from openpyxl.utils.datetime import CALENDAR_WINDOWS_1900 as EPOCH

from benchmarks.accuracy import body_of
from streams.errors import BadInput
from streams.reading.notices import COMMENTS, HIDDEN, STRUCK
from streams.reading.office.objects import A
from streams.reading.office.sheets import workbook
from streams.reading.office.sheets.cells import UNSAVED, S
from streams.reading.office.sheets.number_formats import BUILT_IN, shown_number
from streams.settings import Limits
from tests.support.office import relations, saved, zipped


def sheet_of(*rows):
    sheet = openpyxl.Workbook().active
    for row in rows:
        sheet.append(row)
    return sheet


def book_of(rows, shared, parts):
    namespaces = f'xmlns="{S[1:-1]}" xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"'
    return zipped(
        {
            "_rels/.rels": relations({"officeDocument": "xl/book.xml"}),
            "xl/_rels/book.xml.rels": relations({"worksheet": "one.xml", "sharedStrings": "strings.xml"}),
            "xl/book.xml": f'<workbook {namespaces}><sheets><sheet name="A" r:id="worksheet"/></sheets></workbook>',
            "xl/one.xml": f"<worksheet {namespaces}><sheetData>{rows}</sheetData></worksheet>",
            "xl/strings.xml": f"<sst {namespaces}><si><t>{shared}</t></si></sst>",
            **parts,
        }
    )


def read(sheet):
    body = body_of("a.xlsx", saved(sheet.parent))
    return body.text.removeprefix("Sheet\n"), body.warnings


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (4.1, "0.00", "4.10"),
        (2.675, "0.00", "2.68"),
        (50, '0"万元"', "50万元"),
        (1234.5, "[$€-407] #,##0.00", "€ 1,234.50"),
        (-1234, "#,##0_);[Red](#,##0)", "(1,234)"),
        (-5, "$0", "-$5"),
        (-0.001, "0.0", "0.0"),
        (0, BUILT_IN[44], "$-"),
        (0.075, "0.0%", "7.5%"),
        (2_500_000, '0.0,,"m"', "2.5m"),
        (123456, r'0\.0,"万"', "12.3万"),
        (5551234, "000-0000", "555-1234"),
        (0.5, "#.##", ".5"),
        (0.00012345, "0.00E+00", "1.23E-04"),
        (1.5, "# ?/?", "1 1/2"),
        (2 / 3, "# ??/??", "2/3"),
        (7, 'General" days"', "7 days"),
        (1, '[=1]"yes";"no"', "yes"),
        (47911.5, "d/m/yy h:mm", "2031-03-04 12:00"),
        (47911, "mmm-yy", "2031-03"),
        (47911, BUILT_IN[31], "2031-03-04"),
        (1.5, "[h]:mm", "36:00"),
        (7, ";;;", ""),
    ],
)
def test_a_number_reads_as_its_format_shows_it(value, code, shown):
    assert shown_number(value, code, EPOCH) == shown


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.floats(allow_nan=False, allow_infinity=False), st.text('0#?.,%/;"\\[]<=1E+ymdhs@ ', max_size=12))
def test_no_number_format_costs_the_workbook_or_invents_a_line(value, code):
    assert "\n" not in shown_number(value, code, EPOCH)


def test_a_merged_cell_stands_in_each_of_its_rows():
    sheet = sheet_of(["Fines"], [], ["offence", "fine"], ["No lamp", 200], ["No log"], ["No bell", 5])
    sheet.merge_cells("A1:B2")
    sheet.merge_cells("B4:B5")
    assert read(sheet) == ("Fines\noffence | fine\nNo lamp | 200\nNo log | 200\nNo bell | 5", [])


def test_what_is_hidden_or_missing_is_named_by_its_place():
    sheet = sheet_of(["item", "old", "fee"], ["Raft", 1, 2], ["Barge", 3, "=B3*2"], ["Launch", 5, 6])
    sheet.row_dimensions[2].hidden = sheet.column_dimensions["B"].hidden = True
    sheet["A4"].comment = Comment("Too low?", "Ann")
    (draft := sheet.parent.create_sheet("Draft")).append(["Raft", 9])
    draft.sheet_state = "veryHidden"
    assert read(sheet) == (
        "item | fee\nBarge\nLaunch | 6",
        [
            f"Sheet “Sheet”, cell C3: {UNSAVED}",
            f"Sheet “Sheet”, row 2; sheet “Sheet”, column B; sheet “Draft”: {HIDDEN}",
            f"Sheet “Sheet”, cell A4: {COMMENTS}",
        ],
    )


def test_a_cells_fonts_count():
    germs = CellRichText("10", TextBlock(InlineFont(vertAlign="superscript"), "4"))
    sheet = sheet_of([germs, CellRichText(TextBlock(InlineFont(strike=True), "40"), "65"), "m", "seen", "unseen", 40])
    sheet["C1"].font, sheet["F1"].font = Font(name="Symbol"), Font(strike=True)
    sheet["D1"].font = sheet["E1"].font = Font(color="FFFFFF")
    sheet["D1"].fill = PatternFill("solid", "000080")
    assert read(sheet) == (
        "10⁴ | 65 | μ | seen",
        [f"Sheet “Sheet”, cell B1; sheet “Sheet”, cell F1: {STRUCK}", f"Sheet “Sheet”, cell E1: {HIDDEN}"],
    )


def test_tiny_letters_stay_out():
    sheet = sheet_of(["seen", "unseen"])
    sheet["B1"].font = Font(size=1)
    assert read(sheet) == ("seen", [f"Sheet “Sheet”, cell B1: {HIDDEN}"])


def test_a_hidden_text_box_stays_out():
    shapes = "".join(
        f'<sp><nvSpPr><cNvPr hidden="{hidden}"/></nvSpPr><txBody><a:p><a:r><a:t>{text}</a:t></a:r></a:p></txBody></sp>'
        for hidden, text in enumerate(("seen", "unseen"))
    )
    parts = {
        "xl/_rels/one.xml.rels": relations({"drawing": "drawing.xml"}),
        "xl/drawing.xml": f'<wsDr xmlns:a="{A[1:-1]}">{shapes}</wsDr>',
    }
    body = workbook.read(book_of("", "", parts), Limits())
    assert (body.text, body.warnings) == ("seen", [f"Sheet “A”: {HIDDEN}"])


def test_a_shared_string_counts_each_time_that_it_is_used():
    content = book_of('<row><c t="s"><v>0</v></c></row>' * 200, "x" * 1000, {})
    assert workbook.read(content, Limits()).text.count("x") == 200_000
    with pytest.raises(BadInput, match=r"more than 100,000 characters of text \(limits.text_characters\)"):
        workbook.read(content, Limits(text_characters=100_000))
