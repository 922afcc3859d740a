import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from streams.text.coverage import is_written_in, scripts_in
from streams.text.excerpts import excerpt
from streams.text.keywords import keywords, phrase, query_terms


@pytest.mark.parametrize(
    ("printed", "typed"),
    [
        ("ＧＤＰＲ ２０１６", "gdpr 2016"),
        ("Résumé of Søren, Straße", "resume of soren strasse"),
        (unicodedata.normalize("NFD", "café"), "CAFÉ"),
        ("ﬁnal oﬃces", "final office"),
        ("con\u00adtrollers processing", "controller processed"),
        ("20,000,000", "20000000"),
        ("⽤⼈单位", "用人单位"),
        ("试用\n期", "试用期"),
        ("الْكِتَـابُ", "كتاب"),
        ("ﺍﻟﻘﺎﻧﻮﻥ ١٢", "القانون 12"),
        ("Договоры", "договор"),
        ("データ・ベース", "データ ベース"),
    ],
)
def test_what_is_printed_and_what_is_typed_give_the_same_terms(printed, typed):
    assert keywords(printed) == keywords(typed) != []


def test_chinese_gives_characters_and_pairs_that_stop_at_punctuation():
    assert sorted(keywords("试用期，SM3算法")) == sorted(["试", "用", "期", "试用", "用期", "sm3", "算", "法", "算法"])


def test_a_dotted_number_is_one_term_besides_its_parts():
    assert {"164", "502"} < set(keywords("§ 164.502(a)."))
    assert set(keywords("164.502")) <= set(keywords("§ 164.502(a)."))
    assert set(keywords("164.502")) != set(keywords("502.164"))


def test_a_hindi_word_keeps_its_vowel_signs():
    assert keywords("किताब।") == ["किताब"]


def test_a_query_loses_its_function_words_unless_they_are_all_it_has():
    assert query_terms("What is the controller's duty?") == keywords("controller duty")
    assert query_terms("to be or not to be") == keywords("to be or not to be")
    assert query_terms("the WHO rules") == keywords("who rules")


@given(st.text())
def test_any_text_gives_terms_that_a_store_can_split_on_spaces(text):
    terms = keywords(text)
    assert " ".join(terms).split() == terms


@pytest.mark.parametrize(
    ("query", "text", "found"),
    [
        ("right to erasure", "The Right to\nerasure ('x')", True),
        ("zx-4410", "part ZX 4410.", True),
        ("Article 1", "Article 17", False),
        ("试用期", "a试用\n期3", True),
        ("(.*", "anything", False),
    ],
)
def test_a_phrase_is_found_word_for_word(query, text, found):
    assert phrase(query)(text) is found


def test_a_few_characters_of_a_script_in_a_vocabulary_do_not_cover_it():
    assert scripts_in(["word"] * 900 + ["中"] * 16 + ["ب"] * 3 + ["", "1"], 30_000) == {"latin"}
    assert scripts_in(["##ing"] * 900 + ["中国"] * 70 + ["சட்டம்"] * 9, 250_000) == {"latin", "han", "tamil"}


@pytest.mark.parametrize(
    ("text", "read"),
    [("Ｒight to érasure", True), ("GDPR 删除权", False), ("a long English text on 法", True), ("164.502", False)],
)
def test_a_text_is_in_the_script_of_most_of_it(text, read):
    assert is_written_in(text, {"latin"}) is read


@pytest.mark.parametrize(
    ("filler", "sentence", "query"),
    [
        ("Nothing to see here. ", "The deposit is refunded.", "refund deposits"),
        ("其他事项另行规定。", "押金应当退还。", "押金"),
    ],
)
def test_an_excerpt_is_cut_around_the_match(filler, sentence, query):
    shown = excerpt(filler * 60 + sentence + " " + filler * 60, query)
    assert shown.startswith(f"… {sentence}")
    assert shown.endswith(" …")
    assert len(shown) < 500
    assert excerpt(filler + sentence, query) == filler + sentence


@given(st.text("ab 。.\n法", max_size=900), st.text("ab 法", max_size=5))
def test_an_excerpt_is_a_piece_of_its_passage(text, query):
    assert excerpt(text, query, 200).removeprefix("… ").removesuffix(" …") in text


def test_traditional_and_simplified_characters_give_the_same_terms():
    assert keywords("個人資料保護") == keywords("个人资料保护")
    assert phrase("个人资料")("蒐集個人資料之目的")


def test_a_traditional_query_still_finds_terms_that_were_stored_as_written():
    assert {"個人", "个人"} <= set(query_terms("個人"))
    assert query_terms("个人") == ["个", "人", "个人"]


@given(st.text("aB1 ._,-'\n", max_size=30) | st.text("ab1", min_size=60, max_size=70))
def test_plain_ascii_has_the_same_terms_beside_another_script(text):
    assert [*keywords(text), "法"] == keywords(f"{text} 法")
