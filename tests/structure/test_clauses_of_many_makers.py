"""The ways in which parliaments, publishers and lawyers number their clauses."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks import accuracy, laws
from streams.structure.clause_warnings import clause_warnings
from streams.structure.sections import sections
from streams.structure.titles import title_of
from streams.text.body import Body
from tests.support.sections import found, ids, markdown

WORDS = "The keeper of a dam looks after its gates and its banks in each season of the year. "
ACT = "Dams Act 2031\nAn Act to keep dams safe.\n"


def numbered(form, labels):
    return "".join(form.format(label) for label in labels)


def in_sections(*numbers):
    return [f"Section {number}" for number in numbers]


CASES = {
    "a contract that says will": (
        "This Agreement binds both.\n1. Use. The Owner will allow it.\n2. Fees.\n2.1. Due Date. They fall due in May.\n"
        "2.2. Tax. It comes on top.\n3. Ending. Notice ends it.",
        ["1", "2", "2.1", "2.2", "3"],
    ),
    "an award with no word of duty": (
        "Dam Workers Award 2031\n1. Coverage\nThis award covers keepers.\n2. Hours\nThey are 36 a week.",
        ["1", "2"],
    ),
    "terms that only their title names": (
        "Terms of Service\n1. Accounts\nYou need one.\n2. Payment\nYou pay monthly.",
        ["1", "2"],
    ),
    "a rulebook that opens with an introduction": (
        "1.\tINTRODUCTION\n1.1\tThese Rules apply to dams.\n1.2\tAn owner must look.\n2.\tFEES\n2.1\tThey are due.",
        ["1.1", "1.2", "2.1"],
    ),
    "two short regulations": (
        "1. —(1) These Regulations come into force in May.\n(2) They extend to Wales.\n2. —(1) Rule 4 is amended.",
        ["1", "2"],
    ),
    "small letters": (f"{ACT}1. (1) Dams are public.\n1a. (1) So are weirs.\n2. It ends.", in_sections(1, "1a", 2)),
    "Canadian decimals": (
        ACT + numbered("Duty\n{} (1) An owner must look.\n", [1, 2, "2.01", "2.1", "2.11", "2.2", 3, 4]),
        in_sections(1, 2, "2.01", "2.1", "2.11", "2.2", 3, 4),
    ),
    "a range that was repealed": (
        f"{ACT}1 (1) Look.\n2 (1) Pay.\n3 to 8 [Repealed]\n9 This Act comes into force in May.",
        in_sections(1, 2, 9),
    ),
    "dots and stars for what was repealed": (
        f"{ACT}1. An owner must look.\n2. . . . . . . . . . . .\n²[3. * * *]\n¹[3A. Fees.—Pay.]\n4. It ends.",
        in_sections(1, 2, 3, "3A", 4),
    ),
    "numbers alone on their lines": (
        f"{ACT}## Dams\n1\n1.1\nA dam is public.\n1.2\nSo is a weir.\n## Fees\n2\nA fee is due.\n## SCHEDULES\n"
        "Section 1\n## Status\n1\nIt is a body.\nSection 2\n## Pay\n2\nIt pays.\n## More\n3\nIt ends.",
        in_sections(1, 2),
    ),
    "page numbers": (f"This Agreement binds both. {WORDS}\n" + numbered("{}\n" + WORDS + "\n", range(1, 9)), []),
    "a section that a British act inserts": (
        f"{ACT}1 Dams U.K.\n(1) They are public.\n2 Weirs\n(1) After section 2 insert—\n“2A Locks\n(1) A lock opens.\n"
        "2B Gates\n(1) A gate shuts.”\n3 Extent\nIt is wide.\nS C H E D U L E\n1 One.\n2 Two.\n3 Three.\n4 Four.",
        in_sections(1, 2, 3),
    ),
    "a bill's first section": (
        "Be it enacted by the Congress assembled,\nSECTION 1. DAMS.\nA dam is public.\nSEC. 2. LAKES.\nSo is a lake.",
        in_sections(1, 2),
    ),
    "a state's bill that adds a chapter": (
        "SECTION 1. The Water Code is amended to read as follows:\n"
        + numbered("Sec. 541.00{}. DUTY. An owner shall look.\n", range(1, 8))
        + "NEW SECTION. Sec. 2. This Act takes effect in May.",
        in_sections(1, 2),
    ),
    "a New York bill": (
        "Section 1. The water law is amended by adding an article:\n"
        + numbered("§ 142{}. Duty. An owner shall look.\n", range(6))
        + "§ 2. This act shall take effect at once.",
        ["§ 1", "§ 2"],
    ),
    "a state code in decimal order, with its contents": (
        numbered("{} Dams.\n", ["7.01", "7.02", "7.025", "7.03"])
        + numbered("{} Dams. An owner shall look after each dam.\n", ["7.01", "7.02", "7.025", "7.03"]),
        ["7.01", "7.02", "7.025", "7.03"],
    ),
    "a state code with dashes": (
        numbered("30-14-10{}. Duty of owners. An owner shall look.\n", (1, 2, 3)),
        ["30-14-101", "30-14-102", "30-14-103"],
    ),
    "an inserted part with its own rules": (
        "These Rules apply.\n"
        + numbered("{}\tAn owner must look.\n", ["3.1", "3.1.1", "3.1.2", "3.1A", "3.1A.1", "3.2"]),
        ["3.1", "3.1.1", "3.1.2", "3.1A", "3.1A.1", "3.2"],
    ),
    "labels that repeat the rule's number": (
        "These Rules apply.\n1.1\tOwners must look.\n1.1.(1)\tDaily.\n1.1.Guidance\tOr more.\n1.2.(1)\tThey must pay.",
        ["1.1", "1.2"],
    ),
    "labels that hold the whole path": (
        "These Regulations apply.\nPart 1\tDams\nPart 1.1.\tOwners\nPart 1.1.(1)\tThey look.\nPart 2\tFees\n"
        "Part 2.Chapter 1.2.\tRates\nPart 2.Chapter 1.2.(1)\tThey pay.\nSchedule 1\tForms\nSchedule 1.3.\tA form",
        ["1", "2"],
    ),
    "an abbreviation before each number": (
        "TG Art 1\nDämme sind öffentlich.\nTG Art 2\nEs gilt.\nTG Anhang EV\nArtikel 3\nA gilt.\nArtikel 4\nB gilt.",
        ["Article 1", "Article 2"],
    ),
    "a German annex with a table of articles": (
        "Artikel 1\nEs gilt.\nArtikel 2\nEs endet.\nANHANG III\nArtikel 1 Artikel 4\nArtikel 2 Artikel 5",
        ["Artikel 1", "Artikel 2"],
    ),
    "an annexure that counts further": (
        "This Circular applies.\n1. Dams\nOwners shall look.\n2. Fees\nThey shall pay.\nAnnexure – 1\n"
        + numbered("{}. Take a step.\n", range(1, 6)),
        ["1", "2"],
    ),
    "Japanese supplementary provisions": (
        "第一条　ダムを守る。\n第二条　料金を払う。\n附則\n第一条　四月から施行する。",
        ["第一条", "第二条"],
    ),
    "an index behind the text": (
        numbered("Article {}\n" + WORDS + "\n", (1, 2, 3)) + numbered("• Article {} Dams\n", (1, 2, 3)),
        ["Article 1", "Article 2", "Article 3"],
    ),
    "captions within a line": (
        "第一条【目的】保护水库。第二条【范围】包括：（一）大坝；（二）水闸。第三条【罚则】依照本法第二条办理。",
        ["第一条", "第二条", "第三条"],
    ),
    "English articles within a line": (
        "Dam Law. Article 1 Dams are public. Article 2 Nobody swims, as Article 1 says. Article 3 Fees are due.",
        ["Article 1", "Article 2", "Article 3"],
    ),
    "Roman numbers above lists": (
        "This Agreement binds both.\n"
        + numbered("{}. TERM; ENDING\n1. It will run.\n2. It will end.\n", ["I", "II", "III"]),
        ["I", "II", "III"],
    ),
    "lettered recitals": (
        "This Agreement binds both.\n" + numbered("{}. The Owner has a dam on the lake.\n", "ABC"),
        [],
    ),
    "a Chinese contract's own numbers": (
        "租赁合同\n" + numbered("{}、租金\n本合同的租金按月支付。\n", "一二三"),
        ["第一条", "第二条", "第三条"],
    ),
    "a Chinese decision's topics": ("关于修改《水库办法》的决定\n" + numbered("{}、本办法删去一款。\n", "一二三"), []),
    "a number wrapped away from its word": (
        "SECTION 1.1. DAMS. They are public.\nSECTION\n1.2. FEES. They are due.\nSECTION 1.3. END. It ends.",
        in_sections(1.1, 1.2, 1.3),
    ),
    "contents with two-dot leaders": (
        numbered("{} 要求‥‥‥‥‥‥‥‥1\n", (1, 2, 2.1))
        + "1 范围\n适用于水泵。\n2 要求\n2.1 外观\n应光滑。\n2.2 材料\n应为钢。",
        ["1", "2.1", "2.2"],
    ),
    "a German reference at the start of a line": (
        "Artikel 1\nEs gilt.\nArtikel 2\nGeändert wird:\nArtikel 3 Absatz 2 erhält diese Fassung.",
        ["Artikel 1", "Artikel 2"],
    ),
    "a page's header behind the last section": (
        ACT + numbered("{}. (1) An owner must look.\n", (1, 2, 3)) + "## 7 LAWS OF LAKELAND",
        in_sections(1, 2, 3),
    ),
    "minutes": ("Minutes\n1. Opening\nWe met.\n2. Lease\nWe read this contract.\n3. Close\nWe left.", []),
    "an order for goods": ("Purchase Order\n1. Pens\n2. Paper\n3. Ink", []),
    "a manual": (
        "1. Introduction\nThis manual is short.\n2. Safety\n2.1 Gloves\nThey must fit.\n2.2 Boots\nThey must be dry.",
        [],
    ),
    "a judgment": (
        "Ann Lee Appellant\nDam Ltd Respondent\nJUDGMENT\n"
        + numbered("{}. Under this Act an owner must look.\n", range(1, 6)),
        [],
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_clauses(case):
    text, expected = CASES[case]
    assert ids(Body(text)) == expected


def test_a_clause_holds_both_languages_where_each_number_comes_twice():
    clause = "{0} (1) An owner must look.\nPARTIE 1\nSECTION {0}\n{0} (1) Le propriétaire veille.\n"
    cut = found(Body(ACT + numbered(clause, range(1, 5)) + numbered("{0} (1) Pay.\n{0} (1) Payez.\n", range(5, 15))))
    assert [clause_id for clause_id, _, _ in cut[1:]] == in_sections(*range(1, 15))
    assert cut[1][2] == clause.format(1).strip()


def test_tags_around_a_title_hide_no_clause_and_a_nested_list_is_none():
    clause = '{}. <span class="h">Berth</span>\n' + numbered(
        "    {}. The Owner will keep the berth clear.\n", range(1, 8)
    )
    assert ids(markdown("# Mooring Agreement\n\n" + numbered(clause, (1, 2, 3, 4)))) == ["1", "2", "3", "4"]


@pytest.mark.parametrize(("opening", "expected"), [("This Lease binds both.", ["1.1", "1.2"]), ("Our checks.", [])])
def test_only_an_instrument_has_clauses_in_a_table(opening, expected):
    header = "<tr><th>No.</th><th>Text</th></tr>"
    rows = "<tr><td>1.1</td><td>The Tenant must pay.</td></tr><tr><td>1.2</td><td>The Owner must mend.</td></tr>"
    assert ids(accuracy.body_of("a.html", f"<p>{opening}</p><table>{header}{rows}</table>".encode())) == expected


@pytest.mark.parametrize("formula", ["Done at Lakeside, 1 May 2031.", "IN WITNESS WHEREOF both have signed."])
def test_the_signatures_are_no_part_of_the_last_clause(formula):
    *_, last, signed = found(Body(f"Chapter 1\nArticle 1\nDams are public.\n{formula}\nA. Keeper"))
    assert last[2] == "Article 1\nDams are public."
    assert signed == (None, (), f"{formula}\nA. Keeper")


@pytest.mark.parametrize("heading", ["FIRST SCHEDULE [s. 2]", "SCHEDULE Section 2", "STATEMENT OF OBJECTS AND REASONS"])
def test_what_is_attached_to_an_act_ends_its_last_section(heading):
    *_, last, attached = found(Body(f"{ACT}1. An owner must look.\n2. He must pay.\n{heading}\nThe fee is small."))
    assert last[2] == "2. He must pay."
    assert attached[0] is None


def test_a_law_behind_another_laws_annex_has_its_clauses_under_its_name():
    text = "水库办法\n第一条 禁止游泳。\n第二条 禁止垂钓。\n附件\n检查项目：大坝。\n"
    text += "林区条例\n第一条 禁止用火。\n第二条 禁止砍伐。"
    assert [each[:2] for each in found(Body(text))[4:]] == [
        ("第一条", ("林区条例",)),
        ("第二条", ("林区条例",)),
    ]


def test_a_chapter_on_the_cover_heads_nothing_and_a_cross_heading_goes_with_the_next_section():
    text = f"CHAPTER 22\n{ACT}Be it enacted as follows:\n1 Dams\n(1) They are public.\nMoney\n2 Fees\n(1) Pay."
    assert found(Body(text))[1:] == [
        ("Section 1", (), "1 Dams\n(1) They are public."),
        ("Section 2", (), "Money\n2 Fees\n(1) Pay."),
    ]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([line for text, _ in CASES.values() for line in text.split("\n")]), max_size=40))
def test_sections_are_in_order_whatever_the_lines(lines):
    body = Body("\n".join(lines))
    cut = sections(body)
    edges = [edge for section in cut for edge in (section.start_pos, section.end_pos)]
    assert edges == sorted(edges)
    assert edges[-1] == len(body.text)
    assert len(clause_warnings(body, cut)) <= 1
    assert title_of(body) != ""


def test_the_listed_laws_that_need_no_rendering_have_exactly_their_clauses(corpus):
    listed = [law for law in laws.listed(corpus / "laws.tsv") if law.path.suffix != ".pdf"]
    assert listed
    assert [
        law.path.name for law in listed if not law.is_cut_into(accuracy.clause_ids(accuracy.passages(law.path)))
    ] == []
