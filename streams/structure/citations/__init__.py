"""One grammar of citations: for the references in a text, for what people type, and for the names of laws."""
