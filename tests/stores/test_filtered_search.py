"""A filter on attributes applies before the ranking, on every vector store."""

import pytest

from pagetrail import AsyncLibrary
from streams.pipeline import open_pipeline

KEPT = "\n\n".join(f"Article {number}\nA boat carries {number} lamps after dark." for number in range(1, 7))


@pytest.mark.parametrize("others", [30, pytest.param(999, marks=pytest.mark.chaos)])
async def test_one_document_among_better_ones_gives_its_best_hits(vector_settings, tmp_path, others):
    (crowd := tmp_path / "crowd").mkdir()
    for number in range(others):
        (crowd / f"{number}.txt").write_text(f"Lamps after dark: lamps {number}.")
    async with open_pipeline(vector_settings.model_copy(update={"runner": "embedded"})) as pipeline:
        laws = AsyncLibrary(pipeline, "default").collection()
        await laws.add_all(crowd, flow="search-only", attributes={"kept": False})
        await laws.add(KEPT.encode(), name="boats.txt", id="boats", flow="search-only", attributes={"kept": True})

        assert "boats" not in [hit.doc_id for hit in await laws.search("lamps after dark", k=5)]
        hits = await laws.search("lamps after dark", k=5, where={"kept": True})
        assert [hit.doc_id for hit in hits] == ["boats"] * 5
        assert (await laws.search("4 lamps", k=1, where={"kept": True}))[0].clause_id == "Article 4"
