import pymupdf
from playwright.sync_api import expect

from tests.support.browsing import barriers, button, chosen_file, drop, link, visit
from tests.support.documents import pdf
from tests.support.serving import Api

LOCKED = pdf("Sealed orders.", encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="open", owner_pw="owner")


def test_after_back_delete_acts_on_the_collection_on_screen(server, page):
    with Api(server, collection="east") as east, Api(server, collection="west") as west:
        east.ingest("rules.txt", b"Eastern rules.", id="rules")
        west.ingest("rules.txt", b"Western rules.", id="rules")
        visit(page, server, "document", collection="east", id="rules")
        expect(page.locator("article")).to_have_text("Eastern rules.")
        page.get_by_label("Collection").select_option("west")
        button(page, "Delete rules.txt").click()
        page.go_back()
        expect(page.locator("dialog")).to_have_count(0)
        expect(page.locator("article")).to_have_text("Eastern rules.")
        button(page, "Delete rules.txt").click()
        button(page, "Delete").click()
        expect(page.get_by_text("No documents yet")).to_be_visible()
        assert [each.get("/documents/rules").status_code for each in (east, west)] == [404, 200]


def test_the_same_bytes_under_another_name_leave_a_document_alone(server, own, here, page):
    notes = own.ingest("notes.txt", b"Minutes of the meeting.")
    visit(page, server, "documents", **here)
    drop(page, {"notes.bak": b"Minutes of the meeting.", "Thumbs.db": b"\0", "~$notes.docx": b"\0"})
    expect(page.get_by_text("Passed over 2 system files")).to_be_visible()
    expect(page.locator("tbody .badge")).to_have_text(["failed", "done"])
    assert own.read(f"/documents/{notes['doc_id']}") == notes

    button(page, "Retry failed").click()
    expect(page.get_by_text("Retried 0 documents. A retry cannot mend 1 document")).to_be_visible()


def test_uploads_are_listed_in_their_collection_as_they_stand_now(server, own, here, page):
    visit(page, server, "documents", **here)
    drop(page, {"brief.txt": b"A brief."})
    uploads = page.get_by_role("region", name="Uploads")
    expect(uploads.locator(".badge")).to_have_text("done")
    page.get_by_label("Collection").select_option("default")
    expect(page.locator("tbody")).to_contain_text("community_records_en.pdf")
    expect(uploads).to_have_count(0)
    page.go_back()
    button(page, "Delete brief.txt").click()
    button(page, "Delete").click()
    expect(page.get_by_text("No documents yet")).to_be_visible()
    expect(uploads).to_have_count(0)


def test_a_reload_warns_of_unsent_files_and_then_names_them(server, here, page):
    asked = []
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept()))
    page.route("**/api/v1/documents?*", lambda route: None)
    visit(page, server, "documents", **here)
    page.get_by_role("heading", name="Documents", exact=True).click()  # A browser warns only after a gesture.
    drop(page, {f"late-{number}.txt": b"Late." for number in range(4)})
    expect(button(page, "Cancel the 1 waiting")).to_be_visible()
    page.reload()
    expect(page.locator(".uploads .name")).to_have_text([f"late-{number}.txt" for number in range(4)])
    expect(page.locator(".uploads li").first).to_contain_text("reloaded before this file was sent")
    assert asked == ["beforeunload"]


def test_a_locked_pdf_asks_for_its_password_in_its_row(server, own, here, page):
    own.ingest("earlier.pdf", LOCKED, id="earlier")
    visit(page, server, "documents", **here)
    earlier, sealed = (page.locator("tr", has_text=name) for name in ("earlier.pdf", "sealed.pdf"))
    drop(page, {"sealed.pdf": LOCKED})
    sealed.get_by_label("Password").fill("shut")
    page.keyboard.press("Enter")
    expect(sealed).to_contain_text("That password is wrong.")
    assert barriers(page) == []
    sealed.get_by_label("Password").fill("open")
    page.keyboard.press("Enter")
    earlier.get_by_label("The file").set_input_files(chosen_file("earlier.pdf", LOCKED))
    earlier.get_by_label("Password").fill("open")
    page.keyboard.press("Enter")
    expect(page.locator("tbody .badge")).to_have_text(["done", "done"])


def test_only_flows_that_fit_are_offered_and_the_choice_stays(server, own, here, page):
    visit(page, server, "documents", **here)
    page.locator(".dropzone select").select_option("pdf-graphrag")
    page.reload()
    expect(page.locator(".dropzone select")).to_have_value("pdf-graphrag")
    drop(page, {"memo.txt": b"A memo."})
    fitting = ["graphrag", "search-only", "text-graphrag"]
    expect(page.get_by_label("Flow for text files").locator("option")).to_have_text(fitting)
    page.get_by_label("Flow for text files").select_option("search-only")
    button(page, "Send").click()
    expect(page.locator("tbody .badge")).to_have_text("done")

    button(page, "Reprocess memo.txt").click()
    expect(page.locator("dialog option")).to_have_text(fitting)
    expect(page.locator("dialog select")).to_have_value("search-only")
    page.locator("dialog select").select_option("text-graphrag")
    button(page, "Reprocess").click()
    expect(page.locator("tbody")).to_contain_text("text-graphrag")


