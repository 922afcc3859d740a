"""What S3 does beyond the contract of an object store."""

import asyncio
import base64
import hashlib
import os
import uuid

import pytest
from botocore.exceptions import ClientError, TokenRetrievalError, UnauthorizedSSOTokenError

from scripts.servers.s3 import ACCESS_KEY, SECRET_KEY
from streams.errors import BadInput, Misconfigured, NotFound, Unavailable, UsageError
from streams.settings import Settings
from streams.stores.buckets import Address
from streams.stores.s3.client import PART_BYTES, Client
from tests.stores.stubs.http import Stub
from tests.support.cluster import BUCKET, cluster_settings, s3_resource

pytestmark = pytest.mark.servers


@pytest.fixture
def inbox(cluster):
    return s3_resource(cluster.ports).create_bucket(Bucket=f"{BUCKET}-{uuid.uuid4().hex[:8]}")


@pytest.fixture
def with_s3(cluster, tmp_path, open_stores):
    return lambda **changes: open_stores(cluster_settings(cluster.ports, tmp_path, s3=changes))


def unfinished(bucket, key):
    return bucket.meta.client.list_multipart_uploads(Bucket=bucket.name, Prefix=key).get("Uploads", [])


async def test_another_bucket_is_listed_described_and_read(inbox, with_s3, tmp_path):
    buckets, address = with_s3().buckets, Address.parse(f"s3://{inbox.name}/laws/劳动 a+b%20.pdf")
    for key in ("laws/empty/", "other.pdf"):
        inbox.put_object(Key=key, Body=b"")
    await buckets.upload(address, b"content")
    (listed,) = [each async for each in buckets.list(Address(inbox.name, "law"))]
    assert listed[:3] == (address, 7, hashlib.md5(b"content").hexdigest())
    assert (
        (await buckets.head(address))[:3] == (await buckets.download(address, tmp_path / "copy", 7))[:3] == listed[:3]
    )
    assert (tmp_path / "copy").read_bytes() == b"content"
    with pytest.raises(BadInput, match="the limit is 6"):
        await buckets.download(address, tmp_path / "refused", 6)
    assert not (tmp_path / "refused").exists()
    await buckets.delete(address)
    with pytest.raises(NotFound):
        await buckets.head(address)


async def test_a_wrong_address_is_named(with_s3):
    with pytest.raises(NotFound, match="no bucket"):
        await anext(with_s3().buckets.list(Address(f"{BUCKET}-none", "")))
    with pytest.raises(BadInput, match="not a valid S3 address"):
        await with_s3().buckets.head(Address("no such name", "a"))
    for uri in ("https://bucket/key", "s3:///key", ""):
        with pytest.raises(UsageError, match="s3://bucket/key"):
            Address.parse(uri)


async def test_the_products_own_objects_are_known_by_any_spelling(open_stores):
    buckets = open_stores(Settings(s3={"bucket": "ours", "prefix": "data/"})).buckets
    own = ["ours/data/doc/1", "ours//data/doc/1", "ours/in/../data/doc/1", "inbox/../ours/data/doc/1", "OURS/data/x"]
    others = ["ours/in/a.pdf", "ours/database.pdf", "inbox/data/doc/1", "ours2/data/x"]
    assert [uri for uri in own + others if buckets.is_own(Address.parse(f"s3://{uri}"))] == own


@pytest.mark.parametrize("wrong", [{"secret_key": "not-the-secret"}, {"access_key": "nobody"}])
async def test_wrong_credentials_are_named_and_blame_no_document(with_s3, wrong):
    stores = with_s3(**wrong)
    for call in (lambda: stores.objects.put("doc/a", b""), lambda: stores.buckets.head(Address(BUCKET, "a"))):
        with pytest.raises(Misconfigured, match=r"s3\.secret_key"):
            await call()


class Unsent(Exception):
    pass


async def deletion_as_it_would_be_sent(**settings):
    def stop(request, **_):
        raise Unsent(request)

    client = Client(
        Settings(s3={"access_key": "a", "secret_key": "b", "endpoint": "http://localhost:1", **settings}).s3
    )
    with pytest.raises(Unsent) as raised:
        async with client.about(Address("inbox", "")) as api:
            api.meta.events.register("before-sign.s3", stop)
            await api.delete_objects(Bucket="inbox", Delete={"Objects": [{"Key": "法"}]})
    await client.close()
    return raised.value.args[0]


async def test_deleting_several_objects_sends_the_md5_that_older_servers_demand():
    request = await deletion_as_it_would_be_sent()
    assert base64.b64decode(request.headers["Content-MD5"]) == hashlib.md5(request.body).digest()
    assert request.url == "http://localhost:1/inbox?delete"


