"""How a text is built: clause numbers, clauses, headings and chunks. Pure code."""
