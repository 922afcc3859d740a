from email.message import EmailMessage

import pymupdf
import pytest

from benchmarks.accuracy import body_of
from streams.errors import BadInput
from streams.reading.notices import STRUCK
from tests.support.office import docx_file, run


def mail(subject, text, **attached):
    message = EmailMessage()
    message["Subject"] = subject
    message.set_content(text, charset="big5", cte="base64")
    for name, data in attached.items():
        message.add_attachment(data, "application", "octet-stream", filename=name.replace("_", "."))
    return message


def test_attachments_are_read_under_their_names_or_named_in_a_warning():
    with pymupdf.open() as pdf:
        pdf.new_page().insert_text((72, 200), "Every ferry shall carry a lamp at night.")
        printed = pdf.tobytes()
    rules = docx_file(f"<w:p>{run('Pay ')}{run('250', '<w:strike/>')}{run('900')}</w:p>")
    message = mail(
        "渡船", "燈具", 规则_docx=rules, lamp_pdf=printed, more_zip=b"PK", torn_docx=rules[:99], old_rtf=b"{\\rtf1}"
    )
    message.add_attachment(mail("Before", "Earlier.", note_txt=b"Noted."))
    body = body_of("a.eml", bytes(message))
    assert body.title == "渡船"
    assert [line for line in body.text.split("\n") if line] == [
        *("Subject: 渡船", "燈具", "规则.docx", "Pay 900", "lamp.pdf", "Every ferry shall carry a lamp at night."),
        *("Before.eml", "Subject: Before", "Earlier.", "note.txt", "Noted."),
    ]
    assert body.warnings[:3] == [
        f"In “规则.docx”: After “Pay”: {STRUCK}",
        "The attachment “more.zip” was not read. .zip files are not supported.",
        "The attachment “torn.docx” was not read. The .docx file is truncated or damaged. Download or save it again.",
    ]
    assert "libreoffice-writer-nogui" in body.warnings[3]


async def test_a_flow_that_forbids_ocr_forbids_it_for_attachments(library, tmp_path):
    (flow := tmp_path / "typed.yaml").write_text("processors: {decoder: {ocr: never}}")
    with pymupdf.open() as pdf:
        pdf.new_page(width=300, height=60).insert_text((20, 30), "Every ferry shall carry a lamp.")
        message = bytes(mail("Scan", "See it.", scan_png=pdf[0].get_pixmap(dpi=200).tobytes()))
    document = await library.collection().add(message, name="a.eml", flow=str(flow))
    assert "lamp" not in await document.text() and "scan.png" in document.warnings[0]


def test_the_version_that_shows_formatting_is_read_and_only_that():
    message = mail("Fee", "Pay 250 900")
    message.add_alternative("<p>Pay <s>250</s> 900", subtype="html")
    assert body_of("a.eml", bytes(message)).text == "Subject: Fee\nPay 900"


def test_a_header_in_raw_bytes_has_the_charset_of_the_text():
    content = "Subject: 渡船\r\nContent-Type: text/plain; charset=gb2312\r\n\r\n灯具".encode("gbk")
    assert body_of("a.eml", content).text == "Subject: 渡船\n灯具"


def test_a_mail_that_is_cut_short_or_nested_too_deep_says_so():
    assert "cut short" in body_of("a.eml", bytes(mail("A", "B", c_txt=b"c" * 900))[:-300]).warnings[0]
    content = bytes(mail("A", "B"))
    for _ in range(7):
        content = bytes(mail("A", "B", inner_eml=content))
    assert "within more than 5 other files" in body_of("a.eml", content).warnings[0]


def test_other_text_is_no_mail():
    with pytest.raises(BadInput, match="not a mail"):
        body_of("a.eml", b"Just some words.")


def test_an_attached_table_has_the_charset_that_the_mail_declares():
    message = mail("Fees", "See the table.")
    message.add_attachment("item,fee\nŚ,5\n", subtype="csv", charset="iso-8859-2", filename="fees.csv")
    assert "Ś" in body_of("a.eml", bytes(message)).text
