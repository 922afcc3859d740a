import pymupdf
import pytest

from tests.support.printing import PROSE, Book

NAMES = ["first", "second", "third", "fourth", "fifth"]


def book(count, dress):
    made = Book()
    for index in range(count):
        sheet = made.sheet().lines(f"This is the {NAMES[index]} rule of the harbour.", "Nothing else applies to it.")
        dress(sheet, index + 1)
    return made


def bare(count):
    return book(count, lambda *_: None).read().text


@pytest.mark.parametrize("count", [1, 2, 5])
@pytest.mark.parametrize("form", ["{}", "- {} -", "—{}—", "Page {} of 9", "第{}页，共9页", "第 {} 页", "{} / 9"])
def test_a_page_number_leaves_the_text_and_becomes_the_label(count, form):
    read = book(count, lambda sheet, number: sheet.put(280, 800, form.format(number + 3))).read()
    assert read.text == bare(count)
    assert [page.label for page in read.pages] == [str(number + 4) for number in range(count)]


@pytest.mark.parametrize("count", [1, 2, 3])
def test_small_print_in_the_margins_goes_even_in_a_short_document(count):
    def dress(sheet, number):
        sheet.put(72, 40, "Harbour Office Handbook", 8).put(72, 810, f"Internal use only | Page {number}", 8)

    assert book(count, dress).read().text == bare(count)


@pytest.mark.parametrize("header", ["Harbour Office Handbook", "港务管理办法", "Confidential. Do not copy."])
@pytest.mark.parametrize("count", [2, 5])
def test_a_header_in_the_bodys_own_font_goes_when_it_repeats(header, count):
    assert book(count, lambda sheet, _: sheet.put(72, 50, header)).read().text == bare(count)


def test_headers_that_alternate_and_carry_the_page_number_go():
    def dress(sheet, number):
        sheet.put(72 if number % 2 else 500, 65, str(number + 40)).put(220, 65, f"THE {NAMES[number - 1]} PART")

    read = book(5, dress).read()
    assert read.text == bare(5)
    assert read.pages[1].label == "42"


def test_the_files_own_labels_come_first():
    made = book(3, lambda sheet, number: sheet.put(280, 800, str(number)))
    made.document.set_page_labels([{"startpage": 0, "style": "r"}, {"startpage": 2, "style": "D", "prefix": "A-"}])
    assert [page.label for page in made.read().pages] == ["i", "ii", "A-1"]


@pytest.mark.parametrize("y", [30, 72, 400, 815])
@pytest.mark.parametrize("line", ["Closed on Sundays", "7", "Page 1"])
def test_a_one_line_document_keeps_its_line(line, y):
    made = Book()
    made.sheet().put(72, y, line)
    assert made.read().text == line


@pytest.mark.parametrize("y", [40, 72, 100])
def test_identical_pages_keep_all_their_text(y):
    made = Book()
    for _ in range(4):
        made.sheet().lines("Notice to masters", "Boats keep to the left.", "Ferries go first.", y=y)
    assert made.read().paragraphs == ["Notice to masters", "Boats keep to the left.", "Ferries go first."] * 4


@pytest.mark.parametrize("heading", ["Article {}", "第{}条", "Section {}", "§ {}", "{}. Duties", "Invoice 100{}"])
@pytest.mark.parametrize("y", [50, 72])
def test_a_numbered_heading_at_the_top_of_every_page_stays(heading, y):
    read = book(5, lambda sheet, number: sheet.put(72, y, heading.format(number), bold=heading.isascii())).read()
    assert read.paragraphs[::3] == [heading.format(number) for number in range(1, 6)]


@pytest.mark.parametrize("y", [50, 72])
def test_a_sentence_that_opens_two_pages_stays(y):
    made = Book()
    for first, name in zip(
        ["Fees are due on arrival.", "Lights are shown.", "Fees are due on arrival."], NAMES, strict=False
    ):
        made.sheet().put(72, y, first).put(72, y + 40, f"So says the {name} rule.")
    assert made.read().text.count("Fees are due on arrival.") == 2


