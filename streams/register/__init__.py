"""The register of duties: what runs found, joined with what people have said of it."""
