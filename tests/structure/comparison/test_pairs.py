import textwrap

from hypothesis import given, settings
from hypothesis import strategies as st

from streams.structure.comparison.pairs import compare
from streams.structure.comparison.words import words
from tests.support.versions import ANIMALS, FINES, LUGGAGE, REFUNDS, SCOPE, TICKETS, changes, law, version

ALL = [SCOPE, TICKETS, REFUNDS, LUGGAGE, ANIMALS, FINES]


def test_an_inserted_article_renumbers_the_rest_and_edits_none():
    old, new = law(SCOPE, REFUNDS, LUGGAGE, FINES), law(SCOPE, TICKETS, REFUNDS.replace("30", "14"), LUGGAGE)
    assert changes(old, new) == [
        ("Article 1", "Article 1", "unchanged", []),
        (None, "Article 2", "inserted", []),
        ("Article 2", "Article 3", "renumbered+reworded", [("30", "14")]),
        ("Article 3", "Article 4", "renumbered", []),
        ("Article 4", None, "deleted", []),
    ]


def test_another_article_under_the_same_number_is_no_rewording():
    found = changes(law(SCOPE, LUGGAGE, FINES), law(SCOPE, ANIMALS, FINES))
    assert [change for _, _, change, _ in found] == ["unchanged", "deleted", "inserted", "unchanged"]


def test_only_the_article_that_changed_places_has_moved():
    pairs = compare(version(law(*ALL)), version(law(SCOPE, FINES, *ALL[1:-1])))
    assert [(pair.old.pinpoint, pair.new.pinpoint) for pair in pairs if pair.moved] == [("Article 6", "Article 2")]


def test_a_split_and_a_merge_are_several_pairs_whose_edits_only_move_words():
    whole, parts = version(law(SCOPE, f"{TICKETS}\n{LUGGAGE}", FINES)), version(law(SCOPE, TICKETS, LUGGAGE, FINES))
    split = [pair for pair in compare(whole, parts) if pair.split]
    assert [(pair.old.pinpoint[-1], pair.new.pinpoint[-1]) for pair in split] == [("2", "2"), ("2", "3")]
    assert {edit.kind for pair in split for edit in pair.edits} == {"moved"}
    merged = [pair for pair in compare(parts, whole) if pair.merged]
    assert [(pair.old.pinpoint[-1], pair.new.pinpoint[-1]) for pair in merged] == [("2", "2"), ("3", "2")]


def test_repeated_wording_is_paired_by_its_order():
    found = changes(law(SCOPE, "Repealed.", FINES, "Repealed."), law(SCOPE, TICKETS, "Repealed.", FINES, "Repealed."))
    assert [(old[-1], new[-1]) for old, new, _, _ in found if old] == [("1", "1"), ("2", "3"), ("3", "4"), ("4", "5")]


def test_a_text_with_no_clauses_is_compared_by_paragraph_however_it_is_wrapped():
    old = "\n".join(each.split("\n")[1] for each in ALL)
    new = "\n\n".join(textwrap.fill(line, 31) for line in old.replace("six", "nine").split("\n")[1:])
    found = [(change, edits) for _, _, change, edits in changes(old, new, "text") if change != "unchanged"]
    assert found == [("deleted", []), ("reworded", [("six", "nine")])]


def test_a_change_outside_the_clauses_is_found():
    assert changes(law(*ALL), law(*ALL).replace("Ferry R", "Inland Ferry R"), "text")[0][3] == [("", "Inland")]


def test_an_empty_text_loses_every_paragraph():
    assert {change for _, _, change, _ in changes(law(*ALL), "", "text")} == {"deleted"}
    assert changes("", "", "text") == []


@settings(max_examples=40)
@given(*[st.lists(st.sampled_from(ALL), min_size=2, unique=True)] * 2)
def test_articles_are_followed_through_any_reordering(old, new):
    found = changes(law(*old), law(*new))
    expected = {(f"Article {old.index(each) + 1}", f"Article {new.index(each) + 1}") for each in {*old} & {*new}}
    assert {(a, b) for a, b, _, _ in found if a and b} == expected
    assert len(found) == len({*old, *new})


SENTENCES = st.lists(st.sampled_from(" ".join(ALL).split()), min_size=3, max_size=30).map(" ".join)


@settings(max_examples=40)
@given(*[st.lists(st.tuples(st.sampled_from(ALL), SENTENCES).map(" ".join), min_size=2, max_size=4)] * 2)
def test_applying_the_edits_to_an_old_clause_gives_the_new_one(old_articles, new_articles):
    old, new = law(*old_articles), law(*new_articles)
    for pair in compare(version(old), version(new)):
        if pair.old and pair.new:
            made = old[: pair.old.end_pos]
            for edit in reversed(pair.edits):
                made = f"{made[: edit.old_start]} {new[edit.new_start : edit.new_end]} {made[edit.old_end :]}"
            made = made[pair.old.start_pos :].replace(pair.old.pinpoint or "", pair.new.pinpoint or "", 1)
            assert words(made).keys == words(new[pair.new.start_pos : pair.new.end_pos]).keys
