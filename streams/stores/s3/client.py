"""The connection to S3: credentials, transfers, and the meaning of its errors."""

import asyncio
import base64
import errno
import hashlib
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path
from typing import Any

import aioboto3
import aiohttp
from aiobotocore.config import AioConfig
from aiobotocore.session import get_session
from botocore import exceptions as boto

from streams.errors import BadInput, DiskFull, Misconfigured, NotFound, PagetrailError, Unavailable
from streams.settings.stores import S3
from streams.stores.buckets import Address

PART_BYTES = 8 * 2**20
_MOST_PARTS = 10_000
_PARTS_AT_ONCE = 4

_BAD_CREDENTIALS = {
    "InvalidAccessKeyId",
    "SignatureDoesNotMatch",
    "ExpiredToken",
    "InvalidToken",
    "TokenRefreshRequired",
}
_BAD_SETUP = {"AuthorizationHeaderMalformed", "RequestTimeTooSkewed"}
_PASSING = {"RequestTimeout", "SlowDown", "OperationAborted", "IncompleteBody", "NoSuchUpload", "408", "429"}
_NO_CREDENTIALS = (
    boto.NoCredentialsError,
    boto.PartialCredentialsError,
    boto.ProfileNotFound,
    boto.SSOError,
    boto.TokenRetrievalError,
)
_OUTAGES = (boto.ConnectionError, boto.HTTPClientError, boto.IncompleteReadError, aiohttp.ClientError, TimeoutError)


class NoBucket(NotFound):
    pass


class Denied(BadInput):
    pass


def _meaning(error: boto.ClientError, address: Address) -> PagetrailError:
    code, message = (error.response.get("Error", {}).get(part, "") for part in ("Code", "Message"))
    status = error.response.get("ResponseMetadata", {}).get("HTTPStatusCode", 500)
    if status >= 500 or code in _PASSING or "Throttl" in code:  # A bucket's KMS key has a rate limit of its own.
        return Unavailable("S3", f"{code}: {message}")
    if error.operation_name.startswith("AssumeRole"):  # Credentials are fetched and renewed in the midst of any call.
        return Misconfigured("S3", f"the role cannot be assumed ({code}: {message}). Check the AWS profile.")
    if code in _BAD_CREDENTIALS:
        return Misconfigured("S3", f"it refuses the credentials ({code}). Check s3.access_key and s3.secret_key.")
    if code in _BAD_SETUP:
        return Misconfigured("S3", f"{message} Check s3.region and this machine's clock.")
    if code == "NoSuchBucket":
        return NoBucket(f"There is no bucket {address.bucket}.")
    if status == 404:
        return NotFound(f"There is no object {address}.")
    if status == 403:
        return Denied(f"Access to {address} is denied ({message}).")
    return BadInput(f"S3 refuses {address}: {code}: {message}")


def _add_md5(params: dict[str, Any], **_: object) -> None:
    """Botocore sends a CRC in its place, which many S3 servers do not accept for deleting several objects."""
    md5 = hashlib.md5(params["body"], usedforsecurity=False)
    params["headers"]["Content-MD5"] = base64.b64encode(md5.digest()).decode()


