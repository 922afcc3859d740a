import re

import pytest
from playwright.sync_api import expect

from tests.support.browsing import button, drop, link, visit
from tests.support.serving import PATIENCE


@pytest.mark.chaos
def test_500_dropped_files_are_counted_as_they_come_and_each_is_on_one_page(server, here, page):
    visit(page, server, "documents", **here, order="title")
    page.locator(".dropzone select").select_option("search-only")
    names = [f"memo-{number:03}" for number in range(500)]
    drop(page, {f"{name}.txt": f"Berth {number}.".encode() for number, name in enumerate(names)})
    expect(page.locator(".paging")).to_contain_text(re.compile(r"1–50 of [1-4]?\d\d(?!\d)"))
    button(page, "Next ›").click()
    expect(page.locator("tbody .name").first).to_have_text("memo-050")
    link(page, "Search").click()  # The uploads go on meanwhile.
    page.go_back()
    expect(page.get_by_text("500 of 500 files sent")).to_be_visible(timeout=2 * PATIENCE * 1000)
    expect(page.locator(".state-chip", has_text="done")).to_contain_text("500")

    page.reload()
    for first in range(50, 500, 50):
        expect(page.locator("tbody .name")).to_have_text(names[first : first + 50])
        expect(page.locator(".paging")).to_contain_text(f"{first + 1}–{first + 50} of 500")
        if first < 450:
            button(page, "Next ›").click()
    expect(button(page, "Next ›")).to_be_disabled()
    page.get_by_label("Filter by title").fill("MEMO-49")
    expect(page.locator("tbody .name")).to_have_text(names[490:])

    visit(page, server, "search", **here, q="berth")
    hits, place = page.locator(".hit"), "list => list.scrollTop"
    button(page, "Show more").scroll_into_view_if_needed()
    before = page.locator(".list").evaluate(place)
    button(page, "Show more").click()
    expect(hits).to_have_count(40)
    assert page.locator(".list").evaluate(place) == before > 0
    hits.nth(33).click()
    link(page, "Open document").click()
    expect(page.locator(".document article")).to_be_visible()
    page.go_back()
    expect(hits.nth(33)).to_be_in_viewport()
    expect(hits.nth(33)).to_have_attribute("aria-current", "true")
