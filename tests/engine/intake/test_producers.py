"""Documents come in from outside producers, on real servers."""

import asyncio
import json
import shutil
import subprocess
import uuid

import pytest

from benchmarks.measure import CORPUS
from scripts.servers import CHECKOUT
from scripts.servers.kafka import LOGGER, VERSION
from scripts.servers.tools import call, jars, java
from streams import codec
from streams.client import connect
from streams.documents import content as documents
from streams.documents.status import status, statuses
from streams.engine.kafka.follower import follow
from streams.engine.messages import REQUEST_HEADER, Message
from streams.errors import BadInput, NotFound
from streams.names import default_id, source_key
from streams.operations.dead_letters import DeadLetters
from streams.records import DeadLetter, Document, Spilled
from streams.search.hits import search
from streams.topology import STAGES
from tests.support.cluster import skip_unless_ci
from tests.support.documents import ingest, pdf
from tests.support.notifications import notification
from tests.support.padding import padded
from tests.support.results import clean_run, results
from tests.support.workers import PATIENCE, drained, finished, first, produce

pytestmark = pytest.mark.servers

LAMPS = pdf("Lamps are lit at dusk.")
FEES = pdf("Fees are paid every year.")


async def ask(pipeline, scope, request):
    """Sends JSON, and returns the event or dead letter that answers it."""
    tag = uuid.uuid4().hex.encode()
    message = Message(
        "documents", b"key", json.dumps(request).encode(), {"user": scope.user.encode(), REQUEST_HEADER: tag}
    )
    following = follow(pipeline.services.settings.kafka, "document-events", "dead-letters")
    async with asyncio.timeout(PATIENCE), following as answers:
        await pipeline.runner.send([message])
        return codec.decode(
            (await anext(each async for each in answers if each.headers.get(REQUEST_HEADER) == tag)).value
        )


async def best_hit(pipeline, scope):
    return (await search(pipeline.view(scope), "lamps or fees"))[0].content


def kcat(site, *arguments, given=None):
    if not shutil.which("kcat"):
        skip_unless_ci("kcat is not installed.")
    kafka = site.settings.kafka
    command = ["kcat", "-P", "-b", kafka.brokers, "-t", f"{kafka.prefix}documents", *arguments]
    subprocess.run(command, input=given, check=True, timeout=60)


@pytest.mark.parametrize("compression", ["none", "snappy", "lz4"])
async def test_kcat_gets_a_raw_file_through(site, pipeline, scope, tmp_path, compression):
    (file := tmp_path / "lamps.pdf").write_bytes(padded(LAMPS, 5000))
    kcat(site, "-z", compression, "-H", "name=灯.pdf", "-H", "id=lamps", "-H", f"user={scope.user}", file)
    assert (await finished(pipeline, scope, "lamps")).doc_name == "灯.pdf"
    assert await best_hit(pipeline, scope) == "Lamps are lit at dusk."


async def test_a_null_value_is_a_dead_letter_and_a_header_name_that_is_not_utf8_blocks_nothing(site, pipeline, scope):
    kcat(site, "-p", "0", "-Z", "-K", ":", given=f"{scope.user}:\n".encode())
    kcat(site, "-p", "0", "-H", b"\xff=1", given=b"a message")
    kcat(site, "-p", "0", "-H", "name=a.txt", "-H", "id=a", "-H", f"user={scope.user}", given=b"Words.")
    _, letter = await first(site.settings, "dead-letters", lambda letter: letter.key == scope.user.encode())
    assert "no value" in letter.reason
    assert (await finished(pipeline, scope, "a")).state == "done"


async def test_java_with_apache_avro_and_only_our_schema_gets_a_file_through(site, pipeline, scope, tmp_path):
    (file := tmp_path / "lamps.pdf").write_bytes(LAMPS)
    classpath = jars(
        "avro-producer", ["org.apache.avro:avro:1.12.0", f"org.apache.kafka:kafka-clients:{VERSION}", LOGGER]
    )
    kafka, schema = site.settings.kafka, CHECKOUT / "avro" / "pagetrail.Submission.avsc"
    program = CHECKOUT / "tests" / "support" / "AvroProducer.java"
    call(*java(classpath, 256, program, kafka.brokers, f"{kafka.prefix}documents", schema, scope.user, file))
    await finished(pipeline, scope, "lamps.pdf")
    assert await best_hit(pipeline, scope) == "Lamps are lit at dusk."


