import textwrap

import pytest

from tests.support.printing import PROSE, Book

FRENCH = (
    "Le gardien du port inscrit chaque navire au registre le jour de son arrivée et note le nom de son capitaine "
    "ainsi que le poids de sa cargaison et le poste qui lui fut donné pour la nuit"
)
CHINESE = "港口管理人应当在船舶抵达当日将其载入登记簿，并且记明船长的姓名、货物的重量以及当夜停靠的泊位"


def test_sections_with_hanging_numbers_are_no_table():
    made = Book()
    sheet = made.sheet()
    for number in (1, 2):
        y = 100 + 70 * number
        sheet.put(72, y, str(number), bold=True).put(130, y, "Duty to keep a register", bold=True)
        sheet.lines("(1)", "(2)", x=95, y=y + 20).lines("The keeper must write.", "It is kept.", x=130, y=y + 20)
    assert made.read().paragraphs[:3] == ["1 Duty to keep a register", "(1) The keeper must write.", "(2) It is kept."]


def test_an_item_after_a_dash_starts_a_paragraph():
    made = Book()
    lines = textwrap.wrap(PROSE, 75)
    made.sheet().lines(*lines[:2], f"{lines[1]}—", "(a) the berth, or")
    assert made.read().paragraphs[-1] == "(a) the berth, or"


def test_a_bills_short_last_page_loses_its_line_numbers_too():
    made = Book()
    for lines in (textwrap.wrap(" and ".join([PROSE.lower()] * 3) + ".", 50), ["SEC. 2. REPEAL.", "The Act is gone."]):
        made.sheet().lines(*map(str, range(1, len(lines) + 1)), x=60, pitch=24).lines(*lines, x=100, pitch=24)
    assert made.read().pages[1].text == "SEC. 2. REPEAL.\nThe Act is gone."


def test_numbered_paragraphs_keep_their_numbers():
    made = Book()
    sheet = made.sheet()
    for number in range(1, 14):
        sheet.put(60, 100 + 48 * number, str(number)).wrapped(f"{PROSE}.", 80, x=100, y=100 + 48 * number)
    assert made.read().paragraphs == [f"{number} {PROSE}." for number in range(1, 14)]


def test_a_ruled_header_of_many_small_lines_stays_out():
    made = Book()
    for number, word in enumerate(("Lamps", "Bells", "Horns")):
        sheet = made.sheet().lines("Harbour Act", "PART 1", word, f"Care of {word}", f"Section {7 * number + 2}",
                                   y=40, pitch=7, size=6)  # fmt: skip
        for x in (72, 290):
            sheet.page.draw_line((x, 73), (x + 218, 73))
        sheet.wrapped(f"{PROSE} at berth {word}.", y=95)
    assert made.read().paragraphs == [f"{PROSE} at berth {word}." for word in ("Lamps", "Bells", "Horns")]


def test_an_annexs_small_heading_at_the_very_top_is_no_header():
    made = Book()
    made.sheet().wrapped(f"{PROSE}.")
    made.sheet().put(280, 45, "ANNEX I", size=8.5).wrapped(f"{PROSE} again.")
    assert made.read().paragraphs[1] == "ANNEX I"


def test_a_rule_across_the_page_parts_two_sets_of_columns():
    made = Book()
    sheet = made.sheet()
    for y, names in ((100, "AB"), (300, "CD")):
        for x, name in zip((60, 310), names, strict=True):
            sheet.wrapped(f"{name} {PROSE}.", 42, x=x, y=y)
    sheet.page.draw_line((60, 250), (540, 250))
    assert [paragraph[0] for paragraph in made.read().paragraphs] == [*"ABCD"]


@pytest.mark.parametrize(("word", "other", "width"), [("Art. {} ", FRENCH, 42), ("第{}条 ", CHINESE, 19)])
def test_side_by_side_languages_are_read_clause_by_clause_over_a_page_break(word, other, width):
    clauses = [(f"Article {n} {PROSE}.", f"{word.format(n)}{other}.") for n in (1, 2, 3)]
    rows = []
    for left, right in clauses:
        sides = [textwrap.wrap(left, 42), textwrap.wrap(right, width)]
        rows += [[side[at] if at < len(side) else "" for side in sides] for at in range(len(sides[0]) + 1)]
    made, cut = Book(), len(rows) // 3 + 2
    for part in (rows[:cut], rows[cut:]):
        sheet = made.sheet()
        for x, lines in zip((60, 310), zip(*part, strict=True), strict=True):
            sheet.lines(*lines, x=x, y=200)
    reading = made.read()
    assert reading.paragraphs == [text for pair in clauses for text in pair]
    assert [box.page_num for box in reading.boxes(clauses[1][0])] == [1, 1, 2, 2, 2, 2]
