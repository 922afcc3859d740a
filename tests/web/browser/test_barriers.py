"""The screens that no other test checks with `barriers`."""

import pytest
from playwright.sync_api import expect

from tests.support.browsing import barriers, link, visit


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_search_and_a_document_have_no_barrier(server, page, scheme):
    page.emulate_media(color_scheme=scheme)
    visit(page, server, "search", q="leak")
    page.locator(".hit").first.click()
    expect(page.locator(".highlight").first).to_be_in_viewport()
    assert barriers(page) == []
    link(page, "Open document").click()
    expect(page.locator(".section").first).to_be_attached()
    assert barriers(page) == []