def test_a_replacement_shows_its_own_outline_and_pages(server, own, here, page):
    own.ingest("port.pdf", pdf("Article 1\nShips dock.\n\nArticle 2\nShips pay."), id="port")
    visit(page, server, "document", **here, id="port")
    page.locator(".section", has_text="Article 2").click()
    expect(page.locator(".highlight").first).to_be_visible()
    button(page, "Replace port.pdf").click()
    newer = pdf("Article 1\nFerries dock.\n\nArticle 2\nFerries are free.", "Article 3\nPilots board.")
    page.get_by_label("New file").set_input_files(chosen_file("port-2.pdf", newer))
    button(page, "Replace").click()
    expect(page.locator(".section", has_text="Article 3")).to_be_visible()
    expect(page.locator(".sheet")).to_have_count(2)
    expect(page.locator(".panel")).not_to_contain_text("Ships")
    assert [each["doc_name"] for each in own.read("/documents")["documents"]] == ["port-2.pdf"]


def test_attributes_are_edited_and_narrow_the_list_and_the_search(server, own, here, page):
    own.ingest("north.txt", b"Salmon may be caught in June.", id="north")
    own.ingest("south.txt", b"Salmon may be caught in July.", id="south")
    visit(page, server, "documents", **here)
    button(page, "Edit north.txt").click()
    page.get_by_label("Title", exact=True).fill("Northern Fisheries Act")
    page.get_by_label("Name of attribute 1").fill("year")
    page.get_by_label("Value of attribute 1").fill("2021")
    assert barriers(page) == []
    page.keyboard.press("Enter")
    expect(page.locator("tr", has_text="Northern Fisheries Act")).to_contain_text("year 2021")
    assert own.read("/documents/north")["attributes"] == {"year": 2021}

    def narrow():
        button(page, "Filter by attribute").click()
        page.locator("[name=operator]").select_option("is at least")
        page.get_by_label("Value", exact=True).fill("2020")
        page.keyboard.press("Enter")

    narrow()
    expect(page.locator("tbody .name")).to_have_text(["Northern Fisheries Act"])
    link(page, "Search").click()
    page.get_by_role("searchbox", name="Search by").fill("salmon")
    page.keyboard.press("Enter")
    expect(page.locator(".hit")).to_have_count(2)
    narrow()
    page.reload()
    expect(page.locator(".hit strong")).to_have_text(["Northern Fisheries Act"])
    button(page, "year is at least 2020 ✕").click()
    expect(page.locator(".hit")).to_have_count(2)


def test_the_date_chooses_the_version_on_every_screen(server, own, here, page):
    for year, fine in ((2007, "five"), (2022, "fifty")):
        own.ingest(f"act-{year}.txt", f"The fine is {fine} crowns.".encode(), id=f"act-{year}")
        own.patch(f"/documents/act-{year}", json={"work": "act", "effective": f"{year}-08-01"}).raise_for_status()
    visit(page, server, "search", **here, q="fine")
    expect(page.locator(".hit .excerpt")).to_have_text(["The fine is fifty crowns."])
    page.get_by_label("In force on").fill("2015-01-01")
    expect(page.locator(".hit .excerpt")).to_have_text(["The fine is five crowns."])
    link(page, "Ask").click()
    page.get_by_role("searchbox", name="Ask a").fill("What is the fine?")
    page.keyboard.press("Enter")
    expect(page.locator(".hit .excerpt")).to_have_text(["The fine is five crowns."])
    link(page, "Documents").click()
    expect(page.locator("tbody .name")).to_have_text(["act-2007"])
    page.locator("tbody .name").click()
    expect(page.get_by_text("The fine is five crowns.").first).to_be_visible()
    expect(page.get_by_text("is unknown, and was ignored")).to_have_count(0)
    page.go_back()
    button(page, "Today").click()
    expect(page.locator("tbody .name")).to_have_count(2)


def test_a_warning_leads_to_its_page(server, own, here, page):
    blotted = pymupdf.open(stream=pdf("Article 1\nAll is well.", "Article 2\nStill well.", ""))
    blotted[2].insert_image(blotted[2].rect, pixmap=pymupdf.Pixmap(pymupdf.csGRAY, 40, 40, bytes(range(160)) * 10, 0))
    own.post("/flows", json={"name": "no-ocr", "processors": {"decoder": {"ocr": "never"}}}).raise_for_status()
    assert own.ingest("blotted.pdf", blotted.tobytes(), flow="no-ocr")["warnings"]
    visit(page, server, "documents", **here)
    page.locator(".note.warn").get_by_role("link", name="3").click()
    expect(page.locator("[data-page='3'] .notice")).to_be_in_viewport()
