"""Which clauses a text has, and where each begins and ends."""

import pytest

from streams.text.body import Body
from tests.support.sections import found, ids, markdown

CLAUSES = {
    "one clause": ("第一条 水库由区政府管理。", ["第一条"]),
    "no space after the id": ("第一条水库由区政府管理。\n第二条本办法自公布之日起施行。", ["第一条", "第二条"]),
    "a title in brackets": ("第一条【目的】保护水库。\n第二条（范围）全区。", ["第一条", "第二条"]),
    "the id alone on its line": ("第一条\n水库应当巡查。\n第二条\n禁止游泳。", ["第一条", "第二条"]),
    "inner spaces": ("第 十 一 条 水库应当巡查。\n第 十 二 条 禁止游泳。", ["第十一条", "第十二条"]),
    "digits of both widths": ("第9条 水库应当巡查。\n第１０条 禁止游泳。", ["第九条", "第十条"]),
    "zero and thousand": ("第一千条 水库应当巡查。\n第一千零一条 禁止游泳。", ["第一千条", "第一千零一条"]),
    "inserted articles": (
        "第九条 禁止游泳。\n第九条之一 禁止垂钓。\n第九条之二 禁止露营。\n第十条 （删去）",
        ["第九条", "第九条之一", "第九条之二", "第十条"],
    ),
    "a heading within a line": ("第一条 禁止游泳。第二条 禁止垂钓。第三条禁止露营。", ["第一条", "第二条", "第三条"]),
    "a reference at the start of a line": (
        "第一条 有下列情形的，依照本办法\n第二条和第三条处理。\n第二条规定的罚款除外。\n第二条 禁止垂钓。",
        ["第一条", "第二条"],
    ),
    "a reference that ends a line": (
        "第一条 违反本办法\n第二条\n的，处以罚款。\n第二条 禁止垂钓。",
        ["第一条", "第二条"],
    ),
    "a reference to a far clause": (
        "第一条 禁止游泳。\n第四十条列举的行为除外。\n第二条 禁止垂钓。\n第三条 禁止露营。",
        ["第一条", "第二条", "第三条"],
    ),
    "a last line that refers onward": ("第一条 禁止游泳。\n第二条 禁止垂钓。\n第九条情形除外。", ["第一条", "第二条"]),
    "an id that occurs twice": (
        "第一条 禁止游泳。\n第二条 禁止垂钓。\n第一条 禁止露营。",
        ["第一条", "第二条", "第一条"],
    ),
    "a clause printed twice": (
        "第一条 库区内禁止游泳。\n第二条 禁止垂钓。\n第一条 库区内禁止游泳。\n第三条 禁止露营。",
        ["第一条", "第二条", "第一条", "第三条"],
    ),
    "two rules in one file": (
        "第一条 禁止游泳。\n第二条 禁止垂钓。\n林区规定\n第一条 禁止用火。\n第二条 禁止砍伐。",
        ["第一条", "第二条", "第一条", "第二条"],
    ),
    "a Chinese annex that restarts": (
        "第一条 禁止游泳。\n第二条 禁止垂钓。\n附件1\n承诺书\n第一条 我不游泳。\n第二条 我不垂钓。\n第三条 我不露营。",
        ["第一条", "第二条"],
    ),
    "rules attached to a notice": (
        "现予印发。\n附件\n水库办法\n第一条 禁止游泳。\n第二条 禁止垂钓。",
        ["第一条", "第二条"],
    ),
    "titles on the line": (
        "Article 1 Purpose\nThis law protects dams.\nArticle 2 Scope\nIt covers every dam.",
        ["Article 1", "Article 2"],
    ),
    "text that runs on": ("Article 1. Dams are public.\nArticle 2. Nobody may swim.", ["Article 1", "Article 2"]),
    "English within a line": ("Art. 1. Dams are public. Art. 2. Nobody may swim.", ["Article 1", "Article 2"]),
    "an excerpt": (
        "Article 12\nFees\nA fee is due.\nArticle 13\nFines\nA fine is set under\nArticle 14. It is final.",
        ["Article 12", "Article 13"],
    ),
    "English references": (
        "Article 1\nDams are public.\nArticle 2(1) applies.\nArticle 2 shall apply.\nArticle 2\nNobody may swim.",
        ["Article 1", "Article 2"],
    ),
    "a reference that ends a sentence": (
        "Article 1\nOwners must act as set out in\nArticle 2.\nArticle 2\nNobody may swim.",
        ["Article 1", "Article 2"],
    ),
    "Roman and inserted": (
        "ARTICLE IV\nDams are public.\nARTICLE V\nNobody may swim.\nArticle 5a\nNobody may fish.",
        ["Article IV", "Article V", "Article 5a"],
    ),
    "numbers in words": (
        "ARTICLE TWENTY\nDams are public.\nArticle Twenty-One applies.\nARTICLE TWENTY-ONE\nNobody may swim.",
        ["Article 20", "Article 21"],
    ),
    "tax rules": (
        "§ 1.88-1 Dams.\nA dam is taxed.\n§ 1.88(a)-1 Weirs.\nA weir is taxed.\n§ 1.88(a)-2 Locks.\nA lock is not.",
        ["§ 1.88-1", "§ 1.88(a)-1", "§ 1.88(a)-2"],
    ),
    "sections": ("Section 5. Dams are public.\nSection 6. Nobody may swim.", ["Section 5", "Section 6"]),
    "a bill with its contents": (
        "Sec. 101. Dams.\nSec. 201. Lakes.\nSEC. 101. DAMS.\nA dam is public.\nSEC. 201. LAKES.\nA lake is public.",
        ["Section 101", "Section 201"],
    ),
    "section signs": (
        "§ 12.101 Scope.\nThis part covers dams.\n§ 12.300(a) does not.\n§12.300 Fees.\nA fee is due.",
        ["§ 12.101", "§ 12.300"],
    ),
    "contents with dots": (
        "Article 1 Aim ........ 2\nArticle 2 Fees ....... 3\nArticle 1 Aim\nDams are public.\nArticle 2 Fees\nPay.",
        ["Article 1", "Article 2"],
    ),
    "contents without dots": (
        "Contents\nArticle 1 Aim 2\nArticle 2 Fees 3\nArticle 1 Aim\nDams are public.\nArticle 2 Fees\nA fee is due.",
        ["Article 1", "Article 2"],
    ),
    "recitals": (
        "Whereas:\n1. Dams must be safe.\n2. This Regulation shall help.\nArticle 1\n1. Dams are public.\n"
        "2. So are lakes.\nArticle 2\nNobody may swim.",
        ["Article 1", "Article 2"],
    ),
    "an annex that restarts": (
        "Article 1\nDams are public.\nArticle 2\nPay.\nANNEX I\nArticle 1\nA form.\nArticle 2\nA key.\nArticle 3\nEnd.",
        ["Article 1", "Article 2"],
    ),
    "an amendment that quotes": (
        "Article 1\nThese are inserted:\n'Article 7a\nDams are safe.\nArticle 7b\nLakes are safe.'\nArticle 2\nPay.",
        ["Article 1", "Article 2"],
    ),
    "an act with a list and a schedule": (
        "1. This Act is the Dams Act 2031.\n2.-(1) An owner must keep:\n1. A log.\n2. A map.\n3. A key.\n"
        "3. Nobody may swim.\n3A. Nobody may fish.\nSCHEDULE\n1. North dam.\n2. East dam.\n3. West dam.\n4. Weir.",
        ["Section 1", "Section 2", "Section 3", "Section 3A"],
    ),
    "an act with its arrangement": (
        "1. Short title\n2. Fees\nShort title\n1. This Act is the Dams Act.\nFees\n2. An owner shall pay a fee.",
        ["Section 1", "Section 2"],
    ),
    "an arrangement with a sentence and a repealed section": (
        "1. Title.\n2. Fees.\n3. [Repealed.]\n4. Board may make rules.\n5. Fines.\n6. Appeals.\n7. Costs.\nSCHEDULE\n"
        + "\n".join(f"{number}. Under this Act an owner shall do thing {number}." for number in (1, 2, 4, 5, 6, 7)),
        [f"Section {number}" for number in (1, 2, 4, 5, 6, 7)],
    ),
    "an act that goes on after a schedule's name": (
        "1. This Act is the Dams Act.\n2. An owner shall fill in a form.\nSchedule 2\n1. Name.\n3. Nobody may swim.",
        ["Section 1", "Section 2", "Section 3"],
    ),
    "titles without a full stop": (
        "1 Short title\nThis Act is the Dams Act.\n1A Outline\nIt is short.\n2 Fees\n(1) An owner must pay.",
        ["Section 1", "Section 1A", "Section 2"],
    ),
    "a code that counts in fives": (
        "4410.100. An owner shall pay.\n4410.105. A keeper shall look.\n4410.110. Nobody may swim.",
        ["4410.100", "4410.105", "4410.110"],
    ),
    "a Chinese contract": (
        "第一条、租期一年。\n第二条：租金按月支付。\n第三条 与本合同有关的争议由法院裁判。",
        ["第一条", "第二条", "第三条"],
    ),
    "a Chinese list in a notice": ("通知\n请各单位注意：\n1、按时报送。\n2、应当盖章。", []),
    "a contract": (
        "1. Term\nThe lease shall last a year.\n2. Rent\nThe tenant shall pay monthly.",
        ["1", "2"],
    ),
    "a standard": (
        "1 Scope\nPumps.\n2 Design\n2.1 Seals\nSeals shall hold:\n1. Water.\n2. Oil.\n3. Air.\n"
        "2.2 A pump shall lift\n2.5 m of water.\n3 Tests\nTest it.\nAnnex A\n1 Rig\nA tank.",
        ["1", "2.1", "2.2", "3"],
    ),
    "a number that refers": (
        "4.1 一般要求\n水泵应耐压。\n4.2的要求适用于所有水泵。\n4.2 试验\n加压十分钟。",
        ["4.1", "4.2"],
    ),
    "a numbered clause printed twice": (
        "4.1 Seals shall hold water.\n4.2 Pumps shall be red.\n4.1 Seals shall hold water.",
        ["4.1", "4.2", "4.1"],
    ),
    "two languages in turn": (
        "第一条 禁止游泳。\nArticle 1. Nobody may swim.\n第二条 禁止垂钓。\nArticle 2. Nobody may fish.",
        ["第一条", "Article 1", "第二条", "Article 2"],
    ),
    "headings in two languages": (
        "第一条 游泳\nArticle 1 Swimming\n禁止游泳。\n第二条 垂钓\nArticle 2 Fishing\n禁止垂钓。",
        ["第一条", "第二条"],
    ),
    "clauses that begin as references do": (
        "第一条应当招标。\n第二条第三人不得串通。\n第三条中标人应当签约。\n第四条与本案有关的除外。\n第五条即日施行。",
        ["第一条", "第二条", "第三条", "第四条", "第五条"],
    ),
    "a clause that opens with a reference": (
        "第一条 禁止游泳。\n第二条 第一条第一款所列行为，处以罚款。\n第三条 第三方支付款项应当存管。",
        ["第一条", "第二条", "第三条"],
    ),
    "a last line that refers to the next number": (
        "第一条禁止游泳。\n第二条禁止垂钓。\n第三条中的情形除外。",
        ["第一条", "第二条"],
    ),
    "another law's articles at the end": (
        "第一条 禁止游泳。\n第二条 即日施行。\n附：\n有关条文\n第五十条 处以罚款。\n第五十一条 处以拘留。",
        ["第一条", "第二条"],
    ),
    "ids in brackets": ("【第一条】禁止游泳。\n【第二条】禁止垂钓。", ["第一条", "第二条"]),
    "a contract's numerals": ("第玖条 甲方应当付款。\n第拾条 乙方应当交货。", ["第九条", "第十条"]),
    "spaces after the dots": (
        "1 范围\n适用于水泵。\n2 要求\n2. 1 外观\n应光滑。\n2. 2 材料\n2. 2. 1 应为钢。\n2. 2. 2 应耐压。",
        ["1", "2.1", "2.2.1", "2.2.2"],
    ),
    "a code with its commentary": (
        "1 总则\n1.0.1 水泵应耐压。\n1.0.2 水泵应防锈。\n条文说明\n1 总则\n1.0.1 本条规定耐压。\n1.0.2 本条规定防锈。",
        ["1.0.1", "1.0.2"],
    ),
    "a standard's introduction": (
        "Introduction\n0.1 General\nPumps matter.\n0.2 Aim\nSafety.\n1 Scope\nPumps.\n2 Design\n2.1 Seals\nThey hold.",
        ["1", "2.1"],
    ),
    "a standard that begins as a paper does": (
        "Abstract\nThis standard covers pumps.\n1 Introduction\nThis standard is short.\n2 Design\n2.1 Seals\n"
        "They hold.\n2.2 Shafts\nThey turn.",
        ["1", "2.1", "2.2"],
    ),
    "a standard that quotes a law": (
        "1 范围\n适用于水泵。\n2 要求\n2.1 外观\n应光滑。\n2.2 依据\n水法规定：\n第八条 应当节水。\n第九条 应当防洪。\n"
        "2.3 材料\n应为钢。\n3 试验\n3.1 加压\n应加压。",
        ["1", "2.1", "2.2", "2.3", "3.1"],
    ),
    "a long list of titles in a standard": (
        "1 Scope\nPumps.\n2 Design\n2.1 Parts\nA pump shall have these.\n"
        + "".join(f"{number}. Part Number {number}\n" for number in range(1, 12))
        + "2.2 Seals\nThey hold.\n2.3 Shafts\nThey turn.",
        ["1", "2.1", "2.2", "2.3"],
    ),
    "sections put in with letters and dashes": (
        "§ 40d. Terms\nA dam is one.\n§ 40d-1. Fees\nPay.\n§ 40d-2T. Fines\nPay more.\n§ 40e. End\nIt ends.",
        ["§ 40d", "§ 40d-1", "§ 40d-2T", "§ 40e"],
    ),
    "title, article and section in one id": (
        "§ 6-1-1301. Terms.\nA dam is one.\n§ 6-1-1302. Fees.\nPay.",
        ["§ 6-1-1301", "§ 6-1-1302"],
    ),
    "numbers in brackets": ("Article (1)\nDams are public.\nArticle (2)\nPay.", ["Article 1", "Article 2"]),
    "a first paragraph on the line": (
        "Article 1 Dams are public.\nArticle 2 1. Nobody may swim.\n2. Nobody may fish.",
        ["Article 1", "Article 2"],
    ),
    "an act that only its title names": (
        "Dam Act 2031\n1. A dam must be safe.\n2(1) An owner must look.\nFIFTH SCHEDULE\n1. A.\n2. B.\n3. C.",
        ["Section 1", "Section 2"],
    ),
    "a section that an amendment put in": (
        "1. This Act is the Dams Act.\n2. An owner shall pay.\n4[2A. Fines.--An owner shall pay more.]\n3. It ends.",
        ["Section 1", "Section 2", "Section 2A", "Section 3"],
    ),
    "a report of a case": ("It was heard.\nArticle 8 ECHR protects homes.\nArticle 10 ECHR protects speech.", []),
    "a paper": (
        "Abstract\nWe study dams.\n1 Introduction\nDams must hold. We report in\nSection 2. It is short.\n"
        "2 Method\n2.1 Data\nWe measured.\n2.2 Model\nWe fitted.",
        [],
    ),
    "a novel": ("Chapter 1\nIt rained.\nArticle 5 of the club's rules was forgotten.\nChapter 2\nIt stopped.", []),
    "a Chinese novel": ("第一章 出发\n第一条路通向山里。\n第二条路通向海边。\n他选了后者。", []),
    "a list of steps": ("To start the pump:\n1. You must open the valve.\n2. Press the button.\n3. Wait.", []),
    "figures": ("Rain fell.\n1.5 Million litres came.\n1.6 Million left.", []),
}


