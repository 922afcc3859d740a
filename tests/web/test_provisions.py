"""Provisions through the routes, the tools and the commands, on the sample law."""

from mcp import Client

import pagetrail
from pagetrail.mcp import create_server
from tests.support.commands import Command


def test_the_routes_lead_from_a_reference_to_its_target_and_back(api):
    reference = next(each for each in api.read("/references", doc_id="en")["references"] if each["target_provision_id"])
    target = api.read(f"/documents/en/provisions/{reference['target_provision_id']}")
    assert target["boxes"]
    assert api.read("/cite", q=target["citation"])["provisions"] == [target]
    assert reference in api.read("/documents/en/cited-by", provision_id=target["provision_id"])["references"]
    assert target["pinpoint"] in [each["pinpoint"] for each in api.read("/documents/en/provisions")["provisions"]]
    assert any(use["boxes"] for term in api.read("/documents/en/terms")["terms"] for use in term["uses"])
    assert api.get("/export", params={"format": "akn", "doc_id": "en"}).text.count("<article ") > 5
    assert api.get("/cite", params={"q": "Article 999"}).status_code == 404


async def test_an_agent_cites_and_pages_through_provisions(server):
    async with pagetrail.open_async(server.home) as library, Client(create_server(library, "default")) as client:

        async def call(tool, **arguments):
            return (await client.call_tool(tool, arguments)).structured_content

        [found] = (await call("cite", citation="art 4", doc_id="en"))["provisions"]
        assert found["citation"] == "Community Records Regulation, Article 4, pages 1–2"
        page = await call("cite", doc_id="en", limit=2, after=2)
        assert ([each["pinpoint"] for each in page["contents"]], page["next"]) == (["Article 3", "Article 4"], 4)
        assert (await call("references", doc_id="en", limit=1))["references"][0]["quote"]
        [explained] = (await call("cite", citation="art 4", doc_id="en", terms=True))["provisions"]
        assert (found["terms"], "keeper" in [each["term"] for each in explained["terms"]]) == ([], True)


def test_the_command_prints_a_provision_or_says_what_is_missing(server):
    command = Command(server.home)
    output, _ = command("cite", "art", "4", "--doc", "en")
    assert output.decode().startswith("Community Records Regulation · Article 4 · pp. 1–2")
    assert "has no Article 999" in command("cite", "Article 999 CRR", status=1)[1]
