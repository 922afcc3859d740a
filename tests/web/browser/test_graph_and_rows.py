import csv
import io

from playwright.sync_api import expect

from tests.support.browsing import barriers, button, saved, sign_in, visit


def test_a_node_with_100_facts_is_grouped_filtered_and_opened_on_demand(server, own, here, page):
    articles = [f"Article {at}\nThe master {('shall', 'may')[at % 2]} inspect buoy {at}." for at in range(1, 101)]
    own.ingest("buoys.txt", "\n\n".join([*articles, "Article 101\nArticle 7 applies in fog."]).encode(), id="buoys")
    own.patch("/documents/buoys", json={"title": "Buoys Act"}).raise_for_status()
    visit(page, server, "graph", **here, entity="master")
    expect(page.locator(".branch")).to_have_count(2)
    expect(page.locator(".leaf")).to_have_count(6)
    assert barriers(page) == []
    button(page, "Show all 50").first.click()
    page.reload()
    expect(page.locator(".leaf")).to_have_count(53)
    page.get_by_label("Filter the facts").fill("buoy 77")
    expect(page.locator(".leaf")).to_have_count(1)
    page.locator(".leaf .cite").click()
    expect(page.locator(".cited")).to_contain_text("may inspect buoy 77")

    visit(page, server, "graph", **here, entity="urn:pagetrail:clause:buoys:Article%207")
    expect(page.locator(".centre")).to_have_text("Buoys Act · Article 7")
    button(page, "Facts of Buoys Act · Article 101").click()
    expect(page.locator(".branch .branch .node")).to_contain_text(["Buoys Act · Article 7"])


def test_rows_past_100_are_counted_shown_filtered_and_saved(office, page):
    def rows(call):
        lines = [line.split(" must ") for line in call.text.splitlines()]
        values = [{"party": party, "action": action, "kind": "duty"} for party, action in lines]
        return {"rows": [{"values": each, "quote": f"{each['party']} must {each['action']}"} for each in values]}

    office.model.answer = rows
    text = "\n".join(f"Crew {at} must {'row' if at > 10 else 'steer'}" for at in range(1, 131))
    assert office.api.ingest("crews.txt", text.encode(), flow="text-rows")["state"] == "done"
    visit(page, office, "rows", collection=office.collection)
    sign_in(page, office.keys["ann"])
    expect(page.locator(".tally")).to_contain_text("100 of 130 rows")
    button(page, "Show more").click()
    expect(page.locator("tbody tr")).to_have_count(130)

    page.get_by_label("Filter the rows").fill("ROW")
    expect(page.locator(".tally")).to_contain_text("100 of 120 rows")
    name, content = saved(page, button(page, "Download CSV"))
    assert name == "obligations.csv"
    assert [row["action"] for row in csv.DictReader(io.StringIO(content.decode("utf-8-sig")))] == ["row"] * 120
    page.get_by_label("Filter the rows").fill("steer 7")
    expect(page.locator("tbody tr")).to_have_count(1)
    expect(page.locator(".cited")).to_have_text("Crew 7 must steer")
    assert barriers(page) == []
