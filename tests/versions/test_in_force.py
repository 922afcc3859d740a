from datetime import date

import pytest

from streams import notices
from streams.documents.changes import Change
from streams.documents.view import Selection
from streams.errors import NotFound
from tests.support.versions import FIRST, SECOND, THIRD, add


async def found(laws, **only):
    return {hit.doc_id for hit in await laws.search("fine", k=50, **only)}


@pytest.fixture
async def ferries(laws):
    for doc_id, text, day in (("b", SECOND, "2020-01-01"), ("a", FIRST, "2010-01-01"), ("c", THIRD, "2999-01-01")):
        await add(laws, doc_id, text, day)
    return laws


async def test_a_search_sees_the_version_in_force_and_every_document_with_no_work(ferries):
    await add(ferries, "memo", "A fine morning.")
    assert await found(ferries) == {"b", "memo"}
    days = {"2009-12-31": [], "2010-01-01": ["a"], "2019-12-31": ["a"], "2020-01-01": ["b"], "2999-01-01": ["c"]}
    for day, versions in days.items():
        assert await found(ferries, as_of=day) == {*versions, "memo"}
    assert [each.doc_id for each in await ferries.cite("Article 2 of the Ferry Regulation", as_of="2015-01-01")] == [
        "a"
    ]


async def test_status_lists_every_version_unless_it_is_asked_about_a_day(ferries):
    standings = [("a", "superseded"), ("b", "in_force"), ("c", "not_yet_in_force")]
    assert [(each.doc_id, each.standing) for each in await ferries.documents()] == standings
    assert [(each.doc_id, each.standing) for each in await ferries.versions("ferries")] == standings
    assert [each.doc_id for each in await ferries.documents(as_of="2015-01-01")] == ["a"]
    with pytest.raises(NotFound, match="Did you mean 'ferries'"):
        await ferries.versions("ferry")


async def test_a_named_version_is_read_and_says_how_it_stands(ferries):
    hits = await ferries.search("fine", doc="a")
    assert {hit.doc_id for hit in hits} == {"a"}
    assert "a is superseded" in hits.warnings[0]
    assert (await ferries.provisions("a")).warnings == hits.warnings[:1]
    with notices.collecting() as told:
        assert await (await ferries.document("c")).text() == THIRD
    assert "takes effect on 2999-01-01" in told[0]


async def test_a_repeal_ends_the_work_and_a_changed_date_starts_no_run(ferries):
    before = await ferries.document("b")
    after = await before.set(until="2024-01-01")
    assert (after.run_id, after.standing) == (before.run_id, "repealed")
    assert (await found(ferries), await found(ferries, as_of="2023-12-31")) == (set(), {"b"})
    await ferries.delete("b")
    assert await found(ferries) == {"a"}


async def test_a_version_with_no_date_is_shown_with_a_warning(ferries):
    await (await ferries.document("a")).set(unset=["effective"])
    hits = await ferries.search("fine", k=50)
    assert {hit.doc_id for hit in hits} == {"a", "b"}
    assert "no effective date" in hits.warnings[0]
    assert [each.doc_id for each in await ferries.versions("ferries")] == ["b", "c", "a"]


async def test_a_version_that_failed_hides_none_and_is_named(ferries):
    assert (await add(ferries, "broken", "", "2021-01-01")).state == "failed"
    hits = await ferries.search("fine")
    assert {hit.doc_id for hit in hits} == {"b"}
    assert "b stands in for broken" in hits.warnings[0]


async def test_hidden_versions_are_known_before_ranking_without_reading_a_document(ferries, pipeline, monkeypatch):
    monkeypatch.setattr(pipeline.services.catalog, "documents", None)
    view = pipeline.view(ferries._scope, Selection(as_of=date(2015, 1, 1)))
    assert await view.selected() == ({"b", "c"}, True)


async def test_a_change_counts_before_any_worker_has_seen_it(ferries, pipeline):
    await pipeline.librarian.set(ferries._scope, "b", Change.of(effective="2005-01-01"))
    assert await found(ferries) == {"a"}
