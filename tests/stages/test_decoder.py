import hashlib
import textwrap

import pytest

from streams.documents import content as documents
from tests.support.documents import SCOPE, ingest, pdf
from tests.support.printing import PROSE, Book


@pytest.fixture
def decoded(pipeline):
    async def decoded(content, flow="search-only"):
        status = await ingest(pipeline, "harbour.pdf", content, flow)
        view = pipeline.view(SCOPE)
        chunks = [chunk async for chunk in documents.chunks(view, status.doc_id)]
        return status, await documents.pages(view, status.doc_id), chunks

    return decoded


async def test_every_page_of_several_ranges_has_its_text_and_its_stored_image(pipeline, decoded):
    texts = ["" if number == 7 else f"Berth {number} is free." for number in range(1, 21)]
    status, pages, _ = await decoded(pdf(*texts))
    assert (status.state, [*status.warnings]) == ("done", ["Page 7: no text"])
    assert [page.text for page in pages] == texts
    for page in pages:
        assert hashlib.md5(await documents.get(pipeline.view(SCOPE), page.image_path)).hexdigest() == page.image_md5


async def test_the_same_wording_on_pages_1_and_3_is_cited_right_both_times(decoded):
    wording = ["Fees are due on arrival.", "Lights are shown at night.", "Fees are due on arrival."]
    _, _, chunks = await decoded(pdf(*(f"Article {number}\n{text}" for number, text in enumerate(wording, 1))))
    assert [(chunk.content.splitlines()[1], chunk.page_nums) for chunk in chunks] == [
        (text, [number]) for number, text in enumerate(wording, 1)
    ]


async def test_overlap_across_a_page_break_has_boxes_on_both_pages(decoded, tmp_path):
    flow = tmp_path / "small.yaml"
    flow.write_text("processors: {chunker: {chunk_size: 130, chunk_overlap: 60}}")
    lines = textwrap.wrap(f"{PROSE}.", 52)
    _, pages, (first, second, *_) = await decoded(pdf("\n".join(lines[:2]), "\n".join(lines[2:])), flow)
    assert second.start_pos < pages[0].end_pos < first.end_pos
    for chunk in (first, second):
        assert chunk.page_nums == sorted({box.page_num for box in chunk.boxes}) == [1, 2]


async def test_sixty_rows_over_two_pages_each_keep_header_and_page(decoded, tmp_path):
    flow = tmp_path / "small.yaml"
    flow.write_text("processors: {chunker: {chunk_size: 300, chunk_overlap: 0}}")
    rows = [[f"B{number}", f"Northern Star {number}", f"{number * 35} t"] for number in range(60)]
    made = Book()
    made.sheet().table([["Berth", "Vessel", "Cargo"], *rows[:30]], [60, 130, 300, 420])
    made.sheet().table(rows[30:], [60, 130, 300, 420])
    _, _, chunks = await decoded(made.pdf(), flow)
    for number, row in enumerate(rows):
        (chunk,) = [chunk for chunk in chunks if " | ".join(row) in chunk.content.splitlines()]
        assert "Berth | Vessel | Cargo" in (chunk.table_header, chunk.content.splitlines()[0])
        assert 1 + number // 30 in chunk.page_nums
