import pytest

from benchmarks import accuracy


def test_every_listed_file_has_exactly_its_clauses_in_order(corpus):
    expectations = accuracy.expectations(corpus)
    assert expectations
    for expected in expectations:
        ids = accuracy.clause_ids(accuracy.passages(corpus / expected.file))
        assert (len(ids), ids[0], ids[-1]) == (expected.count, expected.first, expected.last), expected.file
        assert accuracy.in_order(ids), expected.file


def test_a_clause_over_a_page_break_has_its_pages_and_no_furniture(corpus):
    crossings = [expected for expected in accuracy.expectations(corpus) if expected.crossing]
    assert crossings
    for expected in crossings:
        found = accuracy.crossing(accuracy.passages(corpus / expected.file), expected.crossing)
        assert found == (expected.crossing_pages, True), expected.file


@pytest.mark.parametrize(("name", "twin"), accuracy.TWINS.items())
def test_a_law_matches_its_markdown_twin_clause_by_clause(corpus, name, twin):
    assert accuracy.agreement(accuracy.passages(corpus / name), accuracy.passages(corpus / twin)) >= 0.995


@pytest.mark.parametrize("name", accuracy.WITHOUT_CLAUSES)
def test_papers_and_reports_have_no_clauses(corpus, name):
    passages = accuracy.passages(corpus / name)
    assert passages
    assert accuracy.clause_ids(passages) == []
