"""Tries everything that the settings name, and says how to mend what does not work."""

import asyncio
import shutil
import sys
import tempfile
import uuid
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Literal, NamedTuple

from msgspec import Struct

from streams.catalog.table import ALL
from streams.documents import pauses
from streams.documents.integrity import REMEDY
from streams.errors import Misconfigured, PagetrailError, Unavailable, UsageError
from streams.operations.verifying import stores_with_losses
from streams.plugins.registry import installed
from streams.records import Scope
from streams.services import Services
from streams.stores.buckets import Address
from streams.stores.tables import Table
from streams.stores.vectors import Space, Where

PATIENCE_SECONDS = 120
_LOW_DISK_BYTES = 1024**3
_PROBES = Table("doctor", guarded=True)
_START = "Start it (`make up` or `docker compose up`), or mend"


class Finding(Struct):
    check: str
    state: Literal["ok", "warning", "failed"]
    detail: str


class Doubt(Exception):
    """It works, but probably not as the user wants."""


class Check(NamedTuple):
    name: str
    run: Callable[[Services], Awaitable[str]]
    """Describes what it found in order, or raises."""
    if_away: str = ""
    """The remedy for an outage."""


async def _data_folder(services: Services) -> str:
    home = services.settings.home
    try:
        home.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=home).close()
    except OSError as error:
        raise UsageError(f"Cannot write to {home}: {error.strerror}. Set PAGETRAIL_HOME to another folder.") from error
    free = shutil.disk_usage(home).free
    if free < _LOW_DISK_BYTES:
        raise Doubt(f"{home} has only {free / 2**20:.0f} MiB free. Free some, or set PAGETRAIL_HOME.")
    return f"{home}, {free / 2**30:.0f} GiB free"


async def _objects(services: Services) -> str:
    objects, folder = services.stores.objects, f"doctor/{uuid.uuid4().hex}/"
    await objects.put(f"{folder}probe", b"probe")
    await objects.get(f"{folder}probe")
    await objects.delete(f"{folder}probe")
    await objects.delete(folder)
    return objects.address("")


async def _database(services: Services) -> str:
    tables, partition = services.stores.tables, uuid.uuid4().hex
    await tables.swap(_PROBES, partition, "probe", None, b"probe")
    await tables.drop(_PROBES, partition)
    if services.stores.chosen.database == "sqlite":
        return "SQLite"
    settings, database = services.settings.cassandra, services.stores.cassandra
    cql = "SELECT replication FROM system_schema.keyspaces WHERE keyspace_name = ?"
    ((found,),) = await database.execute(cql, [settings.keyspace])
    copies = {centre: int(count) for centre, count in found.items() if centre != "class"}
    wanted = settings.replication
    if copies != (dict.fromkeys(copies, wanted) if isinstance(wanted, int) else wanted):
        raise Doubt(
            f"The keyspace {settings.keyspace} has the replication {copies}, and cassandra.replication says {wanted}. "
            "Change the setting, or run ALTER KEYSPACE and then `nodetool repair --full`."
        )
    return f"Cassandra at {settings.hosts}, keyspace {settings.keyspace}"


async def _vectors(services: Services) -> str:
    space = Space(Scope(), "chunks", services.settings.embeddings.model)
    await services.stores.vectors.matching(space, ["probe"], 1, Where())
    return str(services.stores.chosen.vectors).title().replace("Sqlite", "SQLite")


async def _contents(services: Services) -> str:
    if lost := await stores_with_losses(services):
        raise UsageError(f"Data is missing from these stores: {', '.join(lost)}. `pagetrail verify` lists it. {REMEDY}")
    return "a sample of the documents is whole"


async def _pauses(services: Services) -> str:
    if paused := await services.catalog.pauses.values(ALL):
        raise UsageError("\n".join(f"For {pause.user}: {pauses.words(pause)}" for pause in paused))
    return "none is paused"


async def _flow(services: Services) -> str:
    return (await services.flows.named(Scope().user, services.settings.default_flow)).name


async def _readers(_services: Services) -> str:
    """In a process of their own, as when they read a file."""
    program = "import streams.reading.paged, streams.reading.ocr"
    process = await asyncio.create_subprocess_exec(sys.executable, "-c", program, stderr=asyncio.subprocess.PIPE)
    _, errors = await process.communicate()
    if process.returncode:
        cause = errors.decode(errors="replace").strip().rpartition("\n")[2]
        raise UsageError(f"{cause or 'They crash as they load'}. Install Pagetrail again in a new environment.")
    return "PDF and OCR"


async def _plugins(services: Services) -> str:
    plugins = services.plugins
    if plugins.faults:
        raise UsageError("\n".join(plugins.faults.values()))
    for (role, name), offer in plugins.offers.items():
        if offer.version and offer.function:
            await asyncio.to_thread(plugins.function, role, name)
    off = [f"{name} (off: `plugins` does not name it)" for name in installed() if name not in plugins.versions]
    return ", ".join([*plugins.versions.values(), *off]) or "none"


