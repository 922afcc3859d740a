import hashlib
import json
import socket
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import quote

import httpx
import pytest
import rdflib

from tests.support.documents import pdf
from tests.support.serving import Api


def problem(answer):
    return answer.status_code, answer.json()["error"]["code"]


def test_an_upload_is_processed_at_once_and_can_be_searched(own):
    answer = own.upload("规章.pdf", pdf("Lighthouse keepers trim the wick."))
    assert (answer.status_code, answer.json()["doc_name"]) == (202, "规章.pdf")
    assert own.finished(answer.json()["doc_id"])["pages"] == 1
    (hit,) = own.read("/search", q="lighthouse")["hits"]
    text = own.get(f"/documents/{hit['doc_id']}/text").text
    assert text[hit["start_pos"] : hit["end_pos"]] == hit["content"]
    for route in (f"/objects/{hit['page_image_paths'][0]}", f"/documents/{hit['doc_id']}/pages/1/image"):
        image = own.get(route)
        assert image.headers["content-type"] == "image/png"
        assert hashlib.md5(image.content).hexdigest() == hit["page_image_md5s"][0]


def test_the_same_upload_twice_is_one_document_and_only_an_id_replaces_it(own):
    first = own.ingest("a.txt", b"First words.")
    assert own.ingest("a.txt", b"First words.")["run_id"] == first["run_id"]
    assert own.ingest("a.txt", b"Other words.")["doc_id"] != first["doc_id"]
    own.ingest("a.txt", b"Final words.", id=first["doc_id"])
    assert own.get(f"/documents/{first['doc_id']}/text").text == "Final words."
    assert own.read("/summary")["states"]["done"] == 2


def test_a_bad_file_gives_a_failed_status_with_the_reason(own):
    status = own.ingest("empty.pdf", b"")
    assert (status["state"], "empty" in status["error"]) == ("failed", True)


@pytest.mark.parametrize("name", ["../../notes.txt", "C:\\Users\\me\\notes.txt", "/srv/notes.txt"])
def test_a_files_name_is_never_a_path(own, name):
    assert own.ingest(name, b"Some notes.")["doc_name"] == "notes.txt"


def test_no_request_can_name_a_file_on_the_server(own, tmp_path):
    (flow := tmp_path / "flow.yaml").write_text("name: smuggled\n")
    assert problem(own.upload("a.txt", b"Words.", flow=str(flow))) == (400, "bad_request")
    for processors in (
        {"definitions": {"prompt_file": str(flow)}},
        {"ontology": {"file": str(flow)}},
        {"rows": {"schemas": [str(flow)]}},
    ):
        answer = own.post("/flows", json={"name": "mine", "processors": processors})
        assert (answer.status_code, "smuggled" in answer.text) == (400, False)
    assert problem(own.get("/objects/..%2Fpagetrail.db")) == (404, "not_found")


def test_an_uploaded_page_comes_back_only_as_a_download(own):
    page = b"<html><body><p>Words</p><script>alert(1)</script></body></html>"
    answer = own.get(f"/objects/{own.ingest('page.html', page)['doc_id']}")
    assert (answer.content, answer.headers["content-type"]) == (page, "application/octet-stream")
    assert answer.headers["content-disposition"] == "attachment; filename*=UTF-8''page.html"
    assert answer.headers["x-content-type-options"] == "nosniff"


def test_a_file_over_the_limit_is_refused_before_it_is_sent(server):
    address = httpx.URL(server.url)
    with socket.create_connection((address.host, address.port), timeout=60) as connection:
        connection.sendall(b"POST /api/v1/documents HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9000000000\r\n\r\n")
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


def test_a_body_of_unknown_length_is_cut_off_at_the_limit(api):
    answer = api.post("/ask", content=iter([b" " * 2**20] * 2 + [b"{}"]), headers={"Content-Type": "application/json"})
    assert problem(answer) == (413, "too_large")


def test_every_error_has_one_format(api):
    assert problem(api.get("/documents/none")) == (404, "not_found")
    assert problem(api.get("/nowhere")) == (404, "not_found")
    assert problem(api.put("/search")) == (405, "method_not_allowed")
    assert problem(api.get("/search", params={"q": " "})) == (400, "bad_request")
    assert api.get("/search", params={"q": "a", "k": 0}).json()["error"]["message"].startswith("k: ")


@pytest.mark.parametrize(
    ("route", "field"),
    [
        ("/documents", "documents"),
        ("/documents/en/pages", "pages"),
        ("/documents/en/chunks", "chunks"),
        ("/facts", "facts"),
    ],
)
def test_a_list_read_in_pages_equals_the_whole(api, route, field):
    whole, page = api.read(route, limit=1000)[field], api.read(route, limit=1)
    paged = page[field]
    while page["next"] is not None:
        page = api.read(route, limit=7, after=page["next"])
        paged += page[field]
    assert paged == whole
    assert len(whole) > 1


def test_a_link_to_words_holds_until_the_document_is_replaced(own):
    own.ingest("a.pdf", pdf("Alpha beta gamma."), id="a")
    (chunk,) = own.read("/documents/a/chunks")["chunks"]
    span = {"chunk_id": chunk["chunk_id"], "run_id": chunk["run_id"], "start_pos": 6, "end_pos": 10}
    found = own.read("/evidence", **span, word=["BETA", "alpha"])
    assert found["evidence"]["quote"] == "beta"
    assert found["word_boxes"] == found["evidence"]["boxes"] != chunk["boxes"]
    assert own.get("/evidence", params={**span, "end_pos": 999}).status_code == 404
    own.ingest("a.pdf", pdf("Wholly other words."), id="a")
    assert "processed again" in own.get("/evidence", params=span).json()["error"]["message"]


