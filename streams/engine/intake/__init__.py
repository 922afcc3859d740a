"""Reads whatever a producer may put on the documents topic as Submissions."""

from collections.abc import Mapping

from msgspec.structs import replace

from streams import codec
from streams.engine.intake import forms
from streams.engine.intake.registry import FOR_APICURIO, Registry
from streams.errors import BadInput, NotFound
from streams.records import Submission
from streams.services import Services
from streams.stages.librarian import allowed_address

_CONFLUENT_MARKER = b"\0"
_APICURIO_HEADER = "apicurio.value.encoding"
_NO_VALUE = 'The message has no value. To delete a document, send {"id": "…", "remove": true}.'


class Intake:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._registry = Registry(services.settings.kafka.registry_url)

    async def read(self, value: bytes | None, headers: Mapping[str, bytes]) -> list[Submission]:
        """Raises BadInput. A message that asks for nothing, such as a bucket's test event, gives an empty list."""
        given = forms.Headers.read(headers)
        if value is None and not given.bucket:
            raise BadInput(_NO_VALUE)
        try:
            return [given.complete(submission) for submission in await self._submissions(value or b"", given)]
        except BadInput as error:
            if _APICURIO_HEADER in headers:
                raise BadInput(f"The message names its schema in a header. {FOR_APICURIO}") from error
            raise

    async def _submissions(self, value: bytes, headers: forms.Headers) -> list[Submission]:
        if headers.describe_a_file and codec.kind_of(value) is not Submission:
            return forms.from_headers(headers, value)
        if value.startswith(codec.MARKER):
            record = codec.decode(value)
            if not isinstance(record, Submission):
                raise BadInput(f"A {type(record).__name__} record does not belong on documents.")
            return [record]
        if value.startswith(_CONFLUENT_MARKER):
            return [forms.from_fields(await self._registry.decode(value))]
        if not value:
            raise BadInput(_NO_VALUE)
        content = forms.parse_json(value)
        if forms.is_notification(content):
            return [await self._as_it_stands(each) for each in forms.from_notification(content)]
        return [forms.from_fields(content)]

    async def _as_it_stands(self, notified: Submission) -> Submission:
        """Notifications come in any order, and a removal may be of an old version. So the bucket has the last word."""
        if not (notified.remove and notified.uri):
            return notified
        try:
            await self._services.stores.buckets.head(allowed_address(notified.uri, self._services))
        except NotFound:
            return notified
        except BadInput:  # The librarian will meet the same refusal, and report it for this object alone.
            pass
        return replace(notified, remove=False)
