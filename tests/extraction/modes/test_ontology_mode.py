from streams.documents.rejected import rejected
from streams.graph import facts as graph
from streams.stores.graph import Pattern
from tests.support.documents import SCOPE, ingest, pdf
from tests.support.extraction import stated
from tests.support.model_server import every_mode

TURTLE = """
@prefix : <https://example.org/trade#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
:Firm a owl:Class . :Lender rdfs:subClassOf :Firm . :Bank rdfs:subClassOf :Lender . :City a owl:Class .
:basedIn a owl:ObjectProperty ; rdfs:domain :Firm ; rdfs:range :City .
:founded a owl:DatatypeProperty ; rdfs:domain :Firm ; rdfs:range xsd:date .
:staff a owl:DatatypeProperty ; rdfs:domain :Firm ; rdfs:range xsd:nonNegativeInteger .
"""
TEXT = "Birch, a bank in Oslo, opened on 3 May 1990 and has 1,200 staff."


def fact(name, value, subject_class="Bank", object_class=None):
    classes = {"subject_class": subject_class, "object_class": object_class}
    return {"subject": "Birch", "property": name, "object": value, "quote": TEXT, **classes}


async def test_facts_get_the_ontologys_iris_classes_and_datatypes(pipeline, server, flow):
    facts = [fact("based in", "Oslo", "bank", "ex:City"), fact("founded", "3 May 1990"), fact("staff", "1,200")]
    server.answer = {"facts": [*facts, fact("is a", "Lender")]}
    await ingest(pipeline, "a.txt", TEXT, flow(ontology={"turtle": TURTLE}))
    assert await stated(pipeline) == {
        ("Birch", "basedIn", "Oslo"),
        ("Birch", "founded", "1990-05-03"),
        ("Birch", "staff", "1200"),
        ("Birch", "type", "Bank"),
        ("Birch", "type", "Lender"),
        ("Oslo", "type", "City"),
    }
    assert "https://example.org/trade#basedIn" in {
        each.predicate_iri for each in await graph.facts(pipeline.view(SCOPE))
    }
    values = [each.triple.o async for each in pipeline.services.stores.graph.match(SCOPE, Pattern())]
    assert {term.datatype for term in values if term.value == "1990-05-03"} == {"http://www.w3.org/2001/XMLSchema#date"}


async def test_what_breaks_the_ontology_is_rejected_with_the_reason(pipeline, server, flow):
    broken = {
        "The ontology has no property 'owns'.": fact("owns", "Oslo"),
        "The ontology has no class 'Ship'.": fact("basedIn", "Oslo", "Ship"),
        "The domain of basedIn is Firm, not City.": fact("basedIn", "Oslo", "City", "City"),
        "The range of basedIn is City, not Bank.": fact("basedIn", "Oslo", "Bank", "Bank"),
        "For founded, 'long ago' is not a date (YYYY-MM-DD).": fact("founded", "long ago"),
        "For staff, '-4' is less than 0.": fact("staff", -4),
    }
    server.answer = {"facts": [*broken.values()]}
    await ingest(pipeline, "a.txt", TEXT, flow(ontology={"turtle": TURTLE}))
    assert await stated(pipeline) == set()
    assert [each.reason for each in await rejected(pipeline.view(SCOPE))] == [*broken]


async def test_an_examples_subject_is_kept_only_for_a_document_that_names_it(pipeline, server, flow):
    taught = flow(ontology={"turtle": TURTLE, "examples": [{"text": TEXT, "records": [fact("basedIn", "Oslo")]}]})
    server.answer = {"facts": [{**fact("basedIn", "Bergen"), "quote": "It is based in Bergen"}]}
    await ingest(pipeline, "Acme.txt", "It is based in Bergen.", taught)
    assert await stated(pipeline) == set()
    await ingest(pipeline, "Birch.txt", "It is based in Bergen.", taught)
    assert ("Birch", "basedIn", "Bergen") in await stated(pipeline)


async def test_classes_may_follow_from_the_property_instead_of_being_asked_for(pipeline, server, flow):
    server.answer = {"facts": [{"subject": "Birch", "property": "basedIn", "object": "Oslo", "quote": TEXT}]}
    await ingest(pipeline, "a.txt", TEXT, flow(ontology={"turtle": TURTLE, "classes": "infer"}))
    assert await stated(pipeline) == {("Birch", "basedIn", "Oslo"), ("Birch", "type", "Firm"), ("Oslo", "type", "City")}
    record = server.calls[0].schema["properties"]["facts"]["items"]["properties"]
    assert [*record] == ["subject", "property", "object", "quote"]
    assert record["property"]["enum"] == ["basedIn", "founded", "staff"]


async def test_of_a_large_ontology_only_the_fitting_part_is_sent(pipeline, server, flow):
    others = "".join(
        f":Kind{n} a owl:Class . :link{n} a owl:ObjectProperty ; rdfs:domain :Kind{n} .\n" for n in range(2000)
    )
    prefixes, own = TURTLE.split(":Firm a owl:Class .")
    server.answer = {"facts": []}
    await ingest(pipeline, "a.txt", TEXT, flow(ontology={"turtle": prefixes + others + own}))
    sent = server.calls[0].everything
    assert "basedIn (Firm → City)" in sent and "Bank (a kind of Firm" in sent.replace("Lender, ", "")
    assert len(sent) < 4000


async def test_the_shipped_ontology_flow_runs(pipeline, server):
    server.answer = every_mode
    await ingest(pipeline, "a.pdf", pdf("Keepers must report."), "pdf-ontology")
    assert {("Keepers", "must", "report"), ("Keepers", "type", "Person")} <= await stated(pipeline)
