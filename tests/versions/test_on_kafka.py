import pytest

from pagetrail import AsyncLibrary
from streams.pipeline import open_pipeline
from tests.support.versions import FIRST, SECOND, add
from tests.support.workers import Site, eventually, first

pytestmark = pytest.mark.servers


async def test_a_worker_publishes_a_new_version_under_stable_keys(cluster, tmp_path):
    with Site(cluster.ports, tmp_path) as site:
        site.worker()
        await site.staffed()
        async with open_pipeline(site.settings) as pipeline:
            laws = AsyncLibrary(pipeline, "default").collection("laws")
            await add(laws, "a", FIRST, "2010-01-01")
            await add(laws, "b", SECOND, "2020-01-01")
            message, record = await first(site.settings, "provision-changes", lambda each: each.old == "Article 4")
            assert (message.key.decode(), record.edits[0].added) == (record.change_id, "9000")
            assert record.change_id in [each.change_id for each in await eventually(laws.changes)]
            for day, version in (("2015-01-01", "a"), (None, "b")):
                assert {hit.doc_id for hit in await laws.search("fine", as_of=day)} == {version}
