import random

import pytest

from benchmarks.accuracy import body_of
from streams.errors import BadInput

CHINESE = ["合同", "第一条 禁止游泳。\n第二条 禁止垂钓。\n", "≥5 ± é 第一条\n"]
WESTERN = ["café", "Article 1\nThe café’s fee is €5 – “net”.\n", "§ 1 Größe über Maß\n", "l'été à Genève\n"]
SAVED = [
    (text, encoding)
    for texts, local in ((CHINESE, "gb18030"), (WESTERN, "cp1252"))
    for text in texts
    for encoding in ("utf-8", "utf-8-sig", "utf-16", local)
]


def marked(body, kind):
    return [body.text[mark.start_pos : mark.end_pos] for mark in body.marks if mark.kind == kind]


def html(markup):
    return body_of("a.html", markup.encode())


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(("text", "encoding"), SAVED)
def test_text_reads_the_same_however_it_was_saved(text, encoding, line_end):
    assert body_of("a.txt", text.replace("\n", line_end).encode(encoding)).text == text


@pytest.mark.parametrize(
    "text", ["§ 1", "±5 °C", "© 2031 Dams®", "Let x ∈R and M ⊆X.", "（一）游泳；", "charset=gb18030 é"]
)
def test_utf_8_is_never_taken_for_something_else(text):
    assert body_of("a.txt", text.encode()).text == text


def test_one_sign_in_a_long_file_reads_right():
    text = "Dams are public. " * 700 + "The owner’s duty. " + "Lakes are public. " * 2000
    assert body_of("a.txt", text.encode("cp1252")).text == text


@pytest.mark.parametrize(("words", "encoding"), [("保存期限为三年。", "gb18030"), ("個人資料保護法之規定", "big5")])
def test_a_few_chinese_words_in_a_long_file_read_right(words, encoding):
    text = "Dams are public. " * 2000 + words + " Lakes are public." * 2000
    assert body_of("a.txt", text.encode(encoding)).text == text


@pytest.mark.parametrize("encoding", ["utf-16-be", "gb18030"])
def test_a_byte_order_mark_is_no_text(encoding):
    assert body_of("a.txt", "\ufeff第一条 禁止游泳。".encode(encoding)).text == "第一条 禁止游泳。"


def test_plain_text_keeps_its_spaces_and_wraps():
    text = "  Dams are\n\tpublic. \n\n\n\f\u3000\u3000第一条"
    assert body_of("a.txt", text.encode()).text == text


@pytest.mark.parametrize(
    "junk", [random.Random(1).randbytes(4000), bytes(500), bytes(range(128)) * 9, b"PK\3\4\x14\0\0\0"]
)
def test_binary_junk_is_refused(junk):
    with pytest.raises(BadInput, match="not text"):
        body_of("a.txt", junk)


def test_markdown_keeps_its_text_and_gives_marks():
    text = "---\ntitle: Dams\n---\n# Dams\n\n| dam | m |\n|---|---|\n| **North** | 9 |\n"
    body = body_of("a.md", text.encode())
    assert (body.text, body.title) == (text, "Dams")
    assert [marked(body, kind) for kind in ("heading", "table_header", "table_row", "bold")] == [
        ["# Dams"],
        ["| dam | m |"],
        ["| **North** | 9 |"],
        ["**North**"],
    ]


