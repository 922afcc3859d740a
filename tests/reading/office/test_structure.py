import datetime
import io
import zipfile

import docx
import openpyxl
import pptx
import pytest
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from benchmarks.accuracy import body_of, clause_ids, passages_of
from streams.errors import BadInput
from streams.flows import Chunker
from streams.reading.office.word import document as word
from streams.settings import Limits
from tests.support.office import saved

W = nsdecls("w")


def marked(body, kind):
    return [body.text[mark.start_pos : mark.end_pos] for mark in body.marks if mark.kind == kind]


def numbered(levels, paragraphs):
    """A Word file with one list. A level is (format, pattern, more XML), and a paragraph (level, text)."""
    document = docx.Document()
    definition = "".join(
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="1"/><w:numFmt w:val="{kind}"/>{more}'
        f'<w:lvlText w:val="{pattern}"/></w:lvl>'
        for depth, (kind, pattern, more) in enumerate(levels)
    )
    numbering = document.part.numbering_part.element
    numbering.insert(0, parse_xml(f'<w:abstractNum {W} w:abstractNumId="90">{definition}</w:abstractNum>'))
    numbering.append(parse_xml(f'<w:num {W} w:numId="90"><w:abstractNumId w:val="90"/></w:num>'))
    for depth, text in paragraphs:
        number = f'<w:numPr {W}><w:ilvl w:val="{depth}"/><w:numId w:val="90"/></w:numPr>'
        document.add_paragraph(text)._p.get_or_add_pPr().append(parse_xml(number))
    return body_of("a.docx", saved(document))


def test_automatic_numbers_are_written_out_and_give_clauses():
    levels = [("chineseCounting", "第%1章", ""), ("chineseCounting", "第%2条", '<w:lvlRestart w:val="0"/>')]
    body = numbered(levels, [(0, "总则"), (1, "禁止游泳。"), (0, "罚则"), (1, "罚款十元。")])
    assert body.text == "第一章 总则\n第一条 禁止游泳。\n第二章 罚则\n第二条 罚款十元。"
    assert clause_ids(passages_of(body, Chunker())) == ["第一条", "第二条"]


def test_lower_levels_start_again():
    levels = [("upperRoman", "Article %1", ""), ("decimal", "%1.%2", "<w:isLgl/>"), ("lowerLetter", "(%3)", "")]
    body = numbered(levels, [(depth, "x") for depth in (0, 1, 2, 2, 1, 2, 0, 1)])
    assert body.text.replace(" x", "").split("\n") == [
        "Article I",
        "1.1",
        "(a)",
        "(b)",
        "1.2",
        "(a)",
        "Article II",
        "2.1",
    ]


def test_word_headings_bold_runs_lists_and_tables():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Draft"
    document.add_heading("Dams", 2)
    document.add_paragraph("They are ").add_run("old").bold = True
    for text in ("Look", "Listen"):
        document.add_paragraph(text, style="List Number")
    table = document.add_table(3, 2)
    for cell, text in zip(table._cells, ("river", "dam", "Blue", "North", "", "East\nside"), strict=True):
        cell.text = text
    table.cell(1, 0).merge(table.cell(2, 0))
    body = body_of("a.docx", saved(document))
    assert body.text == "Dams\nThey are old\n1. Look\n2. Listen\nriver | dam\nBlue | North\nBlue | East side"
    assert [marked(body, kind) for kind in ("heading", "bold", "table_header")] == [["Dams"], ["old"], ["river | dam"]]


def test_word_tracked_changes_are_accepted_and_notes_follow_their_paragraph():
    document = docx.Document()
    notes = f'<w:footnotes {W}><w:footnote w:id="2"><w:p><w:r><w:t>Net.</w:t></w:r></w:p></w:footnote></w:footnotes>'
    part = Part(PackURI("/word/footnotes.xml"), "application/xml", notes.encode(), document.part.package)
    document.part.relate_to(part, docx.opc.constants.RELATIONSHIP_TYPE.FOOTNOTES)
    paragraph = (
        f"<w:sdt {W}><w:sdtContent><w:p><w:r><w:t>Pay</w:t><w:tab/></w:r>"
        "<w:del><w:r><w:delText>5</w:delText></w:r></w:del>"
        '<w:ins><w:r><w:t>7</w:t></w:r></w:ins><w:r><w:footnoteReference w:id="2"/></w:r></w:p></w:sdtContent></w:sdt>'
    )
    document.element.body.insert(0, parse_xml(paragraph))
    assert body_of("a.docx", saved(document)).text == "Pay 7\nNet."


def test_slides_give_their_title_shapes_tables_and_notes():
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[5])
    slide.shapes.title.text = "Dams"
    table = slide.shapes.add_table(2, 2, 0, 900, 100, 100).table
    for cell, text in zip(table.iter_cells(), ("dam", "m", "North", "9"), strict=True):
        cell.text = text
    slide.shapes.add_group_shape().shapes.add_textbox(0, 500, 100, 100).text = "Above"
    slide.notes_slide.notes_text_frame.text = "Speak slowly."
    body = body_of("a.pptx", saved(deck))
    assert body.text == "Dams\nAbove\ndam | m\nNorth | 9\nSpeak slowly."
    assert (marked(body, "heading"), marked(body, "table_row")) == (["Dams"], ["North | 9"])


def test_sheets_give_values_as_people_read_them_under_the_real_header():
    workbook = openpyxl.Workbook()
    sheet = workbook.active
    sheet.title = "Dams"
    for row in (
        ["Survey"],
        [],
        ["code", "built", "full", "m", "safe"],
        [7, datetime.date(2031, 5, 1), 0.07, 0.1 + 0.2, True],
    ):
        sheet.append(row)
    sheet["A4"].number_format, sheet["C4"].number_format = "000", "0%"
    workbook.create_sheet("Empty")
    body = body_of("a.xlsx", saved(workbook))
    assert body.text == "Dams\nSurvey\ncode | built | full | m | safe\n007 | 2031-05-01 | 7% | 0.3 | TRUE"
    assert marked(body, "table_header") == ["code | built | full | m | safe"]


def with_part(content, name, data):
    with (
        zipfile.ZipFile(io.BytesIO(content)) as old,
        zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for member in old.namelist():
            new.writestr(member, data if member == name else old.read(member))
    return file.getvalue()


COMPOUND = bytes.fromhex("d0cf11e0a1b11ae1") + bytes(600)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda content: content[: len(content) // 2], "truncated"),
        (lambda content: b"Just text", "not an office file"),
        (lambda content: saved(openpyxl.Workbook()), r"named \.docx but is a \.xlsx file"),
        (lambda content: COMPOUND + "EncryptedPackage".encode("utf-16-le"), "locked with a password"),
        (lambda content: COMPOUND, r"older \.doc format"),
        (lambda content: with_part(content, "word/document.xml", b"<w:document"), "damaged"),
    ],
)
def test_a_bad_office_file_is_refused_with_the_cause(spoil, cause):
    with pytest.raises(BadInput, match=cause):
        body_of("a.docx", spoil(saved(docx.Document())))


def test_the_unpacked_size_is_checked_before_parsing(tmp_path):
    (path := tmp_path / "a.docx").write_bytes(with_part(saved(docx.Document()), "word/document.xml", bytes(5_000_000)))
    with pytest.raises(BadInput, match=r"over the limit of 4,000,000 \(limits.unpacked_bytes\)"):
        word.read(path, Limits(unpacked_bytes=4_000_000))
