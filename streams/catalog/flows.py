"""Flows in the catalog, so that every worker has them and a producer can name one."""

from pydantic import ValidationError

from streams.catalog import Catalog
from streams.catalog.entries import Run
from streams.catalog.table import ALL
from streams.errors import Misconfigured, UsageError
from streams.flows import Flow, read_flow, shipped_flows
from streams.names import digest
from streams.stores.rows import layout
from streams.yamlfiles import explain


class FlowRegistry:
    """Each user has their own flows, which take precedence over the shipped ones."""

    def __init__(self, catalog: Catalog, most_schemas: int) -> None:
        self._most_schemas = most_schemas
        self._catalog = catalog
        self._versions: dict[tuple[str, str], Flow] = {}
        self._shipped: dict[str, Flow] = {}

    async def pin(self, user: str, flow: Flow) -> str:
        """Stores this version for good, and returns its digest."""
        # Without defaults, a parameter that a later release adds leaves the digest as it was.
        key = digest(flow.model_dump_json(exclude_defaults=True))
        if (user, key) not in self._versions:
            schemas = {f"{schema.name}/{layout(schema)}": schema for schema in flow.row_schemas}
            known = {name async for name, _ in self._catalog.row_schemas.scan(user)} if schemas else set()
            if schemas.keys() - known and len(known | schemas.keys()) > self._most_schemas:
                raise UsageError(
                    f"A user has at most {self._most_schemas} layouts of rows (limits.row_schemas), since each is a "
                    "table. A change to a field's name, type, key or index makes another."
                )
            await self._catalog.row_schemas.put_all(user, schemas)
            await self._catalog.users.put(ALL, user, user)
            # Another release may have written it with other keys, which a run of that release relies on.
            if await self._catalog.flows.get(user, key) is None:
                await self._catalog.flows.put(user, key, flow.model_dump_json())
            self._versions[user, key] = flow
        return key

    async def register(self, user: str, flow: Flow) -> None:
        await self._catalog.flow_names.put(user, flow.name, await self.pin(user, flow))

    async def _version(self, user: str, key: str) -> Flow:
        if (user, key) not in self._versions:
            try:
                self._versions[user, key] = Flow.model_validate_json(await self._catalog.flows.get(user, key) or "")
            except ValidationError as error:
                raise Misconfigured("This release", f"{explain(error, 'a stored flow')}. Upgrade Pagetrail.") from None
        return self._versions[user, key]

    async def of(self, run: Run) -> Flow:
        return await self._version(run.metadata.user, run.flow_digest)

    async def named(self, user: str, name: str) -> Flow:
        if key := await self._catalog.flow_names.get(user, name):
            return await self._version(user, key)
        if name not in self._shipped:
            if name not in shipped_flows():
                raise UsageError(f"There is no flow {name!r}. The flows are: {', '.join(await self.names(user))}.")
            self._shipped[name] = read_flow(shipped_flows()[name])
        return self._shipped[name]

    async def names(self, user: str) -> list[str]:
        return sorted({*shipped_flows(), *[name async for name, _ in self._catalog.flow_names.scan(user)]})
