import socket

import httpx
import pytest

import pagetrail
from pagetrail.errors import BadInput, UsageError
from streams.sparql.engine import Query, check
from tests.support.examples import examples, run_examples

COUNT = "SELECT (COUNT(*) AS ?n) { { ?s ?p ?o } UNION { GRAPH ?g { ?s ?p ?o } } }"
ENDLESS = "{ GRAPH ?g { ?a ?b ?c . ?d ?e ?f . ?h ?i ?j . ?k ?l ?m . ?n ?o ?p } }"


def test_a_query_sees_what_the_export_holds_for_one_user_and_day(laws, opened):
    assert laws.sparql(COUNT) == [{"n": str(len({*b"".join(laws.export()).splitlines()}))}]
    assert opened.as_user("bob").collection("laws").sparql(COUNT) == [{"n": "0"}]
    (query,) = examples("sparql.md", "sparql")
    for day, hours in (("2023-01-01", "48 hours"), ("2025-06-01", "12 hours")):
        found = [each for each in laws.sparql(query, as_of=day) if "hours" in each["quote"]]
        assert found and all(hours in each["quote"] and each["page"] == "1" for each in found)


def test_every_form_of_query_gives_text(laws):
    assert laws.sparql("ASK { ?s skos:definition ?o }") == [{"boolean": "true"}]
    assert laws.sparql('SELECT ?service ?b { BIND("SERVICE" AS ?service) }') == [{"service": "SERVICE", "b": None}]
    assert laws.sparql("CONSTRUCT { <a:s> <a:p> '条' } {}") == [{"subject": "a:s", "predicate": "a:p", "object": "条"}]
    with pytest.raises(UsageError, match="not valid SPARQL: error at 1"):
        laws.sparql("SELECT")


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        yield f"http://127.0.0.1:{listener.getsockname()[1]}/"
        with pytest.raises(BlockingIOError):
            listener.accept()


@pytest.mark.timeout(60, method="thread")
@pytest.mark.parametrize(
    "query",
    [
        "ASK { SERVICE <URL> { ?s ?p ?o } }",
        "ASK { sErViCe silent<URL>{ ?s ?p ?o } }",
        r"ASK { \u0053ERV\U00000049CE <URL> { ?s ?p ?o } }",
        "PREFIX : <URL> ASK { SERVICE:x { ?s ?p ?o } }",
        "PREFIX : <URL> ASK { FILTER(1<2)SERVICE:x#>\n{ ?s ?p ?o } }",
        "ASK { FILTER NOT EXISTS { SERVICE <URL> { ?s ?p ?o } } }",
        "LOAD <URL>",
        "INSERT DATA { <a:s> <a:p> 1 }",
    ],
)
def test_service_and_updates_are_refused(query, listener):
    with pytest.raises(UsageError, match="refused"):
        check(Query(query.replace("URL", listener), {}))


def test_no_address_is_fetched(laws, listener):
    assert laws.sparql(f"SELECT * FROM <{listener}> {{ ?s ?p ?o }}") == []
    with pytest.raises(UsageError, match="SERVICE"):
        laws.sparql(f"SELECT * {{ SERVICE <{listener}> {{ ?s ?p ?o }} }}")


@pytest.mark.parametrize(
    ("limit", "value", "query"),
    [
        ("seconds", 1, f"SELECT (COUNT(*) AS ?all) {ENDLESS}"),
        ("memory_bytes", 80_000_000, f"SELECT * {ENDLESS} ORDER BY ?a"),
        ("result_bytes", 10_000, f"SELECT * {ENDLESS}"),
        ("graph_bytes", 1000, "ASK {}"),
    ],
)
def test_a_query_that_passes_a_limit_fails_with_its_name(laws, folder, monkeypatch, limit, value, query):
    monkeypatch.setenv(f"PAGETRAIL_SPARQL__{limit.upper()}", str(value))
    with pagetrail.open(folder / "data") as library, pytest.raises(BadInput, match=f"sparql.{limit}"):
        library.collection("laws").sparql(query)


def test_a_stock_client_gets_only_its_keys_graph(url, keys, folder, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    own, other = (run_examples("sparql.md", folder, url=url, key=key)["solutions"] for key in keys.values())
    assert ("cycles for hire" in own[0]["meaning"]["value"], other) == (True, [])


def test_the_protocol_takes_get_post_formats_and_datasets(url, keys):
    with httpx.Client(headers={"Authorization": f"Bearer {keys['default']}"}, trust_env=False, timeout=120) as client:
        address, ask = f"{url}/api/v1/sparql", {"collection": "laws", "query": "ASK { ?s oa:exact ?o }"}
        assert client.get(address, params=ask).json()["boolean"] is False
        assert client.get(address, params={**ask, "default-graph-uri": "urn:graph:source"}).json()["boolean"] is True
        headers = {"Content-Type": "application/sparql-query", "Accept": "application/json;q=0.5, text/csv"}
        assert client.post(address, content="SELECT ('条' AS ?a) {}", headers=headers).text == "a\r\n条\r\n"
        assert client.post(address, data={"update": "CLEAR ALL"}).status_code == 400
        assert client.get(address, params=ask, headers={"Authorization": ""}).status_code == 401
