"""What a newer release has written is waited on, with the reason, and is neither dead-lettered nor overwritten."""

import asyncio
import json

import pytest

from streams import codec
from streams.catalog.flows import FlowRegistry
from streams.documents import parts
from streams.documents.sources import Upload
from streams.engine.messages import Message
from streams.records import Submission, TextDocument
from streams.topology import STAGES
from tests.support.documents import SCOPE
from tests.support.simulation import HashEmbedder, InlineParsers
from tests.support.workers import eventually

CHUNKER = next(stage for stage in STAGES if stage.name == "chunker")
FIRST_SUBMISSION = bytes.fromhex("c301bcf579add4e15482")


@pytest.fixture
async def run(pipeline):
    services = pipeline.services
    services.parsers, services.embedder_of = InlineParsers(), lambda model: HashEmbedder()
    await pipeline.ingest(SCOPE, Upload("a.txt", b"Lamps need oil."), await pipeline.flow(SCOPE, "search-only"), "a")
    return (await services.catalog.document(SCOPE, "a")).wanted


def record_of(run):
    return codec.encode(TextDocument(metadata=run.metadata, document_id="a", text=b"Lamps need oil."))


async def reason_for_waiting(pipeline, library, value):
    stepper = pipeline.runner.stepper
    step = asyncio.create_task(stepper.step(CHUNKER, Message("text-load", None, value)))
    await eventually(lambda: step.done() or stepper.meters["chunker"].present_outages())
    assert not step.done() and not await library.dead_letters()
    (outage,) = stepper.meters["chunker"].present_outages().values()
    step.cancel()
    await asyncio.wait([step])
    return outage.reason


async def with_a_newer_flow(catalog, run):
    stored = json.dumps(json.loads(await catalog.flows.get(SCOPE.user, run.flow_digest)) | {"novelty": 1})
    await catalog.flows.put(SCOPE.user, run.flow_digest, stored)
    return stored


async def test_a_record_with_an_unknown_schema(pipeline, library):
    reason = await reason_for_waiting(pipeline, library, codec.MARKER + b"12345678body")
    assert "text-load has a record of a newer release" in reason


async def test_a_run_with_a_newer_part(pipeline, library, run, monkeypatch):
    monkeypatch.setitem(parts.VERSIONS, "structure", parts.VERSIONS["structure"] - 1)
    assert "a newer release has asked for structure" in await reason_for_waiting(pipeline, library, record_of(run))


async def test_a_run_with_a_newer_flow(pipeline, library, run):
    await with_a_newer_flow(pipeline.services.catalog, run)
    pipeline.services.flows = FlowRegistry(pipeline.services.catalog, 1)
    reason = await reason_for_waiting(pipeline, library, record_of(run))
    assert "novelty" in reason and "Upgrade Pagetrail" in reason


async def test_pinning_a_flow_again_leaves_what_a_newer_release_stored(pipeline, run):
    catalog, flow = pipeline.services.catalog, await pipeline.flow(SCOPE, "search-only")
    stored = await with_a_newer_flow(catalog, run)
    assert await FlowRegistry(catalog, 1).pin(SCOPE.user, flow) == run.flow_digest
    assert await catalog.flows.get(SCOPE.user, run.flow_digest) == stored


@pytest.mark.parametrize(("more", "is_old"), [({}, True), ({"title": "Lamps"}, False), ({"aliases": ["L"]}, False)])
def test_a_submission_with_no_new_field_travels_in_the_first_schema(more, is_old):
    submission = Submission(name="a.txt", data=b"Lamps", user="ann", **more)
    value = codec.encode_for_all(submission)
    assert (value.startswith(FIRST_SUBMISSION), codec.decode(value)) == (is_old, submission)
