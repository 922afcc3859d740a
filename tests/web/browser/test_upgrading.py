import json
import tarfile

from playwright.sync_api import expect

from tests.released.releases import fixtures
from tests.support.browsing import button, link, sign_in, visit
from tests.support.serving import serving


def test_a_document_of_the_first_release_is_read_shown_as_behind_and_upgraded(tmp_path, page):
    with tarfile.open(fixtures(1) / "store.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    with serving({"PAGETRAIL_HOME": tmp_path}) as server:
        visit(page, server, "documents", state="behind", q="records_en")
        sign_in(page, json.loads((fixtures(1) / "store.json").read_text())["key"])
        expect(page.locator("tbody tr")).to_contain_text("Behind: an upgrade would redo")
        link(page, "Community Records Regulation").click()
        page.get_by_role("button", name="Leaks and losses").click()
        expect(page.locator(".highlight").first).to_be_in_viewport()
        button(page, "Upgrade community_records_en.pdf").click()
        expect(page.get_by_label("Go to a citation")).to_be_visible()
        expect(page.locator(".document-head")).not_to_contain_text("Behind")
