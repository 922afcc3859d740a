from playwright.sync_api import expect

from tests.support.browsing import PHONE, button, copied, drop, link, tab_to, visit, words_under
from tests.support.documents import pdf

FIRST_PAGE = "Article 1\nHarbours open at dawn.\n\nArticle 2\nThe pilot shall board every vessel that"
SECOND_PAGE = "carries saffron before it passes the light.\n\nArticle 3\nFees are paid on the quay."

MARKDOWN = """\
---
title: Ferry Rules
---
# Ferry Rules 𠀀

3. Boats carry **life *saving* jackets** and [flares](http://127.0.0.1:9/flares).
7. [Reserved] <b>later</b>

| Boat | Crew | Fee |
|---|---|---|
| Skiff | | 4 \\* 2 |
"""


def test_a_dropped_pdf_finishes_and_its_hit_is_highlighted_on_both_pages(server, here, page):
    content = pdf(FIRST_PAGE, SECOND_PAGE)
    visit(page, server, "documents", **here)
    drop(page, {"harbour.pdf": content})
    expect(page.locator("tbody .badge")).to_have_text("done")

    link(page, "Search").click()
    page.get_by_role("searchbox", name="Search by").fill("saffron")
    page.keyboard.press("Enter")
    expect(page.locator(".pane-head")).to_contain_text("Article 2 · pp. 1–2")
    clause = {1: "Article 2 The pilot shall board every vessel that", 2: "carries saffron before it passes the light."}
    assert words_under(page, ".highlight", content, [1, 2]) == clause
    assert words_under(page, ".word", content, [2]) == {2: "saffron"}
    expect(page.locator(".word")).to_be_in_viewport()  # It is a page below the start of its clause.

    link(page, "Open document").click()
    expect(page.locator(".section")).to_have_count(3)
    page.reload()
    expect(page.locator(".word")).to_be_in_viewport()
    assert words_under(page, ".highlight", content, [1, 2]) == clause
    page.locator(".section", has_text="Article 3").click()
    expect(page.locator("[data-page='1'] .highlight")).to_have_count(0)
    assert words_under(page, ".highlight", content, [2]) == {2: "Article 3 Fees are paid on the quay."}


def test_the_link_of_a_hit_that_opened_by_itself_names_its_words(server, own, here, page):
    own.ingest("old.txt", b"Lanterns are lit at dusk.", id="old")
    visit(page, server, "search", **here, q="lanterns")
    expect(page.locator(".cited")).to_have_text("Lanterns are lit at dusk.")
    address = copied(page, button(page, "Copy link"))
    own.ingest("new.txt", b"Lanterns, lanterns.", id="new")
    own.post("/documents/old/process", json={"flow": "search-only"}).raise_for_status()
    own.finished("old")
    page.goto(address)
    page.reload()
    expect(page.locator(".hit")).to_have_count(2)
    expect(page.locator(".cited")).to_have_text("Lanterns are lit at dusk.")


def test_markdown_is_formatted_with_the_marks_on_their_words(server, own, here, page):
    own.ingest("ferries.md", MARKDOWN.encode(), id="ferries")
    visit(page, server, "document", **here, id="ferries", start=MARKDOWN.index("carry"), end=MARKDOWN.index(" jackets"))
    article = page.locator("article")
    expect(article.locator("h2")).to_have_text("Ferry Rules 𠀀")
    expect(article.locator(".cited")).to_have_text(["carry", "life", "saving"])
    expect(article.locator("strong em .cited")).to_have_text("saving")
    expect(article.locator(".marker")).to_have_text(["3.", "7."])
    expect(article.locator("li p")).to_have_text(
        ["Boats carry life saving jackets and flares.", "[Reserved] <b>later</b>"]
    )
    expect(article.locator("td")).to_have_text(["Skiff", "", "4 * 2"])


def test_markup_stays_text_and_a_link_of_the_first_release_opens(server, own, here, page):
    name, text = "<img src=x onerror=alert(1)>.txt", "𠀀𠀀 Ferries <script>alert(2)<\\script> sail."
    own.ingest(name, text.encode(), id="ferries")
    visit(page, server, "documents", **here)
    expect(page.locator("tbody")).to_contain_text(name)
    visit(page, server, "document", **here, id="ferries", chunk="ferries/c1", start=3, end=10)
    expect(page.locator("article")).to_have_text(text)
    expect(page.locator(".cited")).to_have_text("Ferries")
    expect(page.locator("main img, main script")).to_have_count(0)


def test_facts_follow_the_chosen_article_and_a_repeated_one_is_at_both(server, own, here, page):
    duties = ["keep a log", "pay the harbour fee", "keep a log"]
    text = "\n\n".join(f"Article {at}\nThe master shall {duty}." for at, duty in enumerate(duties, 1))
    own.ingest("masters.txt", text.encode(), id="masters")
    visit(page, server, "document", **here, id="masters")
    page.locator(".section", has_text="Article 3").click()
    button(page, "Facts").click()
    expect(page.locator(".fact")).to_contain_text(["keep a log"])
    expect(page.locator(".fact small")).to_have_text(["Article 3"])
    button(page, "Show all").click()
    expect(page.locator(".fact")).to_contain_text(duties)
    page.locator(".fact").nth(1).click()
    expect(page.locator(".cited")).to_contain_text("pay the harbour fee")


def test_back_returns_to_the_page_that_was_being_read(server, page):
    visit(page, server, "document", id="en")
    page.get_by_label("Page", exact=True).fill("3")
    page.keyboard.press("Enter")
    link(page, "Search in it").click()
    expect(page.get_by_text("Only in en")).to_be_visible()
    page.go_back()
    expect(page.locator("[data-page='3'] img")).to_be_in_viewport(ratio=0.3)


def test_the_keyboard_leads_from_a_search_to_a_page_and_back_on_a_phone(server, page):
    page.set_viewport_size(PHONE)
    visit(page, server, "search", q="档案")
    expect(page.locator(".hit .excerpt").first).to_have_attribute("lang", "zh-Hans")
    for key in ("ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".word").first).to_be_in_viewport()
    expect(button(page, "‹ Back")).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator(".hit").nth(1)).to_be_focused()
    page.keyboard.press("Enter")
    tab_to(page, link(page, "Open document"))
    page.keyboard.press("Enter")
    tab_to(page, button(page, "Facts"))
    page.keyboard.press("Enter")
    expect(page.locator(".panel .tally")).to_be_visible()
    page.keyboard.press("/")
    expect(page.get_by_role("searchbox")).to_be_focused()