@pytest.mark.parametrize("size", [codec.INLINE_LIMIT - 1, codec.INLINE_LIMIT])
async def test_content_travels_inline_below_2_mib_and_by_key_from_there_on(site, pipeline, scope, size):
    content = padded(LAMPS, size)
    await produce(pipeline, scope, "lamps.pdf", content)
    assert (await finished(pipeline, scope, "lamps.pdf")).state == "done"
    _, load = await first(site.settings, "document-load", lambda record: record.metadata.scope == scope)
    if size < 2 * 2**20:
        assert (load.data, load.object_key) == (content, None)
    else:
        assert (load.data, await pipeline.services.stores.objects.get(load.object_key)) == (None, content)


async def test_a_record_too_large_for_the_broker_travels_as_an_object(site, pipeline, scope):
    done = await ingest(pipeline, "lamps.pdf", LAMPS, scope=scope)
    metadata = (await pipeline.view(scope).live(done.doc_id)).metadata
    await pipeline.runner.stepper.send(
        [Document(metadata=metadata, document_id="x", data=bytes(5 * 2**20), page_count=1)]
    )
    message, _ = await first(site.settings, "document-load", lambda record: isinstance(record, Spilled))
    assert len(message.value) < 1000
    await drained(pipeline, "decoder")
    assert [letter async for letter in DeadLetters(pipeline).scan() if letter.stage == "decoder"] == []


async def test_notifications_add_replace_and_remove_documents(pipeline, scope, inbox):
    keys = [f"{scope.user}/灯 1.pdf", f"{scope.user}/fees.pdf"]
    lamps, fees = (default_id(key.rpartition("/")[2], f"s3://{inbox.name}/{key}") for key in keys)
    for key, content in zip(keys, (LAMPS, FEES), strict=True):
        inbox.put_object(Key=key, Body=content)
    created, removed = (
        notification(event, inbox.name, keys[0]) for event in ("ObjectCreated:Put", "ObjectRemoved:Delete")
    )
    await ask(pipeline, scope, notification("ObjectCreated:Put", inbox.name, *keys))
    old = await finished(pipeline, scope, lamps)
    await finished(pipeline, scope, fees)

    for repeated_or_outdated in (created, removed):
        event = await ask(pipeline, scope, repeated_or_outdated)
        assert (event.state, event.metadata.run_id) == ("done", old.run_id)

    inbox.put_object(Key=keys[0], Body=pdf("Lamps are put out at dawn."))
    await ask(pipeline, scope, created)
    await finished(pipeline, scope, lamps, other_than=old.run_id)
    assert (await documents.text(pipeline.view(scope), lamps)).strip() == "Lamps are put out at dawn."

    inbox.Object(keys[0]).delete()
    assert (await ask(pipeline, scope, removed)).state == "deleted"
    assert [each.doc_id async for each in statuses(pipeline.view(scope))] == [fees]


async def test_a_reference_cannot_leave_the_allowed_buckets_or_reach_our_own_objects(site, pipeline, scope, inbox):
    done = await ingest(pipeline, "lamps.pdf", LAMPS, scope=scope)
    s3, source = site.settings.s3, (await pipeline.view(scope).live(done.doc_id)).stored
    own = f"{s3.bucket}/{s3.prefix}{source_key(source.object_id)}"
    for uri, reason in {
        f"s3://{inbox.name}-other/a.pdf": "not among kafka.allowed_buckets",
        f"s3://{own}": "own objects",
        f"s3://{inbox.name}/../{own}": "between its slashes",
        f"file://{site.file}": "s3://bucket/key",
    }.items():
        answer = await ask(pipeline, scope, {"name": "a.pdf", "uri": uri})
        assert reason in answer.reason
    assert [each.doc_id async for each in statuses(pipeline.view(scope))] == [done.doc_id]


