"""Definitions and relationships: either alone, or both in one call."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial

from streams.extraction import terms, values
from streams.extraction.answers import Item
from streams.extraction.asking import Question
from streams.extraction.chunk_extraction import ChunkExtraction, Rejected, required
from streams.extraction.examples import examples_for
from streams.extraction.findings import Finding
from streams.extraction.modes import GROUND_RULES, answer_as, prompt
from streams.extraction.task import Task
from streams.flows.modes import TaughtMode
from streams.models.chat import TEXT, object_of
from streams.records import Term

KEYS = {"definitions": ("entity", "definition", "quote"), "relationships": ("subject", "predicate", "object", "quote")}
INSTRUCTIONS = {
    "definitions": "List the terms and named things that the text defines or explains, each with its definition.",
    "relationships": (
        "List the relationships that the text states. The subject and the object are short names of things, never "
        "pronouns. The predicate is a short verb phrase, and keeps any 'not', 'may' or 'must'."
    ),
}

_EXAMPLE = "A ferry is a boat that carries cars. Lund Ltd must insure each ferry."
_EXAMPLE_RECORDS = {
    "definitions": ("ferry", "a boat that carries cars", "A ferry is a boat that carries cars"),
    "relationships": ("Lund Ltd", "must insure", "ferry", "Lund Ltd must insure each ferry"),
}

_LONGEST_ENTITY = 80
"""A longer object is a phrase, not the name of something."""


def question(instructions: str, lists: Collection[str], *more: str) -> Question:
    schemas = {name: object_of(dict.fromkeys(KEYS[name], TEXT)) for name in lists}
    return Question(prompt(instructions, *more, answer_as({name: KEYS[name] for name in lists})), schemas)


async def extract(task: Task) -> None:
    extraction = task.extraction
    modes: dict[str, TaughtMode] = {name: mode for name in KEYS if (mode := getattr(task.processors, name))}
    instructions = [mode.prompt or INSTRUCTIONS[name] for name, mode in modes.items()]
    if not all(mode.prompt for mode in modes.values()):
        instructions.append(GROUND_RULES)
    asked = question("\n".join(dict.fromkeys(instructions)), modes)
    examples: dict[str, dict[str, Sequence[Item]]] = {}
    for name, mode in modes.items():
        for example in examples_for(extraction.text, mode):
            examples.setdefault(example.text, dict.fromkeys(modes, ()))[name] = example.records
    if not any(mode.prompt or mode.examples for mode in modes.values()):
        examples[_EXAMPLE] = {name: [dict(zip(KEYS[name], _EXAMPLE_RECORDS[name], strict=True))] for name in modes}
    asked = replace(asked, examples=[*examples.items()])
    parsed = await task.asker.records(asked, extraction.text)
    extraction.sift(" and ".join(modes), parsed, partial(accept, extraction, modes), asked.example_records)


def accept(extraction: ChunkExtraction, lists: Collection[str], item: Item) -> None:
    kind = "definitions" if item.keys() & {"entity", "definition"} else "relationships"
    if kind not in lists:
        raise Rejected(f"The flow does not ask for {kind}.")
    extraction.findings.append(
        _definition(extraction, item) if kind == "definitions" else _relationship(extraction, item)
    )


def _definition(extraction: ChunkExtraction, item: Item) -> Finding:
    name, meaning = required(item, "entity"), required(item, "definition", longest=None)
    span = extraction.proof(item, name)
    extraction.check_named(span, [name], meaning)
    extraction.check_worded(meaning)
    extraction.check_proper_nouns(name, is_name=True)
    extraction.check_proper_nouns(meaning)
    span = extraction.borne(span, [meaning])
    extraction.check_negation(span, meaning)
    return Finding(extraction.entity(name), terms.DEFINITION, terms.literal(meaning), *span)


def _relationship(extraction: ChunkExtraction, item: Item) -> Finding:
    subject, predicate, value = required(item, "subject"), required(item, "predicate"), required(item, "object", None)
    span = extraction.check_fact(extraction.proof(item, subject, value), subject, predicate, value)
    return Finding(extraction.entity(subject), terms.predicate(predicate), thing_or_value(extraction, value), *span)


def thing_or_value(extraction: ChunkExtraction, text: str) -> Term:
    """Numbers, dates and long phrases are literals, as written: two facts that share one share no entity."""
    is_value = len(text) > _LONGEST_ENTITY or values.as_number_or_date(text)
    return terms.literal(text) if is_value else extraction.entity(text)
