"""Cuts a document into chunks, and ties each to its pages and lines."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from streams.flows import Chunker
from streams.names import page_id
from streams.records import Chunk, Line, Metadata, Passage
from streams.structure.provisions.packing import Packer
from streams.structure.provisions.tree import Tree
from streams.structure.sections import Section
from streams.structure.splitting import row_around, split, strip
from streams.structure.tables import Tables
from streams.text.body import Body
from streams.text.spans import boxes, overlapping


class Piece(NamedTuple):
    start_pos: int
    end_pos: int
    section: Section
    table_header: str | None = None
    lead_in: str | None = None


def cut(body: Body, options: Chunker, sections: Sequence[Section], tree: Tree) -> list[Piece]:
    """A long clause is cut between its provisions, and only a long provision by size, with an overlap."""
    tables = Tables(body)
    packer = Packer(body.text, tree if options.by_clause else Tree([]), lambda at: not row_around(tables.rows, at))
    page_starts = [] if options.cross_pages else [page.start_pos for page in body.pages]
    pieces = []
    for section in sections if options.by_clause else [Section(0, len(body.text))]:
        start, end = section.start_pos, section.end_pos
        page_breaks = page_starts[bisect_right(page_starts, start) : bisect_left(page_starts, end)]
        for span in pairwise(sorted({start, *page_breaks, *tables.changes(start, end), end})):
            for packed in packer.spans(*strip(body.text, *span), options.chunk_size):
                for part in split(body.text, *packed, options.chunk_size, options.chunk_overlap, tables.rows):
                    pieces.append(Piece(*part, section, tables.header(*part), packer.lead_in(part[0])))
    return pieces


def chunks(body: Body, pieces: list[Piece], metadata: Metadata, doc_name: str, title: str) -> Iterator[Chunk]:
    counts: Counter[str] = Counter()
    held: dict[int, list[Line]] = {}
    for index, (start, end, section, table_header, lead_in) in enumerate(pieces):
        pages = overlapping(body.pages, start, end)
        held = {page.page_num: held.get(page.page_num) or body.lines_of(page) for page in pages}
        lines = [line for each in held.values() for line in overlapping(each, start, end)]
        # Where two languages stand side by side, a page's text may end with lines that are printed overleaf.
        pages += [body.pages[number - 1] for number in {line.box.page_num for line in lines} - held.keys()]
        parent = page_id(metadata.id, pages[0].page_num) if pages else metadata.id
        counts[parent] += 1
        passage = Passage(
            chunk_id=f"{parent}/c{counts[parent]}",
            doc_id=metadata.id,
            doc_name=doc_name,
            title=title,
            run_id=metadata.run_id,
            chunk_index=index,
            content=body.text[start:end],
            clause_id=section.clause_id,
            heading_path=list(section.heading_path),
            table_header=table_header,
            lead_in=lead_in,
            start_pos=start,
            end_pos=end,
            page_nums=[page.page_num for page in pages],
            page_labels=[page.label for page in pages],
            page_image_md5s=[page.image_md5 or "" for page in pages],
            page_image_paths=[page.image_path or "" for page in pages],
            boxes=boxes(lines, start, end),
        )
        yield Chunk(metadata=metadata, document_id=metadata.id, passage=passage, lines=lines)
