import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.rules import duties, register, stated

LISTS = {
    "If asked, the keeper shall:\n(a) count the boxes;\n(b) where it is dark, light a lamp.": [
        "the keeper | must | count the boxes | if: If asked",
        "the keeper | must | light a lamp | if: If asked | if: where it is dark",
    ],
    "The following acts shall be prohibited:\n(a) smoking; this prohibition shall not apply outside;\n"
    "(b) eating, except at noon.": [
        "- | must_not | The following acts shall be prohibited > smoking"
        " | not if: this prohibition shall not apply outside",
        "- | must_not | The following acts shall be prohibited > eating | not if: except at noon",
    ],
    "The keeper shall erase it where one of the following applies:\n(a) it is wrong;\n(b) it is old.": [
        "The keeper | must | erase it | if: where one of the following applies: (a) it is wrong; (b) it is old"
    ],
    "The keeper must tell the owner, except if:\n(a) he is away; or\n(b) he knows.": [
        "The keeper | must | tell the owner | not if: except if: (a) he is away; or (b) he knows"
    ],
    "The keeper shall:\n(a) mend it; or\n(b) replace it.": ["The keeper | must | (a) mend it; or (b) replace it"],
    "The keeper is permitted to lend maps to:\n(a) a school, if:\n(i) it asks; and\n(ii) it pays;\n(b) a court.": [
        "The keeper | may | lend maps to > a school | if: if: (i) it asks; and (ii) it pays",
        "The keeper | may | lend maps to > a court",
    ],
    "A keeper—\n(a) may not smoke; and\n(b) must lock up.": [
        "A keeper | must_not | smoke",
        "A keeper | must | lock up",
    ],
    "Where—\n(a) a box is lost; and\n(b) its owner asks,\n\nthe keeper shall search.": [
        "the keeper | must | search | if: Where— (a) a box is lost; and (b) its owner asks"
    ],
    "The keeper shall:\n\ncount the boxes;\n\nlock up.\nIt is late.": [
        "The keeper | must | count the boxes",
        "The keeper | must | lock up",
    ],
    "读者不得有下列行为：\n（一）涂改档案；\n（二）拍照，但经同意的除外。": [
        "读者 | must_not | 有下列行为 > 涂改档案",
        "读者 | must_not | 有下列行为 > 拍照 | not if: 但经同意的除外",
    ],
    "读者有下列情形之一的，保管人应当拒绝借阅：\n（一）逾期未还的；\n（二）涂改档案的。": [
        "保管人 | must | 拒绝借阅 | if: 读者有下列情形之一的 | if: （一）逾期未还的； （二）涂改档案的"
    ],
}


def law(*texts):
    texts = [*texts, *["It is short."] * (3 - len(texts))]
    if texts[0].isascii() or "—" in texts[0]:
        return "\n\n".join(f"Article {number}\n{text}" for number, text in enumerate(texts, 1))
    return "\n".join(f"第{number}条 {text}" for number, text in zip("一二三四", texts, strict=False))


@pytest.mark.parametrize("in_a_law", [False, True])
@pytest.mark.parametrize(("text", "expected"), LISTS.items())
def test_a_lead_in_governs_its_list(text, expected, in_a_law):
    assert duties(law(text) if in_a_law else text) == expected


def test_each_item_has_its_own_pinpoint_and_span():
    text = law("1. The keeper shall:\n(a) count;\n(b) lock up.\n2. A reader may look.")
    found = [(each.pinpoint, text[each.start_pos : each.end_pos]) for each in register(text).duties]
    assert found == [
        ("Article 1(1)(a)", "count"),
        ("Article 1(1)(b)", "lock up"),
        ("Article 1(2)", "A reader may look"),
    ]


def test_a_list_goes_on_past_the_end_of_a_chunk():
    items = "".join(f"\n({letter}) dust the shelves of room {letter};" for letter in "abcdefgh")
    found = stated(law(f"If it is dry, the keeper shall:{items}"), "shall", chunk_size=120, chunk_overlap=0)
    assert found == [("keeper", f"dust the shelves of room {each} [condition: If it is dry]") for each in "abcdefgh"]


def test_recitals_give_no_duties():
    recitals = "".join(f"({number}) The keeper shall be careful with box {number}.\n" for number in (1, 2, 3))
    text = f"Whereas:\n{recitals}HAVE ADOPTED THIS REGULATION:\n\n{law('The keeper shall sign.')}"
    assert duties(text) == ["The keeper | must | sign"]


@pytest.mark.parametrize(
    "text",
    [
        "A keeper must not, and must ensure that men do not, sell a map unless it:\n(a) is old; and\n(b) is torn.",
        "Where a map:\n(a) is old; or\n(b) is torn,\nthe keeper must not, and must ensure that men do not, sell it.",
    ],
)
def test_a_modal_with_no_action_of_its_own_does_not_cost_the_register(text):
    [duty] = register(f"Article 1\n{text}").duties
    assert duty.action.text.startswith("ensure that men do not")


def test_words_that_close_a_list_and_give_no_duty_are_listed():
    listed = "Article 1\nWhere a keeper:\n(a) counts boxes; or\n(b) lights a lamp,\n"
    assert [each.sentence.text for each in register(f"{listed}this Act shall apply.").unread] == [
        "this Act shall apply"
    ]
    assert register(f"{listed}the keeper shall sign.").unread == []


PIECES = [
    *"（）()，。；：:;,.— \n\n\t*\u00ad",
    *[
        "保管人",
        "应当",
        "不得",
        "可以",
        "禁止",
        "除",
        "外",
        "的",
        "但",
        "由",
        "并",
        "下列",
        "三日内",
        "（一）",
        "第一条 ",
        "除外",
    ],
    *["The keeper", " shall ", " may ", " not", " if ", "unless ", " it ", " and ", " or ", "be told by ", "which "],
    *["\n(a) ", "\n(b) ", "\n(i) ", "within 3 days", " of ", "\nArticle 1\n", "\nArticle 2\n", "the following", "No "],
    *[" shall not apply", "provided that ", "is prohibited", "However, ", "sign"],
]


@given(st.lists(st.sampled_from(PIECES), max_size=50).map("".join))
def test_every_part_of_any_duty_is_the_text_s_own_words(text):
    found = register(text)
    for duty in found.duties:
        due = [words for each in duty.deadlines for words in (each.words, each.event)]
        for words in filter(None, (duty.party, duty.modal, duty.action, *duty.conditions, *duty.exceptions, *due)):
            assert words.text == text[words.start_pos : words.end_pos] != ""
    assert all(each.sentence.text == text[each.sentence.start_pos : each.sentence.end_pos] for each in found.unread)
