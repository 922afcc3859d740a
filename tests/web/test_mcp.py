"""`pagetrail mcp` as a real process, through the official client."""

import base64
import os
import sys

from mcp import Client, StdioServerParameters


def connect(home, *options):
    environment = {**os.environ, "PAGETRAIL_HOME": str(home)}
    return Client(
        StdioServerParameters(command=sys.executable, args=["-m", "pagetrail", "mcp", *options], env=environment)
    )


async def test_an_agent_searches_reads_and_sees_the_page_with_citations(server, api):
    async with connect(server.home) as client:

        async def call(tool, **arguments):
            result = await client.call_tool(tool, arguments)
            assert not result.is_error, result.content
            return result.structured_content

        assert {tool.annotations.read_only_hint for tool in (await client.list_tools()).tools} == {True}
        assert [each["doc_id"] for each in (await call("list_documents"))["documents"]] == ["en", "zh"]
        text = api.get("/documents/en/text").text

        (hit,) = (await call("search", query="probation period of a new keeper", k=1, doc_id="en"))["hits"]
        assert hit["citation"] == "Community Records Regulation, Article 8, page 2"
        clause = await call("read_clause", doc_id="en", clause_id="art. 4")
        assert clause["citation"] == "Community Records Regulation, Article 4, pages 1–2"
        facts = (await call("facts", subject="keeper", doc_id="en"))["facts"]
        assert facts
        for passage in (hit, clause, *[each for fact in facts for each in fact["evidence"]]):
            assert text[passage["start_pos"] : passage["end_pos"]] == passage["text"]

        caption, image = (await client.call_tool("get_page_image", {"doc_id": "en", "page_num": 2})).content
        assert (caption.text, image.mime_type) == ("Community Records Regulation, page 2", "image/png")
        assert base64.b64decode(image.data) == api.get("/documents/en/pages/2/image").content

        missing = await client.call_tool("read_clause", {"doc_id": "en", "clause_id": "Article 99"})
        assert (missing.is_error, "no clause 'Article 99'" in missing.content[0].text) == (True, True)


async def test_the_tools_reach_only_the_user_they_were_started_for(server):
    async with connect(server.home, "--user", "someone-else") as client:
        assert (await client.call_tool("list_documents", {})).structured_content["documents"] == []
        assert (await client.call_tool("get_page_image", {"doc_id": "en", "page_num": 1})).is_error
