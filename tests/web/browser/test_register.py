import io

from openpyxl import load_workbook
from playwright.sync_api import expect

from tests.support.browsing import barriers, button, chosen_file, params_of, saved, visit, words_under
from tests.support.documents import pdf

LAW = (
    "Article 1\nIf a box is lost, the keeper shall tell its owner within 3 days.\n"
    "Article 2\nA reader shall not smoke.\nArticle 3\nThe keeper shall not be liable."
)


def test_a_duty_is_reviewed_beside_its_page_and_in_a_spreadsheet(page, server, own, here):
    content = pdf(LAW)
    own.ingest("law.pdf", content, id="law")
    visit(page, server, "duties", **here)
    lost, smoke = page.locator(".duty").nth(0), page.locator(".duty").nth(1)
    expect(lost).to_contain_text("ConditionIf a box is lost")
    smoke.locator(".cites").click()
    expect(page.locator(".pane-head")).to_contain_text("Article 2")
    assert words_under(page, ".highlight", content, [1]) == {1: "A reader shall not smoke."}
    checksum = params_of(page.url)["sum"]

    button(smoke, "Confirm").click()
    expect(smoke.locator(".badge")).to_have_text("Confirmed")
    button(smoke, "Edit").click()
    page.get_by_label("Owner", exact=True).fill("<b>Ann</b>")
    assert barriers(page) == []
    button(page, "Save").click()
    expect(smoke.locator(".entered")).to_have_text("<b>Ann</b>")

    book = load_workbook(io.BytesIO(saved(page, button(page, "Download XLSX"))[1]))
    columns = [cell.value for cell in book.active[1]]
    assert params_of(book.active[3][columns.index("link")].hyperlink.target)["sum"] == checksum
    book.active[2][columns.index("state")].value = "rejected"
    book.save(edited := io.BytesIO())
    button(page, "Import edits").click()
    page.get_by_label("Spreadsheet", exact=True).set_input_files(chosen_file("duties.xlsx", edited.getvalue()))
    button(page, "Import").click()
    expect(lost.locator(".badge")).to_have_text("Rejected")

    button(page, "Unread sentences").click()
    button(page, "Add as a duty").click()
    page.locator("dialog [name=kind]").select_option("right")
    button(page, "Add").click()
    expect(page.get_by_text("No unread sentences")).to_be_visible()
    button(page, "Unread sentences").click()
    page.get_by_label("Review", exact=True).select_option("confirmed")
    expect(page.locator(".tally")).to_have_text("2 duties")
    assert barriers(page) == []
