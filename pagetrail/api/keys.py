"""The keys of the HTTP API, over all users."""

from functools import cached_property

from pagetrail.api.blocking import Blocking, blocking
from pagetrail.api.scopes import OfLibrary
from streams.catalog.keys import Key
from streams.operations import keys as stored


class AsyncKeys(OfLibrary):
    @cached_property
    def _keys(self) -> stored.Keys:
        return stored.Keys(self._services)

    async def add_key(self, user: str, admin: bool = False, label: str = "") -> str:
        """Returns the key itself, which cannot be had again."""
        return await self._keys.add(user, admin, label)

    async def keys(self) -> list[Key]:
        return await self._keys.all()

    async def revoke_key(self, id_or_key: str) -> Key:
        return await self._keys.revoke(id_or_key)

    async def check_key(self, key: str) -> Key | None:
        """None if it is unknown or revoked."""
        return await self._keys.check(key)

    async def needs_key(self) -> bool:
        """Whether a key was ever made."""
        return await self._keys.in_use()


class Keys(Blocking):
    add_key = blocking(AsyncKeys.add_key)
    keys = blocking(AsyncKeys.keys)
    revoke_key = blocking(AsyncKeys.revoke_key)
    check_key = blocking(AsyncKeys.check_key)
    needs_key = blocking(AsyncKeys.needs_key)