@pytest.mark.parametrize("case", CLAUSES)
def test_clauses(read, case):
    text, expected = CLAUSES[case]
    assert ids(read(text)) == expected


def test_kangxi_radicals_and_traditional_characters_give_the_cited_id():
    assert ids(Body("第\u2f00条 禁止游泳。\n第\u2f06條 禁止垂釣。")) == ["第一条", "第二条"]


def test_a_line_that_starts_with_a_reference_stays_in_its_clause(read):
    (first, _, text), _ = found(read(CLAUSES["a number that refers"][0]))
    assert first == "4.1"
    assert text.endswith("4.2的要求适用于所有水泵。")


def test_an_annex_ends_the_last_clause():
    *_, last, annex = found(Body("Chapter 1\nArticle 1\nDams are public.\nANNEX\nList of dams\nThe north dam is one."))
    assert last[2] == "Article 1\nDams are public."
    assert annex == (None, ("ANNEX List of dams",), "ANNEX\nList of dams\nThe north dam is one.")


def test_a_list_of_annexes_stays_in_its_clause():
    first, _ = found(Body("Article 1\nThese are attached.\nAnnex 1 Prices\nAnnex 2 Maps\nArticle 2\nPay."))
    assert first[2].endswith("Annex 2 Maps")


def test_a_title_above_its_number_belongs_to_that_section():
    text = "1. This Act is the Dams Act.\nFees\n2. An owner shall pay a fee."
    assert [text for _, _, text in found(Body(text))] == [
        "1. This Act is the Dams Act.",
        "Fees\n2. An owner shall pay a fee.",
    ]


