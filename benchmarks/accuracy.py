"""How exactly clauses are found in the corpus. Nothing is embedded, and OCR is off.

python -m benchmarks.accuracy [CORPUS]
"""

import csv
import re
import sys
import unicodedata
from difflib import SequenceMatcher
from functools import cache
from itertools import groupby, pairwise
from pathlib import Path
from pkgutil import resolve_name
from typing import NamedTuple

from benchmarks import measure
from streams.documents.receipts import range_count, range_pages
from streams.flows import Chunker, Decoder
from streams.reading.assembly import assemble
from streams.reading.kinds import HEAD, kind_of
from streams.reading.layout import compose
from streams.reading.pdf import Pdf, inspect
from streams.records import Metadata, Passage
from streams.settings import Limits
from streams.structure.analysis import analyse
from streams.structure.chunking import chunks
from streams.structure.clause_ids import BARE, id_at
from streams.text.body import Body
from streams.text.scripts import HAN

TWINS = {
    "pdf/zh_antimonopoly_law_2007_ownerpw.pdf": "text/zh_antimonopoly_law_2007.md",
    "pdf/zh_cybersecurity_law_2016.pdf": "text/zh_cybersecurity_law_2016.md",
    "pdf/zh_labor_contract_law_2012.pdf": "text/zh_labor_contract_law_2012.md",
    "pdf/zh_labor_contract_regs_2008_kangxi.pdf": "text/zh_labor_contract_regs_2008.md",
    "office/zh_labor_contract_regs_2008.docx": "text/zh_labor_contract_regs_2008.md",
}
WITHOUT_CLAUSES = (
    "pdf/paper_2col_dpr.pdf",
    "pdf/paper_2col_creativity.pdf",
    "pdf/odd_blank_page_ligatures.pdf",
    "pdf/odd_page_labels_geotopo.pdf",
    "pdf/table_ca_warn_report.pdf",
    "office/steel_datasheet.html",
)

_FURNITURE = re.compile(r"[—－-] ?\d+ ?[—－-]|第 ?\d+ ?页|^\d+$|\d{4}/\d\d\b.*\bEN$", re.MULTILINE)


class Expected(NamedTuple):
    """A line of clauses.tsv."""

    file: str
    count: int
    first: str
    last: str
    crossing: str | None
    crossing_pages: list[int]


def expectations(corpus: Path) -> list[Expected]:
    with (corpus / "clauses.tsv").open(encoding="utf-8", newline="") as file:
        _, *rows = csv.reader(file, delimiter="\t")
    return [
        Expected(name, int(count), first, last, clause.strip("-") or None, [*map(int, re.findall(r"\d+", pages))])
        for name, count, first, last, _, clause, pages, *_ in rows
    ]


def body_of(name: str, content: bytes) -> Body:
    """What the decoder and the chunker make of a file, from its text layer alone."""
    if reader := kind_of(name, content[:HEAD]).reader:
        return resolve_name(reader)(content, Limits())
    pages, source = [], Pdf(content)
    count = inspect(content, None, Path())
    for part in range(range_count(count)):
        pages += compose([source.read(n, Decoder(ocr="never"), Limits())[0] for n in range_pages(count, part)])
    return assemble(pages)


def passages_of(body: Body, options: Chunker) -> list[Passage]:
    made = chunks(body, analyse(body, options).pieces, Metadata("doc", "user", "collection", "run"), "name", "title")
    return [chunk.passage for chunk in made]


@cache
def passages(path: Path) -> list[Passage]:
    return passages_of(body_of(path.name, path.read_bytes()), Chunker(chunk_overlap=0))


def clause_ids(found: list[Passage]) -> list[str]:
    """In order, with the numbered headings that have no text and so stand only in heading paths."""
    ids: list[str] = []
    for clause_id, pieces in groupby(found, key=lambda passage: passage.clause_id):
        if clause_id:
            above = (mention.id for heading in next(pieces).heading_path if (mention := id_at(heading)))
            ids += [*[each.text for each in above if each.style == BARE and each.text not in ids], clause_id]
    return ids


def in_order(ids: list[str]) -> bool:
    orders = [mention.id.order for each in ids if (mention := id_at(each))]
    return all(before < after for before, after in pairwise(orders))


def crossing(found: list[Passage], clause_id: str) -> tuple[list[int], bool]:
    """A clause's pages, and whether it is free of page numbers and running footers."""
    pieces = [passage for passage in found if passage.clause_id == clause_id]
    pages = sorted({number for piece in pieces for number in piece.page_nums})
    return pages, not any(_FURNITURE.search(piece.content) for piece in pieces)


def _characters(found: list[Passage]) -> dict[str, str]:
    clauses: dict[str, str] = {}
    for passage in found:
        if passage.clause_id:
            han = re.sub(f"[^{HAN}]", "", unicodedata.normalize("NFKC", passage.content))
            clauses[passage.clause_id] = clauses.get(passage.clause_id, "") + han
    return clauses


def agreement(one: list[Passage], other: list[Passage]) -> float:
    """The share of Chinese characters that match, clause by clause. One too many counts like one missing."""
    ours, theirs = _characters(one), _characters(other)
    pairs = [(ours.get(clause_id, ""), theirs.get(clause_id, "")) for clause_id in {*ours, *theirs}]
    blocks = (block for pair in pairs for block in SequenceMatcher(None, *pair, autojunk=False).get_matching_blocks())
    return sum(block.size for block in blocks) / sum(max(map(len, pair)) for pair in pairs)


def main(corpus: Path) -> None:
    print("| File | Clauses | Expected | First, last and order | Clause over a page break |\n|---|---|---|---|---|")
    for expected in expectations(corpus):
        found = passages(corpus / expected.file)
        ids = clause_ids(found)
        ends = "right" if ids[:1] + ids[-1:] == [expected.first, expected.last] and in_order(ids) else "WRONG"
        over = ""
        if expected.crossing:
            over = "right" if crossing(found, expected.crossing) == (expected.crossing_pages, True) else "WRONG"
        print(f"| {expected.file} | {len(ids)} | {expected.count} | {ends} | {over} |")
    print("\n| File | Chinese characters that match its Markdown twin |\n|---|---|")
    for name, twin in TWINS.items():
        print(f"| {name} | {agreement(passages(corpus / name), passages(corpus / twin)):.2%} |")
    print("\n| File without clauses | False clauses |\n|---|---|")
    for name in WITHOUT_CLAUSES:
        print(f"| {name} | {len(clause_ids(passages(corpus / name)))} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else measure.corpus())
