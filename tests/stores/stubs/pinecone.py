"""Pinecone's index and documents API, written from its reference: its limits, and its delay in indexing a write."""

import json
import math
import re
from collections import Counter
from itertools import islice

from tests.stores.stubs.http import Stub, require

DOCUMENTS = r"POST /data/([\w-]+)/namespaces/([\w-]+)/documents"
CODES = {400: "INVALID_ARGUMENT", 401: "UNAUTHENTICATED", 404: "NOT_FOUND", 409: "ALREADY_EXISTS"}


def size(value):
    return len(json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode())


def passes(document, wanted):
    ((key, test),) = wanted.items()
    if key == "$and":
        return all(passes(document, each) for each in test)
    ((operator, value),) = test.items()
    require(operator in ("$eq", "$in", "$nin"), f"The stub does not know {operator}.")
    return document.get(key) == value if operator == "$eq" else (document.get(key) in value) == (operator == "$in")


def cosines(documents, clause):
    query, field = clause["values"], clause["field"]
    return {
        key: sum(a * b for a, b in zip(query, each[field], strict=True)) / math.hypot(*query) / math.hypot(*each[field])
        for key, each in documents.items()
    }


def bm25(documents, clause):
    parsed = re.fullmatch(r"(\w+):\((\w+\^\d+(?: OR \w+\^\d+)*)\)", clause["query"])
    require(parsed, "The query string does not parse.")
    texts = {key: Counter(re.findall(r"\w+", each.get(parsed[1], "").lower())) for key, each in documents.items()}
    average = sum(text.total() for text in texts.values()) / max(len(texts), 1)
    scores = Counter()
    for word, boost in re.findall(r"(\w+)\^(\d+)", parsed[2]):
        having = {key: text for key, text in texts.items() if word in text}
        rarity = math.log(1 + (len(texts) - len(having) + 0.5) / (len(having) + 0.5))
        for key, text in having.items():
            damping = 1.2 * (0.25 + 0.75 * text.total() / average)
            scores[key] += int(boost) * rarity * text[word] * 2.2 / (text[word] + damping)
    return scores


class Namespace:
    """Searches see the writes only from the second one after them."""

    def __init__(self):
        self.written, self.searchable = {}, None
        self.position = self.indexed = self.delay = 0

    def accept(self, reply):
        self.position, self.delay = self.position + 1, 1
        return 202, reply, {"x-pinecone-request-lsn": self.position}

    def catch_up(self):
        if self.delay:
            self.delay -= 1
        else:
            self.searchable, self.indexed = dict(self.written), self.position


