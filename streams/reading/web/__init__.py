"""Web pages, with the styles that they hold themselves. Nothing that a page links to is fetched."""
