"""The ASGI application: the API's routes, the UI's files, metrics and health."""

from pathlib import Path
from typing import Any

from fastapi import FastAPI, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from starlette.exceptions import HTTPException

from pagetrail import AsyncLibrary, __version__
from pagetrail.api.operating import Monitor
from pagetrail.errors import PagetrailError
from pagetrail.results import Health
from pagetrail.web import agents
from pagetrail.web.gate import Gate
from pagetrail.web.replies import as_json, binary, described, failure, schemas
from pagetrail.web.routes import ROUTERS

STATIC = Path(__file__).parent / "static"

DESCRIPTION = (
    "Once a key exists, every `/api` route needs `Authorization: Bearer KEY` and shows only that key's user. "
    "A list with more to come has `next`: pass it as `after`. Times are microseconds since 1970, "
    "offsets count code points, and boxes are fractions of the page image from its top left."
)


class Application(FastAPI):
    def openapi(self) -> dict[str, Any]:
        if not self.openapi_schema:
            records = [Health, *[record for router in ROUTERS for record in router.records]]
            super().openapi()["components"]["schemas"].update(schemas(records))
        return super().openapi()


def create_app(library: AsyncLibrary, monitor: Monitor) -> FastAPI:
    # FastAPI's own pages for the description load their scripts from another host.
    app = Application(
        title="Pagetrail",
        version=__version__,
        description=DESCRIPTION,
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
    )
    app.state.library, app.state.monitor = library, monitor
    app.add_middleware(Gate, library=library, registry=monitor.metrics)
    for kind in (HTTPException, RequestValidationError, PagetrailError, Exception):
        app.add_exception_handler(kind, failure)
    for router in (*ROUTERS, agents.router):
        app.include_router(router)
    app.mount("/static", StaticFiles(directory=STATIC))

    @app.get("/", include_in_schema=False)
    async def index() -> Response:
        return FileResponse(STATIC / "index.html")

    @app.get("/metrics", tags=["operations"], response_class=Response, responses=binary("text/plain"))
    async def metrics() -> Response:
        """In the Prometheus text format."""
        return Response(generate_latest(monitor.metrics), media_type=CONTENT_TYPE_PLAIN_0_0_4)

    answers: dict[int | str, Any] = {
        200: described(Health, "Work moves, or there is none."),
        503: described(Health, "Work does not move."),
    }

    @app.get("/healthz", tags=["operations"], response_class=Response, responses=answers)
    async def health() -> Response:
        """Of the whole system, over all workers."""
        return as_json(monitor.latest.health, monitor.latest.health.http_status)

    return app
