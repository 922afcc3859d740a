from benchmarks import misread


def test_every_misread_case_of_the_corpus_is_read_right(corpus):
    results = {path.name: misread.faults(path, expected) for path, expected in misread.cases(corpus).items()}
    assert results
    assert {name: faults for name, faults in results.items() if faults} == {}
