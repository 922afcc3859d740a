import asyncio

from streams.records import Submission
from tests.support.workers import eventually


async def test_the_same_bytes_under_another_name_are_another_document(library):
    notes = library.collection()

    async def add(name):
        return (await notes.add(b"Minutes.", name=name, wait=False)).doc_id

    names = ["notes.txt", "notes.bak", "notes.md"]
    ids = await asyncio.gather(*map(add, names))
    assert {each.doc_id: each.doc_name for each in await notes.documents()} == dict(zip(ids, names, strict=True))
    assert len({*ids}) == 3
    for doc_id, name in zip(ids, names, strict=True):
        assert await add(name) == doc_id
        await notes.delete(doc_id)


async def test_so_are_those_that_come_through_the_documents_topic(pipeline, library):
    async def both_are_there():
        return {each.doc_name for each in await library.collection().documents()} == {"notes.txt", "notes.bak"}

    async with pipeline.processing():
        await pipeline.runner.stepper.send(
            [Submission(name=f"notes.{end}", data=b"Minutes.") for end in ("txt", "bak")]
        )
        await eventually(both_are_there, 60)
