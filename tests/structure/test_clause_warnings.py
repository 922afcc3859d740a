import pytest

from streams.flows import Chunker
from streams.structure.analysis import analyse
from streams.structure.clause_warnings import NO_CLAUSES
from streams.text.body import Body


def warnings(body):
    return analyse(body, Chunker()).warnings


def articles(form, numbers):
    return "".join(form.format(number) for number in numbers)


@pytest.mark.parametrize(
    ("text", "place"),
    [
        (articles("Article {}\nDams are public.\n", (1, 2, 4, 5)), "between Article 2 and Article 4."),
        (articles("第{}条 禁止游泳。\n", "一二五六九"), "between 第二条 and 第五条; between 第六条 and 第九条."),
        (articles("Section {}. Dams are public.\n", (2, 3, 4)), "before Section 2."),
        (articles("{} An owner shall look.\n", ("1.1", "1.2", "1.4", "2.1", "2.2")), "between 1.2 and 1.4."),
        (articles("Article {}\nDams are public.\n", range(1, 17, 2)), "and in 2 more places."),
    ],
)
def test_a_gap_is_named(text, place):
    (warning,) = warnings(Body(text))
    assert place in warning


def test_a_gap_names_its_page(read):
    body = read(articles("Article {}\nDams are public.\n", (1, 2, 4)))
    assert ("(page 1)" in warnings(body)[0]) == bool(body.pages)


@pytest.mark.parametrize(
    "text",
    [
        "Dams Act 2031\nBe it enacted as follows.\nAn owner shall look. A keeper shall keep a log.",
        "水库管理条例\n水库应当巡查。大坝应当加固。违反本条例的，处以罚款。",
    ],
)
def test_a_law_without_clauses_is_pointed_out(text):
    assert warnings(Body(text)) == [NO_CLAUSES]


@pytest.mark.parametrize(
    "text",
    [
        articles("Article {}\nDams are public.\n", (12, 13, "13a", 14)),
        "Article 1\nPay.\nArticle 2\nLook.\nArticles 3 to 5 (repealed)\nArticle 6\nIt ends.",
        articles("§ 160.{} Dams.\nThey are public.\n", (101, 102, 103, 105, 106, 107)),
        articles("SEC. {}. DAMS.\nThey are public.\n", (1, 2, 101, 102, 201)),
        articles("Section {}. Dams. They are public.\n", (1, 5, 10, 15, 20, 99)),
        "1 Scope\nPumps.\n2 Design\n2.1 Seals\n2.1.1 They shall hold.\n2.2 Shafts\n2.2.1 They shall turn.",
        "Note on the Dams Act\nThis Act is new. This Act is long. Under this Act much changes.",
        "关于修改《水库条例》的决定\n一、本条例中的应当改为必须。\n二、本条例不得改为禁止。\n三、本条例应当重新公布。",
        "Dear keeper,\nyou must oil the gates, and you must write to me.",
        "",
    ],
)
def test_what_is_whole_or_no_law_gets_no_warning(text):
    assert warnings(Body(text)) == []
