import pytest
from lxml import etree

from streams.documents.provisions import citing
from streams.documents.provisions.matches import matched
from streams.errors import NotFound, UsageError
from tests.support.documents import pdf
from tests.support.laws import act

MAPS = "REGULATION (EU) 2020/1 OF THE COUNCIL\non maps\n(Public Maps Regulation)\n\n" + act(
    "1. Article 1(1) applies to maps.\n2. So does Article 3."
)
POLICY = "Archive Policy\n\n" + act(
    "1. Staff shall follow Article 1(1), point (b), of Regulation (EU) 2020/1.\n"
    "2. They shall follow Articles 3 and 9 of that Regulation, and section 4 of the Lost Papers Act."
)


async def add(laws, doc_id, text, flow="search-only", **details):
    return await laws.add(text.encode(), name=f"{doc_id}.txt", id=doc_id, flow=flow, **details)


def targets(found):
    return [(each.pinpoint, each.target, each.target_doc_id, each.broken) for each in found]


async def test_a_citation_of_no_law_reads_only_the_trees_that_it_may_give(library, monkeypatch):
    laws, opened, structure = library.collection(), [], citing.Laws.structure
    for doc_id in "abc":
        await add(laws, doc_id, "档案法\n第一条 档案应当保存。\n第二条 地图应当公开。")
    await add(laws, "maps", MAPS)
    monkeypatch.setattr(citing, "MOST_LAWS", 1)
    monkeypatch.setattr(citing.Laws, "structure", lambda self, doc_id: opened.append(doc_id) or structure(self, doc_id))
    assert ([each.doc_id for each in await laws.cite("Article 1")], opened) == (["maps"], ["a", "maps"])


async def test_a_citation_gives_the_words_with_their_lead_in_and_their_place(library):
    laws = library.collection()
    document = await laws.add(pdf(MAPS), name="cartography.pdf", id="maps", flow="search-only")
    await document.set(aliases=["地图法"])
    text = await document.text()
    for name in ("Public Maps Regulation", "PMR", "Regulation 2020/1", "cartography", "地图法", ""):
        [found] = await laws.cite(f"Art 1(1)(b) {name}")
        assert (found.content, found.lead_in) == ("(b) cool;", "Records shall be kept:")
    assert text[found.start_pos : found.end_pos] == found.content
    assert (len(found.boxes), found.page_nums) == (1, [1])
    assert found.lead_in_boxes[0].y0 < found.boxes[0].y0
    assert await laws.cite(found.citation) == [await laws.provision("maps", "art_1__para_1__point_b")]

    with pytest.raises(NotFound, match=r"has no Article 1\(1\)\(z\)\. It has Article 1\(1\)\."):
        await laws.cite("Art 1(1)(z) PMR")
    with pytest.raises(NotFound, match="is known as 'CCPA'"):
        await laws.cite("Art 1 CCPA")
    with pytest.raises(UsageError, match="names no provision"):
        await laws.cite("PMR")

    [hit] = await laws.search("records kept dark", k=1)
    assert (await matched(await laws._view(), hit, hit.query)).pinpoint == "Article 1(1)(c)"


async def test_a_name_that_fits_several_laws_lists_them_unless_a_filter_chooses(library):
    laws = library.collection()
    for region in ("north", "south"):
        await add(laws, region, MAPS, attributes={"region": region})
    found = await laws.cite("Article 3 PMR")
    assert ([each.doc_id for each in found], "fits 2 documents" in found.warnings[0]) == (["north", "south"], True)
    assert [each.doc_id for each in await laws.cite("Article 3 PMR", where={"region": "south"})] == ["south"]


async def test_references_resolve_in_either_order_and_not_after_a_deletion(library, pipeline):
    for name, order in (("one", ["maps", "policy"]), ("two", ["policy", "maps"])):
        laws = library.collection(name)
        for doc_id in order:
            await add(laws, doc_id, {"maps": MAPS, "policy": POLICY}[doc_id])
        assert targets(await laws.references(doc="policy")) == [
            ("Article 2(1)", "Article 1(1)(b)", "maps", False),
            ("Article 2(2)", "Article 3", "maps", False),
            ("Article 2(2)", "Article 9", "maps", True),
            ("Article 2(2)", "Section 4", None, False),
        ]

    async def citing(citation, **only):
        return [(each.doc_id, each.target) for each in await laws.references(to=citation, **only)]

    assert await citing("PMR Article 1") == [("maps", "Article 1(1)"), ("policy", "Article 1(1)(b)")]
    assert await citing("PMR Article 1(1)(b)") == await citing("PMR Article 1", doc="policy")
    assert await citing("PMR Article 1(2)") == []
    assert await citing("PMR Article 9") == [("policy", "Article 9")]
    assert await citing("Lost Papers Act") == [("policy", "Section 4")]
    assert await laws.cited_by("maps", "art_1") == await laws.references(to="PMR Article 1")

    paged, after = [], None
    while not paged or after:
        page = await laws.references(limit=4, after=after)
        paged, after = [*paged, *page], page.next
    assert paged == await laws.references()

    export = b"".join([piece async for piece in await laws.export("akn", doc="policy")])
    assert "/akn/zz/act/maps/~art_1__para_1__point_b" in etree.fromstring(export).xpath("//@href")

    await (await laws.document("maps")).delete()
    assert {(each.target_doc_id, each.broken) for each in await laws.references(doc="policy")} == {(None, False)}

    await (await laws.document("policy")).delete()
    await pipeline.upkeep.sweep.at_once()
    index, scope = pipeline.services.catalog.laws, laws._scope
    assert await index.named(scope, "pmr") == await index.citing(scope, "2020/1", None) == []


async def test_a_reference_to_another_law_joins_that_clauses_own_node(library):
    laws = library.collection()
    await add(laws, "policy", POLICY, "graphrag")
    await add(laws, "maps", MAPS, "graphrag")
    own = "urn:pagetrail:clause:maps:Article%203"
    found = await laws.facts(predicate="refers to", object=own)
    assert [(each.evidence[0].doc_id, each.object_iri) for each in found] == [("maps", own), ("policy", own)]
    around = await laws.entity("PMR Article 3")
    assert "policy" in {fact.evidence[0].doc_id for fact in around.facts if fact.object_iri == own}


async def test_a_citation_and_a_reference_lead_to_the_version_in_force(library):
    laws = library.collection()
    await add(laws, "old", MAPS, work="maps", effective="2001-01-01")
    await add(laws, "new", MAPS.replace("(b) cool", "(b) cold"), work="maps", effective="2021-01-01")
    await add(laws, "policy", POLICY)
    for day, doc_id in ((None, "new"), ("2010-01-01", "old")):
        assert [each.doc_id for each in await laws.cite("Art 1(1)(b) PMR", as_of=day)] == [doc_id]
        assert (await laws.references(doc="policy", as_of=day))[0].target_doc_id == doc_id
        assert {each.doc_id for each in await laws.references(to="Art 1 PMR", as_of=day)} == {doc_id, "policy"}
    assert [each.content for each in await laws.cite("Art 1(1)(b) PMR", doc="old")] == ["(b) cool;"]


async def test_a_term_after_a_chinese_article_that_lacks_it_is_not_found(library):
    laws = library.collection()
    await add(laws, "zh", "第一条 保管人应当登记。\n\n第二条 保管人应当保密。\n\n第三条 本法自公布之日起施行。")
    with pytest.raises(NotFound, match="第五条"):
        await laws.cite("第五条“个人信息”")
