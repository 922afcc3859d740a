"""Attributes, and filters on them."""

import sqlite3
import tempfile
from contextlib import closing
from datetime import date
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pagetrail import NotFound, UsageError
from streams.catalog.details import Details
from streams.catalog.entries import DocumentEntry
from streams.documents import filters
from streams.documents.changes import typed
from streams.names import scope_key
from streams.services import open_services
from streams.settings import Settings
from tests.support.documents import SCOPE

LAWS = {
    "pipl": {"region": "CN", "year": 2021, "final": True},
    "csl": {"region": "CN", "year": 2016.5},
    "gdpr": {"region": "EU", "year": -2016, "final": False},
    "note": {},
}


@pytest.fixture
async def laws(library):
    laws = library.collection("laws")
    for doc_id, attributes in LAWS.items():
        await laws.add(f"The {doc_id} keeper shall sign.".encode(), name="law.txt", id=doc_id, attributes=attributes)
    return laws


async def ids(laws, **only):
    listed = sorted(each.doc_id for each in await laws.documents(**only))
    assert sorted(hit.doc_id for hit in await laws.search("keeper", **only)) == listed
    assert sorted({each.doc_id for fact in await laws.facts(**only) for each in fact.evidence}) == listed
    return listed


async def test_searches_and_lists_see_only_the_chosen_documents(laws):
    assert await ids(laws, where={"region": "CN", "year": {"$gte": 2020}}) == ["pipl"]
    assert await ids(laws, where='{"region": {"$ne": "CN"}}') == ["gdpr", "note"]
    assert await ids(laws, where={"$or": [{"final": True}, {"year": {"$lt": 0}}]}) == ["gdpr", "pipl"]
    assert await ids(laws, where={"region": "CN"}, doc=["csl", "gdpr"]) == ["csl"]
    assert await ids(laws, where={"final": 1}) == await ids(laws, doc=[]) == []
    with pytest.raises(NotFound, match="absent"):
        await laws.search("keeper", doc=["csl", "absent"])


async def test_setting_starts_no_run_and_adding_again_keeps_what_it_does_not_name(library, laws, settings):
    before = await laws.document("pipl")
    after = await before.set(attributes={"region": "HK"}, unset=["final"], title="个人信息保护法", aliases="个保法")
    assert (after.run_id, after.attributes) == (before.run_id, {"region": "HK", "year": 2021})
    assert await ids(laws, where={"region": {"$nin": ["CN", "EU"]}}) == ["note", "pipl"]
    assert [hit.title for hit in await laws.search("keeper", doc="pipl")] == ["个人信息保护法"]

    again = await laws.add(b"New words.", name="law.txt", id="pipl", attributes={"day": date(2021, 11, 1)})
    assert (again.attributes, again.aliases) == ({"region": "HK", "year": 2021, "day": "2021-11-01"}, ["个保法"])

    await laws.delete_all()
    await library.sweep()
    with closing(sqlite3.connect(settings.home / "pagetrail.db")) as database:
        assert (
            database.execute("SELECT key FROM entries WHERE name IN ('attributes', 'loose_details')").fetchall() == []
        )


async def test_what_may_be_mistyped_gets_a_warning_with_the_nearest_name(library, laws):
    async def warning(collection, where=None):
        (said,) = (await collection.search("keeper", where=where)).warnings
        return said

    assert "Did you mean 'region'?" in await warning(laws, {"regoin": "CN"})
    assert "as text" in await warning(laws, {"year": "2021"})
    assert "Did you mean 'laws'?" in await warning(library.collection("law"))
    assert (await laws.search("keeper", where={"region": "US"})).warnings == []


@pytest.mark.parametrize(
    ("where", "complaint"),
    [
        ({"year": {"$gteq": 1}}, r"no operator \$gteq"),
        ({"$not": {"year": 1}}, r"no operator \$not"),
        ({"year": {"$in": 1}}, "takes a list"),
        ({"year": [1, 2]}, "is text, a number"),
        ({"year": None}, "is text, a number"),
        ("region=CN", "is JSON"),
        ("[1]", "has keys"),
        ('{"$and":[' * 20 + "{}" + "]}" * 20, "nests"),
        ({"year": {"$in": [*range(1001)]}}, "at most"),
    ],
)
def test_a_bad_filter_names_its_fault(where, complaint):
    with pytest.raises(UsageError, match=complaint):
        filters.parse(where)


def test_only_a_json_number_or_boolean_is_not_text():
    written = ["2021", "-1.5", "true", "007", "1.", "True", "null", "NaN", "2021-01-01", "１２"]
    assert [*map(typed, written)] == [2021, -1.5, True, *written[3:]]


VALUES = st.sampled_from([0, -0.0, 1, 1.0, -2.5, 2**53, 2**53 + 1, True, False, "", "a", "a b", "ab", "1", "法"])
TESTS = st.one_of(
    st.dictionaries(st.sampled_from(["$eq", "$ne", "$gt", "$gte", "$lt", "$lte"]), VALUES, min_size=1, max_size=2),
    st.dictionaries(st.sampled_from(["$in", "$nin"]), st.lists(VALUES, max_size=3), min_size=1),
)
KEYS = st.sampled_from(["a", "a b", "ab"])
FILTERS = st.recursive(
    st.dictionaries(KEYS, VALUES | TESTS, max_size=2),
    lambda inner: st.dictionaries(st.sampled_from(["$and", "$or"]), st.lists(inner, max_size=3), min_size=1),
    max_leaves=4,
).filter(lambda where: str(where).count("[{") < filters.DEEPEST)


@given(st.lists(st.dictionaries(KEYS, VALUES), max_size=6), FILTERS)
async def test_the_index_never_leaves_out_a_document_that_a_filter_admits(documents, where):
    condition = filters.parse(where)
    with tempfile.TemporaryDirectory() as home:
        async with open_services(Settings(home=Path(home))) as services:
            for number, attributes in enumerate(documents):
                entry = DocumentEntry(requested_at=0, details=Details(attributes=attributes))
                await services.catalog.documents.swap(scope_key(SCOPE), str(number), None, entry)
                await services.catalog.attributes.add(SCOPE, str(number), entry.details)
            found, all_but = await condition.documents(services.catalog, SCOPE)
    assert all((str(at) in found) != all_but for at, each in enumerate(documents) if condition.admits(each))
