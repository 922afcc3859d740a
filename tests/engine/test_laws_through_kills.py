"""All that is asked of law gives the same on a cluster whose workers are killed as it does embedded."""

import asyncio

import msgspec
import pytest

from pagetrail import AsyncLibrary
from streams.pipeline import open_pipeline
from tests.support.documents import pdf
from tests.support.results import plain
from tests.support.versions import FIRST, SECOND, THIRD
from tests.support.workers import Site, eventually

pytestmark = [pytest.mark.servers, pytest.mark.chaos]

HARBOURS = pdf(
    "Harbour Rules\nArticle 1\n1. A harbour master shall:\n(a) light the pier, unless it is day; and\n(b) keep a log.",
    "Article 2\nA harbour master shall report a breach of Article 2 of the Ferry Regulation within 3 days.",
    "Article 3\nWhoever infringes Article 1(1)(b) shall pay a fine.",
)
_OF_THE_MOMENT = {"created_at", "finished_at", "live_run_id", "at", "changed_at", "cursor", "score"}


async def enter(laws):
    await laws.add(FIRST.encode(), name="a.txt", id="a", work="ferries", effective="2010-01-01")
    await laws.add(HARBOURS, name="harbours.pdf", id="harbours", attributes={"region": "north", "piers": 3})
    for duty in await laws.duties():
        await laws.review(duty.duty_id, state="confirmed", owner="Ann", by="Bo")
    await laws.add(SECOND.encode(), name="b.txt", id="b", work="ferries", effective="2020-01-01")
    await laws.add(THIRD.encode(), name="c.txt", id="c", work="ferries", effective="2999-01-01")
    await laws.process("harbours", force=True)
    await (await laws.document("b")).set(attributes={"region": "south"})


async def answers(laws):
    hits = [await laws.search("fine", **only) for only in ({"as_of": "2015-01-01"}, {"where": {"region": "north"}})]
    found = {
        "documents": [(each.doc_id, each.state, each.attributes, each.standing) for each in await laws.documents()],
        "hits": [sorted(hit.chunk_id for hit in each) for each in hits],
        "provisions": await laws.provisions("harbours"),
        "cite": await laws.cite("Harbour Rules, Article 1(1)(b)"),
        "references": await laws.references(doc="harbours"),
        "cited_by": await laws.references(to="Ferry Regulation, Article 2", as_of="2015-01-01"),
        "diff": await laws.diff("a", "b"),
        "history": await laws.history("Ferry Regulation, Article 5"),
        "impact": await laws.impact("a", "b"),
        "duties": await laws.duties(),
        "reviewed": await laws.duties(state="confirmed", owner="Ann"),
        "changes": sorted((each.old or "", each.new or "", each.change) for each in await laws.changes()),
    }
    assert all(found.values()), [name for name, each in found.items() if not each]
    return {name: plain(msgspec.to_builtins([*each]), _OF_THE_MOMENT) for name, each in found.items()}


async def test_attributes_provisions_references_versions_duties_and_reviews_are_the_same(cluster, library, tmp_path):
    await enter(embedded := library.collection())
    expected = await answers(embedded)

    async def kill_workers():
        for stage in ("chunker", "vector-writer", "extractor", "decoder", "triple-writer"):
            doomed = site.doomed_worker(stage, at=1 + (stage != "decoder"))
            await eventually(doomed.has_ended)
            assert doomed.process.returncode == -9
        site.worker()

    with Site(cluster.ports, tmp_path) as site:
        async with open_pipeline(site.settings) as pipeline:
            laws = AsyncLibrary(pipeline, "default").collection()
            await asyncio.gather(enter(laws), kill_workers())

            async def all_changes_are_published():
                return len(await laws.changes()) >= len(expected["changes"])

            await eventually(all_changes_are_published)
            assert await answers(laws) == expected
