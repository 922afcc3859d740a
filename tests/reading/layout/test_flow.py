import textwrap
from itertools import zip_longest

import pymupdf
import pytest

from tests.support.printing import PROSE, Book

CHINESE = "港口管理机构应当在船舶到港当日登记船名、船长和载货重量，并在次日将登记情况报送所在地的海事管理机构备案。"


def read(*lines, **place):
    made = Book()
    made.sheet().lines(*lines, **place)
    return made.read()


@pytest.mark.parametrize("width", [40, 60, 90])
def test_wrapped_lines_are_one_paragraph(width):
    assert read(*textwrap.wrap(f"{PROSE}.", width), "", "It is so.").paragraphs == [f"{PROSE}.", "It is so."]


@pytest.mark.parametrize("width", [18, 30, 40])
def test_chinese_lines_join_without_a_space(width):
    lines = textwrap.wrap(f"第一条 {CHINESE}", width) + textwrap.wrap(f"第二条 {CHINESE}", width)
    assert read("第一章 总则", *lines).paragraphs == ["第一章 总则", f"第一条 {CHINESE}", f"第二条 {CHINESE}"]


def test_a_reference_that_wraps_to_the_start_of_a_line_stays_in_its_sentence():
    lines = ["4.1 登记", "港口管理机构应当在船舶到港当日登记船名，其中", "4.2的要求适用于全部船舶。", "4.2 备案"]
    assert read(*lines).paragraphs == [lines[0], lines[1] + lines[2], lines[3]]


def test_a_clause_after_a_full_line_that_ends_a_sentence_starts_a_paragraph():
    first, second = f"第一条 {CHINESE[:35]}。", "第二条 本办法自公布之日起施行。"
    assert read(first, second).paragraphs == [first, second]


def test_headings_stand_alone_and_bold_runs_are_marked():
    made = Book()
    sheet = made.sheet().put(72, 100, "Article 1", bold=True).put(72, 115, "The register", bold=True)
    sheet.put(72, 130, "Vessel", bold=True).put(110, 130, "means any boat.")
    found = made.read()
    assert found.paragraphs == ["Article 1", "The register", "Vessel means any boat."]
    assert found.marked("bold") == ["Article 1", "The register", "Vessel"]


def test_a_broken_word_is_whole_again_and_a_compound_keeps_its_hyphen():
    lines = [
        "A long-stay berth is kept for each ves-",
        "sel that has paid the fee for a long-",
        "stay berth or a self-",
        "built one.",
    ]
    assert read(*lines).text == (
        "A long-stay berth is kept for each vessel that has paid the fee for a long-stay berth or a self-built one."
    )


@pytest.mark.parametrize(
    ("end", "start", "joined"),
    [
        ("The master shall report to the har-", "bour office at once.", "the harbour office"),
        ("The master shall report to the", "Harbour Office at once.", "the Harbour Office"),
        ("第四条 船舶到港后，船长认为", "不适当的，有权提出。", "认为不适当"),
        ("The master shall report at once.", "Article 2", "once.\nArticle 2"),
        ("the form, which is set out as a list of fields", "7.4.2 Replies", "fields\n7.4.2"),
        ("the form, which is set out in clause", "7.4.2 of these rules.", "clause 7.4.2"),
        ("第二章 登记", "第五条 船舶应当登记。", "登记\n第五条"),
    ],
)
def test_a_page_break_cuts_neither_word_nor_sentence(end, start, joined):
    made = Book()
    made.sheet().put(72, 740, end).put(290, 800, "- 1 -")
    made.sheet().put(72, 90, start).put(290, 800, "- 2 -")
    found = made.read()
    assert joined in found.text
    assert [box.page_num for box in found.boxes(joined)] == [1, 2]


