"""Compares two stored documents."""

import asyncio
from collections.abc import Sequence
from weakref import WeakKeyDictionary

from cachetools import LRUCache

from streams.catalog.entries import Run
from streams.documents.artifacts import Artifacts
from streams.documents.provisions.stored import structure_of
from streams.documents.view import View
from streams.flows import Chunker
from streams.services import Services
from streams.structure.citations.addresses import Reference
from streams.structure.comparison.differences import Comparison, Difference, Source
from streams.structure.comparison.renumbering import Cited
from streams.text.body import Body

_KEPT = 4
"""A reader pages through a comparison, saves it and asks what it touches. A run never changes."""
_recent: WeakKeyDictionary[Services, LRUCache[tuple[str, str], Comparison]] = WeakKeyDictionary()


async def comparison(view: View, old_id: str, new_id: str) -> Comparison:
    """Raises NotFound."""
    services, old, new = view.services, await view.live(old_id), await view.live(new_id)
    kept = _recent.setdefault(services, LRUCache(_KEPT))
    if not (found := kept.get((old.id, new.id))):
        found = await asyncio.to_thread(Comparison, await source(services, old), await source(services, new))
        kept[old.id, new.id] = found
    return found


async def source(services: Services, run: Run) -> Source:
    stored = await structure_of(services, run)
    text, provisions = await stored.text(), stored.provisions
    references: Sequence[Reference] = await stored.references()
    if stored.is_missing:
        from streams.structure.analysis import analyse

        found = await asyncio.to_thread(analyse, Body(text), Chunker())
        provisions, references = found.provisions, found.references
    by_id = {each.provision_id: each for each in provisions}
    cited = [
        Cited(each.start_pos, each.end_pos, by_id[each.target_id]) for each in references if each.target_id in by_id
    ]
    chunks = [each async for each in Artifacts(services, run).chunks()] if run.page_count else []
    lines = {line.start_pos: line for chunk in chunks for line in chunk.lines}
    return Source(run.metadata.id, text, provisions, cited, [lines[start] for start in sorted(lines)])


def of_provisions(differences: list[Difference]) -> list[Difference]:
    """Without titles, headings and preambles, unless the texts have no clauses to compare."""
    has_clauses = any(each.kind == "clause" for each in differences)
    return [each for each in differences if each.kind != "text"] if has_clauses else differences


async def differences(view: View, old_id: str, new_id: str, whole_text: bool) -> list[Difference]:
    """Warns of what it leaves out, and of a text that may have been misread."""
    found = (await comparison(view, old_id, new_id)).differences
    for doc_id in (old_id, new_id):
        run = await view.live(doc_id)
        for doubt in filter(None, (run.error, *run.warnings)):
            view.warn(f"{doc_id}: {doubt}")
    if whole_text:
        return found
    listed = of_provisions(found)
    if len(listed) < len(found) and (others := sum(each.kind == "text" and bool(each.edits) for each in found)):
        view.warn(
            f"Paragraphs outside the provisions, such as headings, differ too: {others:,}. --whole-text lists them."
        )
    return listed
