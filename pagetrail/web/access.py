"""Who is asking, and whose data they get."""

from dataclasses import dataclass
from ipaddress import ip_address
from typing import Annotated
from urllib.parse import urlsplit

from fastapi import Depends, HTTPException, Query, Request
from fastapi.security import HTTPBearer

from pagetrail import AsyncCollection, AsyncLibrary


@dataclass(frozen=True)
class Caller:
    user: str | None
    """None on a server without keys, where whoever is at this machine may name any user, as with the commands."""
    admin: bool


def is_loopback(host: str) -> bool:
    try:
        return host.lower() == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


def _check_local(request: Request) -> None:
    """With no key to ask for, only this keeps another site's page out, also one that has its name point here."""
    host = request.headers.get("host", "")
    try:
        local = is_loopback(urlsplit(f"//{host}").hostname or "")
    except ValueError:
        local = False
    if not local:
        raise HTTPException(403, "A server without keys answers only as localhost. Run `pagetrail keys add USER`.")
    foreign = request.headers.get("sec-fetch-site", "none") not in ("same-origin", "none")
    following_a_link = request.method == "GET" and request.scope["path"] == "/"
    if request.headers.get("origin", f"http://{host}") != f"http://{host}" or (foreign and not following_a_link):
        raise HTTPException(403, "A page of another site cannot use this server.")


async def identify(request: Request, library: AsyncLibrary) -> Caller | None:
    """None outside /api, where nothing belongs to a user. Raises HTTPException for a request that may not go on."""
    if not request.scope["path"].startswith("/api"):
        try:
            _check_local(request)
        except HTTPException:
            if not await library.needs_key():  # Asked only now, so that health and the UI outlive the catalog.
                raise
        return None
    if not await library.needs_key():
        _check_local(request)
        return Caller(None, admin=True)
    scheme, _, secret = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer" and (key := await library.check_key(secret.strip())):
        return Caller(key.user, key.admin)
    message = "The key is unknown or revoked." if secret else "Send a key: `Authorization: Bearer KEY`."
    raise HTTPException(401, message, {"WWW-Authenticate": "Bearer"})


# Only describes the scheme. The gate has checked the key, before any of the body was read.
_bearer = HTTPBearer(auto_error=False, scheme_name="key", description="From `pagetrail keys add USER`.")


async def _caller(request: Request, _: Annotated[object, Depends(_bearer)]) -> Caller:
    return request.state.caller


TheCaller = Annotated[Caller, Depends(_caller)]


async def admin_only(caller: TheCaller) -> None:
    if not caller.admin:
        raise HTTPException(403, "This needs an admin key: `pagetrail keys add USER --admin`.")


async def _library(
    request: Request,
    caller: TheCaller,
    user: Annotated[str | None, Query(description="Only on a server without keys.")] = None,
) -> AsyncLibrary:
    if caller.user is not None and user not in (None, caller.user):
        raise HTTPException(403, "A key reaches only the data of its own user.")
    return request.app.state.library.as_user(caller.user or user or "default")


TheLibrary = Annotated[AsyncLibrary, Depends(_library)]


async def _collection(library: TheLibrary, collection: str = "default") -> AsyncCollection:
    return library.collection(collection)


TheCollection = Annotated[AsyncCollection, Depends(_collection)]
