"""Every form of request reads as the same Submission, and anything else is refused with a reason."""

import base64
import io
import json
import threading
from functools import cache
from http.server import BaseHTTPRequestHandler, HTTPServer

import fastavro
import pytest
from hypothesis import given
from hypothesis import strategies as st

from streams import codec
from streams.engine.intake import Intake
from streams.errors import BadInput, Misconfigured, Unavailable
from streams.records import Metadata, Spilled, Submission
from streams.services import Services
from streams.settings import Settings
from tests.support.notifications import notification

FILE = Submission(name="报告.txt", id="r1", user="ann", collection="c", flow="search-only", data=b"\xffwords")
FIELDS = {"name": FILE.name, "id": "r1", "user": "ann", "collection": "c", "flow": "search-only"}
REFERENCE = Submission(name="a b+c.pdf", uri="s3://inbox/2024/a b+c.pdf")
CAMEL = {"CamelHeader.CamelAwsS3BucketName": "inbox", "CamelHeader.CamelAwsS3Key": "2024/a b+c.pdf"}
WRITER = {
    "type": "record",
    "name": "their.Upload",
    "fields": [{"name": "data", "type": "bytes"}, *({"name": name, "type": "string"} for name in FIELDS)],
}
TYPED_WRITER = {
    "type": "record",
    "name": "their.Typed",
    "fields": [
        {"name": "id", "type": {"type": "string", "logicalType": "uuid"}},
        {"name": "submitted_at", "type": {"type": "long", "logicalType": "timestamp-micros"}},
    ],
}
FLOWS = {"type": "enum", "name": "their.Flow", "symbols": ["graphrag", "agent"]}
SPLIT_WRITER = {"type": "record", "name": "their.Split", "fields": [{"name": "flow", "type": "Flow"}]}


@cache
def intake(registry_url):
    return Intake(Services(Settings(kafka={"registry_url": registry_url}), None))


async def read(value, headers=None, registry_url=None):
    door = intake(registry_url)
    value = value if isinstance(value, bytes) else json.dumps(value).encode()
    return await door.read(
        value, {name: each.encode(errors="surrogateescape") for name, each in (headers or {}).items()}
    )


@pytest.mark.parametrize(
    ("value", "headers"),
    [
        (codec.encode(FILE), {}),
        (codec.encode(FILE), {"name": "other.pdf", "user": "bob"}),
        (FILE.data, FIELDS),
        ({**FIELDS, "data": base64.b64encode(FILE.data).decode(), "uri": None}, {}),
        (json.dumps({**FIELDS, "data": base64.b64encode(FILE.data).decode()}).encode("utf-8-sig") + b"\r\n", {}),
    ],
)
async def test_a_file_reads_the_same_in_every_form(value, headers):
    assert await read(value, headers) == [FILE]


@pytest.mark.parametrize(
    ("value", "headers"),
    [
        ({"uri": REFERENCE.uri}, {}),
        ({"bucket": "inbox", "key": "2024/a b+c.pdf"}, {}),
        ({"schema": {}, "payload": {"bucket": "inbox", "key": "2024/a b+c.pdf", "etag": '"1"', "user": None}}, {}),
        (b"", CAMEL),
        (notification("ObjectCreated:Put", "inbox", "2024/a b+c.pdf"), {}),
        (notification("s3:ObjectCreated:CompleteMultipartUpload", "inbox", "2024/a b+c.pdf"), {}),
        (
            {
                "source": "aws.s3",
                "detail-type": "Object Created",
                "detail": {"bucket": {"name": "inbox"}, "object": {"key": "2024/a b+c.pdf"}},
            },
            {},
        ),
    ],
)
async def test_a_reference_reads_the_same_in_every_form(value, headers):
    assert await read(value, headers) == [REFERENCE]


async def test_a_named_file_is_never_taken_for_a_record():
    for content in (b'{"uri": "s3://inbox/a.pdf"}', b"\0\0\0\0\1text", codec.MARKER + b"12345678"):
        assert await read(content, {"name": "a.txt"}) == [Submission(name="a.txt", data=content)]


async def test_a_camel_record_with_a_body_brings_the_file_and_its_origin():
    (request,) = await read(b"%PDF-", {**CAMEL, "collection": "scans"})
    assert (request.data, request.uri, request.collection) == (b"%PDF-", REFERENCE.uri, "scans")


async def test_a_notification_gives_a_request_for_each_document_and_decodes_keys_once():
    event = notification("ObjectCreated:Put", "inbox", "100%25.pdf", "folder/", "a/.DS_Store", "法规.pdf")
    assert [request.uri for request in await read(event)] == ["s3://inbox/100%25.pdf", "s3://inbox/法规.pdf"]


@pytest.mark.parametrize("event", [{"Event": "s3:TestEvent"}, notification("s3:ObjectAccessed:Get", "inbox", "a.pdf")])
async def test_an_event_that_changes_no_object_asks_for_nothing(event):
    assert await read(event) == []


