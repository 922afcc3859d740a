import openpyxl
import pytest

from benchmarks.accuracy import body_of
from streams.errors import BadInput
from streams.reading.notices import COMMENTS, HIDDEN, STRUCK
from streams.reading.office.objects import UNREAD_OBJECT
from streams.reading.office.word import document
from streams.settings import Limits
from tests.support.office import docx_file, run, saved

WHITE = '<w:color w:val="FFFFFF"/>'
UP, DOWN = '<w:vertAlign w:val="superscript"/>', '<w:vertAlign w:val="subscript"/>'
STYLES = (
    '<w:style w:styleId="Aside"><w:rPr><w:vanish/></w:rPr></w:style>'
    '<w:style w:styleId="Quiet"><w:basedOn w:val="Aside"/></w:style>'
    '<w:style w:styleId="Old"><w:rPr><w:strike/></w:rPr></w:style>'
)


def read(body, **parts):
    return body_of("a.docx", docx_file(body, styles=STYLES, **parts))


def field(code, form=""):
    return (
        f'<w:r><w:fldChar w:fldCharType="begin"><w:ffData>{form}</w:ffData></w:fldChar></w:r>'
        f'<w:r><w:instrText>{code}</w:instrText></w:r><w:r><w:fldChar w:fldCharType="end"/></w:r>'
    )


def math(**terms):
    return "".join(f"<m:{name}><m:r><m:t>{text}</m:t></m:r></m:{name}>" for name, text in terms.items())


@pytest.mark.parametrize(
    ("middle", "notice"),
    [
        (run("250", "<w:strike/>"), STRUCK),
        (run("250", "<w:dstrike/>"), STRUCK),
        (run("250", '<w:rStyle w:val="Old"/>'), STRUCK),
        ("<w:del><w:r><w:delText>250</w:delText></w:r></w:del>", STRUCK),
        (run("250", '<w:rStyle w:val="Quiet"/>'), HIDDEN),
        (run("AA", WHITE), HIDDEN),
        (run("AA", '<w:sz w:val="2"/>'), HIDDEN),
        (run("250", '<w:highlight w:val="black"/>'), HIDDEN),
        ('<w:r><w:commentReference w:id="1"/></w:r>', COMMENTS),
    ],
)
def test_what_is_struck_or_hidden_stays_out_and_its_place_is_named(middle, notice):
    body = read(f"<w:p>{run('The fee is ')}{middle}{run('900')}</w:p>")
    assert (body.text, body.warnings) == ("The fee is 900", [f"After “The fee is”: {notice}"])


@pytest.mark.parametrize(
    ("runs", "text"),
    [
        (run("ten", '<w:u w:val="single"/><w:strike w:val="0"/>'), "ten"),
        (run("ten", '<w:rStyle w:val="Aside"/><w:vanish w:val="0"/>'), "ten"),
        (run("ten", f'{WHITE}<w:shd w:val="clear" w:fill="000080"/>'), "ten"),
        (run("10") + run("-", UP) + run("3", UP) + run(" H") + run("2", DOWN), "10⁻³ H₂"),
        (run("10") + run("3", '<w:position w:val="8"/>') + run(" on 1") + run("st", UP), "10³ on 1st"),
        (run("1") + run("2", UP) + run("/") + run("3", DOWN), "1 2/3"),
        (f"{run('1')}<m:oMath><m:f>{math(num=1, den=2)}</m:f></m:oMath>", "1 1/2"),
        (f"<m:oMath><m:sSup>{math(e=10, sup=3)}</m:sSup><m:rad>{math(e='a+b')}</m:rad></m:oMath>", "10³√(a+b)"),
        (field(r"EQ \f(2,3)") + field(r"eq \o\ac(□,√)") + field(r'SYMBOL 163 \f "Symbol"'), "2/3☒≤"),
        (run("m", '<w:rFonts w:ascii="Symbol"/>') + '<w:r><w:sym w:font="Wingdings" w:char="F0FE"/></w:r>', "μ☑"),
        (field("FORMCHECKBOX", "<w:checkBox><w:checked/></w:checkBox>") + field("", "<w:checkBox/>"), "☒☐"),
        (field("", '<w:ddList><w:result w:val="1"/><w:listEntry w:val="a"/><w:listEntry w:val="b"/></w:ddList>'), "b"),
        (f"<w:r><w:ruby><w:rt>{run('dù')}</w:rt><w:rubyBase>{run('渡')}</w:rubyBase></w:ruby></w:r>", "渡"),
        (run("har\u00adbour\u200b"), "harbour"),
    ],
)
def test_meaning_in_formatting_is_written_out_with_no_warning(runs, text):
    body = read(f"<w:p>{runs}</w:p>")
    assert (body.text, body.warnings) == (text, [])


