"""Finds chunks and rows by keywords and meaning."""
