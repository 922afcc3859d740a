"""What the checks threw out of a model's answers."""

from streams.catalog.rejections import Rejection
from streams.documents.view import View


async def rejected(view: View) -> list[Rejection]:
    """Of the live documents, in the order of their chunks."""
    catalog = view.services.catalog
    runs = [entry.live async for _, entry in view.entries() if entry.live]
    return [
        each for run in runs if run.llm_model for found in await catalog.rejections.values(run.id) for each in found
    ]
