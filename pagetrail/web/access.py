"""Who is asking, and whose data they get."""

from dataclasses import dataclass
from ipaddress import ip_address
from typing import Annotated
from urllib.parse import urlsplit

from fastapi import Depends, HTTPException, Query, Request
from fastapi.security import HTTPBearer

from streams.documents.view import View
from streams.names import check_scope
from streams.operations.keys import Keys
from streams.pipeline import Pipeline
from streams.records import Scope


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


async def identify(request: Request, keys: Keys) -> Caller | None:
    """None outside /api, where nothing belongs to a user. Raises HTTPException for a request that may not go on."""
    if not request.scope["path"].startswith("/api"):
        try:
            _check_local(request)
        except HTTPException:
            if not await keys.in_use():  # Asked only now, so that health and the UI outlive the catalog.
                raise
        return None
    if not await keys.in_use():
        _check_local(request)
        return Caller(None, admin=True)
    scheme, _, secret = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer" and (key := await keys.check(secret.strip())):
        return Caller(key.user, key.admin)
    message = "The key is unknown or revoked." if secret else "Send a key: `Authorization: Bearer KEY`."
    raise HTTPException(401, message, {"WWW-Authenticate": "Bearer"})


# Only describes the scheme. The gate has checked the key, before any of the body was read.
_bearer = HTTPBearer(auto_error=False, scheme_name="key", description="From `pagetrail keys add USER`.")


async def _caller(request: Request, _: Annotated[object, Depends(_bearer)]) -> Caller:
    return request.state.caller


async def _library(request: Request) -> Pipeline:
    return request.app.state.library


TheCaller = Annotated[Caller, Depends(_caller)]
TheLibrary = Annotated[Pipeline, Depends(_library)]


async def admin_only(caller: TheCaller) -> None:
    if not caller.admin:
        raise HTTPException(403, "This needs an admin key: `pagetrail keys add USER --admin`.")


async def _user(
    caller: TheCaller, user: Annotated[str | None, Query(description="Only on a server without keys.")] = None
) -> str:
    if caller.user is not None and user not in (None, caller.user):
        raise HTTPException(403, "A key reaches only the data of its own user.")
    return check_scope(Scope(caller.user or user or "default")).user


TheUser = Annotated[str, Depends(_user)]


async def _scope(user: TheUser, collection: str = "default") -> Scope:
    return check_scope(Scope(user, collection))


TheScope = Annotated[Scope, Depends(_scope)]


async def _view(library: TheLibrary, scope: TheScope) -> View:
    return library.view(scope)


TheView = Annotated[View, Depends(_view)]
