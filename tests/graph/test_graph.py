import io
import json

import networkx
import pytest
from rdflib import RDF, Dataset, Graph, Literal, Namespace, URIRef
from rdflib.namespace import PROV, SKOS

from streams.documents import content as documents
from streams.errors import NotFound, UsageError
from streams.extraction import terms
from streams.graph import entities
from streams.graph import facts as graph
from streams.graph.export import export
from streams.graph.facts import Filter
from streams.records import SOURCE_GRAPH, Scope, Term, Triple
from tests.support.documents import SCOPE, ingest, pdf, within

OA, OURS = Namespace("http://www.w3.org/ns/oa#"), Namespace("urn:pagetrail:vocabulary:")

FIRST = pdf(
    "Article 1\n'Keeper' means a person who holds papers for another.\n\nArticle 2\nA keeper shall lock the vault.",
    "Article 3\nThe Office of Public Records (OPR) shall enforce Article 2.",
)
SECOND = "Article 1\nThe keeper shall lock the vault.\n\nArticle 2\nA reader must not smoke, whatever Article 1 says.\n"


@pytest.fixture
async def view(pipeline):
    await ingest(pipeline, "first.pdf", FIRST, doc_id="first")
    await ingest(pipeline, "second.txt", SECOND, doc_id="second")
    return pipeline.view(SCOPE)


async def found(view, doc_id=None, **wanted):
    view = within(view, doc_id)
    return [(fact.subject, fact.predicate, fact.object) for fact in await graph.facts(view, Filter(**wanted))]


async def exported(view, form, **options):
    return "".join([piece async for piece in await export(view, form, **options)])


async def test_facts_by_any_part(view):
    lock, smoke = ("Keeper", "shall", "lock the vault"), ("reader", "must not", "smoke, whatever Article 1 says")
    assert await found(view, subject="the KEEPER", predicate="must") == [lock]
    assert await found(view, object="lock the vault") == [lock]
    assert await found(view, predicate="不得") == [smoke]
    assert await found(view, subject=terms.entity("reader").value) == [smoke]
    assert await found(view, subject="opr", predicate="shall") == [
        ("Office of Public Records", "shall", "enforce Article 2")
    ]
    assert await found(view, object="art. 2") == [("Article 3", "refers to", "Article 2")]
    assert await found(view, subject="reader", doc_id="first") == []
    assert ("first/p2/c1", "was derived from", "first/p2") in await found(view, graph=SOURCE_GRAPH)


@pytest.mark.parametrize("wanted", [Filter(graph="urn:graph:sorce"), Filter(subject=" ")])
async def test_a_wrong_filter_is_refused(pipeline, wanted):
    with pytest.raises(UsageError):
        await graph.facts(pipeline.view(SCOPE), wanted)


async def test_a_fact_of_two_documents_is_listed_once_and_outlives_either(pipeline, view):
    async def stating():
        facts = await graph.facts(pipeline.view(SCOPE))
        return [[each.doc_id for each in fact.evidence] for fact in facts if fact.object == "lock the vault"]

    assert await stating() == [["first", "second"]]
    await pipeline.delete(SCOPE, "first")
    assert await stating() == [["second"]]
    assert "holds papers" not in await exported(pipeline.view(SCOPE), "nquads")
    assert await graph.facts(pipeline.view(Scope("stranger"))) == []


async def test_pages_add_up_to_the_whole_list(view):
    for wanted in (Filter(), Filter(subject="keeper"), Filter(graph="source")):
        pages = [await graph.page(view, wanted, 1, None)]
        while pages[-1][1]:
            pages.append(await graph.page(view, wanted, 1, pages[-1][1]))
        assert len(pages) > 1
        assert [fact for page, _ in pages for fact in page] == await graph.facts(view, wanted)


