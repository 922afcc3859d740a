"""What every request passes first: access, the limit on its size, protective headers, and the count."""

import asyncio
import logging
import time
from http import HTTPMethod
from urllib.parse import quote

from fastapi import HTTPException, Request
from prometheus_client import CollectorRegistry, Counter, Histogram
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pagetrail import AsyncLibrary
from pagetrail.api.wording import LARGEST_SHEET, collecting
from pagetrail.errors import PagetrailError
from pagetrail.web.access import identify
from pagetrail.web.replies import PREFIX, failure

log = logging.getLogger(__name__)

BODY_BYTES = 2 * 1024**2
"""The most that any request without a file may carry."""
FORM_BYTES = 64 * 1024
"""Room for the rest of an upload's form."""
MOST_WARNINGS = 5
"""In the headers of one answer."""

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
}


class Gate:
    def __init__(self, app: ASGIApp, library: AsyncLibrary, registry: CollectorRegistry) -> None:
        self._app = app
        self._library = library
        self._file_bytes = library.settings.limits.file_bytes
        self._idle_seconds = library.settings.limits.upload_idle_seconds
        self._requests = Counter(
            "pagetrail_http_requests", "Requests answered.", ["method", "route", "status"], registry=registry
        )
        self._seconds = Histogram("pagetrail_http_seconds", "Time to answer.", ["route"], registry=registry)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, began, status = Request(scope), time.monotonic(), 500

        async def send_protected(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                headers = MutableHeaders(scope=message)
                headers.update(HEADERS)
                headers["Cache-Control"] = "no-store" if scope["path"].startswith(PREFIX) else "no-cache"
                for warning in warnings[:MOST_WARNINGS]:
                    headers.append("Pagetrail-Warning", quote(warning[:500], safe=" '`?:;,()", errors="replace"))
            await send(message)

        app = self._app
        try:
            request.state.caller = await identify(request, self._library)
            receive = self._limited(request, receive)
        except (HTTPException, PagetrailError) as error:
            app = await failure(request, error)
        try:
            with collecting() as warnings:
                await app(scope, receive, send_protected)
        finally:
            self._count(scope, status, time.monotonic() - began)

    def _limited(self, request: Request, receive: Receive) -> Receive:
        """Refuses a body by its declared length at once, and one with none as soon as it has passed the limit."""
        if request.scope["path"] == f"{PREFIX}/documents":
            left = self._file_bytes + FORM_BYTES
            refusal = HTTPException(
                413, f"The file is over the limit of {self._file_bytes:,} bytes (limits.file_bytes)."
            )
        else:
            left = LARGEST_SHEET + FORM_BYTES if request.scope["path"] == f"{PREFIX}/duties/import" else BODY_BYTES
            refusal = HTTPException(413, f"The request is over the limit of {left:,} bytes.")
        if int(request.headers.get("content-length", 0)) > left:
            raise refusal

        is_whole = False

        async def counted() -> Message:
            nonlocal left, is_whole
            try:
                # Once the body is whole, a download waits here to hear that its client has gone.
                message = await asyncio.wait_for(receive(), None if is_whole else self._idle_seconds)
            except TimeoutError:
                reason = f"Nothing of the request came for {self._idle_seconds:g} seconds (limits.upload_idle_seconds)."
                raise HTTPException(408, reason, {"Connection": "close"}) from None
            is_whole = not message.get("more_body")
            left -= len(message.get("body", b""))
            if left < 0:
                raise refusal
            return message

        return counted

    def _count(self, scope: Scope, status: int, seconds: float) -> None:
        """By the route's pattern: a path or query would give ids and search words away."""
        route = getattr(scope.get("route"), "path", "other")
        method = scope["method"] if scope["method"] in HTTPMethod.__members__ else "other"
        self._requests.labels(method, route, status).inc()
        self._seconds.labels(route).observe(seconds)
        caller = scope["state"].get("caller")
        fields = {"method": method, "route": route, "status": status, "seconds": round(seconds, 4)}
        fields |= {"user": caller.user} if caller and caller.user else {}
        # The UI asks for figures every few seconds, so reads that succeed would drown all else.
        level = logging.DEBUG if method == "GET" and status < 400 else logging.INFO
        log.log(level, "%s %s %s", method, route, status, extra=fields)