class PineconeStub(Stub):
    request_bytes = 2_000_000
    routes = {  # noqa: RUF012
        "POST /indexes": "create",
        r"GET /indexes/([\w-]+)": "describe",
        r"PATCH /indexes/([\w-]+)": "configure",
        **{f"{DOCUMENTS}/{name}": name for name in ("upsert", "search", "fetch", "delete")},
    }

    def __init__(self):
        self.indexes, self.namespaces = {}, {}

    def reply(self, result):
        return result if isinstance(result, tuple) else (200, result, {})

    def refusal(self, refusal):
        return {
            "status": refusal.status,
            "error": {"code": CODES.get(refusal.status, "UNKNOWN"), "message": refusal.message},
        }

    def _index(self, name):
        require(name in self.indexes, f"Resource {name} not found.", 404)
        return self.indexes[name]

    def _namespace(self, index, name):
        require((self._index(index)["name"], name) in self.namespaces, "Namespace not found.", 404)
        return self.namespaces[index, name]

    def create(self, body):
        name = body["name"]
        require(re.fullmatch(r"[a-z0-9]([a-z0-9-]{0,43}[a-z0-9])?", name), "The name is not valid.")
        require(body["deployment"]["cloud"] in ("aws", "gcp", "azure"), "There is no such cloud.")
        require(name not in self.indexes, "Resource already exists.", 409)
        status = {"ready": False, "state": "Initializing"}
        self.indexes[name] = {
            **body,
            "host": f"{self.url}/data/{name}",
            "status": status,
            "deletion_protection": "disabled",
        }
        return 201, self.indexes[name], {}

    def describe(self, _, name):
        index = self._index(name)
        self.indexes[name] = {**index, "status": {"ready": True, "state": "Ready"}}
        return index

    def configure(self, body, name):
        require(all(isinstance(value, str) for value in body["tags"].values()), "A tag must be a string.")
        self._index(name).setdefault("tags", {}).update(body["tags"])
        return self.indexes[name]

    def _check(self, document, fields):
        require(document["_id"].isascii() and 0 < len(document["_id"]) <= 512, "The id is not valid.")
        metadata = {key: value for key, value in document.items() if key not in (*fields, "_id")}
        require(None not in metadata.values(), "Metadata cannot be null.")
        require(size(metadata) <= 40_000, "Metadata is over 40 KB.")
        for name, field in fields.items():
            if field["type"] == "dense_vector":
                require(len(document[name]) == field["dimension"] and any(document[name]), "The vector is not valid.")
            else:
                text = document.get(name, "")
                require(size(text) <= 100_000 and len(text.split()) <= 10_000, "A text field is too long.")

    def upsert(self, body, index, name):
        require(self._index(index)["status"]["ready"], "The index is not ready.", 503)
        documents = {document["_id"]: document for document in body["documents"]}
        require(0 < len(documents) == len(body["documents"]) <= 1000, "Give 1 to 1,000 distinct documents.")
        for document in documents.values():
            self._check(document, self.indexes[index]["schema"]["fields"])
        namespace = self.namespaces.setdefault((index, name), Namespace())
        namespace.written |= documents
        return namespace.accept({"upserted_count": len(documents)})

    def _shown(self, document, body):
        return {key: value for key, value in document.items() if key in ("_id", *body.get("include_fields", []))}

    def search(self, body, index, name):
        namespace = self._namespace(index, name)
        namespace.catch_up()
        require(namespace.searchable is not None, "Namespace not found.", 404)
        require(1 <= body["top_k"] <= 10_000, "top_k is out of range.")
        documents, (clause,) = namespace.searchable, body["score_by"]
        scores = {"dense_vector": cosines, "query_string": bm25}[clause["type"]](documents, clause)
        keys = [key for key in scores if "filter" not in body or passes(documents[key], body["filter"])]
        best = sorted(keys, key=scores.get, reverse=True)[: body["top_k"]]
        matches = [{**self._shown(documents[key], body), "_score": scores[key]} for key in best]
        require(size(matches) <= 4_000_000, "The result is over 4 MB.")
        reply = {"matches": matches, "namespace": name, "usage": {"read_units": 1}}
        return 200, reply, {"x-pinecone-max-indexed-lsn": namespace.indexed}

    def fetch(self, body, index, name):
        require(("ids" in body) != ("filter" in body), "Give either ids or a filter.")
        written, reply = self._namespace(index, name).written, {"namespace": name, "usage": {"read_units": 1}}
        if "ids" in body:
            require(len(keys := body["ids"]) <= 1000, "Give at most 1,000 ids.")
        else:
            require(1 <= (limit := body.get("limit", 100)) <= 10_000, "limit is out of range.")
            after = body.get("pagination_token", "")
            later = (key for key in sorted(written) if key > after and passes(written[key], body["filter"]))
            if len(keys := [*islice(later, limit)]) == limit:
                reply["pagination"] = {"next": keys[-1]}
        found = {key: self._shown(written[key], body) for key in keys if key in written}
        require(size(found) <= 4_000_000, "The result is over 4 MB.")
        return {**reply, "documents": found}

    def delete(self, body, index, name):
        namespace = self._namespace(index, name)
        doomed = [key for key, document in namespace.written.items() if passes(document, body["filter"])]
        for key in doomed:
            del namespace.written[key]
        return namespace.accept({"matched_records": len(doomed)})
