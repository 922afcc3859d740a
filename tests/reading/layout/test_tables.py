import pymupdf
import pytest

from tests.support.printing import PROSE, Book

HEADER = ["Berth", "Vessel", "Master", "Tonnes"]
ROWS = [[f"B{number}", f"Northern Star {number}", "A. Reed", str(number * 35)] for number in range(1, 61)]
XS = [60, 130, 300, 420, 520]


def joined(rows):
    return [" | ".join(row).replace("\n", " ") for row in rows]


@pytest.mark.parametrize("rules", ["grid", "level", None])
@pytest.mark.parametrize("repeated", [True, False])
def test_sixty_rows_over_two_pages_stay_whole_under_their_header(rules, repeated):
    made = Book()
    made.sheet().table([HEADER, *ROWS[:33]], XS, y=45, rules=rules).put(290, 810, "1")
    made.sheet().table([HEADER] * repeated + ROWS[33:], XS, y=45, rules=rules).put(290, 810, "2")
    read = made.read()
    assert read.marked("table_header") == joined([HEADER] * (1 + repeated))
    assert read.marked("table_row") == joined(ROWS)
    assert [{box.page_num for box in read.boxes(row)} for row in joined(ROWS)] == [{1}] * 33 + [{2}] * 27


@pytest.mark.parametrize("rules", ["grid", None])
def test_a_last_row_alone_on_its_page_is_still_a_row(rules):
    made = Book()
    made.sheet().table([HEADER, *ROWS[:5]], XS, y=600, rules=rules)
    made.sheet().table(ROWS[5:6], XS, rules=rules)
    assert made.read().marked("table_row") == joined(ROWS[:6])


@pytest.mark.parametrize("rules", ["grid", "level"])
def test_wrapped_and_empty_cells_keep_their_row_and_column(rules):
    rows = [ROWS[0], ["B2", "Pride of the\nWestern Isles", "A. Reed", "70"], ["B3", "Tern", "", "12"], ROWS[3]]
    made = Book()
    made.sheet().wrapped(f"{PROSE}.").table([HEADER, *rows], XS, y=160, rules=rules).put(72, 320, "So it stands.")
    assert made.read().paragraphs == [f"{PROSE}.", *joined([HEADER, *rows]), "So it stands."]


def test_cells_drawn_as_rectangles_are_a_table():
    rows = [["名称", "说明"], ["泊位", "船舶停靠的位置"], ["锚地", "船舶等候的水域"]]
    made = Book()
    sheet = made.sheet().table(rows, [60, 160, 400], rules=None)
    for top in (100, 120, 140):
        sheet.page.draw_rect(pymupdf.Rect(60, top, 160, top + 20))
        sheet.page.draw_rect(pymupdf.Rect(160, top, 400, top + 20))
    read = made.read()
    assert (read.marked("table_header"), read.marked("table_row")) == (joined(rows[:1]), joined(rows[1:]))


def test_rules_drawn_as_one_path_are_a_table():
    rows = [["Term", "Meaning"], ["Berth", "Where a vessel\nis moored"], ["Master", "Who commands it"]]
    made = Book()
    path = made.sheet().table(rows, [60, 160, 400], rules=None).page.new_shape()
    for y in (100, 120, 151, 171):
        path.draw_line((60, y), (400, y))
    for x in (60, 160, 400):
        path.draw_line((x, 100), (x, 171))
    path.finish(closePath=False, width=2)
    path.commit()
    assert made.read().paragraphs == joined(rows)


def test_a_header_of_two_tiers_is_one_header():
    made = Book()
    sheet = made.sheet().table([["Berth", "Depth", ""], ["", "low", "high"], ["B1", "4", "7"]], XS[:4], rules=None)
    for x0, y0, x1, y1 in [
        (60, 100, 130, 140),
        (130, 100, 420, 120),
        (130, 120, 300, 160),
        (60, 140, 420, 160),
        (300, 120, 420, 140),
    ]:
        sheet.page.draw_rect(pymupdf.Rect(x0, y0, x1, y1))
    assert made.read().paragraphs == ["Berth | Depth low | high", "B1 | 4 | 7"]


@pytest.mark.parametrize("number", ["3", "4.1", "Article 3"])
def test_the_heading_after_a_table_is_not_its_last_row(number):
    rows = [[f"HB {code}", "Rules for the marking of berths"] for code in range(101, 106)]
    made = Book()
    made.sheet().table([*rows, [number, "Terms"]], [60, 130, 400], rules=None)
    assert made.read().paragraphs == [*joined(rows), f"{number} Terms"]


def test_a_frame_around_text_and_a_list_of_clauses_are_no_tables():
    made = Book()
    sheet = made.sheet().wrapped(f"{PROSE}.")
    sheet.page.draw_rect(pymupdf.Rect(50, 50, 545, 790))
    sheet.table([[f"Article {number}", "Duties of the master", "3"] for number in range(1, 6)], XS, y=200, rules=None)
    read = made.read()
    assert read.paragraphs[:2] == [f"{PROSE}.", "Article 1 Duties of the master 3"]
    assert not read.marked("table_row")


def test_rules_under_the_rows_keep_tall_centred_cells_in_their_rows():
    rows = [[str(number), "Tern", f"Must moor at\nberth {number} and\nPay The Dues", "Yes"] for number in range(1, 5)]
    made = Book()
    sheet = made.sheet()
    for index, row in enumerate([HEADER, *rows]):
        middle = 100 + 46 * index
        for x, cell in zip(XS, row, strict=False):
            sheet.lines(*cell.splitlines(), x=x + 4, y=middle + 3 - 6 * cell.count("\n"), pitch=12, size=9)
        y = middle + (23 if index else 10)
        sheet.page.draw_line((XS[0], y), (XS[-1], y))
    read = made.read()
    assert read.marked("table_header") == joined([HEADER])
    assert read.marked("table_row") == joined(rows)


def test_a_cell_that_spans_rows_stands_in_each_of_them():
    made = Book()
    rows = [["Vessel", "Limit"], ["Barge", "40 tonnes"], ["Launch", ""], ["Raft", ""]]
    page = made.sheet().table(rows, (72, 200, 330), y=200, rules=None).page
    for y, right in ((200, 330), (220, 330), (240, 200), (260, 330), (280, 330)):
        page.draw_line((72, y), (right, y))
    for x in (72, 200, 330):
        page.draw_line((x, 200), (x, 280))
    assert made.read().paragraphs[1:] == ["Barge | 40 tonnes", "Launch | 40 tonnes", "Raft |"]
