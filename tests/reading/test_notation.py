import pytest

from streams.reading.notation import fraction, lowered, raised
from streams.reading.notices import STRUCK, Notices
from streams.reading.symbol_fonts import shown


@pytest.mark.parametrize(
    ("text", "written"),
    [("3", "³"), ("-12 ", "⁻¹² "), ("1,2", "¹,²"), ("1.5", "^(1.5)"), ("x", "^x"), ("st", "st"), ("[4]", "[4]")],
)
def test_raised_text_never_joins_the_number_before_it(text, written):
    assert raised(text) == written


def test_indexes_and_fractions():
    assert [lowered("2"), lowered("max"), lowered("*")] == ["₂", "_(max)", "*"]
    assert [fraction("2", "3"), fraction("1", "2", before="1"), fraction("a+b", "2")] == ["2/3", " 1/2", "(a+b)/2"]


def test_a_symbol_font_gives_the_signs_that_it_draws():
    assert shown("m \uf0a3 ³ ´ W ¥ Ö ò", "Symbol") == "μ ≤ ≥ × Ω ∞ √ ∫"
    assert shown("\uf0fe\uf0a8\uf078\uf0e0\uf0f0", "ABCDEF+Wingdings-Regular") == "☑☐☒→⇨"
    assert shown("R£", "Wingdings 2") + shown("4", "ZaDb") == "☑☐✔"
    assert shown("mg", "Segoe UI Symbol") == "mg"


def test_many_places_make_one_warning():
    notices = Notices()
    for row in (1, 1, 2, 3, 4, 5, 6, 7):
        notices.add(STRUCK, f"row {row}")
    assert notices.warnings() == ["Row 1; row 2; row 3; row 4; row 5; and 2 more: Struck-out text was left out."]
