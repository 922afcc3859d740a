"""The API, one file a subject. Each route is a thin call into the public API."""

from pagetrail.web.routes import (
    collections,
    content,
    documents,
    flows,
    graph,
    operations,
    provisions,
    rows,
    searching,
    versions,
)

ROUTERS = [
    each.router
    for each in (collections, documents, content, provisions, versions, searching, graph, rows, flows, operations)
]
