from benchmarks.accuracy import body_of
from streams.reading.notices import COMMENTS, HIDDEN, STRUCK
from tests.support.office import odt_file

LOOKS = {
    "old": 'style:text-line-through-style="solid"',
    "up": 'style:text-position="super 58%"',
    "down": 'style:text-position="-33% 58%"',
    "hidden": 'text:display="none"',
    "signs": 'fo:font-family="Symbol"',
}
STYLES = "".join(
    f'<style:style style:name="{name}" style:family="text"><style:text-properties {look}/></style:style>'
    for name, look in LOOKS.items()
) + (
    '<text:list-style style:name="law">'
    '<text:list-level-style-number text:level="1" style:num-prefix="Article " style:num-format="1"/>'
    '<text:list-level-style-number text:level="2" style:num-suffix=")" style:num-format="a"/></text:list-style>'
)


def read(body):
    return body_of("a.odt", odt_file(body, STYLES))


def span(style, text):
    return f'<text:span text:style-name="{style}">{text}</text:span>'


def item(text, more=""):
    return f"<text:list-item><text:p>{text}</text:p>{more}</text:list-item>"


def test_text_reads_as_it_looks():
    body = read(
        '<text:tracked-changes><text:changed-region text:id="c"><text:deletion><text:p>gone</text:p></text:deletion>'
        "</text:changed-region></text:tracked-changes>"
        f"<text:p>Pay<text:s/>{span('old', '250')}900 for 10{span('up', '3')} {span('signs', 'm')}g"
        f" CO{span('down', '2')}"
        f"{span('hidden', ' never')}<office:annotation><text:p>Why?</text:p></office:annotation>"
        '<text:change text:change-id="c"/><text:note><text:note-citation>1</text:note-citation>'
        "<text:note-body><text:p>Net.</text:p></text:note-body></text:note>.</text:p>"
    )
    assert body.text == "Pay 900 for 10³ μg CO₂.\nNet."
    assert [warning.partition("”: ")[2] for warning in body.warnings] == [STRUCK, HIDDEN, COMMENTS]


def test_lists_are_numbered_and_go_on():
    points = f"<text:list>{item('lamps')}{item('bells')}</text:list>"
    body = read(
        f'<text:list xml:id="first" text:style-name="law">{item("Carry", points)}</text:list>'
        '<text:h text:outline-level="2">Fines</text:h>'
        f'<text:list text:style-name="law" text:continue-list="first">{item("Pay")}</text:list>'
    )
    assert body.text == "Article 1 Carry\na) lamps\nb) bells\nFines\nArticle 2 Pay"
    assert [(mark.kind, mark.level) for mark in body.marks] == [("heading", 2)]


def test_a_cell_that_spans_rows_stands_in_each():
    def cell(text, rows=1):
        return f'<table:table-cell table:number-rows-spanned="{rows}"><text:p>{text}</text:p></table:table-cell>'

    rows = [cell("Raft") + cell("9", 2), cell("Barge") + "<table:covered-table-cell/>"]
    table = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    assert read(f"<table:table>{table}</table:table>").text == "Raft | 9\nBarge | 9"
