"""What the checks threw out of a model's answers."""

from streams.catalog.rejections import Rejection
from streams.documents.view import View
from streams.names import scope_key


async def rejected(view: View, doc_id: str | None = None) -> list[Rejection]:
    """Of the live documents, or of one, in the order of their chunks."""
    catalog = view.services.catalog
    if doc_id is None:
        runs = [entry.live for entry in await catalog.documents.values(scope_key(view.scope)) if entry.live]
    else:
        runs = [await view.live(doc_id)]
    return [
        each for run in runs if run.llm_model for found in await catalog.rejections.values(run.id) for each in found
    ]
