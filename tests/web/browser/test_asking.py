import re

import lxml.html
import pytest
from playwright.sync_api import expect

from tests.support.browsing import barriers, button, link, params_of, saved, sign_in, visit, words_under
from tests.support.documents import pdf

DAWN, DUSK = "Ferries leave at dawn.", "Ferries return at dusk."
TIMES = pdf(f"Article 1\n{DAWN}\n{DUSK}\n\nArticle 2\nDogs travel free.")


@pytest.fixture
def answered(office, page):
    """Both quotes are of one source, so the model gives both claims that source's number."""
    office.api.ingest("times.pdf", TIMES, id="times", flow="search-only")
    citations = [{"source": 1, "quote": quote} for quote in (DAWN, DUSK)]
    office.model.answer = {"citations": citations, "answer": "They leave <early> [1] and return late [1]."}
    visit(page, office, "ask", collection=office.collection, q="When do ferries leave and return?")
    sign_in(page, office.keys["ann"])
    expect(page.locator(".answer .numeral")).to_have_text(["1", "2"])
    return office


def test_each_number_opens_its_own_quote_and_back_calls_no_model(answered, page):
    calls = len(answered.model.calls)
    for number, quote in ((2, DUSK), (1, DAWN), (2, DUSK)):
        button(page, f"Citation {number}").click()
        expect(page.locator(".hit[aria-current=true]")).to_contain_text(quote)
        span = params_of(page.url)
        assert answered.api.get("/documents/times/text").text[int(span["start"]) : int(span["end"])] == quote
    assert barriers(page) == []
    link(page, "Open document").click()
    expect(page.locator(".document .highlight")).to_be_visible()
    assert words_under(page, ".highlight", TIMES, [1]) == {1: DUSK}
    page.go_back()
    page.reload()
    expect(page.locator(".hit[aria-current=true]")).to_contain_text(DUSK)
    assert len(answered.model.calls) == calls


def test_a_report_holds_the_quotes_and_their_crops_until_the_document_is_replaced(answered, page):
    name, content = saved(page, button(page, "Save as a report"))
    report = lxml.html.fromstring(content.decode())
    assert re.fullmatch(r"answer-\w+\.html", name)
    assert "They leave <early> [1] and return late [2]." in report.text_content()
    assert report.xpath("//blockquote/text()") == [DAWN, DUSK]
    crops = report.xpath("//img/@src")
    assert len({*crops}) == 2
    assert all(crop.startswith("data:image/png;base64,") for crop in crops)

    answered.api.ingest("times.pdf", pdf("Article 1\nNo ferry runs in winter, nor in a storm."), id="times")
    link(page, "Ask").click()
    page.get_by_role("link", name="When do ferries").click()
    button(page, "Citation 2").click()
    expect(page.locator(".gone")).to_contain_text("replaced or deleted")
    expect(page.locator(".gone blockquote")).to_have_text(DUSK)
    report = lxml.html.fromstring(saved(page, button(page, "Save as a report"))[1].decode())
    assert (report.xpath("//blockquote/text()"), report.xpath("//img")) == ([DAWN, DUSK], [])
