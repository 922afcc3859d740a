"""Every user and collection of an installation."""

from streams.catalog.table import ALL
from streams.operations.keys import Keys
from streams.records import Scope
from streams.services import Services

_ALL_LISTED = ""
"""No user has this name."""


async def users(services: Services) -> list[str]:
    """Format 1 kept no list, so the first call reads every document and key to make one."""
    catalog = services.catalog
    if await catalog.users.get(ALL, _ALL_LISTED) is None:
        found = {run.metadata.user async for entry in catalog.documents.everywhere() for run in entry.runs}
        found |= {"default", *[key.user for key in await Keys(services).all()]}
        # On Cassandra that scan may also meet other installations.
        own = [user for user in found if await anext(catalog.flows.scan(user), None)]
        await catalog.users.put_all(ALL, {user: user for user in own})
        await catalog.users.put(ALL, _ALL_LISTED, _ALL_LISTED)
    return [user for user in await catalog.users.values(ALL) if user]


async def scopes(services: Services) -> list[Scope]:
    collections = services.catalog.collections
    return [Scope(user, each.name) for user in await users(services) for each in await collections.values(user)]
