"""The API, one file a subject. Each route is a thin call into the public API."""

from pagetrail.web.routes import (
    collections,
    content,
    documents,
    duties,
    flows,
    graph,
    operations,
    provisions,
    rows,
    searching,
    sparql,
    versions,
)

_IN_ORDER = (
    collections,
    documents,
    content,
    provisions,
    versions,
    duties,
    searching,
    graph,
    sparql,
    rows,
    flows,
    operations,
)
ROUTERS = [each.router for each in _IN_ORDER]