async def test_a_neighbourhood_grows_a_step_at_a_time(view):
    near, far = [await entities.neighbourhood(view, "keeper", depth) for depth in (1, 2)]
    assert [fact.predicate for fact in near.facts] == ["definition", "uses term", "shall"]
    assert [(node.name, node.distance) for node in far.nodes] == [("Keeper", 0), ("Article 2", 1), ("Article 3", 2)]
    assert (await entities.neighbourhood(view, "keeper", limit=2)).truncated
    with pytest.raises(NotFound):
        await entities.neighbourhood(view, "dragon")


async def test_a_clause_is_found_with_what_other_laws_say_of_it(pipeline):
    await ingest(
        pipeline,
        "a.txt",
        "中华人民共和国文书法\n\n第一条 目的。\n\n第二条 依照第一条办理。\n\n第三条 施行。",
        doc_id="law",
    )
    await ingest(
        pipeline,
        "b.txt",
        "第一条 目的。\n\n第二条 范围。\n\n第三条 依照《中华人民共和国文书法》第一条。",
        doc_id="rules",
    )
    for name in ("文书法第1条", terms.clause("law", "第一条").value):
        around = await entities.neighbourhood(pipeline.view(SCOPE), name)
        assert {(fact.evidence[0].doc_id, fact.subject) for fact in around.facts} == {
            ("law", "第二条"),
            ("rules", "第三条"),
        }


async def test_entities_by_meaning(view):
    hits = await entities.search(view, "custodian of somebody else's documents")
    assert (hits[0].name, hits[0].chunk_id) == ("Keeper", "first/p1/c1")
    assert len({hit.iri for hit in hits}) == len(hits)


async def test_rdflib_reads_a_fact_back_with_its_words_and_lineage(view):
    dataset = Dataset().parse(data=await exported(view, "nquads"), format="nquads")
    source, keeper = dataset.graph(URIRef(SOURCE_GRAPH)), URIRef(terms.entity("keeper").value)
    assert (keeper, SKOS.definition, Literal("a person who holds papers for another")) in dataset.default_graph
    statement = source.value(None, RDF.predicate, SKOS.definition)
    evidence = source.value(statement, OURS.evidence)
    start, end, quote, page = (source.value(evidence, key).value for key in (OA.start, OA.end, OA.exact, OURS.page))
    assert (quote, page) == ((await documents.text(view, "first"))[start:end], 1)
    assert URIRef(terms.document("first").value) in [*source.transitive_objects(statement, PROV.wasDerivedFrom)]

    turtle = Graph().parse(data=await exported(view, "turtle"), format="turtle")
    assert set(turtle) == {quad[:3] for quad in dataset.quads()}


async def test_networkx_reads_an_edge_for_each_fact(view):
    read = networkx.read_graphml(io.BytesIO((await exported(view, "graphml")).encode()), force_multigraph=True)
    edges = [(read.nodes[s]["label"], data["label"], read.nodes[o]["label"]) for s, o, data in read.edges(data=True)]
    assert sorted(edges) == sorted(await found(view))
    assert all(json.loads(data["evidence"])[0]["quote"] == data["quote"] for *_, data in read.edges(data=True))


async def test_any_words_survive_an_export(pipeline):
    await ingest(pipeline, "a.txt", "The keeper shall sign.", doc_id="a <b> c")
    view, words = pipeline.view(SCOPE), 'a "b" \\n \\ <c> & ]]>\r\n\u2028\x0b 𠮷'
    evidence = (await graph.facts(view))[0].evidence
    odd = [
        Triple(terms.entity(words), terms.iri("http://example.org/a b"), terms.literal(words), evidence=evidence),
        Triple(Term("blank", words), terms.LABEL, Term("literal", "档案", language="zh")),
    ]
    await pipeline.services.stores.graph.add((await view.live("a <b> c")).metadata, 5, odd)
    for form in ("nquads", "turtle"):
        read = Dataset(default_union=True).parse(data=await exported(view, form), format=form)
        assert {Literal(words), Literal("档案", lang="zh")} <= set(read.objects())
    read = networkx.read_graphml(io.BytesIO((await exported(view, "graphml")).encode()))
    assert words.replace("\x0b", "\ufffd") in dict(read.nodes(data="label")).values()
