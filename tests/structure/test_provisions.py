import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from streams.flows import Chunker
from streams.structure.analysis import analyse
from streams.structure.provisions.tree import Tree
from streams.text.body import Body
from streams.text.numerals import roman
from tests.support.laws import act, tiao


def tree_of(text):
    return Tree(analyse(text if isinstance(text, Body) else Body(text), Chunker()).provisions)


def below(text, clause="Article 2"):
    return [each.pinpoint.removeprefix(clause) for each in tree_of(text).provisions if each.clause_id == clause][1:]


def named(tree, pinpoint):
    return next(each for each in tree.provisions if each.pinpoint == pinpoint)


def items(*labels):
    return "\n".join(f"({label}) a paper;" for label in labels)


def test_paragraphs_and_points_nest(read):
    law = act(f"1. A keeper shall hold:\n{items('a')}\n(b) a map of:\n{items('i', 'ii')}\n2. Nobody shall burn them.")
    assert below(read(law)) == ["(1)", "(1)(a)", "(1)(b)", "(1)(b)(i)", "(1)(b)(ii)", "(2)"]


@pytest.mark.parametrize(
    ("tail", "expected"),
    [
        (items("h", "i", "j"), ["(h)", "(i)", "(j)"]),
        (items("h", "i"), ["(h)", "(i)"]),
        (f"(h) a map of:\n{items('i', 'ii', 'i')}", ["(h)", "(h)(i)", "(h)(ii)", "(i)"]),
    ],
)
def test_the_sequence_tells_a_letter_from_a_numeral(tail, expected):
    assert below(act(f"A keeper shall hold:\n{items(*'abcdefg')}\n{tail}"))[7:] == expected


def test_markers_run_in_behind_headings_and_styles_repeat_further_down():
    text = act(
        "(a) Scope. (1) General rule. (i) A keeper shall hold:\n(A) papers, unless:\n(1) They are wet; or\n"
        "(2) They are lost.\n(B) maps.\n(ii) Nobody shall burn them.\n(2) Fees are due.\n(b)(1) One.\n(2) Two."
    )
    assert below(text) == [
        *("(a)", "(a)(1)", "(a)(1)(i)", "(a)(1)(i)(A)", "(a)(1)(i)(A)(1)", "(a)(1)(i)(A)(2)", "(a)(1)(i)(B)"),
        *("(a)(1)(ii)", "(a)(2)", "(b)", "(b)(1)", "(b)(2)"),
    ]
    assert named(tree_of(text), "Article 2(a)(1)").heading == "General rule"


def test_inserted_and_repealed_items_keep_their_list():
    assert below(act(f"(1) One.\n(1A) More:\n{items('a', 'aa', 'b', 'd')}\n(2) Two.")) == [
        *("(1)", "(1A)", "(1A)(a)", "(1A)(aa)", "(1A)(b)", "(1A)(d)", "(2)")
    ]


def test_a_reference_that_wraps_to_a_new_line_is_no_marker():
    assert below(act("(1) A keeper shall follow subsection\n(2) of this section.\n(2) Two.\n(3) Three.")) == [
        *("(1)", "(2)", "(3)")
    ]


def test_an_item_that_lost_its_line_break_is_found_by_the_sequence():
    assert below(act("(1) No fee is due where it is, (A) Under ten pounds; or\n(B) Over a year old.\n(2) Two.")) == [
        *("(1)", "(1)(A)", "(1)(B)", "(2)")
    ]


def test_closing_words_belong_to_the_parent_and_a_lead_in_to_each_item():
    text = act("(1) A keeper who—\n(a) burns a map; or\n(b) sells one,\ncommits an offence.\n(2) Two.")
    tree = tree_of(text)
    parent, item = named(tree, "Article 2(1)"), named(tree, "Article 2(1)(b)")
    assert text[item.start_pos : item.end_pos] == "(b) sells one,"
    assert text[slice(*parent.closing)] == "commits an offence."
    assert [text[start:end] for start, end in tree.lead_ins(item)] == ["A keeper who—"]


def test_quoted_amendments_are_not_the_acts_own():
    law = act(
        "The Maps Act is amended as follows:\n(1) Article 7 is replaced by the following:\n‘1. Maps are:\n(a) old;\n"
        "(b) new.\n2. They are kept.’;\n(2) Article 8 is deleted."
    )
    assert below(law) == ["(1)", "(2)"]


def test_points_under_an_unnumbered_definition_are_cited_by_its_term():
    law = act(f"In this Act—\n“map” means:\n{items('a', 'b')}\n“paper” means:\n{items('a', 'b')}")
    assert below(law) == [" “map”", " “map”(a)", " “map”(b)", " “paper”", " “paper”(a)", " “paper”(b)"]