def test_pages_of_one_numbered_line_each_keep_it():
    made = Book()
    for number in range(1, 5):
        made.sheet().put(72, 72, f"Text of page {number}").put(290, 800, str(number))
    assert [page.text for page in made.read().pages] == [f"Text of page {number}" for number in range(1, 5)]


def test_a_title_and_a_closing_date_are_no_furniture():
    made = Book()
    made.sheet().put(200, 50, "Harbour Rules", 16).wrapped(f"{PROSE}.").put(280, 780, "2021")
    assert made.read().paragraphs == ["Harbour Rules", f"{PROSE}.", "2021"]


@pytest.mark.parametrize(
    "style", [{"angle": 45}, {"angle": -30, "opacity": 0.3}, {"opacity": 0.2}, {"color": (0.85, 0.85, 0.85)}]
)
@pytest.mark.parametrize("count", [1, 3])
def test_a_watermark_stays_out(style, count):
    assert book(count, lambda sheet, _: sheet.put(150, 420, "DRAFT COPY", 48, **style)).read().text == bare(count)


def test_a_stamp_up_the_side_stays_out_but_a_charts_axis_is_text():
    read = book(1, lambda sheet, _: sheet.put(30, 500, "Received 3 May", angle=90).put(200, 500, "Tonnes", angle=90))
    assert read.read().text == f"{bare(1)}\nTonnes"


def test_white_text_on_a_dark_band_is_text():
    made = Book()
    sheet = made.sheet().wrapped(f"{PROSE}.")
    sheet.page.draw_rect(pymupdf.Rect(0, 380, 595, 440), fill=(0, 0, 0.4))
    sheet.put(100, 420, "Tides", 30, color=(1, 1, 1))
    assert made.read().paragraphs[-1] == "Tides"


def full_pages(dress, top=100):
    """Four pages of 25 lines, each line with words of its own."""
    made = Book()
    for number in range(1, 5):
        lines = [f"Berth {number * 37 + line} lies {NAMES[line % 5]} from the harbour wall." for line in range(25)]
        dress(made.sheet().lines(*lines, y=top), number)
    return made.read().text


@pytest.mark.parametrize("top", [100, 220])
@pytest.mark.parametrize("mark", ["L 119/{}", "135 STAT. {}", "§ 11.{}5"])
def test_a_header_goes_whose_other_end_changes_from_page_to_page(mark, top):
    def dress(sheet, number):
        sheet.put(72, top - 30, "Harbour Gazette").put(450, top - 30, mark.format(number))

    assert full_pages(dress, top) == full_pages(lambda *_: None, top)


def test_all_that_stands_above_the_rule_under_a_header_goes():
    def dress(sheet, number):
        sheet.put(72, 70, f"Part {number // 2} {NAMES[number // 2]} duties").put(72, 110, f"Section {number**2}")
        sheet.page.draw_line((72, 116), (520, 116))

    assert full_pages(dress, 140) == full_pages(lambda *_: None, 140)


def test_an_underlined_heading_below_the_header_stays():
    def dress(sheet, number):
        sheet.put(72, 40, "Harbour Gazette", 8).put(72, 110, f"Article {number}", bold=True)
        sheet.page.draw_line((72, 116), (520, 116))

    text = full_pages(dress, 140)
    assert text.count("Article") == 4
    assert "Gazette" not in text


def test_a_header_goes_that_is_no_further_from_the_body_than_its_lines_are_from_each_other():
    assert full_pages(lambda sheet, _: sheet.put(72, 85, "Harbour Gazette")) == full_pages(lambda *_: None)


def test_a_header_goes_that_names_a_chapter_of_one_page():
    def dress(sheet, number):
        sheet.put(72, 70, "Chapter 1 Berths" if number < 4 else "Chapter 2 Dues")

    assert full_pages(dress) == full_pages(lambda *_: None)


def test_the_title_goes_from_the_top_of_the_second_and_last_page():
    made = Book()
    made.sheet().put(200, 110, "Harbour Rules", 16).wrapped(f"{PROSE}.", y=150)
    made.sheet().put(72, 70, "Harbour Rules").put(72, 110, "Nothing else applies.")
    assert made.read().paragraphs == ["Harbour Rules", f"{PROSE}.", "Nothing else applies."]
