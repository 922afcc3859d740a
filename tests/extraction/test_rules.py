import pytest
from hypothesis import given
from hypothesis import strategies as st

from streams.extraction import rules, terms
from streams.extraction.patterns.prose import Prose
from tests.support.rules import chunked, stated, triples


def duties(text):
    others = ("definition", "short form", "refers to", "uses term")
    return [fact for fact in stated(text) if fact[1] not in others]


def articles(*texts):
    return "\n\n".join(f"Article {number}\n{text}" for number, text in enumerate(texts, 1))


def tiao(*texts):
    return "\n\n".join(f"第{number}条 {text}" for number, text in zip("一二三四五六七八九", texts, strict=False))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("本办法所称档案，是指有保存价值的记录。", {"档案": "有保存价值的记录"}),
        ("本条例所称的“保管人”系指受托保存档案的人。", {"保管人": "受托保存档案的人"}),
        ("长期档案是指保存十年的档案；短期档案是指其他档案。", {"长期档案": "保存十年的档案", "短期档案": "其他档案"}),
        ("本章所称记录，包括文字和图像。", {"记录": "包括文字和图像"}),
        (
            "本法所称损毁，是指下列情形：\n（一）烧毁；\n（二）撕毁。\n其他情形另行规定。",
            {"损毁": "下列情形：（一）烧毁；（二）撕毁"},
        ),
        (
            "本法下列用语的含义：\n（一）原件，是指最初的记录。\n（二）副本：照原件制成的记录。",
            {"原件": "最初的记录", "副本": "照原件制成的记录"},
        ),
        ("学校、医院等组织（以下称立档单位）应当建立目录。", {"立档单位": "学校、医院等组织"}),
        (
            "3 术语和定义\n3.1\n案卷 file\n按同一事由放在一起的一组记录。\n"
            "4 要求\n4.1 总则\n每个案卷都有一个编号和标题。",
            {"案卷": "按同一事由放在一起的一组记录"},
        ),
        (
            "本法所称档案，是指各单位在日常工作中形成的具有保\n存价值的记录。",
            {"档案": "各单位在日常工作中形成的具有保存价值的记录"},
        ),
        ("本法所称保管\u2f08，是指受托的\u2f08。", {"保管人": "受托的人"}),
        (
            "(1) ‘keeper’ means a person who holds records;\n(2) ‘owner’s copy’ means a duplicate.",
            {"keeper": "a person who holds records", "owner’s copy": "a duplicate"},
        ),
        ('"Fee" or "Charge" shall mean the yearly sum.', {"Fee": "the yearly sum", "Charge": "the yearly sum"}),
        ("**“Vault”** means a locked\nroom under the hall.", {"Vault": "a locked room under the hall"}),
        ("The term “record” includes a map.", {"record": "includes a map"}),
        ("'consent' of the owner means a signed form.", {"consent": "a signed form"}),
        (
            "Public record means:\n(1) A minute; or\n(2) A deed.\nReader means a visitor.",
            {"Public record": "(1) A minute; or (2) A deed", "Reader": "a visitor"},
        ),
        ("For purposes of this section, the term loan means any removal.", {"loan": "any removal"}),
        (
            "Definitions\nDeposit: a box left with the keeper.\nNote: boxes are weighed.",
            {"Deposit": "a box left with the keeper"},
        ),
    ],
)
def test_definitions(text, expected):
    assert dict(stated(text, "definition")) == expected


@pytest.mark.parametrize(
    ("text", "long", "short"),
    [
        ("根据《中华人民共和国档案法》（以下简称档案法），制定本办法。", "中华人民共和国档案法", "档案法"),
        ("本合同由青山文书保管有限公司（以下简称“甲方”）签订。", "青山文书保管有限公司", "甲方"),
        ("本条例所称电子文书档案（以下简称电子档案）另行编目。", "电子文书档案", "电子档案"),
        ("It reports to the Office of Public Records (OPR) each year.", "Office of Public Records", "OPR"),
        ("We rely on optical character recognition (OCR).", "optical character recognition", "OCR"),
        ('Between Acme Ltd, a company registered in Wales (the "Supplier"), and us.', "Acme Ltd", "Supplier"),
        ("The Records Appeal Board (hereinafter referred to as the Board) sits.", "Records Appeal Board", "Board"),
        ("Act means the Public Archives Act.", "Public Archives Act", "Act"),
    ],
)
def test_short_forms(text, long, short):
    assert stated(text, "short form") == [(long, short)]


