"""Qdrant's HTTP API in front of the client's local mode, so that requests, replies and errors go over the wire.

As in Qdrant Cloud's strict mode, a filter on a field without an index is refused.
"""

from qdrant_client import QdrantClient, models

from tests.stores.stubs.http import Stub, require


class QdrantStub(Stub):
    request_bytes = 32 * 2**20
    routes = {  # noqa: RUF012
        r"GET /collections/(\w+)/exists": "exists",
        r"GET /collections/(\w+)": "describe",
        r"PUT /collections/(\w+)": "create",
        r"DELETE /collections/(\w+)": "drop",
        r"PATCH /collections/(\w+)": "update",
        r"PUT /collections/(\w+)/index": "index",
        r"PUT /collections/(\w+)/points": "upsert",
        r"POST /collections/(\w+)/points/query": "search",
        r"POST /collections/(\w+)/points/delete": "delete",
        r"POST /collections/(\w+)/points/count": "count",
        r"POST /collections/(\w+)/points/scroll": "scroll",
    }

    def __init__(self):
        self.local = QdrantClient(":memory:")
        self.indexed = set()
        self.overloaded = False
        self.replica_down = False

    def reply(self, result):
        return 200, {"status": "ok", "result": result if isinstance(result, bool | dict) else result.model_dump()}, {}

    def refusal(self, refusal):
        return {"status": {"error": refusal.message}}

    def _known(self, name):
        require(self.local.collection_exists(name), f"Not found: Collection `{name}` doesn't exist!", 404)
        return name

    def _checked(self, name, wanted):
        for condition in [*(wanted.must or []), *(wanted.must_not or [])] if wanted else []:
            require((name, condition.key) in self.indexed, f'Index required but not found for "{condition.key}"')
        return wanted

    def _written(self):
        waited = self.query.get("wait") == "true"
        return {
            "operation_id": 0,
            "status": "wait_timeout" if self.overloaded else "completed" if waited else "acknowledged",
        }

    def exists(self, _, name):
        return {"exists": self.local.collection_exists(name)}

    def describe(self, _, name):
        return self.local.get_collection(self._known(name))

    def create(self, body, name):
        require(not self.local.collection_exists(name), f"Wrong input: Collection `{name}` already exists!", 409)
        request = models.CreateCollection(**body)
        return self.local.create_collection(name, request.vectors, sparse_vectors_config=request.sparse_vectors)

    def drop(self, _, name):
        self.indexed = {each for each in self.indexed if each[0] != name}
        return self.local.delete_collection(name)

    def update(self, body, name):
        return self.local.update_collection(self._known(name), metadata=models.UpdateCollection(**body).metadata)

    def index(self, body, name):
        self.indexed.add((self._known(name), models.CreateFieldIndex(**body).field_name))
        return self._written()

    def upsert(self, body, name):
        try:
            self.local.upsert(self._known(name), models.PointsList(**body).points)
        except ValueError as error:
            require(False, f"Wrong input: {error}")
        return self._written()

    def search(self, body, name):
        needs_all = self.query.get("consistency") in ("majority", "all")
        require(not (needs_all and self.replica_down), "The replica set does not have enough active replicas", 500)
        request = models.QueryRequest(**body)
        return self.local.query_points(
            self._known(name),
            request.query,
            request.using,
            query_filter=self._checked(name, request.filter),
            limit=request.limit,
            with_payload=request.with_payload,
            with_vectors=request.with_vector,
        )

    def delete(self, body, name):
        self.local.delete(self._known(name), self._checked(name, models.FilterSelector(**body).filter))
        return self._written()

    def count(self, body, name):
        return self.local.count(self._known(name), self._checked(name, models.CountRequest(**body).filter))

    def scroll(self, body, name):
        request = models.ScrollRequest(**body)
        wanted = self._checked(self._known(name), request.filter)
        points, offset = self.local.scroll(name, wanted, request.limit, None, request.offset, True, request.with_vector)
        return models.ScrollResult(points=points, next_page_offset=offset)
