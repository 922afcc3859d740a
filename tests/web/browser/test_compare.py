from playwright.sync_api import expect

from tests.support.browsing import barriers, button, link, saved, visit, words_under
from tests.support.documents import pdf

OLD = """Ferry Regulation

Article 1
This Regulation applies to every ferry between two harbours.

Article 2
Whoever sails without lights is liable to a fine of 5000 euros.

Article 3
This Regulation applies from 1 May 2010."""
NEW = (
    OLD.replace("Article 3", "Article 4")
    .replace("Article 2", "Article 2\nDogs travel free on the open deck.\n\nArticle 3")
    .replace("5000", "9000")
)


def test_a_suggestion_leads_to_a_timeline_and_a_comparison_marked_on_both_pages(server, own, here, page):
    old, new = pdf(OLD), pdf(NEW)
    for name, content in (
        ("old.pdf", old),
        ("new.pdf", new),
        ("policy.txt", b"See Article 2 of the Ferry Regulation."),
    ):
        own.ingest(name, content, id=name[:-4], flow="search-only")
    visit(page, server, "document", id="new", tab="versions", **here)
    button(page, "Accept…").click()
    expect(page.locator(".found-dates").first).to_contain_text("applies from 1 May 2010")
    page.get_by_label("old.pdf is in force from").fill("2010-05-01")
    page.get_by_label("new.pdf is in force from").fill("2020-01-01")
    button(page, "Accept").click()
    expect(page.locator(".timeline .badge")).to_have_text(["superseded", "in force"])

    visit(page, server, "document", id="old", tab="versions", at="art_2", **here)
    expect(page.locator(".document-head")).to_contain_text("old is superseded")
    expect(page.locator(".fact ins")).to_have_text("9000")
    assert barriers(page) == []

    link(page, "What changed since 2010-05-01").click()
    expect(page.locator(".hit strong")).to_have_text(["Article 2", "Article 2 → Article 3"])
    page.locator(".hit").last.click()
    expect(page.locator(".highlight.removed")).to_have_count(1)
    assert words_under(page, ".highlight.removed", old, []) == {1: "5000"}
    assert words_under(page, ".highlight.added", new, []) == {1: "9000"}
    assert barriers(page) == []
    page.get_by_label("Hide unchanged").uncheck()
    expect(page.locator(".hit")).to_have_count(5)
    name, redline = saved(page, button(page, "Save redline"))
    assert (name, b">9000</ins>" in redline) == ("old to new.html", True)

    button(page, "Impact").click()
    expect(page.locator("a.hit")).to_contain_text("It is now Article 3.")
