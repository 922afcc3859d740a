import pptx
from lxml.etree import SubElement

from benchmarks.accuracy import body_of
from streams.reading.notices import HIDDEN, STRUCK
from streams.reading.office.objects import A
from tests.support.office import saved


def test_a_slide_reads_as_it_is_shown():
    deck = pptx.Presentation()
    shown, hidden = (deck.slides.add_slide(deck.slide_layouts[6]) for _ in range(2))
    frame = shown.shapes.add_textbox(0, 0, 100, 100).text_frame
    for text, look in [("40", {"strike": "sngStrike"}), ("65 m", {}), ("2", {"baseline": "30000"})]:
        (run := frame.paragraphs[0].add_run()).text = text
        run._r.get_or_add_rPr().attrib.update(look)
    for text in ("lamps", "bells"):
        (paragraph := frame.add_paragraph()).text = text
        SubElement(paragraph._p.get_or_add_pPr(), f"{A}buAutoNum", type="alphaLcParenBoth")
    table = shown.shapes.add_table(2, 2, 0, 900, 100, 100).table
    for cell, text in zip(table.iter_cells(), ("Raft", "9", "Barge", ""), strict=True):
        cell.text = text
    table.cell(0, 1).merge(table.cell(1, 1))
    shown.shapes.add_textbox(deck.slide_width + 5, 0, 100, 100).text = "Parked"
    hidden.shapes.add_textbox(0, 0, 100, 100).text = "Old"
    hidden.element.set("show", "0")
    body = body_of("a.pptx", saved(deck))
    assert body.text == "65 m²\n(a) lamps\n(b) bells\nRaft | 9\nBarge | 9"
    assert body.warnings == [f"Slide 1: {STRUCK}", f"Slide 1; slide 2: {HIDDEN}"]
