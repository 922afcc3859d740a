"""What a reader sees on a page, where the file holds something else."""

import pymupdf
import pytest

from streams.reading.pdf.edits import LONE_TICK, MANY_STROKES
from streams.reading.pdf.strokes import MOST_STROKES
from tests.support.printing import PROSE, Book, Reading

FONT = pymupdf.Font("helv")
BEFORE, AFTER = "The owner shall pay ", " crowns a day."
START = 72 + FONT.text_length(BEFORE, 11)
WHITE = (1, 1, 1)


def line(*parts, y=200):
    """Each part is its text, or its text and how to print it. Gives the book and its page."""
    made = Book()
    sheet, x = made.sheet(), 72
    for part in parts:
        text, style = (part, {}) if isinstance(part, str) else part
        style = {"size": 11, "rise": 0} | style
        sheet.put(x, y - style.pop("rise"), text, **style)
        x += FONT.text_length(text, style["size"])
    return made, sheet.page


def place(page, words):
    return page.search_for(words)[0]


def read(made, **options):
    reading = made.read(**options)
    return reading.text, reading.pages[0].warning


@pytest.mark.parametrize("how", ["line", "bar", "annotation"])
@pytest.mark.parametrize("rotation", [0, 90])
def test_struck_words_stay_out(how, rotation):
    made, page = line(f"{BEFORE}250 900{AFTER}")
    box = place(page, "250")
    if how == "line":
        page.draw_line((box.x0, 196.5), (box.x1, 196.5), width=0.6)
    elif how == "bar":
        page.draw_rect((box.x0, 196.2, box.x1, 197), fill=(1, 0, 0), color=None)
    else:
        page.add_strikeout_annot(box)
    page.set_rotation(rotation)
    assert read(made) == (f"{BEFORE}900{AFTER}", "Struck-out text was left out.")


def test_a_sentence_goes_on_past_lines_that_are_struck_whole():
    made = Book()
    sheet = made.sheet().lines("The owner shall", PROSE[:80], PROSE[80:160], "Keep a lamp.", y=200)
    for y in (215, 230):
        sheet.page.draw_line(
            (72, y - 3.5), (72 + FONT.text_length(PROSE[:80] if y == 215 else PROSE[80:160], 11), y - 3.5)
        )
    assert made.read().text == "The owner shall Keep a lamp."


@pytest.mark.parametrize(("x0", "x1", "y"), [(START, START + 18, 201.3), (40, 560, 196.5), (START, START + 18, 190)])
def test_an_underline_or_a_rule_is_no_strike(x0, x1, y):
    made, page = line(f"{BEFORE}250{AFTER}")
    page.draw_line((x0, y), (x1, y), width=0.6)
    assert read(made) == (f"{BEFORE}250{AFTER}", None)


@pytest.mark.parametrize(
    ("base", "small", "rise", "written"),
    [
        ("10", "3", 4, "10³"),
        ("10", "-6", 4, "10⁻⁶"),
        ("CO", "2", -2, "CO₂"),
        ("2", "1.5", 4, "2^(1.5)"),
        ("1", "st", 4, "1st"),
    ],
)
def test_raised_and_lowered_text_is_spelt_so(base, small, rise, written):
    made, _ = line(BEFORE + base, (small, {"size": 7, "rise": rise}), AFTER)
    assert read(made) == (BEFORE + written + AFTER, None)


def test_a_note_mark_that_the_file_holds_apart_is_raised_too():
    made = Book()
    end = START + FONT.text_length("$500", 11)
    made.sheet().put(72, 200, f"{BEFORE}$500").put(end + 4, 200, AFTER).put(72, 400, "So be it.").put(end, 196, "1", 7)
    assert made.read().paragraphs[0] == f"{BEFORE}$500¹{AFTER}"


@pytest.mark.parametrize(("whole", "written"), [("", "2/3"), ("1", "1 2/3")])
def test_a_stacked_fraction_keeps_its_bar(whole, written):
    made = Book()
    x = START + FONT.text_length(whole, 11)
    sheet = made.sheet().put(72, 200, BEFORE + whole).put(x, 195.5, "2", 8).put(x, 204, "3", 8).put(x + 5, 200, AFTER)
    sheet.page.draw_line((x, 197), (x + 4.6, 197), width=0.4)
    assert read(made) == (BEFORE + written + AFTER, None)


