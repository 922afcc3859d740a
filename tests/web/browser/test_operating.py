import pytest
from playwright.sync_api import expect

from tests.support.browsing import barriers, button, chosen_file, drop, link, sign_in, visit
from tests.support.documents import pdf
from tests.support.model_server import error, every_mode
from tests.support.serving import Api, eventually, running, serving


@pytest.mark.parametrize("fault", [{"key": "another"}, {"delay": 3600}], ids=["refuses", "hangs"])
def test_a_models_outage_shows_in_the_monitor_and_over_the_documents(office, page, fault):
    visit(page, office, "monitor", collection=office.collection)
    sign_in(page, office.keys["ann"])
    health = page.locator(".head .badge")
    expect(health).to_have_text("healthy")
    vars(office.model).update(fault)
    office.api.upload("tides.txt", f"Tides turn, {fault}.".encode()).raise_for_status()
    expect(health).to_have_text("waiting")
    expect(page.get_by_role("alert")).to_contain_text("model")
    link(page, "Documents").click()
    expect(page.get_by_role("alert")).to_contain_text("Processing is held up")
    vars(office.model).update(key="right", delay=0)
    expect(page.locator("tbody .badge")).to_have_text("done")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_dead_letter_appears_by_itself_and_leads_to_its_document(office, page):
    visit(page, office, "dead-letters")
    sign_in(page, office.keys["ann"])
    expect(page.get_by_role("heading", name="Dead letters", exact=True)).to_be_visible()
    office.model.answer = error(400, "The prompt is refused.")
    assert office.api.ingest("ivy.txt", b"Goats eat ivy.", id="ivy")["state"] == "partial"
    page.locator(".hit", has_text="ivy").click()
    expect(page.locator(".letter pre")).to_contain_text("Goats eat ivy.")
    assert barriers(page) == []
    link(page, "Monitor").click()
    expect(page.locator("[data-stage=extractor] .errors")).to_be_visible()
    assert barriers(page) == []
    page.go_back()
    link(page, "ivy").click()
    expect(page.locator(".document-head .badge")).to_have_text("partial")
    office.model.answer = every_mode
    button(page, "Retry ivy.txt").click()
    expect(page.locator(".document-head .badge")).to_have_text("done")


@pytest.mark.servers
def test_on_kafka_a_stopped_stage_shows_and_its_documents_are_then_read_and_replaced(cluster_file, page):
    cluster = {"PAGETRAIL_CONFIG": cluster_file}
    card = page.locator("[data-stage=embedder]")
    backlog = card.locator(".figures b").nth(1)
    with (
        serving(cluster) as server,
        Api(server) as api,
        running(cluster, "worker", "--stages", "decoder,chunker,extractor,vector-writer"),
    ):
        visit(page, server, "monitor", stage="embedder")
        with running(cluster, "worker", "--stages", "embedder"):
            assert api.ingest("first.txt", b"The first.", flow="search-only")["state"] == "done"
            expect(card).to_contain_text("1 worker")
        expect(card).to_contain_text("no worker")

        link(page, "Documents").click()
        page.locator(".dropzone select").select_option("search-only")
        drop(page, {"tolls.pdf": pdf("Barges pay a toll."), "two.txt": b"Number two.", "three.txt": b"Number three."})
        expect(page.get_by_role("alert")).to_contain_text("embedder has no worker")
        page.go_back()
        expect(backlog).to_have_text("3")
        assert sum(map(int, page.locator(".partitions b").all_text_contents())) == 3
        expect(page.locator(".head")).to_contain_text("3 documents unfinished")
        assert api.get(f"{server.url}/healthz").status_code == 503

        with running(cluster, "worker", "--stages", "embedder"):
            expect(backlog).to_have_text("0")
            eventually(lambda: api.get(f"{server.url}/healthz").status_code == 200, "health")
            link(page, "Documents").click()
            expect(page.locator("tbody .badge")).to_have_text(["done"] * 4)
            visit(page, server, "search", q="barges toll")
            expect(page.locator(".word").first).to_be_in_viewport()
            link(page, "Open document").click()
            button(page, "Replace tolls.pdf").click()
            page.get_by_label("New file").set_input_files(chosen_file("tolls.txt", b"Barges pass free of any toll."))
            button(page, "Replace").click()
            expect(page.locator("article")).to_have_text("Barges pass free of any toll.")
            expect(page.get_by_text("The cited words cannot be shown")).to_be_visible()