@pytest.mark.chaos
async def test_a_folder_is_deleted_on_a_minio_that_demands_the_md5(own_cluster, open_stores, tmp_path, monkeypatch):
    monkeypatch.setattr("scripts.servers.s3.VERSION", "2024.12.18.13.15.44")
    own_cluster.up("s3")
    objects = open_stores(cluster_settings(own_cluster.ports, tmp_path)).objects
    await objects.put("runs/a/法", b"x")
    with pytest.raises(ClientError, match="MissingContentMD5"):
        s3_resource(own_cluster.ports).Bucket(BUCKET).objects.delete()
    await objects.delete("runs/a/")
    assert [key async for key in objects.keys("")] == []


async def test_the_bucket_can_be_named_in_the_host():
    assert (await deletion_as_it_would_be_sent(addressing_style="virtual")).url == "http://inbox.localhost:1/?delete"


def refusal(operation, status, code):
    return ClientError({"Error": {"Code": code}, "ResponseMetadata": {"HTTPStatusCode": status}}, operation)


@pytest.mark.parametrize(
    ("error", "meaning"),
    [
        (refusal("PutObject", 400, "ThrottlingException"), Unavailable),
        (refusal("GetObject", 400, "KMS.ThrottlingException"), Unavailable),
        (refusal("GetObject", 400, "TokenRefreshRequired"), Misconfigured),
        (refusal("AssumeRole", 403, "AccessDenied"), Misconfigured),
        (refusal("AssumeRoleWithWebIdentity", 400, "ExpiredTokenException"), Misconfigured),
        (UnauthorizedSSOTokenError(), Misconfigured),
        (TokenRetrievalError(provider="sso", error_msg="Token has expired"), Misconfigured),
    ],
)
async def test_failures_that_only_amazon_has_blame_no_document(cluster, tmp_path, error, meaning):
    client = Client(cluster_settings(cluster.ports, tmp_path).s3)
    with pytest.raises(Unavailable) as raised:
        async with client.about(Address("inbox", "a.pdf")):
            raise error
    await client.close()
    assert type(raised.value) is meaning


@pytest.fixture
def keyless(with_s3, monkeypatch, tmp_path):
    for name in [name for name in os.environ if name.startswith("AWS_") and name != "AWS_EC2_METADATA_DISABLED"]:
        monkeypatch.delenv(name)
    for name in ("AWS_SHARED_CREDENTIALS_FILE", "AWS_CONFIG_FILE", "BOTO_CONFIG"):
        monkeypatch.setenv(name, str(tmp_path / "none"))
    return lambda **changes: with_s3(access_key=None, secret_key=None, **changes).objects


async def test_without_keys_the_aws_variables_are_used(keyless, monkeypatch):
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", ACCESS_KEY)
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", SECRET_KEY)
    objects = keyless()
    await objects.put("doc/a", b"x")
    assert await objects.get("doc/a") == b"x"


class ContainerCredentials(Stub):
    def answer(self, *_):
        self.calls.append("issue")
        keys = {"AccessKeyId": ACCESS_KEY, "SecretAccessKey": SECRET_KEY}
        return 200, {**keys, "Token": "", "Expiration": "2100-01-01T00:00:00Z"}, {}


async def test_a_metadata_service_is_asked_only_if_a_setting_says_so(keyless, monkeypatch):
    with ContainerCredentials() as service:
        monkeypatch.setenv("AWS_CONTAINER_CREDENTIALS_FULL_URI", f"{service.url}/")
        with pytest.raises(Misconfigured, match="instance_credentials"):
            await keyless().put("doc/a", b"x")
        assert not service.calls
        await keyless(instance_credentials=True).put("doc/a", b"x")
        assert service.calls


async def test_an_interrupted_upload_leaves_no_parts(inbox, with_s3, tmp_path):
    with (tmp_path / "large").open("wb") as file:
        file.truncate(100 * PART_BYTES)
    objects = with_s3(bucket=inbox.name, prefix="").objects
    upload = asyncio.create_task(objects.put("doc/a", tmp_path / "large"))
    while not any([*each.parts.all()] for each in inbox.multipart_uploads.filter(Prefix="doc/a")):
        assert not upload.done()
        await asyncio.sleep(0.05)
    upload.cancel()
    await asyncio.wait([upload])
    assert (unfinished(inbox, "doc/a"), [*inbox.objects.all()]) == ([], [])


async def test_deleting_a_key_removes_the_parts_that_a_crash_left(inbox, with_s3):
    inbox.Object("doc/a").initiate_multipart_upload()
    assert unfinished(inbox, "doc/a")
    await with_s3(bucket=inbox.name, prefix="").objects.delete("doc/a")
    assert not unfinished(inbox, "doc/a")
