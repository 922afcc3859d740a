import pytest

from streams.extraction.glossary import Glossary
from streams.flows import Chunker
from streams.structure.analysis import analyse
from streams.structure.citations.locating import Locator
from streams.structure.terms import terms
from streams.text.body import Body
from tests.support.laws import act, tiao


def uses(text):
    """For each definition: its term, its scope, and the pinpoint of each use."""
    found = analyse(Body(text), Chunker())
    locator = Locator(found.provisions, found.divisions)
    defined = [(each.term, each.start, each.end) for each in Glossary(text).definitions.overlapping(0, len(text))]
    return [
        (each.term, [part.pinpoint for part in each.scope], [locator.tree.holding(*at).pinpoint for at in each.uses])
        for each in terms(text, locator, found.references, defined)
    ]


def test_a_use_leads_to_the_longest_term_in_any_number():
    law = act(
        "In this Regulation:\n(1) 'copy' means a paper;\n(2) 'copy room' means a hall.", "Copies stay in copy rooms."
    )
    assert uses(law) == [("copy", [], ["Article 3"]), ("copy room", [], ["Article 3"])]


def test_the_narrower_of_two_definitions_holds_within_its_scope():
    law = act(
        "'map' means a chart.",
        "1. A map shall be rolled.\n2. For the purposes of this Article, 'map' means a globe.",
        "A map shall be flat.",
    )
    assert uses(law) == [("map", [], ["Article 4"]), ("map", ["Article 3"], ["Article 3(1)"])]


def test_a_scope_may_be_a_citation_or_a_chapter():
    law = act("1. A map is flat.\n2. A map is dry.\n3. For the purposes of paragraph 1, 'map' means a chart.")
    assert uses(law) == [("map", ["Article 2(1)"], ["Article 2(1)"])]
    law = "第一章 总则\n第一条 图纸应当编号。\n第二条 本章所称图纸，是指工程图。\n第二章 附则\n第三条 图纸应当保存。"
    assert uses(law) == [("图纸", ["第一章"], ["第一条第一款"])]


@pytest.mark.parametrize(("scope", "used"), [("本条", ["第二条第一款"]), ("前款", ["第二条第一款"]), ("本法", None)])
def test_chinese_scopes(scope, used):
    [(_, _, found)] = uses(tiao(f"月费应当公示。\n{scope}所称月费，是指每月的费用。", "月费另行规定。"))
    assert found == (used or ["第二条第一款", "第三条第一款"])


def test_a_capitalised_term_is_not_the_plain_word():
    law = act('"Services" means the listed work.', "The Services and more Services exclude other services.")
    assert uses(law) == [("Services", [], ["Article 3", "Article 3"])]
