"""What the vector store holds for a chunk, an entity and a row. The payload gives all of it but the vector."""

from collections.abc import Sequence
from pathlib import PurePosixPath

import msgspec

from streams.records import EntityContext, Metadata, Passage
from streams.stores.vectors import Kind, Point
from streams.text.keywords import keywords


class RowText(msgspec.Struct):
    row_key: str
    field: str
    content: str


def passage_terms(passage: Passage) -> list[str]:
    """Those of its words, and once each those that say where it stands."""
    context = [*passage.heading_path, passage.table_header or "", passage.lead_in or "", passage.clause_id or ""]
    if passage.title != PurePosixPath(passage.doc_name).stem:
        context.append(passage.title)
    terms = keywords(passage.content)
    return terms + sorted(set(keywords("; ".join(context))).difference(terms))


def point(of: Metadata, point_id: str, about: Passage | EntityContext | RowText, vector: Sequence[float]) -> Point:
    """The id of a row's point ends in the name of its schema, after two numbers."""
    match about:
        case Passage():
            terms, tag = passage_terms(about), about.clause_id
        case EntityContext():
            terms, tag = keywords(about.context), None
        case RowText():
            terms, tag = keywords(about.content), point_id.split(" ", 2)[2]
    return Point(point_id, of.run_id, of.id, vector, terms, msgspec.json.encode(about).decode(), tag)


def restored_point(of: Metadata, kind: Kind, point_id: str, payload: str, vector: Sequence[float]) -> Point:
    about = msgspec.json.decode(payload, type={"chunks": Passage, "entities": EntityContext, "rows": RowText}[kind])
    return point(of, point_id, about, vector)
