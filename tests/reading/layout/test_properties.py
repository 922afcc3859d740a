import struct
from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from streams.reading.assembly import assemble
from streams.reading.layout import compose
from streams.reading.layout.printed import Frame, Piece, PrintedPage, Rect
from streams.records import Page
from streams.text.spans import UNIT

FRAME = Frame(600, 800)
TEXTS = [
    *("the keeper of the harbour shall", "Article 5", "第五条", "船舶应当登记。", "ves-", "-", "\u00ad", "12", "1.5"),
    *("(a)", "•", "Page 3", "Figure 1: Berths", "It is so.", "1 See below.", "سفينة", "x"),
]


def piece(text, x, y, size, bold):
    step = size / 2
    edges = [min(UNIT, int((x + step * (index + side)) / 600 * UNIT)) for index in range(len(text)) for side in (0, 1)]
    packed = struct.pack(f"<{len(edges)}H", *edges)
    return Piece(text, packed, bytes([bold]) * len(text), x, y, x + step * len(text), y + size, size)


def pages(lowest, highest):
    places = st.tuples(st.sampled_from([40, 60, 150, 230, 320, 400]), st.sampled_from(range(lowest, highest, 13)))
    looks = st.tuples(st.sampled_from(TEXTS), st.sampled_from([8, 10, 10, 10, 14]), st.booleans())
    pieces = st.dictionaries(places, looks, max_size=30).map(
        lambda found: [piece(text, x, y, size, bold) for (x, y), (text, size, bold) in found.items()]
    )
    level = [Rect(35, y, 500, y) for y in range(lowest - 2, lowest + 120, 26)]
    upright = [Rect(x, lowest - 2, x, lowest + 102) for x in (35, 145, 300, 500)]
    return st.lists(st.tuples(pieces, st.sets(st.sampled_from(level + upright))), min_size=1, max_size=3)


def body_of(drawn):
    printed = [
        PrintedPage(Page(page_num=n), FRAME, pieces, sorted(rules)) for n, (pieces, rules) in enumerate(drawn, 1)
    ]
    composed = compose(printed)
    return assemble(composed)


def letters(text):
    return Counter(filter(str.isalnum, text))


@settings(max_examples=150)
@given(pages(300, 420) | pages(520, 640))
def test_between_the_margins_nothing_is_lost_or_doubled(drawn):
    assert letters(body_of(drawn).text) == letters("".join(each.text for pieces, _ in drawn for each in pieces))


@settings(max_examples=150)
@given(pages(20, 160) | pages(660, 790))
def test_every_character_but_the_separators_has_its_place(drawn):
    body, position = body_of(drawn), 0
    for line in (line for page in body.pages for line in page.lines):
        assert position <= line.start_pos <= line.end_pos
        assert not body.text[position : line.start_pos].strip(" |\n")
        assert len(line.edges) >= 4 * (line.end_pos - line.start_pos)
        position = line.end_pos
    assert not body.text[position:].strip(" |")
    assert all(page.text == body.text[page.start_pos : page.end_pos] for page in body.pages)