@pytest.mark.parametrize("count", [2, 3])
@pytest.mark.parametrize("order", ["by column", "across", "backwards"])
def test_columns_are_read_in_order_however_the_file_holds_them(count, order):
    text = f"{PROSE} and then {PROSE.lower()} and again {PROSE.lower()}."
    lines = textwrap.wrap(text, 88 // count)
    depth = -(-len(lines) // count)
    columns = [
        [(60 + 490 / count * column, 130 + 14 * row, line) for row, line in enumerate(lines[column * depth :][:depth])]
        for column in range(count)
    ]
    written = {"by column": columns, "across": zip_longest(*columns), "backwards": columns[::-1]}[order]
    made = Book()
    sheet = made.sheet().put(150, 90, "A Title That Runs Across All of the Columns", 15)
    for place in (place for group in written for place in group if place):
        sheet.put(*place, size=10)
    sheet.put(60, 500, f"{PROSE[:95]}.", 10)
    assert made.read().paragraphs == ["A Title That Runs Across All of the Columns", text, f"{PROSE[:95]}."]


def test_a_line_that_reaches_into_the_gutter_does_not_fuse_the_columns():
    lines = textwrap.wrap(f"{PROSE} and {PROSE.lower()}.", 36)
    made = Book()
    edge = 60 + max(pymupdf.get_text_length(line, fontsize=11) for line in lines[:6])
    made.sheet().lines(*lines[:6], x=60).lines(*lines[6:], x=edge + 4)
    assert made.read().text == " ".join(lines)


def test_short_headings_of_like_length_are_no_wrapped_paragraph():
    lines = [
        "Contents",
        "Article 1 Aim 2",
        "Article 2 Fees 3",
        "Article 1 Aim",
        "Dams are public.",
        "2.1 Seals",
        "Seals hold.",
    ]
    assert read(*lines).paragraphs == lines


def test_numbers_that_hang_in_the_margin_stay_with_their_paragraphs():
    made = Book()
    sheet = made.sheet()
    for number in range(1, 6):
        sheet.put(60, 40 + 60 * number, f"{number}.").wrapped(f"{PROSE}.", 80, x=110, y=40 + 60 * number)
    assert made.read().paragraphs == [f"{number}. {PROSE}." for number in range(1, 6)]


def test_a_footnote_does_not_cut_the_sentence_that_goes_on_overleaf():
    made = Book()
    sheet = made.sheet().put(72, 600, "Fees are due on arrival.").wrapped(PROSE, y=640)
    sheet.put(72, 750, "1 See the table of fees.", 8)
    made.sheet().put(72, 100, "unless it has left.")
    assert made.read().paragraphs == [
        "Fees are due on arrival.",
        "1 See the table of fees.",
        f"{PROSE} unless it has left.",
    ]


def test_a_figure_at_the_top_of_a_page_does_not_cut_it_either():
    made = Book()
    made.sheet().wrapped(PROSE, y=700)
    made.sheet().put(200, 300, "Figure 2: The berths.", 9).lines("unless it has left.", "", "Fees are due.", y=340)
    assert made.read().paragraphs == [f"{PROSE} unless it has left.", "Figure 2: The berths.", "Fees are due."]


def test_a_side_note_stands_before_its_section():
    made = Book()
    sheet = made.sheet()
    for number, note in enumerate([("Short", "title."), ("Duty to", "register.")], 1):
        sheet.wrapped(f"{number}. {PROSE}.", 75, x=130, y=100 * number).lines(
            *note, x=50, y=100 * number, size=8, pitch=9
        )
    assert made.read().paragraphs == ["Short title.", f"1. {PROSE}.", "Duty to register.", f"2. {PROSE}."]


def test_line_numbers_stay_out():
    text = f"{PROSE} and {PROSE.lower()} and {PROSE.lower()}."
    lines = textwrap.wrap(text, 50)
    made = Book()
    made.sheet().lines(*map(str, range(1, len(lines) + 1)), x=60).lines(*lines, x=100)
    assert made.read().text == text


def test_a_text_that_breaks_no_words_keeps_the_hyphen_at_a_lines_end():
    made = Book()
    for _ in range(2):
        made.sheet().wrapped(f"{PROSE} and " * 22 + "so on.", pitch=12, y=140)
    made.sheet().lines(f"{PROSE[:80]} harbour-", "side inns are shut.")
    assert "harbour-side" in made.read().text
