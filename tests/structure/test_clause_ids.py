import pytest
from hypothesis import given
from hypothesis import strategies as st

from streams.structure.clause_ids import canonical, id_at, spellings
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
        ("Art. 17(1)规定", "Article 17"),
        ("6.4.1的要求", "6.4.1"),
        ("§ 1.61(a)-2(b)", "§ 1.61(a)-2"),
        ("Section 5(a)-7", "Section 5"),
        ("§ 164.502(a)-164.504", "§ 164.502"),
        *[
            (text, None)
            for text in ("Article one party", "Section Tenants", "Article One Hundred", "Regulation 2016/679")
        ],
    ],
)
def test_an_id_ends_where_other_words_begin(text, expected):
    assert ((found := id_at(text)) and found.id.text) == expected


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
def test_any_id_in_any_text_reads_back(text):
    for mention in filter(None, (id_at(text, position) for position in range(len(text)))):
        assert mention.start_pos < mention.end_pos <= len(text)
        assert canonical(mention.id.text) == mention.id.text
