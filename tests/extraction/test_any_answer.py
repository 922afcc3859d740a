"""Whatever a model writes, each mode keeps only records that can be sent on and that quote the chunk."""

import asyncio
import json

from hypothesis import given
from hypothesis import strategies as st

from streams import codec
from streams.extraction import findings, terms
from streams.extraction.answers import Parsed
from streams.extraction.chunk_extraction import ChunkExtraction
from streams.extraction.modes import ontology, rows, statements
from streams.extraction.task import Task
from streams.flows import Processors, read_flow, shipped_flows
from streams.flows.modes import TaughtMode
from streams.models.chat import Reply
from streams.records import Chunk, Metadata, Passage, Rows, Triples
from streams.stores.rows import row_key, typed

TEXT = "The keeper must report a leak in 3 days. 保管人应当报告。"
METADATA = Metadata("doc", "ann", "laws", "run")
IDS = {"chunk_id": "doc/c1", "doc_id": "doc", "doc_name": "doc", "title": "", "run_id": "run", "chunk_index": 0}
CHUNK = Chunk(
    metadata=METADATA, document_id="doc", passage=Passage(content=TEXT, start_pos=0, end_pos=len(TEXT), **IDS)
)
ONTOLOGY = read_flow(shipped_flows()["pdf-ontology"]).processors.ontology
TABLE = read_flow(shipped_flows()["text-rows"]).processors.rows

junk = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(exclude_categories=())),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=3,
)


def mostly(*likely):
    return st.integers(0, 9).flatmap(lambda roll: st.sampled_from(likely) if roll < 8 else junk)


name, amount = mostly("keeper", "保管人", "3", "leak", "a" * 400), mostly(3, "1e99", "-1", "三", None)
record = st.fixed_dictionaries(
    {
        "quote": mostly(TEXT, "keeper … leak", "3", "保管人"),
        "subject": name,
        "predicate": name,
        "property": mostly("must", "is a", "highest fine", "deadline in days", "in force from"),
        "object": name,
        "values": st.fixed_dictionaries(
            {"party": name, "action": name, "kind": mostly("duty"), "deadline_days": amount, "fine": amount}
        ),
    },
    optional={"entity": name, "definition": name, "subject_class": mostly("Person"), "object_class": mostly("Action")},
)


class Answering:
    def __init__(self, text):
        self._reply = Reply(text)

    async def records(self, question, text):
        return question.read(self._reply) or Parsed([], True)


async def extract(asker, extraction):
    modes = Processors(definitions=TaughtMode(), relationships=TaughtMode(), ontology=ONTOLOGY, rows=TABLE)
    task = Task(extraction=extraction, processors=modes, glossary=None, model=asker, tools=None, tree=None)
    for mode in (statements, ontology, rows):
        await mode.extract(task)
    return task.tables[TABLE.schemas[0].name]


@given(st.lists(record, min_size=1, max_size=2), st.integers(0, 20))
def test_any_records_are_kept_with_a_true_quote_or_rejected(records, cut):
    text, extraction, schema = json.dumps(records), ChunkExtraction(CHUNK, terms.entity), TABLE.schemas[0].record
    table = asyncio.run(extract(Answering(text[: len(text) - cut]), extraction))
    facts = findings.facts(CHUNK, extraction.findings)
    for sent in (
        Triples(metadata=METADATA, chunk_index=0, triples=facts),
        Rows(metadata=METADATA, chunk_index=0, row_schema=schema, rows=table),
    ):
        assert codec.decode(codec.encode(sent)) == sent
    for evidence in [*[each for fact in facts for each in fact.evidence], *[row.evidence for row in table]]:
        assert evidence.quote and evidence.quote == TEXT[evidence.start_pos : evidence.end_pos]
    for row in table:
        assert row_key(schema, row.values)
        assert all(typed(field, row.values[field.name]) != "" for field in schema.fields if field.name in row.values)
    assert all((each.reason + each.item).encode() for each in extraction.rejections)
