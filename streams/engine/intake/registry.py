"""Confluent framing: a zero byte, a schema's id in four bytes, and the Avro body."""

import io
import json
from datetime import datetime
from typing import Any
from uuid import UUID

import fastavro
from pydantic import SecretStr

from streams.errors import BadInput, Unavailable

_FRAME = 5


def _plain(field: object) -> object:
    """A producer's schema may give `submitted_at` or `id` a logical type, which fastavro turns into an object."""
    if isinstance(field, datetime):
        return round(field.timestamp() * 10**6)
    return str(field) if isinstance(field, UUID) else field


class Registry:
    def __init__(self, url: SecretStr | None) -> None:
        self._url = url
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
        import httpx

        if self._url is None:
            raise BadInput(
                "The message starts with a zero byte. Confluent framing needs the setting kafka.registry_url, "
                "and a file's raw bytes need the header `name`."
            )
        try:
            async with httpx.AsyncClient(timeout=10) as client:
                response = await client.get(f"{self._url.get_secret_value().rstrip('/')}/schemas/ids/{number}")
        except httpx.HTTPError as error:
            raise Unavailable("The schema registry", type(error).__name__) from error
        if response.status_code == httpx.codes.NOT_FOUND:
            raise BadInput(f"The schema registry has no schema {number}.")
        if not response.is_success:
            raise Unavailable("The schema registry", f"it answers {response.status_code}.")
        try:
            return fastavro.parse_schema(json.loads(response.json()["schema"]))
        except Exception as error:
            raise BadInput(f"The registry's schema {number} is not a self-contained Avro schema.") from error
