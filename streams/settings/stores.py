"""Settings of the stores."""

import re
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    Field,
    PositiveFloat,
    PositiveInt,
    SecretStr,
    model_validator,
)

from streams.yamlfiles import Section, shaped


def _existing(path: Path) -> Path:
    if not path.expanduser().is_file():
        raise ValueError(f"there is no file {path}")
    return path.expanduser()


def _url(url: str) -> str:
    if not url.startswith(("http://", "https://")):
        raise ValueError("must begin with http:// or https://")
    if "@" in url:
        raise ValueError("cannot hold a user or password, which have settings of their own")
    return url.rstrip("/")


def _folder(prefix: str) -> str:
    parts = [part for part in prefix.split("/") if part]
    if not all(re.fullmatch(r"[\w-][\w.-]*", part) for part in parts):
        raise ValueError("can hold only letters, digits, hyphens and dots between its slashes")
    return "".join(f"{part}/" for part in parts)


def _hosts(given: object) -> str:
    hosts = re.findall(r"""[^\s,"'\[\]]+""", str(given or ""))  # A list may come as YAML or as JSON text.
    if not hosts or any(host.count(":") == 1 for host in hosts):
        raise ValueError("must be host names or addresses; the port is cassandra.port")
    return ",".join(hosts)


File = Annotated[Path, AfterValidator(_existing)]
Url = Annotated[str, AfterValidator(_url)]
Identifier = Annotated[str, shaped(r"[a-z][a-z0-9_]{0,47}", "must be a-z, then up to 47 of a-z, digits and `_`")]
Bucket = Annotated[str, shaped(r"[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]", "must be a bucket's bare name, in lower case")]
IndexPrefix = Annotated[str, shaped(r"[a-z][a-z0-9-]{0,23}", "must be a-z, then up to 23 of a-z, digits and `-`")]
VectorBackend = Annotated[
    str,
    shaped(
        r"sqlite|qdrant|milvus|pinecone|plugin:\S+", "must be 'sqlite', 'qdrant', 'milvus', 'pinecone' or 'plugin:NAME'"
    ),
]


class Backends(Section):
    """One that is not named follows the runner."""

    objects: Literal["folder", "s3"] | None = None
    database: Literal["sqlite", "cassandra"] | None = None
    vectors: VectorBackend | None = None


class S3(Section):
    endpoint: Url | None = None
    """None stands for Amazon's."""
    addressing_style: Literal["path", "virtual"] | None = None
    """Whether the bucket is named in the path or in the host. None is the path with an endpoint, else the host."""
    region: str = "us-east-1"
    bucket: Bucket = "pagetrail"
    prefix: Annotated[str, AfterValidator(_folder)] = ""
    access_key: str | None = None
    secret_key: SecretStr | None = None
    instance_credentials: bool = False
    ca_file: File | None = None
    cache_bytes: PositiveInt = 2 * 1024**3
    timeout_seconds: PositiveFloat = 60

    @model_validator(mode="after")
    def _both_keys(self) -> Self:
        if (self.access_key is None) != (self.secret_key is None):
            raise ValueError("access_key and secret_key go together")
        return self


class Cassandra(Section):
    hosts: Annotated[str, BeforeValidator(_hosts)] = "127.0.0.1"
    """Separated by commas."""
    port: int = Field(default=9042, ge=1, le=65535)
    keyspace: Identifier = "pagetrail"
    prefix: str = ""
    """Keeps installations apart that share a keyspace."""
    datacenter: str | None = None
    replication: PositiveInt | dict[Annotated[str, Field(pattern=r"^[\w.-]+$")], PositiveInt] = 1
    username: str | None = None
    password: SecretStr | None = None
    tls: bool = False
    ca_file: File | None = None
    cert_file: File | None = None
    key_file: File | None = None
    concurrency: PositiveInt = 64
    timeout_seconds: PositiveFloat = 30

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if (self.username is None) != (self.password is None):
            raise ValueError("username and password go together")
        if (self.ca_file or self.cert_file) and not self.tls:
            raise ValueError("ca_file and cert_file need `tls: true`")
        if self.key_file and not self.cert_file:
            raise ValueError("key_file needs cert_file")
        return self


class Qdrant(Section):
    url: Url = "http://127.0.0.1:6333"
    path: Path | None = None
    """A folder for the client's local mode, in place of a server. Only one process can use it at a time."""
    api_key: SecretStr | None = None
    prefix: Identifier = "pagetrail"
    shards: PositiveInt = 1
    replication: PositiveInt = 1
    timeout_seconds: PositiveInt = 60


class Milvus(Section):
    url: Url = "http://127.0.0.1:19530"
    token: SecretStr | None = None
    database: str = "default"
    prefix: Identifier = "pagetrail"
    timeout_seconds: PositiveFloat = 60


class Pinecone(Section):
    api_key: SecretStr | None = None
    url: Url = "https://api.pinecone.io"
    cloud: str = "aws"
    region: str = "us-east-1"
    prefix: IndexPrefix = "pagetrail"
    timeout_seconds: PositiveFloat = 60


class StoreSettings(BaseModel):
    """The top-level keys that choose and reach the stores."""

    stores: Backends = Backends()
    s3: S3 = S3()
    cassandra: Cassandra = Cassandra()
    qdrant: Qdrant = Qdrant()
    milvus: Milvus = Milvus()
    pinecone: Pinecone = Pinecone()
