"""Versions through HTTP, MCP and the command, on one store."""

from tests.support.commands import Command
from tests.support.versions import FIRST, SECOND
from tests.web.test_mcp import connect

PAIR = {"old": "a", "new": "b"}


async def test_a_suggestion_is_accepted_and_its_versions_are_compared_every_way(server, own, request):
    for doc_id, text in (("a", FIRST), ("b", SECOND), ("policy", "See Article 4 of the Ferry Regulation.")):
        assert own.ingest(f"{doc_id}.txt", text.encode(), id=doc_id, flow="search-only")["state"] == "done"
    assert [each["version_of"]["doc_id"] for each in own.read("/suggestions")["suggestions"]] == ["a"]
    dates = {"effective": "2020-01-01", "other_effective": "2010-01-01", "work": "sea/ferries"}
    assert own.post("/documents/b/accept", json=dates).status_code == 200
    assert own.post("/documents/b/accept").status_code == 404

    assert [each["standing"] for each in own.read("/versions", work="sea/ferries")["versions"]] == [
        "superseded",
        "in_force",
    ]
    assert {hit["doc_id"] for hit in own.read("/search", q="fine", as_of="2015-01-01")["hits"]} <= {"a", "policy"}
    edited = own.read("/diff", **PAIR, edited=True, limit=2)
    assert ([each["new"] for each in edited["differences"]], edited["next"]) == (["Article 2", "Article 5"], 2)
    assert own.read("/impact", **PAIR)["impact"][0]["now"] == ["Article 5"]
    assert own.read("/history", citation="Article 5")["history"][0]["pinpoint"] == "Article 4"
    assert len(own.read("/changes")["changes"]) == 5
    assert own.get("/diff/export", params=PAIR).headers["content-disposition"].startswith("attachment")

    collection = ("--collection", request.node.name[:80])
    lines = Command(server.home).json("diff", "a", "b", *collection)
    assert (lines[4]["old"], lines[4]["edits"][0]["removed"]) == ("Article 4", "5000")
    async with connect(server.home, *collection) as client:

        async def call(tool, **arguments):
            return (await client.call_tool(tool, arguments)).structured_content

        versions = [each for each in (await call("list_documents"))["documents"] if each["work"]]
        assert [each["effective"] for each in versions] == ["2010-01-01", "2020-01-01"]
        assert (await call("diff", **PAIR))["changes"][-1]["notes"] == ["references only"]
        assert (await call("provision_history", citation="Article 5"))["history"][1]["edits"][0]["added"] == "9000"
        assert (await call("diff", impact=True, **PAIR))["citations"][0]["leads_to"] == "another_provision"
        assert "superseded" in (await call("read_clause", doc_id="a", clause_id="Article 4"))["caution"]
