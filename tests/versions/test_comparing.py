import csv
import io

import pytest
from lxml import html
from openpyxl import load_workbook

from streams import notices
from streams.errors import NotFound, UsageError
from tests.support.documents import pdf
from tests.support.versions import FIRST, SECOND, THIRD, add

POLICY = """Staff handbook

Our duties follow Article 1 and Article 3 of the Ferry Regulation.

Note the fine in Article 4 of the Ferry Regulation, and Article 5 of the Ferry Regulation on appeals.
"""


@pytest.fixture
async def ferries(laws):
    for doc_id, text, day in (("a", FIRST, "2010-01-01"), ("b", SECOND, "2020-01-01"), ("c", THIRD, "2022-01-01")):
        await add(laws, doc_id, text, day)
    return laws


async def test_an_edit_that_only_follows_a_renumbering_is_marked(ferries):
    *_, fines, appeals = await ferries.diff("a", "b")
    assert [(edit.removed, edit.added, edit.kind) for edit in fines.edits] == [("5000", "9000", "wording")]
    assert (appeals.change, appeals.references_only, fines.references_only) == ("renumbered+reworded", True, False)
    await add(ferries, "x", SECOND.replace("under Article 5", "under Article 3"))
    assert not (await ferries.diff("a", "x"))[-1].references_only


async def test_an_edit_in_a_pdf_has_its_pinpoint_and_its_box(laws):
    text = "Article 1\nFares\n1. A fare is due.\n2. It is 5 euros.\n\nArticle 2\nScope\nThis Regulation applies at sea."
    await laws.add(pdf(text), name="old.pdf", id="old", flow="search-only")
    await add(laws, "new", "Fares Act\n\n" + text.replace("5", "7"))
    found = await laws.diff("old", "new")
    assert [each.change for each in found] == ["reworded", "unchanged"]
    assert "--whole-text" in found.warnings[0]
    (edit,) = found[0].edits
    (box,) = edit.old_place.boxes
    assert (edit.old_place.pinpoint, edit.new_place.pinpoint) == ("Article 1(2)", "Article 1(2)")
    assert 0.15 < box.x0 < box.x1 < box.x0 + 0.02
    assert (await laws.diff("old", "new", whole_text=True))[0].new_text == "Fares Act"


async def test_a_history_runs_both_ways_through_renumbering(ferries):
    async def steps(citation, **only):
        return [(each.doc_id, each.pinpoint, each.change) for each in await ferries.history(citation, **only)]

    fines = [("a", "Article 4", None), ("b", "Article 5", "renumbered+reworded"), ("c", "Article 4", "renumbered")]
    assert await steps("Article 4") == await steps("Art 5 Ferry Regulation", as_of="2021-01-01") == fines
    assert await steps("Article 2") == [("b", "Article 2", "inserted"), ("c", "Article 2", "unchanged")]
    assert (await steps("Article 3", doc="a"))[1:] == [("b", "Article 4", "renumbered"), ("c", None, "deleted")]
    with pytest.raises(NotFound):
        await steps("Article 9")


async def test_impact_lists_the_citations_that_now_name_other_words(ferries):
    await add(ferries, "policy", POLICY)
    found = await ferries.impact("a", "c")
    assert [(each.doc_id, each.target, each.change, each.now, each.leads_to) for each in found] == [
        ("policy", "Article 3", "deleted", [], "another_provision"),
        ("policy", "Article 4", "reworded", ["Article 4"], "changed_words"),
    ]
    assert "Refunds" in found[0].new_text


async def test_a_point_changes_with_the_words_that_lead_into_it(laws):
    text = (
        "Article 1\nFares\nA ferry shall carry:\n(a) dogs of the blind;\n(b) small children.\n\nArticle 2\nIt applies."
    )
    await add(laws, "a", text, "2010-01-01")
    await add(laws, "b", text.replace("shall", "shall not").replace("(b)", "(b) prams;\n(c)"), "2020-01-01")
    _, now = await laws.history("Article 1(b)", doc="a")
    assert (now.pinpoint, [edit.added for edit in now.edits]) == ("Article 1(c)", ["not"])


async def test_words_stay_text_in_every_saved_comparison(laws):
    await add(laws, "a", "=SUM(A1) is <b>old</b> and stays as it was.")
    await add(laws, "b", "=SUM(A1) is <script>new</script> and stays as it was.")
    (row,) = csv.DictReader(io.StringIO((await laws.diff_file("a", "b", "csv")).decode("utf-8-sig")))
    assert (row["change"], row["old_text"][:3]) == ("reworded", "'=S")
    cell = load_workbook(io.BytesIO(await laws.diff_file("a", "b", "xlsx"))).active["F2"]
    assert (cell.data_type, cell.value[:2]) == ("s", "=S")
    page = html.fromstring(await laws.diff_file("a", "b", "html"))
    assert not page.xpath("//script | //b | //*[@src or @href]")
    assert page.xpath("//td/ins/text()") == ["<script>new</script>"]
    with pytest.raises(UsageError):
        await laws.diff_file("a", "b", "pdf")


async def test_a_version_is_suggested_with_its_dates_and_accepted_in_one_step(laws):
    closing = "\nArticle {}\nThis Regulation applies from 1 May 2010."
    await add(laws, "a", FIRST + closing.format(6))
    await add(laws, "other", POLICY)
    with notices.collecting() as told:
        added = await add(laws, "b", "As amended on 3 June 2019.\n" + SECOND + closing.format(7))
    assert (added.work, told[0].splitlines()[0]) == (None, "b looks like a version of a.")
    (suggestion,) = await laws.suggestions()
    assert (suggestion.effective, str(suggestion.version_of.effective)) == (None, "2010-05-01")
    assert suggestion.dates[0].quote == "As amended on 3 June 2019"
    with pytest.raises(UsageError):
        await laws.accept("b", effective="soon")
    assert await laws.works() == []
    versions = await laws.accept("b", effective="2019-07-01")
    assert [(each.doc_id, each.work, each.standing) for each in versions] == [
        ("a", "Ferry Regulation", "superseded"),
        ("b", "Ferry Regulation", "in_force"),
    ]
    assert await laws.suggestions() == []


async def test_two_wordings_that_the_sample_takes_for_one_get_no_common_day(laws, monkeypatch):
    monkeypatch.setattr("streams.versions.suggestions.shared", lambda ours, theirs: 1.0)
    closing = "\nArticle 6\nThe fine is {} crowns. This Regulation applies from 1 May 2010."
    await add(laws, "a", FIRST + closing.format(5))
    await add(laws, "b", FIRST + closing.format(50))
    (suggestion,) = await laws.suggestions()
    assert (suggestion.effective, suggestion.version_of.effective) == (None, None)
