"""Qdrant's own engine behind the stub of its HTTP API. It keeps the points and indexes, and filters and scores them."""

import uuid

import qdrant_edge as edge

from tests.stores.stubs.http import require
from tests.stores.stubs.qdrant import QdrantStub


def _condition(given):
    match = given["match"]
    return edge.FieldCondition(
        given["key"], edge.MatchAny(match["any"]) if "any" in match else edge.MatchValue(**match)
    )


def _filter(given):
    if given is None:
        return None
    return edge.Filter(**{clause: [*map(_condition, each)] for clause, each in given.items() if each})


def _vector(given):
    return edge.SparseVector(**given) if isinstance(given, dict) else given


def _point(found):
    score = {"score": found.score, "version": found.version} if isinstance(found, edge.ScoredPoint) else {}
    return {"id": str(found.id), "payload": found.payload, "vector": found.vector or None, **score}


class QdrantEngine(QdrantStub):
    """The local mode is left with the collections' names and metadata."""

    def __init__(self, folder):
        super().__init__()
        self._folder, self._shards = folder, {}

    def __exit__(self, *_):
        super().__exit__()
        for shard in self._shards.values():
            shard.close()

    def _shard(self, name):
        return self._shards[self._known(name)]

    def _update(self, name, operation):
        shard = self._shard(name)
        try:
            shard.update(operation)
        except Exception as error:  # The engine raises nothing narrower.
            require(False, f"Wrong input: {error}")
        return self._written()

    def create(self, body, name):
        created = super().create(body, name)
        dense = {
            key: edge.EdgeVectorParams(each["size"], getattr(edge.Distance, each["distance"]))
            for key, each in body["vectors"].items()
        }
        sparse = {
            key: edge.EdgeSparseVectorParams(modifier=getattr(edge.Modifier, each["modifier"].title()))
            for key, each in body["sparse_vectors"].items()
        }
        (folder := self._folder / uuid.uuid4().hex).mkdir(parents=True)
        self._shards[name] = edge.EdgeShard.create(str(folder), edge.EdgeConfig(dense, sparse))
        return created

    def drop(self, body, name):
        self._shards.pop(name).close()
        return super().drop(body, name)

    def index(self, body, name):
        kind = getattr(edge.PayloadSchemaType, body["field_schema"].title())
        return self._update(name, edge.UpdateOperation.create_field_index(body["field_name"], kind))

    def upsert(self, body, name):
        points = [
            edge.Point(each["id"], {key: _vector(value) for key, value in each["vector"].items()}, each["payload"])
            for each in body["points"]
        ]
        return self._update(name, edge.UpdateOperation.upsert_points(points))

    def delete(self, body, name):
        return self._update(name, edge.UpdateOperation.delete_points_by_filter(_filter(body["filter"])))

    def search(self, body, name):
        idf = body.get("params", {}).get("idf")
        request = edge.QueryRequest(
            body["limit"],
            query=edge.Query.Nearest(_vector(body["query"]["nearest"]), body["using"]),
            with_vector=body["with_vector"],
            with_payload=body["with_payload"],
            filter=_filter(body.get("filter")),
            params=idf and edge.SearchParams(idf=edge.IdfParams(_filter(idf["corpus"]))),
        )
        return {"points": [*map(_point, self._shard(name).query(request))]}

    def count(self, body, name):
        return {"count": self._shard(name).count(edge.CountRequest(body["exact"], _filter(body.get("filter"))))}

    def scroll(self, body, name):
        wanted = (_filter(body.get("filter")), body["with_payload"], body["with_vector"])
        points, offset = self._shard(name).scroll(edge.ScrollRequest(body.get("offset"), body["limit"], *wanted))
        return {"points": [*map(_point, points)], "next_page_offset": offset and str(offset)}
