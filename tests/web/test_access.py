import json
import re

import httpx
import pytest

from pagetrail.web.server import listen
from streams.errors import UsageError
from streams.operations.keys import Keys
from tests.support.serving import Api, command


def requests_for_alices_things(guarded):
    """One for every operation that the server describes, so a new route is tried without being listed here."""
    things = {
        "doc_id": "secret",
        "page_num": "1",
        "start_pos": "0",
        "end_pos": "20",
        "letter_id": guarded.letter["id"],
        "schema": "obligations",
        "chunk_id": "secret/p1/c1",
        "clause_id": "Article 1",
        "q": "herds keepers",
        "entity": "Article",
        "cited_id": "secret",
        "provision_id": "art_1",
        "duty_id": "0" * 16,
        "work": "herding",
        "old": "secret",
        "new": "secret",
        "citation": "Article 1",
        "table": "chunks",
    }
    bodies = {
        ("post", "ask"): {"question": "Which herds cross at dawn?"},
        ("patch", "{doc_id}"): {"title": "Taken"},
        ("post", "duties"): {"quote": "herds cross at dawn"},
    }
    names = {"objects": ["secret", "secret/p1", guarded.image], "collections": ["default"], "flows": ["private"]}
    paths = httpx.get(f"{guarded.server.url}/openapi.json", trust_env=False).json()["paths"]
    for pattern, operations in paths.items():
        for method, operation in operations.items() if pattern.startswith("/api/") else ():
            required = (
                [each["name"] for each in operation["parameters"] if each["required"] and each["in"] == "query"]
                if "parameters" in operation
                else []
            )
            body = bodies.get((method, pattern.rpartition("/")[2]))
            for name in names[pattern.split("/")[3]] if "{name}" in pattern else [None]:
                route = pattern.removeprefix("/api/v1").format(name=name, **things)
                yield method, route, {each: things[each] for each in required}, body


@pytest.mark.parametrize("key", [None, "nonsense", f"pt_{'0' * 12}_{'0' * 64}"])
def test_without_a_valid_key_every_route_refuses(guarded, key):
    with Api(guarded.server, key) as stranger:
        answers = [
            stranger.request(m, route, params=p, json=b) for m, route, p, b in requests_for_alices_things(guarded)
        ]
    assert len(answers) > 35
    assert {(answer.status_code, answer.json()["error"]["code"]) for answer in answers} == {(401, "unauthorized")}


def test_a_keys_id_with_another_secret_is_refused(guarded):
    with Api(guarded.server, guarded.keys["alice"][:-64] + guarded.keys["bob"][-64:]) as stranger:
        assert stranger.get("/session").status_code == 401


def test_another_users_key_learns_and_changes_nothing(guarded):
    tried = [*requests_for_alices_things(guarded)]
    with Api(guarded.server, guarded.keys["bob"]) as bob, Api(guarded.server, guarded.keys["alice"]) as alice:
        before = alice.read("/documents")
        for method, route, params, body in tried:
            answer = bob.request(method, route, params=params, json=body)
            assert not re.search(rb"(?i)zebra|alice|\x89PNG", answer.content), route
            assert answer.status_code in (403, 404) or not re.search("secret|private|dead-letters|monitor", route)
            assert bob.request(method, route, params={**params, "user": "alice"}, json=body).status_code == 403, route
        assert alice.read("/documents") == before
        # The same reads with her own key do find her things, so the requests above asked for something.
        own = [alice.get(route, params=params).content for method, route, params, _ in tried if method == "get"]
        assert sum(bool(re.search(rb"(?i)zebra|\x89PNG", content)) for content in own) >= 15


def test_an_admin_sees_the_monitor_but_not_other_users_documents(guarded):
    with Api(guarded.server, guarded.keys["root"]) as root:
        assert root.read("/monitor")["workers"]
        assert root.get("/documents/secret").status_code == 404
        assert root.get("/documents/secret", params={"user": "alice"}).status_code == 403


@pytest.mark.parametrize("route", ["/", "/openapi.json", "/metrics", "/healthz"])
def test_what_needs_no_key_names_no_user_or_document(guarded, route):
    answer = httpx.get(guarded.server.url + route, trust_env=False)
    assert answer.status_code == 200
    assert not re.search("(?i)zebra|alice|secret|sick", answer.text)


def test_a_key_is_printed_once_stored_hashed_and_refused_once_revoked(guarded):
    home = {"PAGETRAIL_HOME": guarded.home}
    (key,) = command(home, "keys", "add", "carol").stdout.splitlines()
    with Api(guarded.server, key) as carol:
        assert (carol.read("/session")["user"], carol.get("/monitor").status_code) == ("carol", 403)
        listed = [json.loads(line) for line in command(home, "keys", "list", "--json").stdout.splitlines()]
        assert command(home, "keys", "revoke", listed[-1]["id"]).returncode == 0
        assert carol.get("/session").status_code == 401
    assert not any(key[-64:].encode() in file.read_bytes() for file in guarded.home.glob("pagetrail.db*"))


async def test_revoking_the_last_key_leaves_the_server_closed(pipeline):
    await Keys(pipeline.services).revoke(await Keys(pipeline.services).add("alice"))
    assert await Keys(pipeline.services).in_use()


async def test_an_address_beyond_loopback_is_refused_until_a_key_exists(library):
    with pytest.raises(UsageError, match="keys add"):
        await listen(library, "0.0.0.0", 0)


async def test_a_port_that_is_taken_is_named(library):
    with await listen(library, "127.0.0.1", 0) as taken, pytest.raises(UsageError, match="already in use"):
        await listen(library, *taken.getsockname())


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example"},
        {"Host": "127.0.0.1.other.example"},
        {"Origin": "https://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_another_sites_page_cannot_use_a_server_without_keys(api, headers):
    assert api.get("/documents", headers=headers).status_code == 403
    assert api.post("/documents", files={"file": ("a.txt", b"Words.")}, headers=headers).status_code == 403


def test_a_link_from_another_site_opens_the_ui(server):
    page = httpx.get(server.url, headers={"Sec-Fetch-Site": "cross-site"}, trust_env=False)
    assert (page.status_code, "default-src 'none'" in page.headers["content-security-policy"]) == (200, True)
