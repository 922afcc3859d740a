"""How long one user's page takes to become searchable: idle, and behind another user's work.

Name `embedded` or `kafka` to run only that runner.
"""

import asyncio
import statistics
import sys
import tempfile
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from itertools import count
from pathlib import Path

from pagetrail import AsyncLibrary
from scripts.servers import Cluster
from streams.pipeline import open_pipeline
from streams.settings import Settings
from tests.support.cluster import clear
from tests.support.documents import pdf
from tests.support.model_server import MODEL, ModelServer, one_fact
from tests.support.workers import Site, eventually

BACKLOG = 500
CLAUSES = 300
ANSWER_SECONDS = 5

_numbers = count()


def _law(clauses: int) -> bytes:
    number = next(_numbers)
    return "\n\n".join(f"Article {n}\nKeeper {number} shall file record {n}." for n in range(1, clauses + 1)).encode()


def write_backlog(folder: Path) -> Path:
    folder.mkdir()
    for number in range(BACKLOG):
        (folder / f"{number}.txt").write_bytes(_law(20))
    return folder


@asynccontextmanager
async def _library(runner: str, folder: Path, model: ModelServer) -> AsyncIterator[AsyncLibrary]:
    llm = {"base_url": model.url, "model": MODEL}
    async with AsyncExitStack() as stack:
        if runner == "kafka":
            for server in (cluster := Cluster()).up("kafka", "cassandra", "s3", "milvus"):
                stack.callback(server.stop)
            stack.push_async_callback(clear, cluster)
            site = stack.enter_context(Site(cluster.ports, folder, quick=False, llm=llm))
            site.worker()
            await site.staffed()
        settings = site.settings if runner == "kafka" else Settings.model_validate({"home": folder, "llm": llm})
        library = AsyncLibrary(await stack.enter_async_context(open_pipeline(settings)), "busy")
        await stack.enter_async_context(library.serving())
        yield library


async def _one_page(library: AsyncLibrary) -> float:
    """The median of three."""
    own, seconds = library.as_user("small").collection(), []
    for _ in range(3):
        tower, began = f"T{next(_numbers)}X", time.perf_counter()
        document = await own.add(pdf(f"The lamp of tower {tower} is lit."), name="page.pdf", flow="search-only")
        assert document.doc_id in [hit.doc_id for hit in await own.search(f"tower {tower}")]
        seconds.append(time.perf_counter() - began)
    return statistics.median(seconds)


async def measure(runner: str, folder: Path) -> None:
    with ModelServer(one_fact, delay=ANSWER_SECONDS) as model:
        async with _library(runner, folder, model) as library:
            busy = library.collection()
            await _one_page(library)
            idle = await _one_page(library)
            await busy.add_all(write_backlog(folder / "files"), flow="search-only", wait=False)
            behind_many = await _one_page(library)
            left = len(await busy.documents(states=("queued", "processing")))
            await busy.delete_all()
            await busy.add(_law(CLAUSES), name="long.txt", wait=False)
            await eventually(lambda: model.calls)
            behind_long = await _one_page(library)
            model.delay = 0
    print(
        f"{runner}: idle {idle:.2f} s; behind {BACKLOG} documents {behind_many:.2f} s, with {left} still open; "
        f"behind {CLAUSES} clauses and a slow model {behind_long:.2f} s"
    )


if __name__ == "__main__":
    for name in sys.argv[1:] or ("embedded", "kafka"):
        with tempfile.TemporaryDirectory() as scratch:
            asyncio.run(measure(name, Path(scratch)))