async def test_a_missing_object_fails_its_document_until_the_dead_letter_is_replayed(site, pipeline, scope, inbox):
    key = f"{scope.user}/late.pdf"
    event = await ask(pipeline, scope, {"id": "late", "uri": f"s3://{inbox.name}/{key}"})
    failed = await finished(pipeline, scope, "late")
    assert "There is no object" in failed.error
    assert failed.run_id == event.metadata.run_id
    _, letter = await first(site.settings, "dead-letters", lambda letter: letter.metadata == event.metadata)
    inbox.put_object(Key=key, Body=LAMPS)
    await DeadLetters(pipeline).replay(await DeadLetters(pipeline).read(letter.id))
    assert (await finished(pipeline, scope, "late", other_than=failed.run_id)).state == "done"


async def test_an_object_over_the_size_limit_is_refused(pipeline, scope, inbox):
    inbox.put_object(Key=scope.user, Body=bytes(60 * 2**20 + 1))
    await ask(pipeline, scope, {"id": "huge", "name": "huge.txt", "uri": f"s3://{inbox.name}/{scope.user}"})
    assert "limits.file_bytes" in (await finished(pipeline, scope, "huge")).error


async def test_a_time_in_the_wrong_unit_is_refused_rather_than_taken_for_outdated(pipeline, scope):
    answer = await ask(pipeline, scope, {"id": "a", "remove": True, "submitted_at": 1_700_000_000_000})
    assert "microseconds" in answer.reason


async def test_garbage_on_any_topic_becomes_a_dead_letter_and_the_partition_moves_on(site, pipeline, scope):
    readers = {(stage.name, topic) for stage in STAGES for topic in stage.topics}
    garbage = b"\x89" + scope.user.encode()
    await pipeline.runner.send([Message(topic, b"key", garbage) for topic in {topic for _, topic in readers}])
    letters = {}

    def completes_the_set(letter: DeadLetter):
        if letter.value == garbage:
            letters[letter.stage, letter.topic] = letter
        return {*letters} == readers

    await first(site.settings, "dead-letters", completes_the_set)
    for (_, topic), letter in letters.items():
        assert "Avro" in letter.reason
        async with asyncio.timeout(PATIENCE), follow(site.settings.kafka, topic, from_start=True) as messages:
            sent = await anext(each async for each in messages if each.value == garbage)
        assert (letter.partition, letter.offset, letter.key) == (sent.partition, sent.offset, b"key")
    await drained(pipeline)


@pytest.mark.parametrize("size", [5000, 5 * 2**20])
async def test_the_client_submits_a_file_of_any_size_and_waits_for_it(site, pipeline, scope, inbox, tmp_path, size):
    (file := tmp_path / "lamps.pdf").write_bytes(padded(LAMPS, size))
    async with asyncio.timeout(PATIENCE), connect(site.settings) as client:
        result = await client.submit(file, user=scope.user)
        assert (result.state, result.pages) == ("done", 1)
        assert await best_hit(pipeline, scope) == "Lamps are lit at dusk."
        assert (await client.submit(file, user=scope.user)).metadata == result.metadata
    assert [*inbox.objects.filter(Prefix=".pagetrail/")] == []


async def test_the_client_tells_a_bad_file_from_a_bad_request(site, pipeline, scope, tmp_path):
    (file := tmp_path / "fake.pdf").write_bytes(b"plain words")
    async with asyncio.timeout(PATIENCE), connect(site.settings) as client:
        result = await client.submit(file, user=scope.user)
        assert (result.state, "not a PDF" in result.error) == ("failed", True)
        with pytest.raises(BadInput, match="no flow 'grafrag'"):
            await client.submit(file, id="other", user=scope.user, flow="grafrag")
    with pytest.raises(NotFound):
        await status(pipeline.services, scope, "other")


async def test_files_give_the_same_pages_chunks_and_facts_on_both_runners(pipeline, scope, tmp_path):
    """The samples always, and real documents too where the corpus is at hand."""
    names = ["pdf/zh_labor_contract_law_2012.pdf", "pdf/odd_cropbox_rotated.pdf", "pdf/paper_2col_dpr.pdf"]
    paths = [*(CHECKOUT / "samples").glob("*.pdf"), *(CORPUS / name for name in names if CORPUS.is_dir())]
    files = {path.name: path.read_bytes() for path in paths}
    for name, content in files.items():
        await produce(pipeline, scope, name, content)
    embedded = await clean_run(tmp_path, scope, files)
    for name in files:
        await finished(pipeline, scope, name)
    assert any(each["facts"] for each in embedded.values())
    assert await results(pipeline, scope) == embedded