@pytest.mark.parametrize(
    "saved",
    [
        'dam,depth,note\nNorth,"9,5","old,\nsound"\nEast,,"a ""weir"""\n',
        'dam;depth;note\r\n\r\nNorth;9,5;old, sound\r\n;;\r\nEast;;"a ""weir"""\r\n',
        'sep=;\ndam;depth;note;\nNorth;9,5;old, sound;\nEast;;a "weir";',
        '\tdam\tdepth\tnote\n\tNorth\t9,5\told, sound\n\tEast\t\ta "weir"\n',
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(saved):
    body = body_of("a.csv", saved.encode())
    assert marked(body, "table_header") == ["dam | depth | note"]
    assert marked(body, "table_row") == ["North | 9,5 | old, sound", 'East |  | a "weir"']


def test_a_title_above_the_header_is_no_header():
    body = body_of("a.csv", b"Dams, by depth\ndam;depth\nNorth;9\nEast;4\n")
    assert body.text.startswith("Dams, by depth\n")
    assert marked(body, "table_header") == ["dam | depth"]


def test_a_quote_that_is_never_closed_is_refused_with_its_line():
    with pytest.raises(BadInput, match="line 2"):
        body_of("a.csv", b'dam,note\nNorth,"old\nEast,new\nWest,new\n')


def test_a_page_gives_only_what_a_reader_sees():
    body = html(
        "<title>Dams</title><style>p{}</style><nav>Home</nav><h2>North<br>dam</h2><script>track()</script>"
        "<p>It  is\n<b>very</b> old<!-- a note --> &amp; sound.<span hidden>Not</span> Yes.<br>Next<pre>a\nb</pre>"
    )
    assert body.text == "North dam\nIt is very old & sound. Yes.\nNext\na\nb"
    assert (body.title, marked(body, "heading"), marked(body, "bold")) == ("Dams", ["North dam"], ["very"])


def test_list_items_keep_their_numbers():
    body = html('<ol start="3"><li><p>Dams<ol type="a"><li>old<li>new</ol><li>Lakes</ol><ul><li></li><li>Weirs</ul>')
    assert body.text == "3. Dams\na. old\nb. new\n4. Lakes\n• Weirs"


def test_a_cell_that_spans_rows_stands_in_each():
    body = html(
        "<table><caption>Dams</caption><tr><th>river<th>dam<th>m"
        "<tr><td rowspan=2>Blue<td>North<td><p>9<p>deep<tr><td>East<td>4<tr><td colspan=2>All<td>13</table>after"
    )
    assert marked(body, "table_row") == ["Blue | North | 9 deep", "Blue | East | 4", "All |  | 13"]
    assert body.text.startswith("Dams\nriver | dam | m\n")
    assert body.text.endswith("\nafter")


def test_a_table_that_lays_out_a_list_is_no_table():
    body = html("<table><tr><td><p>(a)</p></td><td><p>dams;</p></td></tr><tr><td>(b)</td><td>lakes.</td></tr></table>")
    assert (body.text, body.marks) == ("(a) dams;\n(b) lakes.", [])


def test_a_table_that_lays_out_the_page_is_no_table():
    articles = "".join(f"<p>Article {number}. Be safe." for number in range(1, 31))
    body = html(f"<table><tr><td>Logo<td>Laws<tr><td>Menu<td>{articles}</table>")
    assert (body.text.count("\nArticle"), body.marks) == (30, [])


def test_a_numbered_table_with_a_header_is_a_table():
    body = html("<table><tr><th>No.<th>dam<tr><td>1.<td>North<tr><td>2.<td>East</table>")
    assert marked(body, "table_row") == ["1. | North", "2. | East"]


def test_tags_that_are_never_closed_lose_no_text():
    assert html("<font>word " * 1500).text.split() == ["word"] * 1500


def test_a_page_too_deep_to_read_whole_is_refused():
    with pytest.raises(BadInput, match="cannot be read past line 1"):
        html("<div>word " * 5000)


def test_a_row_that_groups_the_columns_is_part_of_the_header():
    body = body_of("a.csv", b"Vessel,,Dues,\nname,flag,net,tax\nTern,NO,70,7\n")
    assert marked(body, "table_header") == ["Vessel |  | Dues", "name | flag | net | tax"]


def test_chinese_that_wraps_in_a_pages_source_gets_no_space():
    assert html("<p>禁止在水库\n  内垂钓。Nobody\nmay swim.").text == "禁止在水库内垂钓。Nobody may swim."


def test_no_break_spaces_do_not_undo_markdown():
    assert marked(body_of("a.md", "#\xa0Dam\xa0rules\nBe safe.".encode()), "heading") == ["#\xa0Dam\xa0rules"]
