import pptx
from lxml.etree import SubElement
from pptx.dml.color import RGBColor
from pptx.enum.dml import MSO_THEME_COLOR
from pptx.util import Pt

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


def test_letters_that_do_not_show_stay_out():
    deck, white, navy = pptx.Presentation(), RGBColor(255, 255, 255), RGBColor(0, 0, 128)
    shapes = deck.slides.add_slide(deck.slide_layouts[6]).shapes

    def box(text, colour=None):
        shape = shapes.add_textbox(0, 1000 * len(shapes), 100, 100)
        (run := shape.text_frame.paragraphs[0].add_run()).text = text
        if colour:
            run.font.color.rgb = colour
        return shape, run.font

    box("tiny")[1].size = Pt(1)
    box("white", white)
    box("as the theme")[1].color.theme_color = MSO_THEME_COLOR.BACKGROUND_1
    for text, colour in (("white on navy", white), ("navy on navy", navy)):
        (fill := box(text, colour)[0].fill).solid()
        fill.fore_color.rgb = navy
    shapes.add_shape(1, 0, box("white over a shape", white)[0].top, 100, 100)
    body = body_of("a.pptx", saved(deck))
    assert (body.text, body.warnings) == ("white on navy\nwhite over a shape", [f"Slide 1: {HIDDEN}"])
