"""The caller and their collections."""

from msgspec import Struct

from pagetrail import __version__
from pagetrail.results import (
    Summary,
)
from pagetrail.web.access import TheCaller, TheCollection, TheLibrary
from pagetrail.web.parameters import Selected
from pagetrail.web.replies import Routes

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


class AttributeList(Struct):
    keys: list[str]


class Deleted(Struct):
    deleted: list[str]


@router.get("/session")
async def get_session(library: TheLibrary, caller: TheCaller) -> Session:
    """Who the caller is, and what the server offers."""
    settings = library.settings
    return Session(
        user=library.user,
        admin=caller.admin,
        keyed=caller.user is not None,
        default_flow=settings.default_flow,
        llm_model=settings.llm.model,
        file_bytes=settings.limits.file_bytes,
        version=__version__,
    )


@router.get("/collections")
async def list_collections(library: TheLibrary) -> CollectionList:
    """A collection comes into being with its first document."""
    return CollectionList([each.name for each in await library.collections()])


@router.delete("/collections/{name:path}")
async def delete_collection(library: TheLibrary, name: str) -> Deleted:
    """With all its documents."""
    return Deleted(await library.collection(name).delete_all())


@router.get("/summary")
async def summarise_collection(collection: TheCollection, selected: Selected) -> Summary:
    """Totals of a collection. This reads the entry of every document in it."""
    return await collection.summary(**selected)


@router.get("/attributes")
async def list_attributes(collection: TheCollection) -> AttributeList:
    """The keys that some document of the collection has."""
    return AttributeList(await collection.attribute_keys())
