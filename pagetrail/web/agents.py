"""The MCP tools over streamable HTTP. The gate has checked the key, and no session outlives its request."""

from functools import lru_cache
from typing import TYPE_CHECKING

from fastapi import APIRouter, Request, Response
from starlette.types import Receive, Scope, Send

from pagetrail import AsyncLibrary
from pagetrail.web.access import TheCollection
from pagetrail.web.replies import PREFIX

if TYPE_CHECKING:
    from mcp.server.mcpserver import MCPServer

router = APIRouter(prefix=PREFIX, include_in_schema=False)


@lru_cache(64)
def _server(library: AsyncLibrary, user: str, collection: str) -> "MCPServer":
    from pagetrail.mcp import create_server

    return create_server(library.as_user(user), collection)


class _Exchange(Response):
    """Leaves the request's body and the answer to the SDK."""

    def __init__(self, server: "MCPServer") -> None:
        from mcp.server.transport_security import TransportSecuritySettings

        super().__init__()
        # The SDK's check of Host knows only localhost. The gate makes that check wherever no key is asked for.
        by_the_gate = TransportSecuritySettings(enable_dns_rebinding_protection=False)
        server.streamable_http_app(stateless_http=True, json_response=True, transport_security=by_the_gate)
        self._manager = server.session_manager

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async with self._manager.run():
            await self._manager.handle_request(scope, receive, send)


@router.post("/mcp")
async def mcp(request: Request, collection: TheCollection) -> Response:
    return _Exchange(_server(request.app.state.library, collection.user, collection.name))
