"""A collection owns its embedding model."""

import pytest

from pagetrail import UsageError
from streams.models.embeddings import Embedder


@pytest.fixture
def passages(monkeypatch):
    """The prefix with which each passage was embedded."""
    prefixes, embed = [], Embedder.embed

    def embedding(self, text):
        prefixes.append(self._settings.passage_prefix)
        return embed(self, text)

    monkeypatch.setattr(Embedder, "embed", embedding)
    return prefixes


async def found(collection, **options):
    return {(hit.collection, hit.doc_id) for hit in await collection.search("boats and vessels", **options)}


async def test_a_collection_stays_searchable_while_it_moves_and_another_keeps_its_model(library, passages):
    moving, staying, model = library.collection("a"), library.collection("b"), library.settings.embeddings.model
    for collection, doc_id in ((moving, "ferry"), (moving, "barge"), (staying, "yacht")):
        await collection.add(f"The {doc_id} is a ship.".encode(), name="x.txt", id=doc_id, flow="search-only")
    everything = {("a", "ferry"), ("a", "barge"), ("b", "yacht")}

    await moving.set_model(model, passage_prefix="passage: ")
    assert [each.behind for each in await moving.documents()] == [["index"], ["index"]]
    await moving.upgrade("ferry")
    assert [each.moving_from for each in await library.collections()] == [[model], []]
    assert await found(moving, also=["b"]) == everything

    await moving.upgrade()
    await library.sweep()
    assert [(each.passage_prefix, each.moving_from) for each in await library.collections()] == [
        ("passage: ", []),
        (None, []),
    ]
    assert await found(moving, also=["b"]) == everything
    assert passages == [None, None, None, "passage: ", "passage: "]  # The cache did not give the old vectors.


async def test_a_model_that_cannot_be_used_is_refused_before_the_collection_is_bound_to_it(library, tmp_path):
    with pytest.raises(UsageError, match="tokenizer"):
        await library.collection().set_model(str(tmp_path))
    assert await library.collections() == []
