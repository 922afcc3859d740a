"""The caller and their collections."""

from msgspec import Struct

from pagetrail.web.access import TheCaller, TheLibrary, TheScope, TheUser
from pagetrail.web.replies import Routes
from streams import __version__
from streams.documents import status
from streams.names import check_scope
from streams.records import Scope

router = Routes("collections")


class Session(Struct, kw_only=True):
    user: str
    admin: bool
    keyed: bool
    """False on a server without keys."""
    default_flow: str
    llm_model: str | None
    file_bytes: int
    version: str


class CollectionList(Struct):
    collections: list[str]


class Deleted(Struct):
    deleted: list[str]


@router.get("/session")
async def get_session(library: TheLibrary, caller: TheCaller, user: TheUser) -> Session:
    """Who the caller is, and what the server offers."""
    settings = library.services.settings
    return Session(
        user=user,
        admin=caller.admin,
        keyed=caller.user is not None,
        default_flow=settings.default_flow,
        llm_model=settings.llm.model,
        file_bytes=settings.limits.file_bytes,
        version=__version__,
    )


@router.get("/collections")
async def list_collections(library: TheLibrary, user: TheUser) -> CollectionList:
    """A collection comes into being with its first document."""
    return CollectionList([each.name for each in await library.services.catalog.collections.values(user)])


@router.delete("/collections/{name:path}")
async def delete_collection(library: TheLibrary, user: TheUser, name: str) -> Deleted:
    """With all its documents."""
    return Deleted(await library.delete_collection(check_scope(Scope(user, name))))


@router.get("/summary")
async def summarise_collection(library: TheLibrary, scope: TheScope) -> status.Summary:
    """Totals of a collection. This reads the entry of every document in it."""
    return await status.summary(library.services, scope)
