import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from streams.flows import Chunker
from streams.structure.analysis import analyse
from streams.structure.citations.locating import Locator
from streams.structure.citations.names import Fit, cited_keys, known_as, own_names
from streams.structure.citations.typed import parse
from streams.text.body import Body
from tests.support.laws import act, tiao


def cites(text):
    """Each target as "law: pinpoint", with a "!" if the document lacks it."""
    found = analyse(Body(text), Chunker())
    pinpoints = {each.provision_id: each.pinpoint for each in (*found.provisions, *found.divisions)}
    return [
        pinpoints.get(each.target_id)
        or (f"{each.law}: {each.address.pinpoint if each.address else ''}" if each.law else f"!{each.address.pinpoint}")
        for each in found.references
    ]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("Article 1 or 3", ["Article 1", "Article 3"]),
        ("Articles 1 to 3", ["Article 1", "Article 2", "Article 3"]),
        ("Article 1(1) and (3)", ["Article 1(1)", "Article 1(3)"]),
        ("points (a) to (c) of Article 1(1)", ["Article 1(1)(a)", "Article 1(1)(b)", "Article 1(1)(c)"]),
        ("Article 1(1), first subparagraph, point (b)", ["Article 1(1)(b)"]),
        ("paragraph 1 of this Article", ["Article 2(1)"]),
        ("point (b) of paragraph 1", ["Article 2(1)(b)"]),
        ("Article 1, and paragraph 2 of that Article", ["Article 1", "Article 1(2)"]),
        ("Article 1 and 30 days", ["Article 1"]),
        ("Article 1(9) and Article 77", ["!Article 1(9)", "!Article 77"]),
        ("a ratio of 1.2 and TLS 1.3", []),
        ("Article 3 of the directive", []),
        ("Article 16 TFEU", ["TFEU: Article 16"]),
        ("section 4(1) of the Maps Act 1990", ["Maps Act 1990: Section 4(1)"]),
        ("45 CFR 164.512(f)(2) and (3)", ["45 CFR: § 164.512(f)(2)", "45 CFR: § 164.512(f)(3)"]),
        ("Annex III to Regulation (EU) 2020/1", ["Regulation (EU) 2020/1: Annex III"]),
        ("Directives 90/1/EEC and 91/2/EEC", ["Directive 90/1/EEC: ", "Directive 91/2/EEC: "]),
        (
            "Directive 90/1/EEC, in particular Articles 4 to 6 of that Directive",
            ["Directive 90/1/EEC: ", *[f"Directive 90/1/EEC: Article {number}" for number in (4, 5, 6)]],
        ),
        (
            "Article 5 and Article 9(2), point (g), of Regulation (EU) 2020/1",
            ["Regulation (EU) 2020/1: Article 5", "Regulation (EU) 2020/1: Article 9(2)(g)"],
        ),
    ],
)
def test_english_references(words, expected):
    assert cites(act(f"1. Maps are:\n(a) old;\n(b) new.\n2. A keeper shall follow {words}.")) == expected


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("前款", ["第二条第二款"]),
        ("前两款", ["第二条第一款", "第二条第二款"]),
        ("前条", ["第一条"]),
        ("本条第一款", ["第二条第一款"]),
        ("本法第三条和第一条第一项、第二项", ["第三条", "第一条第二款第一项", "第一条第二款第二项"]),
        ("本法第一条第二款第（一）至（三）项", [f"第一条第二款第{number}项" for number in "一二三"]),
        ("本法第一、三条", ["第一条", "第三条"]),
        ("本法总则第三条", ["第三条"]),
        ("本法第九条", ["!第九条"]),
        ("《测绘法》第5条规定的期限和第七条", ["测绘法: 第五条", "测绘法: 第七条"]),
        ("刑法第一百二十条之一第二款", ["刑法: 第一百二十条之一第二款"]),
        ("该法第一条", []),
        ("目前条件", []),
    ],
)
def test_chinese_references(words, expected):
    assert cites(tiao(f"档案应当编号。\n档案应当登记。\n依照{words}办理。")) == expected


def test_an_amendment_cites_the_law_that_it_amends():
    law = act("Regulation (EU) 2020/1 is amended as follows:\n(1) Article 1 is deleted;\n(2) Article 3 is deleted.")
    assert cites(law)[1:] == ["Regulation (EU) 2020/1: Article 1", "Regulation (EU) 2020/1: Article 3"]


