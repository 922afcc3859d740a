"""Which headings stand above a section."""

import pytest

from streams.text.body import Body
from tests.support.sections import found, markdown


def test_chinese_headings_nest_and_stay_out_of_the_clauses(read):
    text = (
        "第一编 总 则\n第一分编 通则\n第一章 水库\n第一节 管理\n第一条 禁止游泳。\n第二章 林区\n第二条 禁止用火。\n"
        "附 则\n第三条 即日施行。"
    )
    assert found(read(text)) == [
        ("第一条", ("第一编 总则", "第一分编 通则", "第一章 水库", "第一节 管理"), "第一条 禁止游泳。"),
        ("第二条", ("第一编 总则", "第一分编 通则", "第二章 林区"), "第二条 禁止用火。"),
        ("第三条", ("附则",), "第三条 即日施行。"),
    ]


def test_a_whole_law_on_one_line():
    assert found(Body("第一章 总则 第一条 禁止游泳。第二章 罚则 第二条 罚款十元。")) == [
        ("第一条", ("第一章 总则",), "第一条 禁止游泳。"),
        ("第二条", ("第二章 罚则",), "第二条 罚款十元。"),
    ]


def test_a_section_above_articles_is_a_heading():
    text = "CHAPTER I\nWATER\nSection 1\nDams\nArticle 1\nBe safe.\nSection 2\nLakes\nArticle 2\nDo not swim."
    assert [(clause_id, path) for clause_id, path, _ in found(Body(text))] == [
        ("Article 1", ("CHAPTER I WATER", "Section 1 Dams")),
        ("Article 2", ("CHAPTER I WATER", "Section 2 Lakes")),
    ]


def test_an_article_above_sections_is_a_heading():
    text = "ARTICLE I\nTERMS\nSection 1.01 Rent. It is due.\nSection 1.02 Term. It is a year."
    assert [(clause_id, path) for clause_id, path, _ in found(Body(text))] == [
        ("Section 1.01", ("ARTICLE I TERMS",)),
        ("Section 1.02", ("ARTICLE I TERMS",)),
    ]


@pytest.mark.parametrize(("outer", "inner"), [("Part", "Chapter"), ("Chapter", "Part"), ("Part", "Subpart")])
def test_parts_and_chapters_nest_as_the_document_has_them(outer, inner):
    text = f"{outer} 1\n{inner} 1\nArticle 1\nA.\n{inner} 2\nArticle 2\nB.\n{outer} 2\nArticle 3\nC."
    assert [path for _, path, _ in found(Body(text))] == [
        (f"{outer} 1", f"{inner} 1"),
        (f"{outer} 1", f"{inner} 2"),
        (f"{outer} 2",),
    ]


def test_a_contents_list_of_chapters_stays_with_the_front_matter():
    text = "水库办法\n目录\n第一章 总则\n第二章 罚则\n第一章 总则\n第一条 禁止游泳。"
    assert found(Body(text)) == [
        (None, (), "水库办法\n目录\n第一章 总则\n第二章 罚则"),
        ("第一条", ("第一章 总则",), "第一条 禁止游泳。"),
    ]


@pytest.mark.parametrize("stop", ["", "."])
def test_where_all_titles_stand_above_the_first_is_no_part_of_the_chapters_heading(stop):
    rules = [f"Duty number {number}{stop}\n{number}. Under this Act an owner shall pay." for number in range(1, 6)]
    assert found(Body("\n".join(["PART 1", "DUTIES", *rules]))) == [
        (f"Section {number}", ("PART 1 DUTIES",), rule) for number, rule in enumerate(rules, 1)
    ]


def test_the_parts_and_schedules_of_an_arrangement_head_nothing():
    front = "PART 1\nDAMS\n1. Title\n2. Fees\nPART 2\nLAKES\n3. Swimming\nSchedule 1 Forms\nBe it enacted:"
    text = (
        f"{front}\nPART 1\nDAMS\n1. Title\nThis Act is the Dams Act.\n2. Fees\nAn owner shall pay.\n"
        "PART 2\nLAKES\n3. Swimming\nNobody shall swim."
    )
    assert found(Body(text))[0] == (None, (), front)
    assert [path for _, path, _ in found(Body(text))[1:]] == [("PART 1 DAMS",), ("PART 1 DAMS",), ("PART 2 LAKES",)]


def test_an_annex_has_its_title_below_its_status():
    text = "1 Scope\nPumps.\n2 Seals\nThey hold.\nAnnex A\n(normative)\nTests\nIt is wet.\nBibliography\n[1] Pumps"
    assert [path for _, path, _ in found(Body(text))[2:]] == [("Annex A (normative) Tests",), ("Bibliography",)]


def test_a_wrapped_list_of_divisions_is_no_heading():
    text = "第一条 依照本法第二章第二节、\n第四节和第七节的规定办理。\n第二条 禁止垂钓。"
    assert found(Body(text))[0][2].endswith("规定办理。")


def test_a_numbered_heading_without_text_stands_in_the_path():
    text = "6 要求\n6.4 管理\n6.4.1 工具\n应配备工具。\n6.5 安全\n应上锁。"
    assert [(clause_id, path) for clause_id, path, _ in found(Body(text))] == [
        ("6.4.1", ("6 要求", "6.4 管理")),
        ("6.5", ("6 要求",)),
    ]


def test_other_text_is_cut_at_its_headings_and_keeps_them():
    assert found(markdown("# Pumps\n## Care\nOil it.\n\nSeals\n-----\nSwap them.\n```\n# no heading\n```")) == [
        (None, ("Pumps", "Care"), "# Pumps\n## Care\nOil it."),
        (None, ("Pumps", "Seals"), "Seals\n-----\nSwap them.\n```\n# no heading\n```"),
    ]
