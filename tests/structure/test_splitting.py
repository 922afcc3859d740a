from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from streams.records import Mark
from streams.structure.splitting import split


def pieces(text, size, overlap=0):
    return [text[start:end] for start, end in split(text, 0, len(text), size, overlap)]


def test_cuts_at_the_largest_boundary_that_fits():
    assert pieces("One two.\n\nThree.\nFour five six.", 24) == ["One two.", "Three.\nFour five six."]
    assert pieces("One two. Three four five six.", 24) == ["One two.", "Three four five six."]
    assert pieces("禁止在库区游泳。禁止在库区垂钓。", 12) == ["禁止在库区游泳。", "禁止在库区垂钓。"]
    assert pieces("one two three four", 10) == ["one two", "three four"]
    assert pieces("abcdefgh", 3) == ["abc", "def", "gh"]


def test_hard_wrapped_text_is_cut_where_a_line_ends_a_sentence():
    assert pieces("One two\nthree.\nFour five\nsix seven.", 28) == ["One two\nthree.", "Four five\nsix seven."]


def test_the_overlap_begins_with_a_word():
    assert pieces("alpha beta gamma delta", 17, 8) == ["alpha beta gamma", "gamma delta"]


TEXTS = st.lists(st.sampled_from(["word", "字", " ", "  ", "\n", "\n\n", ". ", "。", "x" * 30, "😀", " " * 40])).map(
    "".join
)


@settings(max_examples=500)
@given(st.lists(st.tuples(TEXTS, st.booleans()), max_size=8), st.integers(1, 60), st.data())
def test_spans_cover_the_text_within_the_size_and_keep_rows_whole(paragraphs, size, data):
    text, rows = "", []
    for paragraph, is_row in paragraphs:
        if is_row and (paragraph := paragraph.strip()):
            rows.append(Mark("table_row", len(text), len(text) + len(paragraph)))
        text += paragraph + "\n"
    overlap = data.draw(st.integers(0, size - 1))
    spans = [*split(text, 0, len(text), size, overlap, rows)]

    covered = {position for span in spans for position in range(*span)}
    assert all(position in covered or char.isspace() for position, char in enumerate(text))
    for start, end in spans:
        assert text[start:end] == text[start:end].strip() != ""
        assert end - start <= size or Mark("table_row", start, end) in rows
        assert not any(row.start_pos < edge < row.end_pos for row in rows for edge in (start, end))
    for before, after in pairwise(spans):
        assert before[0] < after[0]
        assert before[1] < after[1]
        assert before[1] - after[0] <= overlap