def test_a_text_of_nothing_but_ranges_is_cut_short_with_a_warning():
    found = analyse(Body("See Articles 1 to 199 TFEU. " * 80), Chunker())
    assert len(found.references) < 11_000
    assert "The later ones were left out" in found.warnings[-1]


def test_a_law_is_also_sought_under_the_short_name_that_the_text_gives_it():
    law = act('It follows the Public Maps Act 1990 ("PMA").', "A keeper shall follow section 2 of PMA.")
    assert "publicmapsact1990" in analyse(Body(law), Chunker()).references[-1].law_keys


@pytest.mark.parametrize(
    ("written", "law", "pinpoints"),
    [
        ("Art 6(1)(f) GDPR", "GDPR", ["Article 6(1)(f)"]),
        ("gdpr art. 6 para. 1 lit. f", "gdpr", ["Article 6(1)(f)"]),
        ("GDPR 6(1)(f)", "GDPR", ["6(1)(f)"]),
        ("45 CFR 164.512(f)(2)", "45 CFR", ["§ 164.512(f)(2)"]),
        ("s. 12(3)(a)", "", ["Section 12(3)(a)"]),
        ("point (b) of Article 9(2)", "", ["Article 9(2)(b)"]),
        ("section 5 of the Maps Act 1990", "Maps Act 1990", ["Section 5"]),
        ("劳动合同法第39条第2项", "劳动合同法", ["第三十九条第二项"]),
        ("个保法１３条", "个保法", ["第十三条"]),
        ("Recital 39", "", ["Recital 39"]),
        ("annex iii, point 1(a)", "", ["Annex III(1)(a)"]),
        ("Articles 12-14", "", ["Article 12", "Article 13", "Article 14"]),
        ("Regulation (EU) 2016/679", "Regulation (EU) 2016/679", []),
    ],
)
def test_typed_citations(written, law, pinpoints):
    found = parse(written)
    assert (found.law, [each.pinpoint for each in found.addresses]) == (law, pinpoints)


@pytest.mark.parametrize("law", [act("In this Act—\n“map” means:\n(a) a chart;\n(b) a plan."), tiao("档案应当编号。")])
def test_every_pinpoint_can_be_typed(law):
    found = analyse(Body(law), Chunker())
    locator = Locator(found.provisions, found.divisions)
    assert [locator.find(parse(each.pinpoint).addresses[0]) for each in found.provisions] == found.provisions


@pytest.mark.parametrize(
    ("name", "fit"),
    [
        ("the Public Maps Act of 1990", Fit.GIVEN),
        ("Regulation (EU) No 2020/1", Fit.GIVEN),
        ("地图法", Fit.GIVEN),
        ("Public Maps Act", Fit.SHORTENED),
        ("PMA", Fit.SHORTENED),
        ("cartography", Fit.FILE_WORDS),
        ("Directive 2020/1", None),
        ("Act", None),
    ],
)
def test_the_names_of_a_law(name, fit):
    names = [*own_names("REGULATION (EU) 2020/1 OF THE COUNCIL", None), "《中华人民共和国地图法》"]
    known = known_as("Public Maps Act 1990", "en_cartography_act.pdf", names)
    assert next((known[key] for key in cited_keys(name) if key in known), None) == fit


_BITS = [
    *(
        "Article ",
        "Articles ",
        "paragraph ",
        "point ",
        "Annex ",
        "Part ",
        "§ ",
        "recital ",
        "1",
        "2.1",
        "(a)",
        "(2)",
        "II",
    ),
    *(
        " of ",
        " and ",
        ", ",
        " to ",
        "this ",
        "that ",
        " thereof",
        "the first subparagraph",
        "第",
        "一",
        "条",
        "款",
        "项",
    ),
    *("章", "、", "至", "前", "本", "附件", "Maps Act", "²", "\n"),
]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(_BITS), max_size=14).map("".join), st.sampled_from([act, tiao]))
def test_any_words_are_read_without_a_fault(words, law):
    assert all(each.pinpoint for each in parse(words).addresses)
    text = law(words)
    assert all(0 <= each.start_pos < each.end_pos <= len(text) for each in analyse(Body(text), Chunker()).references)
