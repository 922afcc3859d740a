"""From a file to its stored chunks, through the real stages."""

import pymupdf
import pytest

from streams.documents import content as documents
from streams.stages import line_spool
from tests.support.documents import SCOPE, ingest, pdf


@pytest.fixture
def chunked(pipeline, tmp_path):
    async def chunked(name, content, chunker="{}"):
        (flow := tmp_path / "flow.yaml").write_text(f"processors:\n  decoder: {{dpi: 36}}\n  chunker: {chunker}\n")
        status = await ingest(pipeline, name, content, flow=flow)
        assert status.state == "done", status.error
        view = pipeline.view(SCOPE)
        text = await documents.text(view, status.doc_id)
        passages = [passage async for passage in documents.chunks(view, status.doc_id)]
        assert all(passage.content == text[passage.start_pos : passage.end_pos] for passage in passages)
        return passages

    return chunked


async def test_the_same_clause_on_pages_1_and_3_is_cited_right_both_times(chunked):
    same = "第一条 库区内禁止游泳。"
    passages = await chunked("a.pdf", pdf(same, "第二条 库区内禁止垂钓。", same))
    assert [(each.clause_id, each.page_nums) for each in passages] == [
        ("第一条", [1]),
        ("第二条", [2]),
        ("第一条", [3]),
    ]
    assert [each.boxes[0].page_num for each in passages] == [1, 2, 3]
    assert passages[0].content == passages[2].content == same
    assert "/p3/c1" in passages[2].chunk_id


async def test_overlap_across_a_page_break_has_boxes_on_both_pages(chunked):
    pages = ("The north dam was built first. It holds well.", "The east dam came much later than that one.")
    first, second = await chunked("a.pdf", pdf(*pages), "{chunk_size: 70, chunk_overlap: 20}")
    assert (first.page_nums, second.page_nums) == ([1], [1, 2])
    assert second.content.startswith("It holds well.")
    assert [box.page_num for box in second.boxes] == [1, 2]
    assert second.boxes[0].x0 > first.boxes[0].x0 + 0.2


async def test_sixty_table_rows_over_two_pages_each_keep_header_and_page(chunked):
    document = pymupdf.open()
    rows = [("Dam", "River", "Depth"), *[(f"Dam {n}", f"River {n * 7}", f"{n}.5 m") for n in range(1, 61)]]
    for part in (rows[:31], rows[31:]):
        page = document.new_page()
        for index, row in enumerate(part):
            for column, cell in enumerate(row):
                frame = pymupdf.Rect(72 + 150 * column, 100 + 20 * index, 222 + 150 * column, 120 + 20 * index)
                page.draw_rect(frame)
                page.insert_text(frame.bl + (4, -6), cell, fontsize=10)  # noqa: RUF005
    passages = await chunked("a.pdf", document.tobytes(), "{chunk_size: 200, chunk_overlap: 50}")
    for number, row in enumerate(rows[1:], 1):
        (passage,) = [each for each in passages if " | ".join(row) in each.content.splitlines()]
        assert passage.table_header == "Dam | River | Depth"
        assert (1 if number <= 30 else 2) in passage.page_nums


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.html", "a.csv"])
async def test_signs_survive(chunked, name):
    (passage,) = await chunked(name, "≥5 ± é 第一条")
    assert (passage.content, passage.chunk_id) == ("≥5 ± é 第一条", f"{passage.doc_id}/c1")


async def test_boxes_are_right_when_the_lines_wait_on_disk(chunked, monkeypatch):
    monkeypatch.setattr(line_spool, "_IN_MEMORY", 1)
    pages = ["\n".join(f"Article {4 * page + row}. Dams are public." for row in range(1, 5)) for page in range(20)]
    passages = await chunked("a.pdf", pdf(*pages))
    assert [(each.clause_id, [box.page_num for box in each.boxes]) for each in passages] == [
        (f"Article {index + 1}", [index // 4 + 1]) for index in range(80)
    ]


async def test_a_title_falls_back_to_the_name_of_the_file(chunked):
    (untitled,) = await chunked("survey notes.txt", "The dam is fine.")
    *_, titled = await chunked("a.txt", "中华人民共和国水库法\n第一条 禁止游泳。")
    assert (untitled.title, titled.title) == ("survey notes", "水库法")
