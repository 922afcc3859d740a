import struct
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.accuracy import body_of, passages_of
from streams.flows import Chunker
from streams.reading.assembly import assemble
from streams.records import Box, Line, Mark, Page
from streams.structure.analysis import analyse
from streams.structure.titles import title_of
from streams.structure.wording import plain
from streams.text.body import Body

# Few wordings, so that each repeats within and across pages.
LINES = st.sampled_from(
    [
        *[f"{label} 库区内禁止游泳。" for label in ("第一条", "第二条", "第二条之一", "第三条")],
        *["第一章 总 则", "第二章 罚则", "第一节 水库", "附件", "目录", "依照本法", "罚款。第三条 没收。第三章 附则"],
        *["Article 1", "Article 2 Fees", "Section 1", "Section 2. Owners shall pay.", "CHAPTER I", "Part 2", "ANNEX"],
        *["1 Scope", "2 Design", "2.1 Seals", "2.1.1 Seals shall hold.", "1. This Act binds.", "2. It must."],
        *["The keeper shall keep the records. " * 3 + "So", "a hyphen-", "ated word", "Short title", "≥5 ± é 😀"],
    ]
)
OPTIONS = st.builds(
    Chunker,
    chunk_size=st.integers(20, 150),
    chunk_overlap=st.integers(0, 19),
    by_clause=st.booleans(),
    cross_pages=st.booleans(),
)


@st.composite
def bodies(draw):
    pages = []
    for number in range(1, draw(st.integers(1, 5)) + 1):
        texts, lines, position = draw(st.lists(LINES, max_size=7)), [], 0
        for row, text in enumerate(texts):
            edges = b"".join(struct.pack("<2H", 500 * at, 500 * at + 500) for at in range(len(text)))
            lines.append(Line(position, position + len(text), Box(number, 0, row / 10, 1, row / 10 + 0.05), edges))
            position += len(text) + 1
        ends = {"opens_paragraph": draw(st.booleans()), "closes_paragraph": draw(st.booleans())}
        image = {"image_md5": f"md5-{number}", "image_path": f"page_{number}.png"}
        pages.append(Page(page_num=number, text="\n".join(texts), lines=lines, **ends, **image))
    return assemble(pages)


def left_out(body, passages):
    """The lines that are neither in a chunk nor in the heading path of the next one."""
    missing, position = [], 0
    for passage in [*passages, None]:
        gap = body.text[position : passage.start_pos if passage else None]
        path = "".join("".join(passage.heading_path).split()) if passage else ""
        missing += [line for line in gap.splitlines() if "".join(plain(line).split()) not in path]
        position = max(position, passage.end_pos) if passage else position
    return missing


@settings(max_examples=600)
@given(bodies(), OPTIONS)
def test_chunks_are_exact_slices_that_cover_the_text_and_name_their_pages(body, options):
    passages = passages_of(body, options)
    assert left_out(body, passages) == []
    assert len({passage.chunk_id for passage in passages}) == len(passages)
    for index, passage in enumerate(passages):
        assert passage.chunk_index == index
        assert passage.content == body.text[passage.start_pos : passage.end_pos]
        assert 0 < len(passage.content) <= options.chunk_size
        pages = [
            page.page_num
            for page in body.pages
            if max(page.start_pos, passage.start_pos) < min(page.end_pos, passage.end_pos)
        ]
        assert passage.page_nums == pages == sorted({box.page_num for box in passage.boxes})
        assert passage.page_image_md5s == [f"md5-{number}" for number in pages]
        assert passage.page_image_paths == [f"page_{number}.png" for number in pages]
        assert passage.chunk_id.startswith(f"doc/p{pages[0]}/c")
        assert options.cross_pages or len(pages) == 1


SIGNS = st.sampled_from(
    ["\n", "\n\n", " ", "# ", "## ", "**", "| a | b |\n|---|---|\n", "| 1 | 2 |\n", "：“", "”\n", "1."]
)


@settings(max_examples=400)
@given(st.lists(LINES | SIGNS | st.text(max_size=4), max_size=25).map("".join), OPTIONS)
def test_no_markdown_loses_text(text, options):
    body = body_of("a.md", f"\ufeff{text.replace(chr(0), '')}\n{'Plain words. ' * 40}".encode())
    assert left_out(body, passages_of(body, options)) == []


def test_the_pieces_of_a_long_clause_share_its_id_and_path():
    passages = passages_of(
        Body("第一章 总则\n第一条 " + "库区内禁止游泳。" * 40), Chunker(chunk_size=100, chunk_overlap=10)
    )
    assert len(passages) > 3
    assert {(passage.clause_id, *passage.heading_path) for passage in passages} == {("第一条", "第一章 总则")}


def test_each_chunk_of_a_table_has_whole_rows_and_the_header():
    rows = [f"dam {number} | {'deep ' * (number % 9)}water" for number in range(60)]
    body = body_of("a.csv", "\n".join(["name | state", *rows]).replace(" | ", ",").encode())
    passages = passages_of(body, Chunker(chunk_size=40, chunk_overlap=15))
    assert [line for passage in passages for line in passage.content.splitlines()] == ["name | state", *rows]
    assert {passage.table_header for passage in passages} == {"name | state"}


def test_a_wide_markdown_table_keeps_its_header():
    text = f"| dam | m |\n|{'-' * 300}|---|\n" + "| North | 9 |\n" * 60
    assert passages_of(body_of("a.md", text.encode()), Chunker(chunk_size=400))[-1].table_header == "| dam | m |"


@pytest.mark.parametrize(("last", "header"), [("East | 4", "dam | m"), ("weir | a | low dam", None)])
def test_rows_after_an_interruption_keep_the_header_only_if_they_fit_it(last, header):
    text = f"dam | m\nNorth | 9\n(continued)\n{last}"
    marks = [Mark("table_header", 0, 7), Mark("table_row", 8, 17), Mark("table_row", 30, len(text))]
    assert passages_of(Body(text, marks), Chunker(chunk_size=30, chunk_overlap=0))[-1].table_header == header


def test_two_tables_do_not_share_a_chunk():
    text = (
        "| dam | m |\n|---|---|\n| North | 9 |\n\nLakes:\n\n| lake | ha |\n|---|---|\n| Blue | 4 |\n\n# End\nNo more."
    )
    passages = passages_of(body_of("a.md", text.encode()), Chunker())
    assert [passage.table_header for passage in passages] == ["| dam | m |", "| lake | ha |", None]
    assert passages[1].content.startswith("Lakes:")


@pytest.mark.parametrize(
    "unit",
    [
        "第一条 ",
        "第一条 甲。\n",
        "1.",
        "1. A\n",
        "1.1 A shall.\n",
        "Article 1\n",
        "第一章 甲\n",
        "：“第",
        "\n",
        "ANNEX\n1. A\n",
    ],
)
def test_the_work_grows_in_step_with_hostile_text(unit):
    def calls(times):
        count = 0

        def tally(*_):
            nonlocal count
            count += 1

        body = Body(unit * times)
        sys.setprofile(tally)
        try:
            analyse(body, Chunker(chunk_size=100, chunk_overlap=10))
            title_of(body)
        finally:
            sys.setprofile(None)
        return count

    assert calls(600) < 5 * calls(150)
