"""LibreOffice: it turns old word-processor formats into ones that are read here, and prints pages for all of them."""
