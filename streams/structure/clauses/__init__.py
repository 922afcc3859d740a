"""Finds which numbers of a text are its clauses, and the headings above them. `sections` is its one caller."""
