"""Plain text: scripts, numerals, keywords, and spans with their boxes. Pure code."""
