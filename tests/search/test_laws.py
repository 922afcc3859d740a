"""Search that knows laws by name and by their structure, with the default model."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pagetrail
from streams.search.law_names import possible_names, without
from streams.search.standing import asked_term
from tests.support.models import DEFAULT_MODEL, SMALL_MODEL

HARBOUR = """# Harbour Safety Act

Whereas a vessel that leaks oil should report the leak to the harbour master at once, and leaks of oil are a danger.

Article 1
Definitions
(1) 'small vessel' means a vessel of less than ten metres.
(2) 'vessel' means any craft that can carry a person over water.

Article 2
Leaks
A vessel that leaks oil shall report the leak to the harbour master within two hours.

Article 3
Lights
1. A vessel shall show a white light at night.
2. A small vessel may instead:
(a) carry a torch;
(b) ring a bell.

Article 4
Fines
Infringements of Article 3 are subject to a fine of 50 crowns.

Article 5
Further fines
Infringements of Article 2 are subject to a fine of 9000 crowns.

Article 6
Moorings
""" + "\n".join(
    f"{n}. A mooring of class {n} shall be inspected. " + "Its chain is weighed. " * 55 for n in range(1, 6)
)
FILES = {
    "harbour.md": HARBOUR,
    "us_rivers_rpa.md": "# Inland Rules\n\nArticle 1\nA barge shall show a green light at night.\n\n"
    "Article 2\nA mooring shall be inspected every year.",
    "canal.md": "# Canal Order\n\nArticle 1\nA light under the Harbour Safety Act is enough at night on a canal.\n\n"
    "Article 2\nLocks close at dusk.\n\n"
    "Article 3\nThese rules apply to a barge when it starts.\n\n"
    "Article 4\nThis Order comes into force on 1 May 2031.",
    "wrecks.md": "# Wrecks Order\n\nArticle 1\nThe owner of a long wreck has to mark the wreck, and to raise it.\n\n"
    "Article 2\nAn owner shall raise a wreck within thirty days.",
    "a.txt": "中华人民共和国劳动合同法\n\n第一条 试用期不得超过六个月。\n\n第二条 单位应当按时足额支付劳动报酬。\n\n"
    "第三条 女职工在孕期的，用人单位不得解除劳动合同。",
    "b.txt": "個人資料保護法\n\n第一條 蒐集個人資料應經當事人同意。\n\n第二條 資料外洩時應通知當事人。",
}


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    with pagetrail.open(tmp_path_factory.mktemp("home")) as library:
        library.collection().set_model(DEFAULT_MODEL)
        for name, text in FILES.items():
            library.collection().add(text.encode(), name=name, id=name.partition(".")[0], flow="search-only")
        yield library


@pytest.fixture
def laws(library):
    return library.collection()


def places(hits):
    return [(hit.doc_id, hit.clause_id) for hit in hits]


@pytest.mark.parametrize("name", ["the Harbour Safety Act", "harbour safety act", "HSA", "hsa"])
def test_a_named_law_narrows_the_search_and_one_that_cites_it_comes_lower(laws, name):
    hits = laws.search(f"light at night under {name}")
    assert places(hits)[0] == ("harbour", "Article 3")
    assert {hit.doc_id for hit in hits} == {"harbour", "canal"}
    assert "to name Harbour Safety Act" in hits.warnings[0]


def test_an_ordinary_word_of_a_title_or_file_narrows_nothing(laws):
    hits = laws.search("light at night on a canal")
    assert not hits.warnings and "us_rivers_rpa" in {hit.doc_id for hit in hits}


def test_a_name_alone_finds_its_law(laws):
    assert laws.search("RPA")[0].doc_id == "us_rivers_rpa"


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("What light does the CCPA ask for at night?", "CCPA"),
        ("Article 3 of the Airport Noise Act", "Airport Noise Act"),
        ("《海商法》规定的试用期", "《海商法》"),
        ("根据集体劳动合同法第一条", "集体劳动合同法"),
    ],
)
def test_a_law_that_is_lacking_is_said_and_not_answered_for(laws, query, name):
    hits, answer = laws.search(query), laws.ask(query)
    assert f"No law here is known as {name!r}" in hits.warnings[0]
    assert all(hit.score < 3 for hit in hits)
    assert name in answer.notice and not answer.citations


def test_a_law_that_a_filter_leaves_out_is_not_called_lacking(laws):
    hits = laws.search("light under the Harbour Safety Act", doc="us_rivers_rpa")
    assert {hit.doc_id for hit in hits} == {"us_rivers_rpa"} and "leaves out" in hits.warnings[0]


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("How long may probation last?", ("a", "第一条")),
        ("Can a pregnant employee be dismissed under the Labor Contract Law?", ("a", "第三条")),
        ("船舶漏油后多久必须报告", ("harbour", "Article 2")),
        ("搜集个人资料", ("b", "第一条")),
        ("勞動合同法第2條", ("a", "第二条")),
        ("个人资料保护法第2条", ("b", "第二条")),
    ],
)
def test_chinese_and_english_find_each_other_in_either_kind_of_character(laws, query, first):
    hits = laws.search(query)
    assert places(hits)[0] == first
    assert not any("No law" in warning for warning in hits.warnings)


def test_a_query_about_something_else_finds_nothing(laws):
    assert laws.search("banana smoothie") == []


def test_a_hit_has_the_pinpoint_that_was_named_or_matched(laws):
    assert laws.search("HSA Art 3(2)(b)")[0].pinpoint == "Article 3(2)(b)"
    assert laws.search("carry a torch")[0].pinpoint == "Article 3(2)(a)"
    assert laws.search("HSA Art 3(9)")[0].pinpoint == "Article 3"


def test_enacted_text_comes_before_a_recital_that_matches_better(laws):
    assert places(laws.search("report leaks of oil to the harbour master"))[:2] == [
        ("harbour", "Article 2"),
        ("harbour", None),
    ]


def test_a_penalty_is_found_through_the_provision_that_it_cites(laws):
    assert places(laws.search("fine for not reporting an oil leak"))[0] == ("harbour", "Article 5")
    assert places(laws.search("fine for showing no white light at night"))[0] == ("harbour", "Article 4")


def test_a_terms_definition_comes_first(laws):
    assert places(laws.search("What is a small vessel?"))[0] == ("harbour", "Article 1")


def test_the_clause_that_starts_a_law_answers_when_it_applies(laws):
    assert places(laws.search("When do the rules of the Canal Order start to apply?"))[0] == ("canal", "Article 4")
    assert places(laws.search("When do the rules of the Canal Order apply to a barge?"))[0] == ("canal", "Article 3")


def test_a_clause_with_a_period_answers_how_long(laws):
    assert places(laws.search("How long has the owner to mark and raise a wreck?"))[0] == ("wrecks", "Article 2")
    assert places(laws.search("Has the owner to mark and raise a wreck?"))[0] == ("wrecks", "Article 1")


def test_one_long_clause_does_not_fill_the_list(laws):
    assert ("us_rivers_rpa", "Article 2") in places(laws.search("inspection of a mooring and its chain", 3))


def test_a_collection_says_when_its_model_cannot_read_the_query_or_the_texts(library):
    small = library.collection("small")
    small.set_model(SMALL_MODEL)
    small.add(FILES["a.txt"].encode(), name="a.txt", flow="search-only")
    for query, finds in (("How long may probation last?", False), ("试用期", True)):
        hits = small.search(query)
        assert bool(hits) == finds and f"{SMALL_MODEL}, cannot read Chinese" in hits.warnings[0]


@pytest.mark.parametrize(
    "query",
    ["这种做法合法吗", "有什么办法解决", "本法第三条", "What law applies?", "Which Act of God?", "Is the CEO liable?"],
)
def test_everyday_words_are_not_taken_for_a_lacking_law(query):
    assert {name.form for name in possible_names(query)} <= {"words", "word"}


@pytest.mark.parametrize(
    ("query", "name", "rest"),
    [
        ("Longest probation under China's Labor Contract Law?", "Labor Contract Law", "Longest probation?"),
        ("When do the AI Act's rules apply?", "AI Act", "When do rules apply?"),
        ("根据现行反垄断法，罚款多少", "反垄断法", "罚款多少"),
    ],
)
def test_a_name_leaves_with_the_words_that_tie_it_in(query, name, rest):
    assert without(query, [each for each in possible_names(query) if each.text == name]) == rest


@given(
    st.lists(st.sampled_from([*"法条例《》的本 ’s?", "Act ", "GDPR ", "the ", "Data ", "1998", "根据"])).map("".join)
)
def test_a_possible_name_is_the_querys_own_words(query):
    for name in possible_names(query):
        assert name.text and query[name.start : name.end] == name.text
        assert len(without(query, [name])) <= len(query)


@pytest.mark.parametrize(
    ("query", "term"),
    [("What is a ‘controller’?", "controller"), ("what does PHI mean", "phi"), ("什么是个人信息？", "个人信息")],
)
def test_the_term_whose_meaning_is_asked(query, term):
    assert asked_term(query) == term
