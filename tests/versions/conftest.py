import pytest

from tests.support.simulation import HashEmbedder, InlineParsers


class Meaningless(HashEmbedder):
    async def unrelated_cosine(self):
        return 0.0


@pytest.fixture
def laws(pipeline, library):
    """With no model to load and no parser process to start."""
    pipeline.services.parsers, embedder = InlineParsers(), Meaningless()
    pipeline.services.embedder_of = lambda model: embedder
    return library.collection("laws")
