"""The MCP tools through the SDK's client."""

import base64
import os
import sys
from contextlib import asynccontextmanager

import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from pagetrail.mcp.results import FULL_PAGE, paged


@asynccontextmanager
async def over_http(url, key):
    async with (
        httpx2.AsyncClient(headers={"Authorization": f"Bearer {key}"}, trust_env=False, timeout=120) as http,
        Client(streamable_http_client(f"{url}/api/v1/mcp?collection=laws", http_client=http)) as client,
    ):
        yield client


def over_stdio(folder):
    arguments, environment = ["-m", "pagetrail", "mcp", "-c", "laws"], {"PAGETRAIL_HOME": str(folder / "data")}
    return Client(StdioServerParameters(command=sys.executable, args=arguments, env={**os.environ, **environment}))


@pytest.mark.parametrize("transport", ["stdio", "http"])
async def test_an_agent_cites_follows_compares_lists_and_sees(transport, folder, url, keys):
    async with over_stdio(folder) if transport == "stdio" else over_http(url, keys["default"]) as client:

        async def call(tool, **arguments):
            result = await client.call_tool(tool, arguments)
            assert not result.is_error, result.content
            return result.structured_content or result.content

        (hit,) = (await call("search", query="deposit", k=1))["hits"]
        assert "deposit" in (await call("cite", citation=hit["pinpoint"]))["provisions"][0]["text"]
        assert hit["lead_in"] is None
        assert "12 hours" in (await call("cite", citation="Art 2(1)(b)"))["provisions"][0]["text"]
        assert "Article 5" in (await call("references", to="Article 4"))["references"][0]["citation"]
        first = await call("list_documents", name="cycles", limit=1)
        second = await call("list_documents", name="cycles", after=first["next"])
        assert [each["documents"][0]["standing"] for each in (first, second)] == ["superseded", "in_force"]
        old, new = (each["documents"][0]["doc_id"] for each in (first, second))
        earlier = await call("provision_history", citation="Art 2(1)(b)", limit=1)
        later = await call("provision_history", citation="Art 2(1)(b)", after=earlier["next"])
        assert ([each["doc_id"] for each in earlier["history"] + later["history"]], later["next"]) == ([old, new], None)
        assert "inserted" in [each["change"] for each in (await call("diff", old=old, new=new))["changes"]]
        duties = await call("duties", limit=2)
        assert duties["duties"][0] not in (await call("duties", after=duties["next"]))["duties"]

        caption, image = await call("get_page_image", doc_id=new, pinpoint="Article 2(1)(b)")
        assert caption.text == "Shared Cycles Regulation, Article 2(1)(b), page 1"
        assert base64.b64decode(image.data).startswith(b"\x89PNG")
        _, other = await call("get_page_image", doc_id=new, start_pos=hit["start_pos"], end_pos=hit["end_pos"])
        assert other.data != image.data


def test_long_results_make_short_pages():
    long = ["x" * FULL_PAGE, "y", "z"]
    assert [paged(long, after, 10) for after in (0, 1)] == [(long[:1], 1), (long[1:], None)]


async def test_over_http_the_key_chooses_the_user(url, keys):
    async with over_http(url, keys["bob"]) as client:
        assert (await client.call_tool("list_documents", {})).structured_content["documents"] == []
        assert (await client.call_tool("get_page_image", {"doc_id": "cycles-2025", "pinpoint": "Art 1"})).is_error
    async with httpx2.AsyncClient(trust_env=False, timeout=120) as http:
        assert (await http.post(f"{url}/api/v1/mcp", json={})).status_code == 401
        bob = {"Authorization": f"Bearer {keys['bob']}"}
        assert (await http.post(f"{url}/api/v1/mcp?user=default", json={}, headers=bob)).status_code == 403