@pytest.mark.parametrize(
    ("value", "headers", "reason"),
    [
        (b"%PDF-1.7", {}, "need the header `name`"),
        (b"", {}, "no value"),
        (b'{"name": "a.txt",}', {}, "not valid JSON"),
        pytest.param(b"[" * 100_000, {}, "neither an Avro record nor a JSON object", id="deep"),
        ({"name": "a.txt", "colection": "c"}, {}, "unknown field 'colection'"),
        ({"name": "a.txt", "data": "plain words!"}, {}, "base64"),
        ({"name": 7}, {}, "name"),
        ({"bucket": "inbox"}, {}, "both a bucket and a key"),
        ({"bucket": "inbox/x", "key": "a"}, {}, "not the name of a bucket"),
        ({"Records": [{"eventName": "ObjectCreated:Put"}]}, {}, "notification is not valid"),
        (b"words", {"name": "\udcff.txt"}, "not UTF-8"),
        (codec.encode(FILE)[:-3], {}, "not a whole Submission"),
        (codec.encode(Spilled(metadata=Metadata("d", "u", "c", "r"), object_key="k")), {}, "does not belong"),
        (b"\0\0\0\0\1body", {}, "kafka.registry_url"),
    ],
)
async def test_a_bad_request_is_refused_with_its_reason(value, headers, reason):
    with pytest.raises(BadInput, match=reason):
        await read(value, headers)


class RegistryStub(BaseHTTPRequestHandler):
    """Of Confluent's API. Asking for schema 8 meets an outage, and for 11 a refusal."""

    ANSWERS = {  # noqa: RUF012
        "/schemas/types": ["AVRO"],
        "/schemas/ids/6": {"schema": json.dumps(TYPED_WRITER)},
        "/schemas/ids/7": {"schema": json.dumps(WRITER)},
        "/schemas/ids/10": {"schema": json.dumps(SPLIT_WRITER), "references": [{"subject": "a/b", "version": 2}] * 2},
        "/subjects/a%2Fb/versions/2": {"schema": json.dumps(FLOWS)},
        "/page/schemas/ids/7": "Sign in",
    }

    def do_GET(self):
        answer = self.ANSWERS.get(self.path)
        self.send_response(200 if answer else {"/schemas/ids/8": 503, "/schemas/ids/11": 401}.get(self.path, 404))
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def registry_url():
    with HTTPServer(("127.0.0.1", 0), RegistryStub) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


async def test_confluent_framing_is_read_with_the_writers_schema(registry_url):
    body = io.BytesIO()
    fastavro.schemaless_writer(body, WRITER, {**FIELDS, "data": FILE.data})

    def framed(number):
        return read(b"\0" + number.to_bytes(4) + body.getvalue(), registry_url=registry_url)

    assert await framed(7) == [FILE]
    with pytest.raises(Unavailable, match="503"):
        await framed(8)
    with pytest.raises(BadInput, match="no schema 9"):
        await framed(9)
    with pytest.raises(Misconfigured, match="password"):
        await framed(11)


@pytest.mark.parametrize("path", ["/elsewhere", "/page/"])
async def test_a_wrong_address_of_the_registry_blames_no_message(registry_url, path):
    with pytest.raises(Misconfigured, match=r"kafka\.registry_url"):
        await read(b"\0\0\0\0\7body", registry_url=registry_url + path)


async def test_a_schema_may_refer_to_others_in_the_registry(registry_url):
    assert await read(b"\0\0\0\0\x0a\2", registry_url=registry_url) == [Submission(name="", flow="agent")]


async def test_a_writers_logical_types_are_read_as_their_values(registry_url):
    body, fields = io.BytesIO(), {"id": "0b1e6a52-7c1d-4f0e-9a55-3d2f8c4b6e71", "submitted_at": 1_750_000_000_123_457}
    fastavro.schemaless_writer(body, TYPED_WRITER, fields)
    assert await read(b"\0\0\0\0\6" + body.getvalue(), registry_url=registry_url) == [Submission(name="", **fields)]


REFERENCE_WORDS = ("bucket", "key", "Records", "s3", "object", "eventName", "source", "aws.s3", "detail", "detail-type")
WORDS = st.sampled_from([*Submission.__struct_fields__, *REFERENCE_WORDS])
TEXT = st.text(st.characters(), max_size=12)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXT | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS | TEXT, inner, max_size=4),
    max_leaves=12,
)


@st.composite
def damaged(draw):
    whole = [codec.encode(FILE), json.dumps(notification("ObjectCreated:Put", "inbox", "a.pdf")).encode()]
    value = draw(st.sampled_from(whole))
    at = draw(st.integers(0, len(value)))
    return value[:at] + draw(st.binary(max_size=10)) + value[at + draw(st.integers(0, 10)) :]


@given(
    st.binary(max_size=40) | damaged() | JSON,
    st.dictionaries(st.sampled_from([*FIELDS, *CAMEL]), st.text(max_size=5), max_size=2),
)
async def test_any_message_is_read_or_refused(value, headers):
    try:
        requests = await read(value, headers)
    except BadInput as error:
        assert str(error)
    else:
        assert all(isinstance(request, Submission) and isinstance(request.name, str) for request in requests)
