"""Our own formats, extractors, vector stores and embedding models, declared as a plug-in declares its own."""

from streams.flows import RULES
from streams.plugins import INTERFACE, Kind, Plugin

_OFFICE = "application/vnd.openxmlformats-officedocument"
_READERS = "streams.reading.office"
_CONVERTED = "streams.reading.conversion.old_formats"
_MODES = "streams.extraction.modes"

PDF = Kind("application/pdf", "pdf", (".pdf",), signatures=(b"%PDF-",))
HTML = Kind("text/html", "text", (".html", ".htm", ".xhtml"), "streams.reading.web.page:read")
MAIL = Kind("message/rfc822", "text", (".eml", ".mht", ".mhtml"), "streams.reading.mail:read")
DOCX = Kind(
    f"{_OFFICE}.wordprocessingml.document", "office", (".docx",), f"{_READERS}.word.document:read", is_printed=True
)
DOC = Kind("application/msword", "office", (".doc",), f"{_CONVERTED}:read_doc", is_printed=True)
RTF = Kind("application/rtf", "office", (".rtf",), f"{_CONVERTED}:read_rtf", (b"{\\rtf",), is_printed=True)
ODT = Kind(
    "application/vnd.oasis.opendocument.text",
    "office",
    (".odt",),
    f"{_READERS}.opendocument.document:read",
    is_printed=True,
)
KINDS = {
    kind.mime: kind
    for kind in (
        PDF,
        Kind("image/png", "image", (".png",), signatures=(b"\x89PNG\r\n\x1a\n",)),
        Kind("image/jpeg", "image", (".jpg", ".jpeg"), signatures=(b"\xff\xd8\xff",)),
        Kind("image/tiff", "image", (".tif", ".tiff"), signatures=(b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")),
        Kind("text/plain", "text", (".txt", ".text", ""), "streams.reading.plain:read"),
        Kind("text/markdown", "text", (".md", ".markdown"), "streams.reading.markdown:read"),
        HTML,
        Kind("text/csv", "text", (".csv", ".tsv"), "streams.reading.delimited:read"),
        *(MAIL, DOCX, DOC, RTF, ODT),
        Kind(f"{_OFFICE}.presentationml.presentation", "office", (".pptx",), f"{_READERS}.slides:read"),
        Kind(f"{_OFFICE}.spreadsheetml.sheet", "office", (".xlsx",), f"{_READERS}.sheets.workbook:read"),
    )
}


BUILT_IN = Plugin(
    interface=INTERFACE,
    formats=[*KINDS.values()],
    extractors={
        **dict.fromkeys(("definitions", "relationships"), f"{_MODES}.statements:extract"),
        **{name: f"{_MODES}.{name}:extract" for name in ("ontology", "agent", "rows", "duties")},
        RULES: "streams.extraction.rules:extract",
    },
    vector_stores={
        "sqlite": "streams.stores.backends:embedded_vectors",
        **dict.fromkeys(("qdrant", "milvus", "pinecone"), "streams.stores.backends:remote_vectors"),
    },
    embedding_models={
        "local": "streams.models.embeddings:local_model",
        "served": "streams.models.served_embeddings:ServedModel",
    },
)
