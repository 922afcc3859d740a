"""Chunks, provisions, references and duties as files for data frames and databases."""
