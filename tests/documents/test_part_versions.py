"""Code that changes what a part holds must raise that part's version, or stored documents would never be upgraded."""

import hashlib

import msgspec

from streams.documents.parts import VERSIONS
from streams.text.keywords import keywords
from tests.support.serving import SAMPLES

DIGESTS = {
    "pages": {1: "cfd3a9b68ffb", 2: "cfd3a9b68ffb"},
    "structure": {1: "c21f1d1059dc", 2: "c21f1d1059dc"},
    "index": {1: "c3507f09fd54", 2: "c3507f09fd54"},
}
"""Of the samples, by version. Add a line for a new version, and never change a released one."""


def fields(records, *names):
    return [[getattr(record, name) for name in names] for record in records]


async def parts_of(collection, document):
    """Not the images' bytes or the vectors, which differ with a library's build and the processor."""
    pages, chunks = await document.list_pages(), await document.list_chunks()
    only = {"doc": document.doc_id}
    return {
        "pages": [fields(pages, "page_num", "ocr"), ["".join(page.text.split()) for page in pages]],
        "structure": [
            await document.text(),
            fields(chunks, "start_pos", "end_pos", "clause_id", "heading_path", "page_nums"),
            fields(await collection.provisions(document.doc_id), "pinpoint", "start_pos", "end_pos"),
            fields(await collection.terms(document.doc_id), "term"),
        ],
        "index": [
            [keywords(chunk.content) for chunk in chunks],
            sorted(fields(await collection.facts(**only), "subject", "predicate", "object")),
            fields(await collection.duties(**only), "party", "kind", "action", "conditions", "exceptions", "deadlines"),
        ],
    }


async def test_each_part_of_the_samples_is_what_its_version_gave(library):
    collection = library.collection()
    documents = [await collection.add(file, id=file.stem) for file in sorted(SAMPLES.iterdir())]
    made = [await parts_of(collection, document) for document in documents]

    assert all(all(each[part]) for each in made for part in VERSIONS)
    found = {
        part: hashlib.sha256(msgspec.json.encode([each[part] for each in made])).hexdigest()[:12] for part in VERSIONS
    }
    assert found == {part: DIGESTS[part].get(version) for part, version in VERSIONS.items()}