def test_a_letter_of_the_symbol_font_is_its_sign():
    made, page = line("At most 10")
    page.insert_text((130, 200), "m", fontname="symb")
    page.insert_text((136.4, 200), "g of lead.")
    (font,) = (each[0] for each in page.get_fonts() if each[3] == "Symbol")
    latin = made.document.get_new_xref()
    made.document.update_object(latin, "<<>>")
    made.document.update_stream(latin, b"begincmap 1 begincodespacerange <00> <ff> endcodespacerange "
                                b"1 beginbfchar <6d> <006d> endbfchar endcmap")  # fmt: skip
    made.document.xref_set_key(font, "ToUnicode", f"{latin} 0 R")
    assert made.read().text == "At most 10 μg of lead."


@pytest.mark.parametrize("style", [{"render_mode": 3}, {"color": WHITE}, {"opacity": 0}])
def test_letters_that_do_not_show_stay_out(style):
    made, _ = line("Sec. 1.", ("AA", style), "The owner shall ", ("not", style), " pay.")
    assert read(made) == ("Sec. 1. The owner shall pay.", "Hidden text was left out.")


def test_white_on_a_dark_ground_and_highlighted_words_stay():
    made = Book()
    sheet = made.sheet()
    sheet.page.draw_rect((60, 185, 400, 208), fill=(0, 0, 0.3))
    sheet.put(72, 200, "Fees will follow.", color=WHITE).put(72, 240, "Will all pay?")
    sheet.page.add_highlight_annot(place(sheet.page, "all pay"))
    assert read(made, dpi=36) == ("Fees will follow.\nWill all pay?", None)


def test_an_amount_that_is_covered_and_typed_over_gives_way():
    made, page = line(f"{BEFORE}8000{AFTER}")
    page.draw_rect(place(page, "8000"), fill=WHITE, color=None)
    page.insert_text((START, 200), "3500")
    assert read(made) == (f"{BEFORE}3500{AFTER}", "Hidden text was left out.")


@pytest.mark.parametrize("how", ["over", "under", "picture", "annotation"])
def test_blacked_out_words_leave_a_bar(how):
    made, page = line(f"{BEFORE}nine hundred{AFTER}")
    box = place(page, "nine hundred")
    if how == "picture":
        page.insert_image(box, pixmap=pymupdf.Pixmap(pymupdf.csGRAY, 2, 2, bytes(4), False), keep_proportion=False)
    elif how == "annotation":
        mark = page.add_rect_annot(box)
        mark.set_colors(stroke=(0, 0, 0), fill=(0, 0, 0))
        mark.update()
    else:
        page.draw_rect(box, fill=(0, 0, 0), color=None, overlay=how == "over")
    assert read(made) == (f"{BEFORE}█{AFTER}", "Blacked-out text was left out, and stands as █.")


def test_a_typed_comment_stays_out():
    made, page = line("Carry a lamp.")
    page.add_freetext_annot((150, 190, 400, 210), "Not for rowing boats?")
    assert read(made) == ("Carry a lamp.", "Comments were left out.")


def field(page, kind, rect, value):
    widget = pymupdf.Widget()
    widget.field_type, widget.field_name, widget.rect, widget.field_value = kind, str(rect), pymupdf.Rect(rect), value
    widget.text_fontsize = 11
    page.add_widget(widget)


@pytest.mark.parametrize("how", ["field", "drawn"])
def test_tick_boxes_show_the_choice(how):
    made = Book()
    page = made.sheet().put(72, 200, "Paid:").put(125, 200, "monthly").put(195, 200, "yearly").page
    for x, is_ticked in ((110, False), (180, True)):
        if how == "field":
            field(page, pymupdf.PDF_WIDGET_TYPE_CHECKBOX, (x, 191, x + 10, 201), is_ticked)
        else:
            page.draw_rect((x, 191, x + 10, 201), width=0.6)
    if how == "drawn":
        page.draw_polyline([(182, 196), (184.5, 199), (188, 193)])
    assert read(made) == ("Paid: ☐ monthly ☒ yearly", None)


