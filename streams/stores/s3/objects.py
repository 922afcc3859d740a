"""The product's own objects, under one prefix of one bucket."""

from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, suppress
from functools import partial
from pathlib import Path

from botocore.exceptions import ClientError

from streams.errors import Misconfigured, NotFound, Unavailable
from streams.names import digest
from streams.settings.stores import S3
from streams.stores.buckets import Address
from streams.stores.s3.cache import FileCache
from streams.stores.s3.client import Client, Denied, NoBucket


@contextmanager
def _own_rights() -> Iterator[None]:
    """In our own bucket, a refusal is no fault of the document."""
    try:
        yield
    except Denied as error:
        remedy = "The credentials must be able to list, read, write and delete in s3.bucket."
        raise Misconfigured("S3", f"{error} {remedy}") from error


class S3Objects:
    """The bucket is created by the first write that misses it."""

    def __init__(self, client: Client, settings: S3, cache: FileCache) -> None:
        self._client = client
        self._settings = settings
        self._cache = cache

    def _at(self, key: str) -> Address:
        if key.startswith("/") or ".." in key.split("/"):
            raise NotFound(f"{key} is not an object key.")
        return Address(self._settings.bucket, self._settings.prefix + key)

    async def _create_bucket(self) -> None:
        region = self._settings.region
        # Amazon refuses to be told its default region.
        place = {} if region == "us-east-1" else {"CreateBucketConfiguration": {"LocationConstraint": region}}
        async with self._client.about(self._at("")) as api:
            with suppress(api.exceptions.BucketAlreadyOwnedByYou):
                await api.create_bucket(Bucket=self._settings.bucket, **place)

    async def put(self, key: str, content: bytes | Path) -> None:
        with _own_rights():
            try:
                await self._client.upload(self._at(key), content)
            except NoBucket:
                await self._create_bucket()
                await self._client.upload(self._at(key), content)

    async def get(self, key: str, start: int = 0, end: int | None = None) -> bytes:
        at = self._at(key)
        with _own_rights():
            if end is not None and end <= start:  # HTTP has no empty range; S3 would send the whole object.
                await self._client.head(at)
                return b""
            span = {"Range": f"bytes={start}-{end - 1 if end else ''}"} if start or end else {}
            async with self._client.about(at) as api:
                try:
                    reply = await api.get_object(Bucket=at.bucket, Key=at.key, **span)
                except ClientError as error:
                    if error.response["Error"]["Code"] == "InvalidRange":  # It starts past the end.
                        return b""
                    raise
                async with reply["Body"]:
                    return await reply["Body"].read()

    @asynccontextmanager
    async def as_file(self, key: str) -> AsyncIterator[Path]:
        at = self._at(key)
        async with AsyncExitStack() as using:
            with _own_rights():
                name = digest(self._settings.endpoint, at, (await self._client.head(at))["ETag"])
                path = await using.enter_async_context(self._cache.copy(name, partial(self._client.download, at)))
            yield path

    async def keys(self, prefix: str) -> AsyncIterator[str]:
        with _own_rights(), suppress(NoBucket):
            async for page in self._client.pages(self._at(prefix)):
                for each in page:
                    yield each["Key"].removeprefix(self._settings.prefix)

    async def delete(self, key: str) -> None:
        at = self._at(key)
        with _own_rights(), suppress(NoBucket):
            await (self._delete_under(at) if key.endswith("/") else self._delete_one(at))

    async def _delete_one(self, at: Address) -> None:
        """Also the parts of an upload that a crash cut short, which no listing shows."""
        async with self._client.about(at) as api:
            await api.delete_object(Bucket=at.bucket, Key=at.key)
            for upload in (await api.list_multipart_uploads(Bucket=at.bucket, Prefix=at.key)).get("Uploads", []):
                if upload["Key"] == at.key:
                    with suppress(api.exceptions.NoSuchUpload):
                        await api.abort_multipart_upload(Bucket=at.bucket, Key=at.key, UploadId=upload["UploadId"])

    async def _delete_under(self, prefix: Address) -> None:
        async for page in self._client.pages(prefix):
            async with self._client.about(prefix) as api:
                doomed = {"Objects": [{"Key": each["Key"]} for each in page], "Quiet": True}
                reply = await api.delete_objects(Bucket=prefix.bucket, Delete=doomed)
            if failures := reply.get("Errors"):  # They come with status 200.
                raise Unavailable("S3", "{Key} was not deleted ({Code})".format(**failures[0]))

    def address(self, key: str) -> str:
        return str(self._at(key))
