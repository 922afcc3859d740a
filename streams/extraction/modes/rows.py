"""Rows of a schema, checked against its types, enums and required fields."""

from streams.extraction import values
from streams.extraction.answers import Item, words
from streams.extraction.asking import Asker, Question, as_json
from streams.extraction.chunk_extraction import ChunkExtraction, Rejected
from streams.extraction.claims.quantities import unit_named
from streams.extraction.evidence import Span, fold
from streams.extraction.examples import examples_for
from streams.extraction.modes import GROUND_RULES, answer_as, prompt
from streams.extraction.task import Task
from streams.flows.modes import RowsMode, SchemaSpec
from streams.models.chat import TEXT, Schema, object_of, one_of, or_null
from streams.records import Row, RowField, RowSchema
from streams.text.spans import cite

INSTRUCTIONS = f"Fill the table below with the rows that the text states, one for each thing. {GROUND_RULES}"

_NO_VALUE = {"", "null", "n/a", "unknown", "not stated", "not specified"}


async def extract(task: Task) -> None:
    mode = task.mode(RowsMode)
    for spec in mode.schemas:
        task.tables[spec.name] = await _rows(mode, spec, task.asker, task.extraction)


async def _rows(mode: RowsMode, spec: SchemaSpec, asker: Asker, extraction: ChunkExtraction) -> list[Row]:
    schema, rows = spec.record, list[Row]()

    def accept(item: Item) -> None:
        if (row := checked(schema, extraction, item)) not in rows:
            rows.append(row)

    extraction.sift(
        f"rows of {schema.name}", await asker.records(_question(mode, spec, extraction.text), extraction.text), accept
    )
    return rows


def checked(schema: RowSchema, extraction: ChunkExtraction, item: Item) -> Row:
    found = _values(schema, item)
    span = extraction.proof(item, *found.values())
    # An enum, a number or a date need not be in the text's own words.
    if any(field.name in found and field.type == "string" and not field.enum_values for field in schema.fields):
        extraction.check_named(span, [*found.values()])
    return Row(found, cite(extraction.chunk, *_borne(extraction, span, schema, found)))


def _borne(extraction: ChunkExtraction, span: Span, schema: RowSchema, found: dict[str, str]) -> Span:
    """A bare number is in the unit that its field's name ends in, or that another field of the row gives."""
    stated = [field for field in schema.fields if field.name in found and field.type != "boolean"]
    numbers = [field for field in stated if field.type in ("integer", "number") and not field.enum_values]
    texts = [field for field in stated if field.type == "string" and not field.enum_values]
    given = [unit for field in stated if " " not in found[field.name] and (unit := unit_named(found[field.name]))]
    shared = given[0] if len(given) == len(numbers) == 1 else None
    for field in texts:
        extraction.check_proper_nouns(found[field.name], is_name=len(found[field.name].split()) <= 3)
        extraction.check_negation(span, found[field.name], is_statement=False)
    for field in schema.fields:
        if field.type == "boolean" and field.name in found:
            extraction.check_holds(span, field.name, found[field.name] == "true")
    counted = [field for field in stated if not (field.enum_values or extraction.is_name(found[field.name]))]
    units = [unit_named(field.name) or shared if field in numbers else None for field in counted]
    return extraction.borne(span, [found[field.name] for field in counted], units)


def _question(mode: RowsMode, spec: SchemaSpec, text: str) -> Question:
    fields = spec.record.fields
    table = "\n".join([f"Table {spec.name}. {spec.description}".strip(), *map(_line, fields)])
    form = answer_as({"rows": ("values (an object with the fields above)", "quote")})
    advice = "Give null for a value that the text does not state, and no row that lacks a required value."
    return Question(
        prompt(mode.prompt or INSTRUCTIONS, table, advice, form),
        {"rows": object_of({"values": object_of({field.name: _schema(field) for field in fields}), "quote": TEXT})},
        [(example.text, {"rows": example.records}) for example in examples_for(text, spec)],
    )


def _line(field: RowField) -> str:
    kind = "date as YYYY-MM-DD" if field.type == "date" else field.type
    notes = [f"one of {as_json(field.enum_values)}" if field.enum_values else kind, *["required"] * field.required]
    return f"- {field.name} ({', '.join(notes)}) {field.description}".strip()


def _schema(field: RowField) -> Schema:
    """Even a required field may be null here. A model that is forced to give a value makes one up."""
    if field.enum_values:
        return or_null(one_of(field.enum_values))
    return or_null(TEXT if field.type == "date" else {"type": field.type})


def _values(schema: RowSchema, item: Item) -> dict[str, str]:
    written = item["values"] if isinstance(item.get("values"), dict) else item
    given = {fold(name): value for name, value in written.items()}
    found = {}
    for field in schema.fields:
        value = written.get(field.name, given.get(fold(field.name)))
        if isinstance(value, list | dict):
            raise Rejected(f"For {field.name}, the model gave several values, not one.")
        if (text := words(value)) in field.enum_values or text.casefold() not in _NO_VALUE:
            try:
                found[field.name] = value_of(field, text)
            except ValueError as error:
                raise Rejected(f"For {field.name}, {error}.") from None
        elif field.required:
            raise Rejected(f"The required field {field.name} has no value.")
    if not found:
        raise Rejected("The row has no values.")
    return found


def value_of(field: RowField, text: str) -> str:
    """In the spelling that rows are stored in. Raises ValueError, saying why."""
    if not field.enum_values or text in field.enum_values:
        return values.canonical(text, field.type)
    for allowed in field.enum_values:
        if fold(allowed) == fold(text):
            return allowed
    raise ValueError(f"{text[:80]!r} is not one of {', '.join(field.enum_values)}")