@pytest.mark.parametrize(
    "text",
    [
        "This means that nobody came. A higher score means a better fit. To ask whether means are at hand is wise.",
        "Tom means well, she said. The doctor must have been asleep. You may go now, and I shall follow the river.",
        "The reader may wonder at a ratio of 3.5 (see below), or at the weather in Oslo (Norway) and in Rome (UK).",
        "The fuller the glass, the redder must that wine be.",
        "A committee was set up by this Regulation (the 'Board').",
        "他不得不回家。这是指什么呢？孩子可以在院子里玩，她读过《红楼梦》。",
        "擅自使用他人的企业名称（包括简称、字号等）。",
    ],
)
def test_ordinary_prose_gives_nothing(text):
    assert stated(text) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1. The keeper shall, promptly, tell us.", [("keeper", "shall", "tell us [deadline: promptly]")]),
        (
            "If a reader may not enter, the keeper must send a copy, unless it is torn.",
            [("keeper", "must", "send a copy [condition: If a reader may not enter] [exception: unless it is torn]")],
        ),
        ("No person shall remove a record.", [("person", "shall not", "remove a record")]),
        ("The keeper and the owner shall sign.", [("keeper", "shall", "sign"), ("owner", "shall", "sign")]),
        ("An owner shall have the right to see it.", [("owner", "shall have the right to", "see it")]),
        ("The Chair of the Board shall:\n(a) sign.", [("Chair of the Board", "shall", "sign")]),
        ("Smoking is prohibited. This shall apply.", [("Records Act", "must not", "Smoking is prohibited")]),
        ("保管人应当登记档案，不得涂改档案。", [("保管人", "应当", "登记档案"), ("保管人", "不得", "涂改档案")]),
        ("保管人销毁档案的，应当报告。", [("保管人", "应当", "报告 [条件：保管人销毁档案的]")]),
        ("保管人和读者应当登记。", [("保管人", "应当", "登记"), ("读者", "应当", "登记")]),
    ],
)
def test_a_duty_is_a_fact_with_its_limits(text, expected):
    assert duties(text) == expected


def test_one_kind_of_duty_has_one_predicate_in_both_languages():
    iris = [
        fact.p.value
        for fact in triples("The keeper shall sign. A reader must not smoke.\n保管人应当签字。读者不得吸烟。")
    ]
    assert iris == [terms.predicate("must").value, terms.predicate("may not").value] * 2


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("It follows Article 1(2) and Article 3.", ["Article 1", "Article 3"]),
        ("It follows Articles 1 to 3 of this Act.", ["Article 1", "Article 2", "Article 3"]),
        ("It follows the preceding Article.", ["Article 3"]),
        (
            "It follows Article 2(1), point (a), of Directive 12/34/EC.",
            ["Directive 12/34/EC Article 2", "Directive 12/34/EC"],
        ),
        (
            "It follows section 2 of the Public Archives Act 1999.",
            ["Public Archives Act 1999 Section 2", "Public Archives Act 1999"],
        ),
        ("It follows Article 2 TFEU.", ["TFEU Article 2"]),
        ("It follows Article 2 of that Directive, Article 3 thereof, Article 4 and Article 99.", []),
    ],
)
def test_english_references(sentence, expected):
    found = stated(articles("Aims.", "Scope.", "Fees.", sentence), "refers to")
    assert found == [("Article 4", target) for target in expected]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("依照本法第一条第二款、第3条办理。", ["第一条", "第三条"]),
        ("构成本法第一条至第三条规定的情形。", ["第一条", "第二条", "第三条"]),
        ("适用前条规定。", ["第三条"]),
        ("依照《测绘法》第一条和第二条办理。", ["测绘法第一条", "测绘法第二条", "测绘法"]),
        ("应当认定为刑法第二条规定的行为。", ["刑法第二条"]),
        ("依照该法第二条办理。", []),
    ],
)
def test_chinese_references(sentence, expected):
    assert stated(tiao("目的。", "范围。", "费用。", sentence), "refers to") == [("第四条", each) for each in expected]