def test_every_chinese_paragraph_is_named():
    law = tiao(
        "档案应当保存。\n有下列情形之一的，应当移交：\n（一）撤销的；\n（二）合并的：\n1.吸收；\n2.新设。\n移交应当登记。"
    )
    assert below(law, "第二条") == [
        *("第一款", "第二款", "第二款第一项", "第二款第二项", "第二款第二项第一目", "第二款第二项第二目", "第三款")
    ]


def test_recitals_and_annexes_are_provisions():
    preamble = "Whereas:\n(1) Maps matter.\n(1) OJ L 1, 1.1.2020.\n(2) So do papers.\nHAVE ADOPTED THIS REGULATION:\n"
    text = f"{preamble}{act('Text.')}\n\nANNEX II\nKinds of map\n1. Charts of:\n{items('a', 'b')}\n2. Plans."
    tree = tree_of(text)
    others = [(each.pinpoint, each.kind) for each in tree.provisions if not each.clause_id]
    assert others[:4] == [
        ("Recital 1", "recital"),
        ("Recital 2", "recital"),
        ("Annex II", "annex"),
        ("Annex II(1)", "point"),
    ]
    assert text[: named(tree, "Recital 2").end_pos].endswith("So do papers.")


def test_a_contract_has_the_items_of_a_list_inside_a_sentence():
    text = (
        "1. Goods\n1.1 The seller shall deliver.\n1.2 The buyer shall (a) pay within two (2) days, and (b) collect. "
        "Notice is due under clauses (a) and (b).\n2. Term\n2.1 This Agreement shall last a year.\n2.2 It shall renew."
    )
    assert below(text, "1.2") == ["(a)", "(b)"]
    item = named(tree_of(text), "1.2(b)")
    assert text[item.start_pos : item.end_pos] == "(b) collect."


def test_a_schedule_may_number_its_paragraphs_with_no_stop():
    text = f"{act('Text.')}\n\nSCHEDULE 1\nFees\n1 Fees are due:\n{items('a', 'b')}\n2 (1) Fees rise.\n(2) They fall."
    found = [each.pinpoint.removeprefix("Schedule 1") for each in tree_of(text).provisions if not each.clause_id]
    assert found == ["", "(1)", "(1)(a)", "(1)(b)", "(2)", "(2)(1)", "(2)(2)"]


def test_a_long_clause_is_cut_between_provisions_and_its_pieces_carry_the_lead_in():
    points = "\n".join(f"({label}) a paper of the kind {label}, with all its covers and seals;" for label in "abcdefgh")
    text = act(f"1. A keeper shall hold:\n{points}\n2. Nobody shall burn them.")
    found = analyse(Body(text), Chunker(chunk_size=200, chunk_overlap=40)).pieces
    pieces = [piece for piece in found if piece.section.clause_id == "Article 2"]
    assert len(pieces) > 2
    assert all(text[piece.start_pos :].startswith(("(", "2.")) for piece in pieces[1:])
    assert [piece.lead_in for piece in pieces[:2]] == [None, "A keeper shall hold:"]


_STYLES = (str, lambda n: chr(96 + n), lambda n: roman(n).lower(), lambda n: chr(64 + n))
_SHAPES = st.recursive(st.just([]), lambda inner: st.lists(inner, min_size=2, max_size=10), max_leaves=30)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(_SHAPES)
def test_any_regular_tree_is_read_back(shape):
    def written(children, path):
        for number, child in enumerate(children if len(path) < len(_STYLES) else (), 1):
            label = f"({_STYLES[len(path)](number)})"
            yield "".join((*path, label)), f"{label} a paper{':' if child and len(path) < 3 else ';'}"
            yield from written(child, (*path, label))

    rows = list(written(shape, ()))
    assert below(act("\n".join(["A keeper shall hold:", *[line for _, line in rows]]))) == [path for path, _ in rows]


_BITS = [
    "(a) ",
    "(b)",
    "(i) ",
    "(1) ",
    "2. ",
    "（一）",
    "\n",
    "\n",
    "Scope. ",
    "“x” means:",
    "amended: “",
    "”.",
    "2.1 ",
    "甲。",
]


@settings(max_examples=120, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(_BITS), max_size=30), st.sampled_from([act, tiao]))
def test_whatever_the_text_spans_nest_and_ids_are_unique(bits, law):
    tree = tree_of(law("".join(bits)))
    assert len({each.provision_id for each in tree.provisions}) == len(tree.provisions)
    for each in tree.provisions:
        assert each.start_pos <= each.text_pos <= each.end_pos
        edges = [edge for child in tree.children(each) for edge in (child.start_pos, child.end_pos)]
        assert [each.start_pos, *edges, each.end_pos] == sorted([each.start_pos, *edges, each.end_pos])
