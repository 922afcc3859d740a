"""Confluent framing: a zero byte, a schema's id in four bytes, and the Avro body."""

import io
import json
from datetime import datetime
from typing import Any
from urllib.parse import quote
from uuid import UUID

import fastavro
import msgspec
from pydantic import SecretStr

from streams.errors import BadInput, Misconfigured, Unavailable

FOR_APICURIO = (
    "Apicurio's serializer writes Confluent framing only with these under apicurio.registry: "
    "headers.enabled=false, as-confluent=true, use-id=contentId."
)

_FRAME = 5
_REGISTRY = "The schema registry"
_WRONG_ADDRESS = "kafka.registry_url does not lead to Confluent's API. Apicurio has it under /apis/ccompat/v6 or /v7."


class _Reference(msgspec.Struct, frozen=True):
    subject: str
    version: int


class _Entry(msgspec.Struct):
    schema: str
    references: list[_Reference] | None = None


def _plain(field: object) -> object:
    """A producer's schema may give `submitted_at` or `id` a logical type, which fastavro turns into an object."""
    if isinstance(field, datetime):
        return round(field.timestamp() * 10**6)
    return str(field) if isinstance(field, UUID) else field


class Registry:
    def __init__(self, url: SecretStr | None) -> None:
        self._url = url.get_secret_value() if url else None
        self._schemas: dict[int, Any] = {}

    async def decode(self, value: bytes) -> dict[str, Any]:
        """The record's fields, as its writer named them."""
        if len(value) <= _FRAME:
            raise BadInput("The message starts with a zero byte, but is too short for Confluent framing.")
        number, body = int.from_bytes(value[1:_FRAME]), io.BytesIO(value[_FRAME:])
        if number not in self._schemas:
            self._schemas[number] = await self._fetch(number)
        try:
            fields = fastavro.schemaless_reader(body, self._schemas[number])
        except Exception as error:  # On damaged bytes fastavro raises anything from IndexError to MemoryError.
            raise BadInput(f"The message does not fit the registry's schema {number}: {error!r}") from error
        if body.read(1) or not isinstance(fields, dict):
            raise BadInput(f"The message is not one record of the registry's schema {number}.")
        return {name: _plain(field) for name, field in fields.items()}

    async def _fetch(self, number: int) -> Any:
        if self._url is None:
            raise BadInput(
                "The message starts with a zero byte. Confluent framing needs the setting kafka.registry_url, "
                "and a file's raw bytes need the header `name`."
            )
        if number == 0:  # The first half of an id of eight bytes.
            raise BadInput(f"The schema registry has no schema 0. {FOR_APICURIO}")
        entries = await self._with_references(f"schemas/ids/{number}", f"schema {number}", set())
        try:
            named: dict[str, Any] = {}
            return [fastavro.parse_schema(json.loads(entry.schema), named) for entry in entries][-1]
        except Exception as error:
            raise BadInput(f"The registry's schema {number} is not an Avro schema.") from error

    async def _with_references(self, path: str, label: str, seen: set[_Reference]) -> list[_Entry]:
        """Each after those that it uses. A serializer may register every enum and inner record on its own."""
        entry, used = await self._entry(path, label), list[_Entry]()
        for each in entry.references or ():
            if each not in seen:
                seen.add(each)
                path = f"subjects/{quote(each.subject, safe='')}/versions/{each.version}"
                used += await self._with_references(path, f"version {each.version} of {each.subject!r}", seen)
        return [*used, entry]

    async def _entry(self, path: str, label: str) -> _Entry:
        if (answer := await self._get(path)) is None:
            # A wrong address gets 404 too, and is no fault of the message.
            if await self._get("schemas/types") is None:
                raise Misconfigured(_REGISTRY, _WRONG_ADDRESS)
            raise BadInput(f"The schema registry has no {label}.")
        try:
            return msgspec.json.decode(answer, type=_Entry)
        except ValueError as error:
            raise Misconfigured(_REGISTRY, _WRONG_ADDRESS) from error

    async def _get(self, path: str) -> bytes | None:
        """None for 404."""
        import httpx

        try:
            async with httpx.AsyncClient(base_url=self._url or "", timeout=10) as client:
                response = await client.get(path)
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise Unavailable(_REGISTRY, type(error).__name__) from error
        if response.status_code in (401, 403):
            raise Misconfigured(
                _REGISTRY, f"it answers {response.status_code}. Check the password in kafka.registry_url."
            )
        if response.status_code == 404:
            return None
        if not response.is_success:
            raise Unavailable(_REGISTRY, f"it answers {response.status_code}.")
        return response.content