def test_a_paragraphs_style_hides_it_and_a_deleted_end_joins_two():
    hidden = f'<w:p><w:pPr><w:pStyle w:val="Quiet"/></w:pPr>{run("Ask first.")}</w:p>'
    joined = f"<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{run('Carry ')}</w:p><w:p>{run('a lamp.')}</w:p>"
    assert read(hidden + joined).text == "Carry a lamp."


def test_white_letters_in_a_shaded_cell_are_seen_and_a_deleted_row_is_not():
    def row(look, properties, *texts):
        cells = (
            f'<w:tc><w:tcPr><w:shd w:fill="000080"/></w:tcPr><w:p>{run(text, look)}</w:p></w:tc>' for text in texts
        )
        return f"<w:tr><w:trPr>{properties}</w:trPr>{''.join(cells)}</w:tr>"

    rows = row(WHITE, "", "boat", "fee") + row("", "<w:del/>", "Raft", "5") + row("", '<w:gridBefore w:val="1"/>', "7")
    assert read(f"<w:tbl>{rows}</w:tbl>").text == "boat | fee\n| 7"


@pytest.mark.parametrize(
    ("counting", "label"),
    [("decimalEnclosedCircle", "③"), ("ideographTraditional", "丙"), ("ordinalText", "Third"), ("thaiLetters", "3")],
)
def test_lists_count_in_their_own_way_or_say_that_they_do_not(counting, label):
    level = f'<w:lvl w:ilvl="0"><w:start w:val="3"/><w:numFmt w:val="{counting}"/><w:lvlText w:val="%1"/></w:lvl>'
    body = read(
        f'<w:p><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr>{run("lamps")}</w:p>',
        numbering=f'<w:abstractNum w:abstractNumId="1">{level}</w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="1"/></w:num>',
    )
    assert (body.text, bool(body.warnings)) == (f"{label} lamps", label == "3")


@pytest.mark.parametrize(
    "merged", [("a.html", b"<p>Two"), ("a.txt", b"Two\n"), ("a.docx", docx_file(f"<w:p>{run('Two')}</w:p>"))]
)
def test_a_merged_part_is_read_in_its_place(merged):
    body = read(
        f'<w:p>{run("One")}</w:p><w:altChunk r:id="aFChunk"/><w:p>{run("Three")}</w:p>', files={"aFChunk": merged}
    )
    assert (body.text, body.warnings) == ("One\nTwo\nThree", [])


def test_an_embedded_file_is_read_under_its_name_or_named_in_a_warning():
    workbook = openpyxl.Workbook()
    workbook.active.append(["Raft", 5])
    objects = "".join(f'<w:r><w:object><o:OLEObject r:id="{kind}"/></w:object></w:r>' for kind in ("package", "ole"))
    files = {"package": ("fees.xlsx", saved(workbook)), "ole": ("old.bin", b"?")}
    body = read(f"<w:p>{run('Fees:')}{objects}</w:p>", files=files)
    assert (body.text, body.warnings) == (
        "Fees:\nfees.xlsx\nSheet\nRaft | 5",
        [f"After “Sheet Raft | 5”: {UNREAD_OBJECT}"],
    )


def test_too_much_markup_is_refused_before_it_is_parsed():
    with pytest.raises(BadInput, match=r"more than 1,000 elements of markup \(limits.markup_elements\)"):
        document.read(docx_file("<w:p/>" * 1000 + "<unclosed>"), Limits(markup_elements=1000))


def test_a_hidden_text_box_stays_out():
    boxes = "".join(
        f'<w:r><w:drawing><anchor><docPr hidden="{hidden}"/><w:txbxContent><w:p>{run(text)}</w:p></w:txbxContent>'
        "</anchor></w:drawing></w:r>"
        for hidden, text in enumerate(("seen", "unseen"))
    )
    body = read(f"<w:p>{run('Fees')}{boxes}</w:p>")
    assert (body.text, body.warnings) == ("Fees\nseen", [f"After “seen”: {HIDDEN}"])
