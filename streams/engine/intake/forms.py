"""The shapes of a request: raw bytes with headers, a record, a connector's reference, a bucket notification."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote_plus

import msgspec
from msgspec.structs import replace
from rapidfuzz.distance import DamerauLevenshtein

from streams import notices
from streams.catalog.details import Value
from streams.errors import BadInput
from streams.reading.kinds import is_clutter
from streams.records import Submission

_OWN = ("name", "id", "user", "collection", "flow", "attributes")
_CAMEL = {"bucket": "CamelAwsS3BucketName", "key": "CamelAwsS3Key"}
_REFERENCE_FIELDS = ("bucket", "key", "etag", "size")
_CREATED = ("ObjectCreated:", "Object Created")
_REMOVED = ("ObjectRemoved:", "LifecycleExpiration:", "Object Deleted")

_UNKNOWN_FORM = "The message is neither an Avro record nor a JSON object. A file's raw bytes need the header `name`."


def _near_miss(header: str) -> str | None:
    """The header that differs only in case or spacing, or in a slip of a letter or two."""
    typed = header.strip().casefold()
    slips = {name: 0 if len(name) < 4 else 1 if len(name) < 8 else 2 for name in _OWN}
    return next((name for name in _OWN if DamerauLevenshtein.distance(typed, name) <= slips[name]), None)


@dataclass(frozen=True)
class Headers:
    name: str | None
    id: str | None
    user: str | None
    collection: str | None
    flow: str | None
    attributes: str | None
    """A JSON object."""
    bucket: str | None
    key: str | None

    @classmethod
    def read(cls, headers: Mapping[str, bytes]) -> "Headers":
        def text(name: str) -> str | None:
            try:
                return headers[name].decode() if name in headers else None
            except UnicodeDecodeError as error:
                raise BadInput(f"The header {name} is not UTF-8.") from error

        own = {name: text(name) for name in _OWN}
        for name in [*headers][:64]:
            if name not in _OWN and (meant := _near_miss(name)) and own[meant] is None:
                notices.warning(f"The header {name!r} is unknown, and was ignored. Did you mean {meant!r}?")
        return cls(**own, **{field: text(f"CamelHeader.{name}") or text(name) for field, name in _CAMEL.items()})

    @property
    def describe_a_file(self) -> bool:
        """Whether the value is a file, however much it may look like a record."""
        return self.name is not None or bool(self.bucket and self.key)

    def complete(self, submission: Submission) -> Submission:
        """Headers fill in what the value leaves open, so that a connector can add a user, collection or flow."""
        return replace(
            submission,
            name=submission.name or (submission.uri or "").rpartition("/")[2],
            user=submission.user or self.user,
            collection=submission.collection or self.collection,
            flow=submission.flow or self.flow,
            attributes=self._attributes() | submission.attributes,
        )

    def _attributes(self) -> dict[str, Value]:
        try:
            return msgspec.json.decode(self.attributes or "{}", type=dict[str, Value])
        except msgspec.DecodeError as error:
            raise BadInput(f'The header attributes takes JSON such as {{"region": "CN"}}: {error}') from error


def _uri(bucket: str, key: str) -> str:
    if "/" in bucket:
        raise BadInput(f"{bucket[:80]!r} is not the name of a bucket.")
    return f"s3://{bucket}/{key}"


def _is_document(key: str) -> bool:
    """A bucket is read as a folder is: its folder markers and clutter are passed over."""
    return not key.endswith("/") and not is_clutter(key.rpartition("/")[2])


def from_headers(headers: Headers, value: bytes) -> list[Submission]:
    if not (headers.bucket and headers.key):
        return [Submission(name=headers.name or "", id=headers.id, data=value)]
    uri = _uri(headers.bucket, headers.key)
    submission = Submission(name=headers.name or "", id=headers.id, uri=uri, data=value or None)
    return [submission] if _is_document(headers.key) else []


def parse_json(value: bytes) -> dict[str, Any]:
    try:
        content = json.loads(value)
    except json.JSONDecodeError as error:
        looks_like_json = error.doc.lstrip().startswith("{")
        raise BadInput(f"The message is not valid JSON: {error}." if looks_like_json else _UNKNOWN_FORM) from error
    except (ValueError, RecursionError) as error:
        raise BadInput(_UNKNOWN_FORM) from error
    if isinstance(content, dict) and content.keys() == {"schema", "payload"}:  # Connect's JsonConverter adds these.
        content = content["payload"]
    if not isinstance(content, dict):
        raise BadInput(_UNKNOWN_FORM)
    return content


def from_fields(content: dict[str, Any]) -> Submission:
    """Our record, with `bucket` and `key` allowed in place of `uri`. In JSON, `data` is base64."""
    fields = {name: value for name, value in content.items() if value is not None}
    bucket, key, *_ = (fields.pop(name, None) for name in _REFERENCE_FIELDS)
    if bucket or key:
        if not (isinstance(bucket, str) and isinstance(key, str)) or "uri" in fields:
            raise BadInput("A reference is either a uri, or both a bucket and a key.")
        fields["uri"] = _uri(bucket, key)
    # A misspelt `collection` must not send a document to the default one.
    if unknown := sorted(fields.keys() - {*Submission.__struct_fields__}):
        known = ", ".join(Submission.__struct_fields__)
        raise BadInput(f"The record has the unknown field {unknown[0][:80]!r}. The fields are: {known}.")
    try:
        return msgspec.convert({"name": "", **fields}, Submission)
    except ValueError as error:
        raise BadInput(f"The record is not valid: {error}") from error


class _Bucket(msgspec.Struct):
    name: str


class _Object(msgspec.Struct):
    key: str


class _Subject(msgspec.Struct):
    bucket: _Bucket
    object: _Object


class _Record(msgspec.Struct, rename="camel"):
    event_name: str
    s3: _Subject


class _Notification(msgspec.Struct, rename="pascal"):
    records: list[_Record] = []


class _BridgedEvent(msgspec.Struct, rename="kebab"):
    detail_type: str
    detail: _Subject


def is_notification(content: dict[str, Any]) -> bool:
    return "Records" in content or content.get("Event") == "s3:TestEvent" or content.get("source") == "aws.s3"


def from_notification(content: dict[str, Any]) -> list[Submission]:
    """S3's own form, which MinIO shares, or EventBridge's. Events that change no object are passed over."""
    try:
        if "source" in content:
            event = msgspec.convert(content, _BridgedEvent)
            events = [(event.detail_type, event.detail.bucket.name, event.detail.object.key)]
        else:
            events = [
                (each.event_name.removeprefix("s3:"), each.s3.bucket.name, unquote_plus(each.s3.object.key))
                for each in msgspec.convert(content, _Notification).records
            ]
    except ValueError as error:
        raise BadInput(f"The bucket notification is not valid: {error}") from error
    return [
        Submission(name="", uri=_uri(bucket, key), remove=name.startswith(_REMOVED))
        for name, bucket, key in events
        if name.startswith(_CREATED + _REMOVED) and _is_document(key)
    ]
