import pymupdf
import pytest

from benchmarks.accuracy import body_of
from streams.structure.titles import title_of
from streams.text.body import Body


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("中华人民共和国水库法\n（2031年通过）\n第一条 禁止游泳。", "水库法"),
        (
            "青川区政府令\n第 5 号\n《水库管理办法》已经通过，现予公布。\n水库管理办法（试行）\n第一条 禁止游泳。",
            "水库管理办法",
        ),
        ("1. This Act may be cited as the Dams and Weirs Act 2031.", "Dams and Weirs Act 2031"),
        (
            "REGULATION 9/2031\nof 1 May\non the safety of dams (Dam Safety Regulation)\nWhereas:",
            "Dam Safety Regulation",
        ),
        ("Dam Safety Act 2031\nSection 1. Dams are public.", "Dam Safety Act 2031"),
        ("LAWS OF LAKELAND\nREPRINT\nAct 136 DAMS ACT 1950\n1. This Act applies.", "DAMS ACT 1950"),
        ("RICHTLINIEN\nRICHTLINIE (EU) 2031/5 DES RATES\nüber Dämme (Damm-Richtlinie)", "Damm-Richtlinie"),
        ("COUNCIL DIRECTIVE 2031/5/EU\nof 1 May\non dams\nHaving regard to", "COUNCIL DIRECTIVE 2031/5/EU"),
        ("ICS 27.140\n中华人民共和国国家标准\nGB/T 1-2031\n水 库 编 号\n1 范围", "水库编号"),
        (
            "最高人民法院\n关于审理水库案件\n若干问题的解释\n第一条 应当受理。",
            "最高人民法院关于审理水库案件若干问题的解释",
        ),
        ("水库法 第一章 总则 第一条 禁止游泳。", "水库法"),
        ("Exhibit 10.2\nAMENDMENT NO. 1\nTO\nLOAN AGREEMENT\nIt is agreed.", "AMENDMENT NO. 1 TO LOAN AGREEMENT"),
        ("CIRCULAR\nSub: Circular on Dam Safety\nThis Circular applies.", "Circular on Dam Safety"),
        (
            "TITLE 9—DAMS AND WEIRS\n§ 1. Dams\nA law provided that: ‘‘This Act may be cited as the ‘Gates Act’.’’",
            "TITLE 9—DAMS AND WEIRS",
        ),
        ("# Caring for **pumps**\nOil them.", "Caring for pumps"),
        ("---\ntitle: 'Pump notes'\n---\nOil them.", "Pump notes"),
        ("# Introduction\nOil them.", None),
        ("# 第一章 总则\n第一条 禁止游泳。", None),
        ("第一条 巡查依照\n水库管理办法\n执行。", None),
        ("Dear keeper,\nthe dam is fine.", None),
        ("We have read the agreement\nand like it.", None),
        ("今天我们讨论了解决问题的方法\n大家都同意。", None),
    ],
)
def test_title(text, title):
    assert title_of(body_of("a.md", text.encode())) == title


@pytest.mark.parametrize(
    "declared", ["Microsoft Word - draft3", "PowerPoint Presentation", "L_2031.fmx.xml", "Untitled"]
)
def test_a_title_that_a_program_left_is_none(declared):
    assert title_of(Body("Oil the pumps.", title=declared)) is None


def test_the_largest_print_on_the_first_page_is_the_title():
    document = pymupdf.open()
    page = document.new_page()
    page.insert_text((72, 120), "Water Board", fontsize=11)
    page.insert_text((72, 170), "How Dams Age\nin Cold Climates", fontsize=20)
    page.insert_text((72, 260), "We looked at forty dams over the course of ten winters.", fontsize=11)
    assert title_of(body_of("a.pdf", document.tobytes())) == "How Dams Age in Cold Climates"


def test_a_masthead_in_the_largest_print_is_no_title():
    document = pymupdf.open()
    page = document.new_page()
    page.insert_text((72, 120), "LAWS OF LAKELAND", fontsize=24)
    page.insert_text((72, 190), "DAMS ACT 1950", fontsize=14)
    page.insert_text((72, 260), "Printed with all the changes that were made up to the first of May.", fontsize=11)
    assert title_of(body_of("a.pdf", document.tobytes())) == "DAMS ACT 1950"