def test_a_tick_field_that_stands_alone_is_named():
    made, page = line("Tick below to agree.")
    field(page, pymupdf.PDF_WIDGET_TYPE_CHECKBOX, (72, 300, 82, 310), True)
    assert read(made) == ("Tick below to agree.", LONE_TICK)


def test_a_page_with_too_many_strokes_to_tell_a_strike_says_so():
    made, page = line("The fee is 40 crowns.")
    drawing = page.new_shape()
    for at in range(MOST_STROKES + 1):
        drawing.draw_rect((x := 72 + at % 50 * 8, y := 300 + at // 50 * 5, x + 4, y + 0.5))
        drawing.finish(fill=(0, 0, 0), width=0)
    drawing.commit()
    assert read(made) == ("The fee is 40 crowns.", MANY_STROKES)


def test_a_fields_value_stands_in_its_blank():
    made, page = line(f"{BEFORE}__________{AFTER}")
    field(page, pymupdf.PDF_WIDGET_TYPE_TEXT, (START, 189, START + 60, 204), "4,350")
    assert made.read().text == f"{BEFORE}4,350{AFTER}"


def test_attached_files_are_named():
    made, page = line("See the files.")
    made.document.embfile_add("0", b"text", filename="rules.pdf")
    page.add_file_annot((300, 300), b"text", "fees.csv")
    warning = made.read().pages[0].warning
    assert "“rules.pdf” was not read" in warning
    assert "“fees.csv” was not read" in warning


def test_vertical_chinese_is_read_down_and_from_the_right():
    columns = ["第一條 渡船應備救生衣及照明燈具，並於每日開", "航前檢查船體。", "第二條 本規則自發布日施行。"]
    made = Book()
    sheet = made.sheet(height=450)
    for across, column in enumerate(columns):
        for down, char in enumerate(column):
            if char != " ":
                sheet.put(480 - 26 * across, 80 + 14 * down, char, 14)
    reading = made.read()
    assert reading.paragraphs == [columns[0] + columns[1], columns[2]]
    (box,) = reading.boxes("本規則")
    assert (box.x0 * 595, box.y0 * 450, box.y1 * 450) == pytest.approx((428, 124, 166), abs=4)


def test_text_that_one_parser_drops_is_read_and_drawn_by_the_other():
    made = Book()
    page = made.sheet().page
    page.insert_text((72, 72), "x")
    words = b"[(The) 0 Tc -278 (owner) 0 Tc -278 (shall) 0 Tc -278 (pay.)] TJ"
    made.document.update_stream(page.get_contents()[0], b"BT 0.8 0 0 rg /helv 11 Tf 72 600 Td " + words + b" ET")
    reading = Reading(made.pdf(), dpi=150)
    assert (reading.text, reading.pages[0].warning) == ("The owner shall pay.", None)
    reading.assert_boxed_in_red("The owner shall pay.")


def test_a_paragraph_that_is_only_a_picture_is_read_or_named():
    pasted = "Article 2 The owner shall carry a lamp after dark."
    _, source = line(pasted, y=260)
    made, strip = Book(), pymupdf.Rect(60, 245, 400, 270)
    sheet = made.sheet().wrapped(f"Article 1 {PROSE}.", y=200).wrapped(f"Article 3 {PROSE}.", y=290)
    sheet.page.insert_image(strip, pixmap=source.get_pixmap(dpi=200, clip=strip))
    assert made.read().paragraphs[1] == pasted
    assert made.read(ocr="never").pages[0].warning == "some text is only a picture, and was not read"


def test_a_range_that_wraps_at_its_hyphen_is_whole():
    made = Book()
    made.sheet().lines(f"{PROSE[:70]} within 10-", "15 days.")
    assert made.read().text.endswith("within 10-15 days.")


def test_a_page_that_ocr_read_does_not_claim_to_have_left_struck_words_out():
    made, page = line(f"{BEFORE}250 900{AFTER}")
    page.add_strikeout_annot(place(page, "250"))
    assert read(made, ocr="always")[1].startswith("Some text is struck out, and OCR may have read it")