def test_a_clause_is_read_whole_however_its_id_is_written(own):
    flow = {"name": "small", "processors": {"chunker": {"chunk_size": 40, "chunk_overlap": 10}}}
    assert own.post("/flows", json=flow).status_code == 201
    long = "第二条 " + "保管人应当登记每一份档案，并且注明来源。" * 4
    own.ingest(
        "law.txt",
        f"第一条 为了保管档案，制定本条例。\n{long}\n第三条 本条例自公布之日起施行。".encode(),
        id="law",
        flow="small",
    )
    clause = own.read("/documents/law/clause", clause_id="第2条")
    assert (clause["text"], len(clause["evidence"]) > 1) == (long, True)
    sections = own.read("/documents/law/outline")["sections"]
    assert [each["clause_id"] for each in sections] == ["第一条", "第二条", "第三条"]
    assert sections[1]["chunk_ids"] == [each["chunk_id"] for each in clause["evidence"]]


def test_a_long_preamble_is_one_entry_of_the_outline_but_plain_prose_has_one_for_each_chunk(own):
    prose = "Whereas records matter to all who keep them. " * 150
    law = f"{prose}\n\nArticle 1\nKeepers keep.\n\nArticle 2\nOwners own.\n\nArticle 3\nReaders read."
    chunks = own.ingest("prose.txt", prose.encode(), id="prose", flow="search-only")["chunks"]
    own.ingest("law.txt", law.encode(), id="law", flow="search-only")
    assert len(own.read("/documents/prose/outline")["sections"]) == chunks > 2
    sections = own.read("/documents/law/outline")["sections"]
    assert [len(each["chunk_ids"]) for each in sections] == [chunks, 1, 1, 1]


def test_a_document_is_reprocessed_and_deleted(own):
    own.ingest("a.txt", b'"Keeper" means a person who keeps.', id="a")
    assert own.post("/documents/a/process", json={"flow": "search-only"}).status_code == 202
    assert (own.finished("a")["flow"], own.read("/facts")["facts"]) == ("search-only", [])
    assert own.delete("/documents/a").json() == {"deleted": ["a"]}
    assert own.read("/search", q="keeper")["hits"] == []
    assert own.delete(f"/collections/{own.params['collection']}").status_code == 200
    assert own.params["collection"] not in own.read("/collections")["collections"]


def test_the_graph_is_browsed_and_exported(api):
    entity = api.read("/entities", q="keeper")["entities"][0]
    facts = api.read("/neighbourhood", entity=entity["iri"])["facts"]
    assert {entity["iri"] in (fact["subject_iri"], fact["object_iri"]) for fact in facts} == {True}
    exported = rdflib.Graph().parse(data=api.get("/export", params={"format": "turtle"}).text, format="turtle")
    assert rdflib.URIRef(entity["iri"]) in set(exported.all_nodes())


def test_ask_cites_the_text_and_stores_its_answer(api):
    answer = api.post("/ask", json={"question": "How long is a community record kept?"}).json()
    cited = answer["citations"][0]
    assert api.get(f"/documents/{cited['doc_id']}/text").text[cited["start_pos"] : cited["end_pos"]] == cited["quote"]
    assert api.get(f"/objects/{answer['answer_id']}").status_code == 200


def test_rows_are_looked_up_and_downloaded(guarded):
    with Api(guarded.server, guarded.keys["alice"]) as alice:
        assert [schema["name"] for schema in alice.read("/rows")["schemas"]] == ["obligations"]
        (row,) = alice.read("/rows/obligations", where="kind=duty")["rows"]
        assert row["values"]["party"] == "Zebra"
        assert alice.read("/rows/obligations", where="kind=permission")["total"] == 0
        assert alice.get("/rows/obligations/export").content.startswith(b'\xef\xbb\xbf"party","action"')


def test_a_dead_letter_shows_its_payload_and_is_replayed(guarded):
    guarded.refusing.add("HEMLOCK")
    with Api(guarded.server, guarded.keys["root"]) as root:
        assert root.ingest("tea.txt", b"Never brew HEMLOCK leaves", id="tea")["state"] == "partial"
        (letter,) = [each for each in root.read("/dead-letters")["dead_letters"] if each["metadata"]["id"] == "tea"]
        opened = root.read(f"/dead-letters/{letter['id']}")
        assert (opened["stage"], opened["record"], "HEMLOCK" in opened["preview"]) == ("extractor", "Chunk", True)
        guarded.refusing.remove("HEMLOCK")
        assert root.post(f"/dead-letters/{letter['id']}/replay").status_code == 202
        assert root.finished("tea")["state"] == "done"
        assert root.get(f"/dead-letters/{letter['id']}").status_code == 404


def test_a_register_of_several_megabytes_reaches_the_import(guarded):
    sheet = b"duty_id,note\n" + (b"missing~0," + b"x" * 30_000 + b"\n") * 100
    with Api(guarded.server, guarded.keys["alice"]) as alice:
        answer = alice.post("/duties/import", files={"file": ("register.csv", sheet)})
    assert (answer.status_code, len(answer.json()["problems"])) == (200, 100)


def test_an_address_with_a_thousand_long_ids_is_answered(own):
    ids = "&".join(f"doc_id={quote('法' * 60)}{number}" for number in range(1000))
    connection = HTTPConnection(own.base_url.host, own.base_url.port)  # httpx sends no address this long.
    with closing(connection):
        connection.request("GET", f"/api/v1/search?q=wick&{ids}", headers=own.headers)
        answer = connection.getresponse()
        assert (answer.status, json.load(answer)["error"]["code"]) == (404, "not_found")
