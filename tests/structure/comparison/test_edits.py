import pytest
from hypothesis import given
from hypothesis import strategies as st

from streams.structure.comparison.edits import edits
from streams.structure.comparison.words import wording, words


def changed(old, new):
    found = edits(old, words(old), new, words(new))
    return [(old[edit.old_start : edit.old_end], new[edit.new_start : edit.new_end]) for edit in found]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("shall be kept\nfor six months", "shall be  kept for\r\nsix\u00a0months"),
        ("the infor-\nmation is non-\nbinding", "the information is non-binding"),
        ("the “data” of the ﬁrm’s staff – all", 'the "data" of the firm\'s staff - all'),
        ("（一）处３０日，以下。", "(一) 处 30 日,以下。"),
        ("处三\n十日以下拘\n留", "处三十日以下拘留"),
        ("第\u2f00款的\u2f08员", "第一款的人员"),
        ("**Note** a re\u00adfund\n- in cash", "Note a refund\n• in cash"),
        ('1\\. <span class="term">Fees</span> apply', "1. Fees apply"),
        ("10 000 euros in 20\n08", "10000 euros in 2008"),
        ("cafe\u0301", "caf\u00e9"),
    ],
)
def test_how_words_are_set_is_no_change(old, new):
    assert changed(old, new) == changed(new, old) == []


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("It shall apply.", "It shall not apply.", ("", "not")),
        ("用人单位得解除", "用人单位不得解除", ("", "不")),
        ("处五十万元罚款", "处五百万元罚款", ("五十万", "五百万")),
        ("within 1.5 days", "within 15 days", ("1.5", "15")),
        ("up to 1,000 euros", "up to 1.000 euros", ("1,000", "1.000")),
        ("of 10² units", "of 102 units", ("10²", "102")),
        ("rows 1 5 apply", "rows 15 apply", ("1 5", "15")),
        ("at 5 degrees", "at -5 degrees", ("", "-")),
        ("is 2*3 metres", "is 23 metres", ("2*3", "23")),
        ("保护竞争，提高效率，制定本法。", "保护竞争，鼓励创新，提高效率，制定本法。", ("", "鼓励创新，")),
        ("pay all of the fare back", "pay half the price back", ("all of", "half")),
    ],
)
def test_a_changed_word_number_or_negation_is_an_edit(old, new, expected):
    assert changed(old, new)[0] == expected


PIECES = st.lists(
    st.sampled_from([*"不得应当的三十，。（）", " not ", " shall ", " the ", " 30 ", " fare ", "\n", "; "])
)


@given(st.lists(st.tuples(PIECES, PIECES, PIECES), max_size=5))
def test_applying_the_edits_to_the_old_words_gives_the_new(stretches):
    old = "".join("".join(same + removed) for same, removed, _ in stretches)
    new = "".join("".join(same + added) for same, _, added in stretches)
    made, position = [], 0
    for edit in edits(old, words(old), new, words(new)):
        assert position <= edit.old_start <= edit.old_end
        made += [old[position : edit.old_start], new[edit.new_start : edit.new_end]]
        position = edit.old_end
    assert "".join(key for part in [*made, old[position:]] for key in words(part).keys) == "".join(words(new).keys)


@given(st.text(max_size=60), st.text(max_size=60))
def test_any_two_texts_give_edits_that_lie_in_them_and_differ(old, new):
    for removed, added in changed(old, new):
        assert wording(removed) != wording(added)
    assert changed(old, old) == []
