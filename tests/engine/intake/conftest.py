import uuid

import pytest

from streams.pipeline import open_pipeline
from streams.records import Scope
from tests.support.cluster import BUCKET, s3_resource
from tests.support.workers import Site


@pytest.fixture(scope="session")
def inbox(cluster):
    return s3_resource(cluster.ports).create_bucket(Bucket=f"{BUCKET}-inbox")


@pytest.fixture(scope="module")
def site(cluster, inbox, tmp_path_factory):
    """With a worker. Its own bucket is allowed too, as a careless operator might."""
    changes = {"kafka": {"allowed_buckets": [inbox.name, BUCKET]}, "limits": {"file_bytes": 60 * 2**20}}
    with Site(cluster.ports, tmp_path_factory.mktemp("site"), **changes) as site:
        worker = site.worker()
        yield site
        worker.stop()


@pytest.fixture
async def pipeline(site):
    await site.staffed()
    async with open_pipeline(site.settings) as pipeline:
        yield pipeline


@pytest.fixture
def scope():
    return Scope(uuid.uuid4().hex)