class Client:
    """Connects on first use."""

    def __init__(self, settings: S3) -> None:
        self._settings = settings
        self._cleanup = AsyncExitStack()
        self._opening = asyncio.Lock()
        self._api: Any = None

    async def _open(self) -> Any:
        settings, core = self._settings, get_session()
        if not settings.instance_credentials:
            for provider in ("iam-role", "container-role"):
                core.get_component("credential_provider").remove(provider)
        core.register("before-call.s3.DeleteObjects", _add_md5)
        config = AioConfig(
            connect_timeout=min(10, settings.timeout_seconds),
            read_timeout=settings.timeout_seconds,
            retries={"mode": "standard", "total_max_attempts": 2},
            max_pool_connections=64,
            s3={"addressing_style": settings.addressing_style or ("path" if settings.endpoint else "auto")},
            # Not every S3 server knows the checksums that botocore would add unasked.
            request_checksum_calculation="when_required",
            response_checksum_validation="when_required",
        )
        client = aioboto3.Session(botocore_session=core).client(
            "s3",
            endpoint_url=settings.endpoint,
            region_name=settings.region,
            aws_access_key_id=settings.access_key,
            aws_secret_access_key=settings.secret_key and settings.secret_key.get_secret_value(),
            verify=str(settings.ca_file) if settings.ca_file else None,
            config=config,
        )
        return await self._cleanup.enter_async_context(client)

    async def close(self) -> None:
        await self._cleanup.aclose()

    @asynccontextmanager
    async def about(self, address: Address) -> AsyncIterator[Any]:
        """The S3 API, for calls whose failures concern this address."""
        try:
            async with self._opening:
                self._api = self._api or await self._open()
            yield self._api
        except boto.ClientError as error:
            raise _meaning(error, address) from error
        except _NO_CREDENTIALS as error:
            remedy = "Set s3.access_key and s3.secret_key, the AWS_* variables, or s3.instance_credentials."
            raise Misconfigured("S3", f"{error}. {remedy}") from error
        except boto.ParamValidationError as error:
            raise BadInput(f"{address} is not a valid S3 address.") from error
        except (*_OUTAGES, boto.CredentialRetrievalError) as error:
            raise Unavailable("S3", str(error) or type(error).__name__) from error

    async def pages(self, prefix: Address) -> AsyncIterator[list[dict[str, Any]]]:
        """At most 1,000 objects each, which is also the most that one call can delete."""
        async with self.about(prefix) as api:
            async for page in api.get_paginator("list_objects_v2").paginate(Bucket=prefix.bucket, Prefix=prefix.key):
                if objects := page.get("Contents"):
                    yield objects

    async def head(self, address: Address) -> dict[str, Any]:
        try:
            async with self.about(address) as api:
                return await api.head_object(Bucket=address.bucket, Key=address.key)
        except BadInput:
            # A reply to HEAD has no body, so only GET tells wrong credentials from a missing right.
            async with self.about(address) as api:
                reply = await api.get_object(Bucket=address.bucket, Key=address.key)
                reply["Body"].close()
                return reply

    async def download(self, address: Address, path: Path, limit: int | None = None) -> dict[str, Any]:
        async with self.about(address) as api:
            reply = await api.get_object(Bucket=address.bucket, Key=address.key)
            async with reply["Body"]:
                if limit is not None and reply["ContentLength"] > limit:
                    raise BadInput(f"{address} has {reply['ContentLength']:,} bytes, and the limit is {limit:,}.")
                try:
                    with path.open("wb") as file:
                        async for piece in reply["Body"].iter_chunks(2**20):
                            file.write(piece)
                except OSError as error:
                    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
                        raise DiskFull(path.parent) from error
                    raise
            return reply

    async def upload(self, address: Address, content: bytes | Path) -> None:
        async with self.about(address) as api:
            where = {"Bucket": address.bucket, "Key": address.key}
            if isinstance(content, Path) and content.stat().st_size > PART_BYTES:
                await _upload_in_parts(api, where, content)
            else:
                await api.put_object(**where, Body=content.read_bytes() if isinstance(content, Path) else content)


def _read(path: Path, start: int, size: int) -> bytes:
    with path.open("rb") as file:
        file.seek(start)
        return file.read(size)


async def _upload_in_parts(api: Any, where: dict[str, str], path: Path) -> None:
    size = path.stat().st_size
    part_bytes = max(PART_BYTES, -(-size // _MOST_PARTS))
    upload = {**where, "UploadId": (await api.create_multipart_upload(**where))["UploadId"]}
    room = asyncio.Semaphore(_PARTS_AT_ONCE)

    async def send(number: int, start: int) -> dict[str, object]:
        async with room:
            body = await asyncio.to_thread(_read, path, start, part_bytes)
            return {
                "PartNumber": number,
                "ETag": (await api.upload_part(**upload, PartNumber=number, Body=body))["ETag"],
            }

    sending = [asyncio.create_task(send(*part)) for part in enumerate(range(0, size, part_bytes), 1)]
    try:
        await api.complete_multipart_upload(**upload, MultipartUpload={"Parts": await asyncio.gather(*sending)})
    except BaseException:
        for task in sending:
            task.cancel()
        await asyncio.gather(*sending, return_exceptions=True)
        with suppress(boto.ClientError, *_OUTAGES):  # Deleting the key tries again.
            await api.abort_multipart_upload(**upload)
        raise
