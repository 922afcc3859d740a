"""Versions of a text: what became of each clause, and which words changed. `pairs.compare` is the way in."""