async def _embeddings(services: Services) -> str:
    vector = await services.embedder.embed_query("probe")
    return f"{services.settings.embeddings.model}, {len(vector)} dimensions"


async def _reranker(services: Services) -> str:
    from streams.models.hub import locate

    model = str(services.settings.search.reranker)
    await asyncio.to_thread(locate, model, "search.reranker")
    return model


async def _language_model(services: Services) -> str:
    settings = services.settings.llm
    if not (settings.model or settings.base_url):
        return "none; facts are found by rules"
    await services.llm.check()
    return str(settings.model)


async def _sharing(services: Services) -> str:
    chosen = services.stores.chosen
    if chosen.vectors == "qdrant" and services.settings.qdrant.path:
        raise UsageError("Only one process can open qdrant.path, and a cluster has several. Use qdrant.url.")
    if local := [f"stores.{store}" for store, backend in chosen if backend in ("folder", "sqlite")]:
        raise Doubt(f"{', '.join(local)}: kept in the data folder, which every worker and command must then share.")
    return "every store is a server"


async def _topics(services: Services) -> str:
    from streams.engine.kafka.topics import Admin

    async with Admin(services.settings.kafka) as admin:
        if faults := await admin.faults():
            raise UsageError("\n".join(faults))
        if risks := await admin.risks():
            raise Doubt("\n".join(risks))
    return f"Kafka at {services.settings.kafka.brokers}"


async def _workers(services: Services) -> str:
    from streams.engine.kafka.topics import Admin

    async with Admin(services.settings.kafka) as admin:
        if idle := await admin.unstaffed():
            raise Doubt(f"No worker runs {', '.join(idle)}. Start one with `pagetrail worker`.")
    return "every stage has one"


async def _inboxes(services: Services) -> str:
    names = services.settings.kafka.allowed_buckets
    for name in names:
        try:
            await anext(services.stores.buckets.list(Address(name, "")), None)
        except Unavailable:
            raise
        except PagetrailError as error:
            raise UsageError(f"{error} Create it, let s3.access_key read it, or mend kafka.allowed_buckets.") from error
    return ", ".join(names)


async def _registry(services: Services) -> str:
    import httpx

    url = services.settings.kafka.registry_url
    try:
        async with httpx.AsyncClient(base_url=url.get_secret_value() if url else "") as client:
            reply = await client.get("schemas/types")
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise Unavailable("The schema registry", type(error).__name__) from error
    if not reply.is_success:
        raise UsageError(f"It answers with status {reply.status_code}. Check kafka.registry_url and its password.")
    return reply.url.host


def _checks(services: Services) -> list[Check]:
    settings, vectors = services.settings, services.stores.chosen.vectors
    on_kafka = settings.runner == "kafka"
    cassandra = f"{_START} cassandra.hosts, cassandra.port and cassandra.tls."
    applying = {
        Check("data folder", _data_folder): True,
        Check("objects", _objects, f"{_START} s3.endpoint."): True,
        Check("database", _database, cassandra): True,
        Check("vectors", _vectors, f"{_START} {vectors}.url."): True,
        Check("contents", _contents, cassandra): True,
        Check("stages", _pauses, cassandra): True,
        Check("default flow", _flow, cassandra): True,
        Check("readers", _readers): True,
        Check("plug-ins", _plugins): bool(settings.plugins or installed()),
        Check("embeddings", _embeddings, "Check the network, embeddings.model and embeddings.base_url."): True,
        Check("reranker", _reranker, "Check the network and search.reranker."): bool(settings.search.reranker),
        Check("language model", _language_model, "Start its server, or mend llm.base_url."): True,
        Check("sharing", _sharing): on_kafka,
        Check("topics", _topics, f"{_START} kafka.brokers."): on_kafka,
        Check("workers", _workers, f"{_START} kafka.brokers."): on_kafka,
        Check("buckets", _inboxes, f"{_START} s3.endpoint."): on_kafka and bool(settings.kafka.allowed_buckets),
        Check("registry", _registry, "Start it, or mend kafka.registry_url."): bool(settings.kafka.registry_url),
    }
    return [check for check, applies in applying.items() if applies]


async def _finding(check: Check, services: Services) -> Finding:
    try:
        async with asyncio.timeout(PATIENCE_SECONDS):
            return Finding(check.name, "ok", await check.run(services))
    except Doubt as doubt:
        return Finding(check.name, "warning", str(doubt))
    except TimeoutError:
        detail = f"No answer in {PATIENCE_SECONDS} s.\n{check.if_away}"
    except Misconfigured as error:
        detail = str(error)
    except Unavailable as error:
        detail = f"{error}\n{check.if_away}"
    except (PagetrailError, OSError) as error:
        detail = str(error)
    return Finding(check.name, "failed", detail.strip())


async def examine(services: Services) -> AsyncIterator[Finding]:
    """Runs all checks at once, and yields their findings in a fixed order."""
    running = [asyncio.create_task(_finding(check, services)) for check in _checks(services)]
    try:
        for task in running:
            yield await task
    finally:
        for task in running:
            task.cancel()
