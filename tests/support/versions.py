"""Versions of made-up laws."""

from streams.flows import Chunker
from streams.structure.analysis import analyse
from streams.structure.comparison.pairs import Version, compare
from streams.text.body import Body

SCOPE = "Scope\nThis Regulation applies to every ferry operator that carries passengers between two harbours."
TICKETS = "Tickets\nA ferry operator shall issue a ticket that shows the fare, the route and the hour of departure."
REFUNDS = "Refunds\nA passenger whose crossing is cancelled may claim the whole fare back within 30 days."
LUGGAGE = "Luggage\nLost luggage shall be kept in a dry store for six months, and then be sold at a public auction."
ANIMALS = "Animals\nDogs travel free of charge on the open deck, provided that their keeper holds them on a lead."
FINES = "Fines\nWhoever infringes the rules on safety at sea is liable to a fine of up to 5000 euros."


def law(*articles):
    return "Ferry Regulation\n\n" + "\n\n".join(f"Article {n}\n{text}" for n, text in enumerate(articles, 1)) + "\n"


def version(text):
    return Version(text, analyse(Body(text), Chunker()).provisions)


def changes(old, new, kind="clause"):
    """(old pinpoint, new pinpoint, change, [(removed, added)]) of each pair."""
    return [
        (
            pair.old and pair.old.pinpoint,
            pair.new and pair.new.pinpoint,
            pair.change,
            [(old[edit.old_start : edit.old_end], new[edit.new_start : edit.new_end]) for edit in pair.edits],
        )
        for pair in compare(version(old), version(new))
        if pair.kind == kind
    ]


APPEALS = "Appeals\nAn appeal against a penalty under Article {} lies to the harbour court, whose ruling is final."
FIRST = law(SCOPE, REFUNDS, LUGGAGE, FINES, APPEALS.format(4))
SECOND = law(SCOPE, TICKETS, REFUNDS, LUGGAGE, FINES.replace("5000", "9000"), APPEALS.format(5))
THIRD = law(SCOPE, TICKETS, REFUNDS, FINES.replace("5000", "9000"), APPEALS.format(4))


async def add(collection, doc_id, text, effective=None, **details):
    """As a version of the work `ferries`, if it has a date."""
    details = {"work": "ferries" if effective else None, "effective": effective, **details}
    return await collection.add(text.encode(), name=f"{doc_id}.txt", id=doc_id, **{"flow": "search-only", **details})
