import pytest
from hypothesis import given
from hypothesis import strategies as st

from streams.structure.clause_ids import canonical, id_at, mentions, spellings
from streams.text.numerals import chinese, roman, value_of


@pytest.mark.parametrize(
    ("written", "cited"),
    [
        ("第19条", "第十九条"),
        ("第 １９ 條", "第十九条"),
        ("第一〇二条", "第一百零二条"),
        ("第两百条", "第二百条"),
        ("第一百二十条 之一", "第一百二十条之一"),
        ("第12-1條", "第十二条之一"),
        ("第7.9 条", "第7.9条"),
        ("art. 17", "Article 17"),
        ("ARTICLE IV", "Article IV"),
        ("Article 6bis", "Article 6 bis"),
        ("SEC. 12A.", "Section 12A"),
        ("§164.502", "§ 164.502"),
        ("§ 52.212-4", "§ 52.212-4"),
        ("§1.401(a)(4)–12", "§ 1.401(a)(4)-12"),
        ("ARTICLE SEVENTEEN", "Article 17"),
        ("Article Sixty-one", "Article 61"),
        ("Section Forty Two", "Section 42"),
        ("6．4．1", "6.4.1"),
        ("第十十条", None),
        ("artist 3", None),
        ("Article 5 of the Act", None),
        ("", None),
    ],
)
def test_an_id_has_one_cited_form(written, cited):
    assert canonical(written) == cited


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("劳动合同法第19条和第二十条之一", ["第十九条", "第二十条之一"]),
        ("GDPR Art. 17(1)规定, §164.502(a) and 6.4.1的要求", ["Article 17", "§ 164.502", "6.4.1"]),
        ("Articles 13, 14(2) and 15", ["Article 13", "Article 14", "Article 15"]),
        ("Articles 12-14", ["Article 12", "Article 14"]),
        ("Article 13, 14 days later", ["Article 13"]),
        (
            "Articles Nine and Ten, § 1.61(a)-2(b), Section 5(a)-7",
            ["Article 9", "Article 10", "§ 1.61(a)-2", "Section 5"],
        ),
        ("§ 164.502(a)-164.504", ["§ 164.502", "164.504"]),
        ("In this Article one party, Section Tenants and Article One Hundred", []),
        ("Regulation 2016/679 on the arts, in 12 parts", []),
    ],
)
def test_mentions(text, expected):
    assert [mention.id.text for mention in mentions(text)] == expected


def test_a_clause_may_be_held_under_another_spelling():
    assert {"§ 5", "5"} < {*spellings(id_at("section 5").id)}
    assert "Article IV" in spellings(id_at("Article 4").id)


@given(st.integers(1, 9999))
def test_numerals_read_back(number):
    assert value_of(chinese(number)) == value_of(roman(number)) == number


@pytest.mark.parametrize(
    ("number", "written"), [(10, "十"), (110, "一百一十"), (1010, "一千零一十"), (1001, "一千零一")]
)
def test_chinese_numerals(number, written):
    assert chinese(number) == written


FRAGMENTS = [
    "第",
    "条",
    "之",
    "十",
    "零",
    "一",
    "千",
    "Article",
    "Articles",
    "ſec",
    "§",
    " ",
    ".",
    "-",
    "1",
    "９",
    "٣",
    "²",
    "IV",
    "Twenty",
    "six",
    "(a)",
    "a",
]


@given(st.lists(st.sampled_from(FRAGMENTS) | st.characters(codec="utf-8"), max_size=30).map("".join))
def test_any_text_gives_ordered_mentions_whose_ids_read_back(text):
    position = 0
    for mention in mentions(text):
        assert position <= mention.start_pos < mention.end_pos <= len(text)
        assert canonical(mention.id.text) == mention.id.text
        position = mention.end_pos
