import pymupdf
from hypothesis import given, settings
from hypothesis import strategies as st

from streams.reading.conversion.alignment import UNPLACED, align
from streams.reading.conversion.printed import printed_page
from streams.text.body import Body
from streams.text.spans import boxes


def aligned(text, *pages):
    """Each page is its printed lines, 20 points apart from 100 down."""
    with pymupdf.open() as pdf:
        for lines in pages:
            page = pdf.new_page(width=1000, height=1000)
            for at, line in enumerate(lines):
                page.insert_text((100, 100 + 20 * at), line, fontname="cour", fontsize=10)
        return align(Body(text), [printed_page(page) for page in pdf])


def place(body, words):
    """The page, line, first column and width of each box, in Courier's cells."""
    start, lines = body.text.index(words), [line for page in body.pages for line in page.lines]
    return [
        (box.page_num, round(box.y1 * 50 - 5), round((box.x0 * 1000 - 100) / 6), round((box.x1 - box.x0) * 1000 / 6))
        for box in boxes(lines, start, start + len(words))
    ]


def test_words_are_found_past_headers_struck_words_and_notes():
    note = "Rowing boats are exempt."
    body = aligned(
        f"The owner shall pay 900 crowns each year.\n{note}\nThe office keeps a list of licensed ferries on the lake.",
        [
            "The Ferry Act",
            "The owner shall pay 250 900 crowns each year.1",
            "The office keeps a list of li-",
            f"1 {note}",
        ],
        ["The Ferry Act", "censed ferries on the lake.", "2"],
    )
    assert place(body, "900 crowns") == [(1, 1, 24, 10)]
    assert place(body, note) == [(1, 3, 2, 24)]
    assert place(body, "ferries on") == [(2, 1, 7, 10)]
    assert place(body, "The owner") + place(body, "The office") == [(1, 1, 0, 9), (1, 2, 0, 10)]
    assert (body.pages[1].text, body.warnings) == ("ferries on the lake.", [])


def test_a_word_that_is_parted_at_a_lines_end_is_on_both_lines():
    body = aligned(
        "Keep a list of licensed ferries on the lake.", ["Keep a list of li-", "censed ferries on the lake."]
    )
    assert [box[:2] for box in place(body, "licensed")] == [(1, 0), (1, 1)]


def test_text_that_was_not_printed_has_no_box_and_is_named():
    body = aligned(f"Carry a lamp.\n{'merged part ' * 20}\nKeep a log.", ["Carry a lamp."], [], ["Keep a log."])
    assert (place(body, "merged"), place(body, "Keep")) == ([], [(3, 0, 0, 4)])
    assert (body.pages[1].text, body.warnings) == ("", [f"After “Carry a lamp.”: {UNPLACED}"])


LINES = st.lists(st.lists(st.sampled_from(["a", "the", "fee", "10", ".", "|"]), max_size=6).map(" ".join), max_size=4)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(LINES.map("\n".join), st.lists(LINES, min_size=1, max_size=3))
def test_pages_share_out_the_text_and_lines_stay_in_order_within_them(text, pages):
    body, end = aligned(text, *pages), 0
    assert "".join("".join(page.text for page in body.pages).split()) == "".join(text.split())
    for page in body.pages:
        assert end <= page.start_pos and page.text == text[page.start_pos : page.end_pos]
        for line in page.lines:
            assert max(end, page.start_pos) <= line.start_pos < (end := line.end_pos) <= page.end_pos
            assert len(line.edges) == 4 * (line.end_pos - line.start_pos)
