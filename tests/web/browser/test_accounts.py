from playwright.sync_api import expect

from tests.support.browsing import barriers, button, drop, link, sign_in, visit
from tests.support.serving import Api


def test_nothing_of_one_user_is_left_for_the_next(office, page):
    office.api.ingest("plans.txt", b"The merger closes in May.", flow="search-only")
    visit(page, office, "ask", collection=office.collection, q="When does the merger close?")
    sign_in(page, office.keys["ann"])
    expect(page.locator(".hit")).to_contain_text("merger")
    held = []
    page.route("**/api/v1/documents?*", lambda route: held.append(route))
    link(page, "Documents").click()
    drop(page, {f"secret-{number}.txt": b"For Ann alone." for number in range(9)})
    expect(button(page, "Cancel the 6 waiting")).to_be_visible()

    button(page, "Sign out ann").click()
    expect(page.locator("dialog")).to_contain_text("drops 9 files")
    button(page, "Sign out").click()
    sign_in(page, office.keys["bob"])
    assert "collection" not in page.url
    visit(page, office, "documents", collection=office.collection)
    expect(page.get_by_text("No documents yet")).to_be_visible()
    expect(page.locator("body")).not_to_contain_text("secret")
    expect(link(page, "Monitor")).to_have_count(0)
    assert "merger" not in page.evaluate("JSON.stringify([sessionStorage, localStorage])")
    assert [route.request.headers["authorization"] for route in held] == [f"Bearer {office.keys['ann']}"] * 3
    with Api(office, office.keys["bob"]) as bob:
        assert bob.read("/collections")["collections"] == []


def test_the_sign_in_form_keeps_what_was_typed_and_the_address(office, page):
    visit(page, office, "search", q="tides")
    page.get_by_label("Keep it in this browser").check()
    page.get_by_label("Key", exact=True).fill("pt_mistyped")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("unknown or revoked")
    expect(page.get_by_label("Key", exact=True)).to_have_value("pt_mistyped")
    expect(page.get_by_label("Keep it in this browser")).to_be_checked()
    assert barriers(page) == []
    sign_in(page, office.keys["bob"])
    expect(page.get_by_role("searchbox")).to_have_value("tides")

    other = page.context.new_page()
    visit(other, office, "documents")
    button(other, "Sign out bob").click()
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
