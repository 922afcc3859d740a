from contextlib import nullcontext

import pytest

from streams.extraction import naming
from streams.extraction.chunk_extraction import ChunkExtraction, Rejected
from streams.extraction.modes import ontology, rows, statements
from streams.flows.ontology import parse_ontology
from streams.records import RowField, RowSchema
from tests.support.rules import chunked

NOTIFY = "The keeper shall notify the Records Office within 72 hours"
FINE = "A reader who is late pays a fine of EUR 1.5 million from 3 May 2030"
SELL = "The keeper shall not, without leave, sell maps, and shall keep deeds"
FOUNDED = "It employs two hundred clerks in Oslo"
CHINESE = "保管人不得出售档案，应当在十五日内报告主管部门"
TEXT = f"{NOTIFY}. {FINE}. {SELL}. Acme Ltd is old. {FOUNDED}. Lima has 9 vaults. {CHINESE}。"
ONTOLOGY = """
@prefix : <urn:firms:> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:Bank a owl:Class . :Shop a owl:Class . :银行 a owl:Class .
:isListed a owl:DatatypeProperty; rdfs:range <http://www.w3.org/2001/XMLSchema#boolean> .
"""


@pytest.fixture
def extraction():
    [chunk], glossary = chunked(TEXT)
    return ChunkExtraction(chunk, lambda name: naming.entity(name, chunk.passage, glossary))


def claim(extraction, *fact):
    statements.accept(extraction, statements.KEYS, dict(zip(statements.KEYS["relationships"], fact, strict=True)))


@pytest.mark.parametrize(
    "fact",
    [
        ("keeper", "must notify within", "72 hours", NOTIFY),
        ("keeper", "must notify", "Records Office", NOTIFY),
        ("reader", "pays", "€1,500,000", FINE),
        ("fine", "applies from", "2030-05-03", FINE),
        ("keeper", "must not sell", "maps", SELL),
        ("keeper", "must keep", "deeds", SELL),
        ("Acme Ltd", "employs", "200", FOUNDED),
        ("保管人", "应当报告", "15日内", CHINESE),
        ("保管人", "不得出售", "档案", CHINESE),
    ],
)
def test_what_the_quote_bears_is_kept(extraction, fact):
    claim(extraction, *fact)
    assert len(extraction.findings) == 1


@pytest.mark.parametrize(
    ("fact", "reason"),
    [
        (("keeper", "must notify within", "72 days", NOTIFY), "72 in days"),
        (("keeper", "must notify within 24 hours", "Records Office", NOTIFY), "number 24"),
        (("keeper", "pays a fine of", "0", NOTIFY), "number 0"),
        (("keeper", "has vaults", "9", NOTIFY), "number 9"),
        (("reader", "pays", "$1.5 million", FINE), "in dollars"),
        (("fine", "applies from", "2030-03-05", FINE), "date"),
        (("keeper", "must notify", "Patent Office", NOTIFY), "Patent"),
        (("keeper", "must notify", "Lima", NOTIFY), "Lima"),
        (("reader", "must notify", "Records Office", NOTIFY), "reader"),
        (("keeper", "may sell", "maps", SELL), "denies"),
        (("keeper", "must not keep", "deeds", SELL), "affirms"),
        (("keeper", "never notifies", "Records Office", NOTIFY), "denies|negation"),
        (("the Keeper", "notifies", "keeper", NOTIFY), "itself"),
        (("保管人", "应当报告", "十五个月内", CHINESE), "15 in months"),
        (("保管人", "可以出售", "档案", CHINESE), "denies"),
        (("保管人", "应当报告", "公安机关", CHINESE), "公安机关"),
    ],
)
def test_what_a_true_quote_does_not_bear_is_rejected(extraction, fact, reason):
    with pytest.raises(Rejected, match=reason):
        claim(extraction, *fact)


def test_a_quote_grows_to_the_sentence_that_has_its_number(extraction):
    claim(extraction, "keeper", "notifies within", "72 hours", "The keeper shall notify")
    [found] = extraction.findings
    assert TEXT[found.start : found.end] == f"{NOTIFY}."


def test_a_definition_is_checked_too(extraction):
    record = {"entity": "fine", "definition": "what a late reader pays: EUR 2 million", "quote": FINE}
    with pytest.raises(Rejected, match="number"):
        statements.accept(extraction, statements.KEYS, record)


@pytest.mark.parametrize(
    ("values", "reason"),
    [
        ({"party": "keeper", "fine": "0"}, "number 0"),
        ({"party": "keeper", "deadline_days": "72"}, "72 in days"),
        ({"party": "keeper", "period": "72", "unit": "days"}, "72 in days"),
        ({"party": "Apex keeper"}, "Apex"),
        ({"party": "keeper", "period": "72", "unit": "hours"}, None),
    ],
)
def test_the_values_of_a_row_are_checked(extraction, values, reason):
    numbers = [RowField(name, "integer") for name in ("fine", "deadline_days", "period")]
    schema = RowSchema("duties", "", [RowField("party"), RowField("unit", enum_values=["hours", "days"]), *numbers])
    item = {"values": values, "quote": NOTIFY}
    if reason:
        with pytest.raises(Rejected, match=reason):
            rows.checked(schema, extraction, item)
    else:
        assert rows.checked(schema, extraction, item).values == values


@pytest.mark.parametrize(
    ("text", "name", "holds", "is_kept"),
    [
        ("Acme is not a bank.", "Bank", True, False),
        ("Acme is not a bank but a shop.", "Shop", True, True),
        ("安泰不是银行。", "银行", True, False),
        ("Acme is not listed.", "isListed", True, False),
        ("Acme is not listed.", "isListed", False, True),
        ("Acme is publicly listed.", "isListed", False, False),
        ("Acme is unlisted.", "isListed", False, True),
    ],
)
def test_a_class_or_a_boolean_that_its_sentence_refutes_is_rejected(text, name, holds, is_kept):
    [chunk], glossary = chunked(text)
    extraction = ChunkExtraction(chunk, lambda name: naming.entity(name, chunk.passage, glossary))
    known = parse_ontology(ONTOLOGY)
    stated = {"property": name, "object": str(holds)} if name == "isListed" else {"property": "is a", "object": name}
    item = {"subject": text[: 4 if text.isascii() else 2], "quote": text, **stated}
    schema = RowSchema("firms", "", [RowField(name, "boolean", "", False, False, [], False)])
    row = {"values": {name: holds}, "quote": text}
    for accept in (lambda: ontology._accept(known, extraction, item), lambda: rows.checked(schema, extraction, row)):
        with nullcontext() if is_kept else pytest.raises(Rejected, match="what the record"):
            accept()
