"""The provision tree: clauses, their paragraphs and points, recitals and annexes."""
