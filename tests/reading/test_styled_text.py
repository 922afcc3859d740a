"""Meaning that sits in the styles of web pages and the markup of Markdown, and how either is encoded."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.accuracy import body_of
from streams.errors import BadInput
from streams.reading import plain
from streams.reading.notices import HIDDEN, STRUCK
from streams.reading.options import Options
from streams.reading.web import page
from streams.settings import Limits

TAIWAN = "第一條 渡船應備救生衣及照明燈具。"


def html(markup, css=""):
    return body_of("a.html", f"<style>{css}</style>{markup}".encode())


@pytest.mark.parametrize(
    ("markup", "css", "notice"),
    [
        ("<del>250</del>", "", STRUCK),
        ("<i><b>250</b></i>", "p > i {text-decoration: red line-through}", STRUCK),
        ('<i class="old" style="display: inline">250</i>', "@media screen {.old {display: none !important}}", HIDDEN),
        ('<i style="visibility: hidden">250</i>', "", HIDDEN),
        ('<i style="font-size: 0"><b style="font-size: 2em">AA</b></i>', "", HIDDEN),
        ('<font color="#fff">AA</font>', "", HIDDEN),
        ("<i>250</i>", "i {position: absolute; left: -9999px}", HIDDEN),
    ],
)
def test_what_is_struck_or_hidden_stays_out_and_its_place_is_named(markup, css, notice):
    body = html(f"<p>The fee is {markup}900", css)
    assert (body.text, body.warnings) == ("The fee is 900", [f"After “The fee is”: {notice}"])


@pytest.mark.parametrize(
    ("markup", "css", "text"),
    [
        (
            "<u>ten</u> <ins>days</ins>",
            "@media print {u {display: none}} ins:hover, a:nonsense {opacity: 0}",
            "ten days",
        ),
        ('<p id="a" class="b">ten', "#a {display: block} .b {display: none} body {display: none}", "ten"),
        ("<div><p>ten", "div {background: navy; font-size: 0} p {color: white; font-size: 12px}", "ten"),
        ('<link rel="stylesheet" href="site.css"><p style="color: white">ten', "", "ten"),
        ("10<sup>3</sup> H<i>2</i> <sup>2</sup>/<sub>3</sub>", "i {vertical-align: sub}", "10³ H₂ 2/3"),
        ("<math><mn>1</mn><mfrac><mn>2</mn><mn>3</mn></mfrac></math>", "", "1 2/3"),
        ('<font face="Symbol">m</font>g <ruby>渡<rt>dù</rt></ruby>', "", "μg 渡"),
        ('<input type="checkbox">court <input type="radio" checked>panel <input value="9">', "", "☐court ☒panel 9"),
        ("<select><option>court<option selected>panel</select>", "", "panel"),
        (
            '<ol start="4"><li>a<ol><li>b</ol></ol>',
            "ol {list-style: lower-roman inside} ol ol {list-style: none}",
            "iv. a\nb",
        ),
        ("<ol reversed><li>a<li>b</ol>", "", "2. a\n1. b"),
        (
            "<ol><li>x<ol><li>y<li>z</ol><li>w</ol>",
            'ol {list-style: none; counter-reset: n} li::before {counter-increment: n; content: counters(n, ".")}',
            "1 x\n1.1 y\n1.2 z\n2 w",
        ),
        ("<table><tr><th>a<th>b<tr><td>m<sup>2</sup><td rowspan=0>9<tr><td>x</table>", "", "a | b\nm² | 9\nx | 9"),
    ],
)
def test_a_page_reads_as_a_browser_shows_it(markup, css, text):
    body = html(markup, css)
    assert (body.text, body.warnings) == (text, [])


def test_hidden_rows_stay_out_and_hidden_items_take_no_number():
    table = "<table><tr><th>a<th>b<tbody hidden><tr><td>1<td>2<tbody><tr><td>3<td><s>4</s>5</table>"
    assert html(f"{table}<ol><li hidden>x<li>y</ol>").text == "a | b\n3 | 5\n1. y"


def test_markdown_loses_what_is_struck_or_hidden_but_not_in_code():
    code = "`~~a~~` ~ 5 ~~~ \\~~b~~\n\n```\n~~c~~\n```\n"
    body = body_of("a.md", f"Pay ~~250~~ 900\nin <del>ten</del>two<i hidden> long</i> days.\n\n{code}".encode())
    assert body.text == f"Pay 900\nin two days.\n\n{code}"
    assert body.warnings == [f"Line 1; line 2: {STRUCK}", f"Line 2: {HIDDEN}"]


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["~~", "`", "<s>", "</s>", "a", " ", "\n", "**", "# "])).map("".join))
def test_markdown_only_ever_loses_text_with_a_warning(text):
    body, rest = body_of("a.md", f"x{text}".encode()), iter(f"x{text}")
    assert all(char in rest for char in body.text)
    assert bool(body.warnings) == (body.text != f"x{text}")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (TAIWAN, "big5"),
        ("この条例は、個人情報の保護に関する。", "shift_jis"),
        ("Закон регулирует отношения.", "cp1251"),
    ],
)
def test_text_that_is_not_unicode_is_read(text, encoding):
    assert body_of("a.txt", text.encode(encoding)).text == text


def test_a_guess_from_few_letters_is_named_and_can_be_overridden():
    assert "--encoding" in body_of("a.txt", "für".encode("cp850")).warnings[0]
    assert plain.read("für".encode("cp850"), Limits(), Options("cp850")) == body_of("a.txt", "für".encode())
    with pytest.raises(BadInput, match="Line 2 is not utf-8"):
        plain.read("a\nfür".encode("cp850"), Limits(), Options("utf-8"))


@pytest.mark.parametrize(
    ("declaration", "text", "saved_as"),
    [
        ('<!-- <meta charset="gbk"> --><meta charset=big5>', "燈", "big5"),
        ('<meta http-equiv="Content-Type" content="text/html; charset=gb2312">', "镕𠮷", "gb18030"),
        ('<?xml version="1.0" encoding="ISO-8859-2"?>', "ł", "iso8859-2"),
        ("<meta charset=iso-2022-jp>", "条例", "iso2022_jp"),
        ("<meta charset=gb2312>", TAIWAN, "utf-8"),
        ("<meta charset=utf-8>", "第一条 禁止在水库内游泳。", "gb18030"),
    ],
)
def test_a_declared_charset_is_honoured_unless_the_bytes_belie_it(declaration, text, saved_as):
    assert body_of("a.html", f"{declaration}<p>{text}".encode(saved_as)).text == text


def test_a_named_encoding_overrides_a_declared_one():
    assert page.read(f"<meta charset=gbk>{TAIWAN}".encode("big5"), Limits(), Options("big5")).text == TAIWAN
