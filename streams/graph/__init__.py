"""Reads and exports the knowledge graph."""
