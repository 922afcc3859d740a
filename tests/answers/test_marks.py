import pytest

from streams.answers.marks import Quoted, renumbered


@pytest.mark.parametrize(
    ("text", "quotes", "expected"),
    [
        ("A [4]. B [2].", [("2", 1), ("4", 2)], "A [2]. B [1]."),
        ("A [3]. B [3].", [("3", 1), ("3", 2)], "A [1]. B [2]."),
        ("A and B [3].", [("3", 1), ("3", 2)], "A and B [1][2]."),
        ("A [3]. B [3].", [("3", None), ("3", 1)], "A. B [1]."),
        ("A [1]. B [2].", [("3", 1), ("1", 2)], "A [1]. B [2]."),
        ("甲【2，5】。", [("2", 1), ("5", 1)], "甲[1]。"),
        ("A [9].", [("1", 1)], "A."),
    ],
)
def test_a_mark_leads_to_the_quote_of_its_own_claim(text, quotes, expected):
    assert renumbered(text, [Quoted(*each) for each in quotes]) == expected
