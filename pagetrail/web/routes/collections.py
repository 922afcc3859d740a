"""The caller and their collections."""

from typing import Annotated, Literal

from fastapi import Query, Request
from msgspec import Struct
from msgspec.structs import asdict

from pagetrail import __version__
from pagetrail.api.reading import file_kinds
from pagetrail.results import FileKind, Overview, State, Summary
from pagetrail.web.access import TheCaller, TheCollection, TheLibrary
from pagetrail.web.parameters import LONGEST_ID, Limit, Selected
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
    kinds: list[FileKind]
    version: str


class CollectionList(Struct):
    collections: list[str]


class AttributeList(Struct):
    keys: list[str]


class WatchedOverview(Overview, kw_only=True):
    problems: list[str]
    """As /healthz gives them: why work does not move."""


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
        kinds=file_kinds(settings),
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


@router.get("/overview")
async def get_overview(
    request: Request,
    collection: TheCollection,
    selected: Selected,
    state: Annotated[list[State], Query(description="Any of these.")] = [],  # noqa: B006 (FastAPI copies it)
    q: Annotated[str, Query(max_length=LONGEST_ID, description="Part of the id, name or title.")] = "",
    behind: Annotated[bool, Query(description="Only those that an upgrade would redo.")] = False,
    order: Literal["newest", "title"] = "newest",
    skip: Annotated[int, Query(ge=0, le=10**9)] = 0,
    limit: Limit = 50,
) -> WatchedOverview:
    """One page of the documents, with totals that agree with it. This reads the entry of every document."""
    found = await collection.overview(
        states=state, words=q, behind=behind, order=order, skip=skip, limit=limit, **selected
    )
    return WatchedOverview(**asdict(found), problems=request.app.state.monitor.latest.health.problems)


@router.get("/attributes")
async def list_attributes(collection: TheCollection) -> AttributeList:
    """The keys that some document of the collection has."""
    return AttributeList(await collection.attribute_keys())
