"""The catalog's entry for a key of the HTTP API."""

from msgspec import Struct


class Key(Struct, kw_only=True, frozen=True):
    id: str
    user: str
    admin: bool
    label: str
    created_at: int
    revoked_at: int | None = None


class StoredKey(Struct, frozen=True):
    key: Key
    sha256: str
