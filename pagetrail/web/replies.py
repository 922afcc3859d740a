"""How the API answers: records as JSON, downloads, and one format for every error."""

import logging
from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from http import HTTPStatus
from typing import Any, TypeVar, get_type_hints
from urllib.parse import quote

import msgspec
from fastapi import APIRouter, Depends, Request, Response
from fastapi.exceptions import RequestValidationError
from msgspec import Struct
from starlette.exceptions import HTTPException

from pagetrail.api.wording import collected
from pagetrail.errors import BadInput, Conflict, DiskFull, NotFound, Unavailable, UsageError
from pagetrail.web.parameters import warn_of_strays

log = logging.getLogger(__name__)

T = TypeVar("T")

PREFIX = "/api/v1"
_REF = "#/components/schemas/{name}"
_CODES = {413: "too_large", 422: "bad_input", 500: "internal_error", 503: "unavailable", 507: "disk_full"}


class Problem(Struct):
    code: str
    message: str


class Failure(Struct):
    """The body of every answer with a status from 400 up."""

    error: Problem


class Warned(Struct, kw_only=True):
    """The base of a list. What the caller should know of the request is filled in as it is sent."""

    warnings: list[str] = []


def as_json(value: object, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(msgspec.json.encode(value), status, headers, "application/json")


def attachment(name: str) -> dict[str, str]:
    """The header that makes a browser save an answer, and never show it."""
    return {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"}


def _explain(error: Exception) -> tuple[int, str]:
    """Paths and addresses of the server go to its log, not to the caller."""
    match error:
        case HTTPException():
            return error.status_code, error.detail
        case RequestValidationError():
            return 400, "; ".join(f"{fault['loc'][-1]}: {fault['msg']}" for fault in error.errors())
        case UsageError():
            return 400, str(error)
        case NotFound():
            return 404, str(error)
        case Conflict():
            return 409, str(error)
        case BadInput():
            return 422, str(error)
        case Unavailable():
            log.warning("%s", error)
            return 503, f"{error.dependency} cannot be reached. Try again later."
        case DiskFull():
            log.error("%s", error)
            return 507, "The server's disk is full."
    return 500, "The server met an error. Its log has the details."


async def failure(request: Request, error: Exception) -> Response:
    status, message = _explain(error)
    code = _CODES.get(status) or HTTPStatus(status).name.lower()
    message = message.encode(errors="replace").decode()
    return as_json(Failure(Problem(code, message)), status, getattr(error, "headers", None))


def described(kind: type, description: str) -> dict[str, Any]:
    schema = {"$ref": _REF.format(name=kind.__name__)}
    return {"description": description, "content": {"application/json": {"schema": schema}}}


def binary(*media_types: str) -> dict[int | str, dict[str, Any]]:
    """Describes an answer that is not JSON."""
    return {200: {"description": "The content.", "content": {each: {} for each in media_types}}}


def schemas(kinds: Sequence[type]) -> dict[str, Any]:
    return msgspec.json.schema_components([Failure, *kinds], ref_template=_REF)[1]


class Routes(APIRouter):
    """Routes under /api/v1 whose functions may return a msgspec record, which FastAPI cannot encode or describe."""

    def __init__(self, tag: str, **options: Any) -> None:
        errors: dict[int | str, Any] = {status: described(Failure, "An error.") for status in ("4XX", "5XX")}
        options["dependencies"] = [Depends(warn_of_strays), *options.get("dependencies", ())]
        super().__init__(prefix=PREFIX, tags=[tag], responses=errors, **options)
        self.records: list[type] = []

    def add_api_route(self, path: str, endpoint: Callable[..., Any], **options: Any) -> None:
        kind, status = get_type_hints(endpoint).get("return"), options.get("status_code") or 200
        options.update(operation_id=endpoint.__name__, response_model=None, response_class=Response)
        if not (isinstance(kind, type) and issubclass(kind, Struct)):
            return super().add_api_route(path, endpoint, **options)

        @wraps(endpoint)
        async def encoded(**arguments: Any) -> Response:
            result = await endpoint(**arguments)
            if hasattr(result, "warnings"):
                result.warnings = [*dict.fromkeys([*result.warnings, *collected()])]
            return as_json(result, status)

        self.records.append(kind)
        options["responses"] = {status: described(kind, HTTPStatus(status).phrase)}
        return super().add_api_route(path, encoded, **options)
