from pagetrail.plugins import Format, Plugin

PLUGIN = Plugin(
    interface=1,
    formats=[Format("application/x-articles+json", "text", (".articles",), "pagetrail_example.articles:read")],
    extractors={"amounts": "pagetrail_example.amounts:find"},
    vector_stores={"files": "pagetrail_example.files:FileVectors"},
    embedding_models={"trigrams-1": "pagetrail_example.trigrams:Trigrams"},
)