def test_a_clause_uses_the_longest_term_that_is_defined_anywhere():
    law = articles(
        "Public records are kept in vaults.",
        "The Vault is dry, and so are other Vaults.",
        "Every reader is welcome.",
        "'record' means a paper.\n'public record' means an open one.\n'Vault' means a cellar.\n'Reader' means a guest.",
    )
    assert stated(law, "uses term") == [("Article 1", "public record"), ("Article 2", "Vault"), ("Article 3", "Reader")]


def test_a_term_for_one_clause_is_not_followed_into_others():
    law = tiao("本条所称月费，是指每月的费用。本法所称档案，是指记录。", "档案的月费另行规定。")
    assert stated(law, "uses term") == [("第二条", "档案")]


def test_a_duty_of_a_short_form_belongs_to_its_long_form():
    law = articles("The Board shall meet yearly.", "There is a Records Appeal Board (the 'Board').")
    assert duties(law) == [("Records Appeal Board", "shall", "meet yearly")]


def test_a_definition_cut_between_chunks_is_one_fact_with_evidence_in_each():
    meaning = ", ".join(f"a paper of class {number}" for number in range(12))
    found = triples(f"'record' means {meaning}.", chunk_size=120, chunk_overlap=0)
    assert len(found) > 1
    assert {(fact.s.label, fact.o.value) for fact in found} == {("record", meaning)}


def test_a_title_is_not_short_for_the_law_that_it_amends():
    assert stated("A law on maps, amending Directive 12/34/EC ('Maps and Charts Directive').", "short form") == []


def test_each_mode_can_run_alone():
    [chunk], glossary = chunked("'keeper' means a clerk. The keeper shall sign.")
    assert [each.p.label for each in rules.find(chunk.passage, glossary, relationships=False)] == ["definition"]
    assert [each.p.label for each in rules.find(chunk.passage, glossary, definitions=False)] == ["shall"]


def test_a_long_list_of_clauses_is_not_quoted_whole_for_each():
    found = triples(tiao("目的。", "依照" + "、".join(["第一条"] * 400) + "办理。"))
    assert 0 < sum(len(evidence.quote) for fact in found for evidence in fact.evidence) < 400 * 20


PIECES = [
    *"“”'\"()（）《》，。；：:;,.*# \n\n\r\t\u3000\u00ad",
    *[
        "本法所称",
        "档案",
        "是指",
        "保管人",
        "应当",
        "不得",
        "禁止",
        "以下简称",
        "第一条",
        "第二条 ",
        "至",
        "（一）",
        "法",
    ],
    *["The keeper", " shall ", " means ", "'record'", "Article 1", "Article 2\n", " of ", "Act", " (AB)", "Alpha Beta"],
    *["Definitions\n", "3.1", "(a) ", "and"],
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=60).map("".join)


@given(TEXTS)
def test_every_fact_of_any_text_quotes_it(text):
    for fact in triples(text, chunk_size=60, chunk_overlap=10):
        assert fact.s.label
        for evidence in fact.evidence:
            assert evidence.quote
            assert evidence.quote == text[evidence.start_pos : evidence.end_pos]


@given(TEXTS)
def test_every_letter_that_patterns_see_leads_back_to_itself(text):
    prose = Prose(text)
    letters = [(at, char) for at, char in enumerate(prose.text) if char.isalnum()]
    assert [text[slice(*prose.original(at, at + 1))] for at, _ in letters] == [*filter(str.isalnum, text)]


def test_a_real_law(corpus):
    text = (corpus / "text" / "zh_labor_contract_law_2012.md").read_text()
    found = stated(text)
    assert ("用工单位", "definition", "接受以劳务派遣形式用工的单位") in found
    assert ("第四十六条", "refers to", "第三十八条") in found
    assert ("用人单位", "应当", "建立职工名册备查") in found
    assert ("第八十二条", "uses term", "无固定期限劳动合同") in found