def test_a_chapters_heading_that_comes_again_does_not_end_a_clause():
    text = "Chapter 1 Dams\nArticle 1\nDams are public.\nChapter 1 Dams\nSo are lakes.\nArticle 2\nPay."
    assert found(Body(text))[0][2].endswith("So are lakes.")


def test_a_law_without_chapters_on_one_line():
    assert len(ids(Body("水库办法" + "".join(f"第{number}条 禁止游泳。" for number in range(1, 7))))) == 6


def test_invisible_spaces_from_a_web_page_hide_no_clause():
    assert ids(Body("\u200b第一条\u200b 禁止游泳。\n\u200b\u3000第二条 禁止垂钓。")) == ["第一条", "第二条"]


def test_markdown_clauses_may_be_headings_or_bold():
    body = markdown("## Water\n### Article 1\n#### Aim\nBe safe.\n\n**Article 2.** Do not swim.\n## Notes\nNone.")
    assert found(body) == [
        ("Article 1", ("Water",), "### Article 1\n#### Aim\nBe safe."),
        ("Article 2", ("Water",), "**Article 2.** Do not swim."),
        (None, ("Notes",), "## Notes\nNone."),
    ]


def test_where_headings_are_bold_a_plain_id_is_none():
    lines = [f"**§ 12.{number}00 Title.**\n\nSome text.\n" for number in range(1, 7)]
    lines.insert(3, "§ 12.350 Fees is the rule to read.\n")
    assert ids(markdown("\n".join(lines))) == [f"§ 12.{number}00" for number in range(1, 7)]


def test_the_sections_of_a_paper_give_heading_paths():
    assert found(Body(CLAUSES["a paper"][0]))[-1][:2] == (None, ("2 Method", "2.2 Model"))
