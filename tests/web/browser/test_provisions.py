import re

import pytest
from playwright.sync_api import expect

from tests.support.browsing import barriers, button, copied, link, params_of, saved, tab_to, visit, words_under
from tests.support.documents import pdf
from tests.support.serving import Api

FIRST_PAGE = """\
Harbour Act

Article 1
Definitions
For the purposes of this Act, 'vessel' means any boat or ship.

Article 2
Entry
1. A vessel may enter only if:
(a) it shows its lights;
(b) it has paid the fee under Article 3(2).
2. Article 9 applies in fog."""
SECOND_PAGE = """\
Article 3
Fees
1. Fees are paid on the quay.
2. The fee is four crowns a day."""
ACT = pdf(FIRST_PAGE, SECOND_PAGE)
POLICY = "Our masters keep receipts, as Article 3 of the Harbour Act requires."


@pytest.fixture(scope="module")
def act(server):
    with Api(server, collection="harbour law") as api:
        api.ingest("act.pdf", ACT, id="act", title="Harbour Act", flow="search-only")
        api.ingest("policy.txt", POLICY.encode(), id="policy", flow="search-only")
    return {"collection": "harbour law", "id": "act"}


def test_the_outline_opens_down_to_a_point_which_is_copied_with_its_citation(server, act, page):
    visit(page, server, "document", **act)
    for name in ("Article 2 Entry", "(1) A vessel", "(a) it shows"):
        page.get_by_role("button", name=re.compile(f"^{re.escape(name)}")).click()
    expect(page.locator(".provision-bar strong")).to_have_text("Article 2(1)(a)")
    expect(page.locator(".highlight")).to_have_count(1)
    assert words_under(page, ".highlight", ACT, [1]) == {1: "(a) it shows its lights;"}
    *words, citation, address = copied(page, button(page, "Copy with citation")).splitlines()
    assert words == ["A vessel may enter only if:", "(a) it shows its lights;", ""]
    assert citation == "Harbour Act, Article 2(1)(a)"
    assert params_of(address) == {**act, "at": "art_2__para_1__point_a"}
    assert barriers(page) == []


def test_a_law_is_saved_as_akoma_ntoso(server, act, page):
    visit(page, server, "document", **act)
    name, content = saved(page, button(page, "Akoma Ntoso act.pdf"))
    assert name == "act.xml" and b'eId="art_2__para_1__point_a"' in content


def test_a_reference_is_previewed_and_followed_and_its_target_lists_what_cites_it(server, act, page):
    visit(page, server, "document", **act)
    page.get_by_label("Go to a citation").fill("art 2 (1) (b)")
    page.keyboard.press("Enter")
    expect(page.locator(".provision-bar strong")).to_have_text("Article 2(1)(b)")
    link(page, "vessel").hover()
    expect(page.get_by_role("tooltip")).to_contain_text("any boat or ship")
    link(page, "Article 9").hover()
    expect(page.get_by_role("tooltip")).to_have_text("Article 9The law has no such provision.")
    page.mouse.move(0, 0)
    tab_to(page, link(page, "Article 3(2)"))
    expect(page.get_by_role("tooltip")).to_contain_text("four crowns a day")
    page.keyboard.press("Enter")
    expect(page.locator("[data-page='2'] .highlight")).to_be_in_viewport()

    page.get_by_role("button", name="Article 3 Fees").click()
    button(page, "Cited by 2").click()
    citing = page.get_by_role("region", name="Cited by").get_by_role("link")
    expect(citing.locator("b")).to_have_text(["Article 2(1)(b)", "policy"])
    citing.last.click()
    expect(page.locator(".cited")).to_contain_text("Article 3")
    page.locator("article .link").click()
    expect(page.locator(".provision-bar strong")).to_have_text("Article 3")

    page.get_by_label("Go to a citation").fill("Article 77")
    page.keyboard.press("Enter")
    expect(page.get_by_text("This document has no “Article 77”.")).to_be_visible()


def test_a_list_of_references_offers_each_target(server, page):
    visit(page, server, "document", id="en", at="art_9")
    link(page, "Article 5 or Article 7").click()
    page.get_by_role("region", name="Cites").get_by_role("link", name="Article 7").click()
    expect(page.locator(".provision-bar strong")).to_have_text("Article 7")


def test_a_real_chinese_law_is_searched_cited_and_read(corpus, server, own, here, page):
    law = corpus / "pdf" / "zh_labor_contract_law_2012.pdf"
    own.ingest(law.name, law.read_bytes(), id="labour", flow="search-only")
    visit(page, server, "search", **here, q="劳动合同法第39条第2项")
    page.get_by_role("link", name="第三十九条第一款第二项").click()
    expect(page.locator(".highlight").first).to_be_in_viewport()
    assert "严重违反用人单位的规章制度" in copied(page, button(page, "Copy with citation"))
    page.get_by_role("button", name=re.compile("^第三十九条")).click()
    button(page, "References").click()
    page.get_by_role("region", name="Cited by").get_by_role("link", name="第二十一条").click()
    expect(page.locator(".provision-bar strong")).to_contain_text("第二十一条")
    expect(page.locator(".highlight").first).to_be_in_viewport()
