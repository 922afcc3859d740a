"""A run's three parts: what each depends on, and which a new run can take over."""

import uuid
from collections.abc import Sequence

from streams.catalog.entries import Part, PartName, Run, StoredDocument
from streams.flows import Flow
from streams.names import digest, sibling_id
from streams.plugins.registry import registry
from streams.reading.conversion import libreoffice
from streams.settings import Settings

VERSIONS: dict[PartName, int] = {"pages": 2, "structure": 2, "index": 2}
"""Raise one when its code gives another result for the same input. Stored documents are then behind.

pages: images, and the lines that are printed or recognised on them.
structure: layout, the text of any format, clauses and chunks.
index: vectors, keywords, facts and rows.
"""


def fingerprints(
    source: StoredDocument, flow: Flow, embedding_model: str, llm_model: str | None, settings: Settings
) -> dict[PartName, str]:
    """Each takes in the one before. A parameter at its default is left out, so adding one puts nothing behind."""
    given = flow.processors.model_dump(mode="json", exclude_defaults=True)
    decoder, chunker = given.pop("decoder", {}), given.pop("chunker", {})
    making = source.page_count and (VERSIONS["pages"], decoder)
    plugins = registry(settings.plugins)
    reader = plugins.version("format", source.kind)
    extractors = [plugins.version("extractor", name) for name in flow.processors.extractors]
    converter = (kind := plugins.kinds.get(source.kind)) and kind.is_printed and libreoffice.find(settings.conversion)
    printing = (VERSIONS["pages"], decoder, libreoffice.build_of(converter)) if converter else None
    pages = digest(source.sha256, source.kind, printing or making)
    reading = [source.encoding, reader, not source.page_count and decoder.get("ocr")]  # OCR reaches attachments.
    structure = digest(pages, VERSIONS["structure"], source.name, chunker, *filter(None, reading))
    index = digest(structure, VERSIONS["index"], given, embedding_model, llm_model, *extractors)
    return {"pages": pages, "structure": structure, "index": index}


def differing(run: Run, wanted: dict[PartName, str]) -> list[PartName]:
    """A run of format 1 has no fingerprints, so all its parts differ."""
    return [name for name, each in wanted.items() if name not in run.parts or run.parts[name].fingerprint != each]


def behind(run: Run, flow: Flow, embedding_model: str, settings: Settings) -> list[PartName]:
    """The parts that today's code and the collection's model would make anew, with the run's own flow."""
    if not run.source:
        return []
    return differing(run, fingerprints(run.source, flow, embedding_model, run.llm_model, settings))


def new_run_id(source: StoredDocument | None, earlier: Sequence[Run]) -> str:
    new = uuid.uuid4().hex
    same = [run for run in earlier if source and run.source and run.source.sha256 == source.sha256]
    return sibling_id(same[-1].id, new) if same else new


def lender(wanted: dict[PartName, str], earlier: Sequence[Run]) -> Run | None:
    """The run that has the most to take over. Its pages and structure must be whole."""
    whole = [run for run in earlier if run.chunks is not None and not run.failed_pages]
    usable = [run for run in whole if "pages" not in differing(run, wanted)]
    return min(usable, key=lambda run: len(differing(run, wanted)), default=None)


def part_id(run_id: str, name: PartName) -> str:
    """It follows from the run's, so that what a late worker wrote can be found when the run is long forgotten."""
    return sibling_id(run_id, digest(run_id, name))


def planned(run_id: str, wanted: dict[PartName, str], lent_by: Run | None) -> dict[PartName, Part]:
    """The index is always the run's own. It reuses the vectors and model answers of the runs that it inherits."""
    parts = {
        name: Part(fingerprint, run_id if name == "index" else part_id(run_id, name), VERSIONS[name], run_id)
        for name, fingerprint in wanted.items()
    }
    if lent_by:
        redone = {*differing(lent_by, wanted), "index"}
        parts |= {name: part for name, part in lent_by.parts.items() if name not in redone}
    return parts


def newer_than_ours(run: Run) -> str:
    """The parts that were planned for later code than this, which must not make them under that name."""
    return " and ".join(name for name, part in run.parts.items() if part.version > VERSIONS[name])
