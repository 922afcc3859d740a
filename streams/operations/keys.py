"""API keys. Only a hash is stored; a key is 256 random bits, so a fast hash is enough."""

import hashlib
import hmac
import re
import secrets

from msgspec.structs import replace

from streams.catalog.keys import Key, StoredKey
from streams.catalog.table import ALL
from streams.errors import NotFound
from streams.names import check_name, now
from streams.services import Services

_KEY = re.compile(r"pt_(?P<id>[0-9a-f]{12})_[0-9a-f]{64}")


def _hash(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


class Keys:
    """A revoked key stays on record, so that revoking the last one does not open the server to all."""

    def __init__(self, services: Services) -> None:
        self._table = services.catalog.keys
        self._in_use = False

    async def add(self, user: str, admin: bool = False, label: str = "") -> str:
        """Returns the key itself, which cannot be had again."""
        label = label and check_name("label", label)
        key = Key(
            id=secrets.token_hex(6), user=check_name("user name", user), admin=admin, label=label, created_at=now()
        )
        secret = f"pt_{key.id}_{secrets.token_hex(32)}"
        await self._table.put(ALL, key.id, StoredKey(key, _hash(secret)))
        return secret

    async def all(self) -> list[Key]:
        return sorted((entry.key for entry in await self._table.values(ALL)), key=lambda key: key.created_at)

    async def revoke(self, id_or_secret: str) -> Key:
        key_id = match["id"] if (match := _KEY.fullmatch(id_or_secret)) else id_or_secret
        if not (entry := await self._table.get(ALL, key_id)):
            raise NotFound("There is no such key. `pagetrail keys list` shows the ids.")
        key = replace(entry.key, revoked_at=entry.key.revoked_at or now())
        await self._table.put(ALL, key_id, replace(entry, key=key))
        return key

    async def in_use(self) -> bool:
        """Whether a key was ever made."""
        self._in_use = self._in_use or bool(await self._table.values(ALL))
        return self._in_use

    async def check(self, secret: str) -> Key | None:
        """The key, if it is known and not revoked."""
        entry = await self._table.get(ALL, match["id"]) if (match := _KEY.fullmatch(secret)) else None
        if entry and hmac.compare_digest(entry.sha256, _hash(secret)) and entry.key.revoked_at is None:
            return entry.key
        return None
