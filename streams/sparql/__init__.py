"""SPARQL 1.1 queries on a copy of a collection's graph."""
