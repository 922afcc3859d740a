"""The API, one file a subject. Each route is a thin call into the public API."""

from pagetrail.web.routes import collections, content, documents, flows, graph, operations, rows, searching

ROUTERS = [each.router for each in (collections, documents, content, searching, graph, rows, flows, operations)]
