"""Facts in an ontology's terms, checked against its classes, domains, ranges and datatypes."""

from collections.abc import Iterable
from functools import partial

from streams.extraction import terms, values
from streams.extraction.answers import Item, words
from streams.extraction.asking import Question
from streams.extraction.chunk_extraction import ChunkExtraction, Rejected, required
from streams.extraction.examples import examples_for
from streams.extraction.findings import Finding
from streams.extraction.modes import GROUND_RULES, answer_as, prompt
from streams.extraction.modes.statements import thing_or_value
from streams.extraction.selection import Part, select
from streams.extraction.task import Task
from streams.flows.modes import OntologyMode
from streams.flows.ontology import Class, Concept, Ontology, Property, local_name
from streams.models.chat import TEXT, Schema, object_of, one_of, or_null
from streams.records import Term

INSTRUCTIONS = f"List the facts that the text states and that the ontology below can express. {GROUND_RULES}"

IS_A = "is a"
"""Stands for rdf:type, so that an entity can be typed without any other fact about it."""

_LONGEST_COMMENT = 160


async def extract(task: Task) -> None:
    mode, extraction = task.mode(OntologyMode), task.extraction
    part = select(mode.ontology, extraction.text, mode.max_classes, mode.max_properties)
    asked = _question(mode, part, extraction.text)
    parsed = await task.asker.records(asked, extraction.text)
    extraction.sift("ontology", parsed, partial(_accept, mode.ontology, extraction), asked.example_records)


def _question(mode: OntologyMode, part: Part, text: str) -> Question:
    ontology, names = mode.ontology, [each.name for each in part.properties]
    properties = [_line(each, _signature(ontology, each)) for each in part.properties]
    record: dict[str, Schema]
    if part.classes and (mode.classes == "ask" or not names):
        kind = or_null(one_of([each.name for each in part.classes]))
        record = {"subject": TEXT, "subject_class": kind, "property": one_of([*names, IS_A]), "object": TEXT}
        record["object_class"] = kind
        classes = "\n".join(["Classes:", *[_line(each, _parents(each, part)) for each in part.classes]])
        properties.append(f"{IS_A} (anything → the name of its class)")
        advice = "Give the most specific class of each subject and object, and null for a value."
    else:
        record = {"subject": TEXT, "property": one_of(names), "object": TEXT}
        classes = advice = ""
    record["quote"] = TEXT
    form = answer_as({"facts": record})
    advice = f"Write a date as YYYY-MM-DD, and a number in digits only. {advice}".strip()
    return Question(
        prompt(mode.prompt or INSTRUCTIONS, classes, "\n".join(["Properties:", *properties]), advice, form),
        {"facts": object_of(record)},
        [(example.text, {"facts": example.records}) for example in examples_for(text, mode)],
    )


def _line(concept: Concept, note: str) -> str:
    comment = f": {concept.comment[:_LONGEST_COMMENT]}" if concept.comment else ""
    return f"{concept.name} ({note}){comment}" if note else f"{concept.name}{comment}"


def _either(ontology: Ontology, iris: Iterable[str]) -> str:
    return " or ".join(ontology.classes[iri].name for iri in iris)


def _signature(ontology: Ontology, each: Property) -> str:
    value = " or ".join(map(local_name, each.datatypes)) or _either(ontology, each.range)
    return f"{_either(ontology, each.domain) or 'anything'} → {value or 'anything'}"


def _parents(each: Class, part: Part) -> str:
    above = [other.name for other in part.classes if other is not each and other.iri in each.ancestors]
    return f"a kind of {', '.join(above)}" if above else ""


def _accept(ontology: Ontology, extraction: ChunkExtraction, item: Item) -> None:
    subject, value = required(item, "subject"), required(item, "object", longest=None)
    name = required(item, "property" if "property" in item else "predicate")
    relation = ontology.properties.named(name)
    if relation is None and name not in (IS_A, "a", "type", "rdf:type"):
        raise Rejected(f"The ontology has no property {name!r}.")
    span, thing = extraction.proof(item, subject, value), extraction.entity(subject)
    if relation is None:
        extraction.check_named(span, [subject], value)
        extraction.check_proper_nouns(subject, is_name=True)
        extraction.check_holds(span, value)
        extraction.findings.append(Finding(thing, terms.TYPE, _term(_class(ontology, value)), *span))
        return
    typed = [(thing, _class_at(ontology, relation, "domain", words(item.get("subject_class"))))]
    if relation.datatypes:
        target = _literal(relation, value)
    else:
        kind = _class_at(ontology, relation, "range", words(item.get("object_class")))
        target = (
            extraction.entity(required(item, "object")) if kind or relation.range else thing_or_value(extraction, value)
        )
        typed.append((target, kind))
    if (target.datatype or "").endswith("#boolean"):  # Its value is in no words of the text.
        extraction.check_ends(span, subject)
        extraction.check_holds(span, relation.name, target.value == "true")
    else:
        span = extraction.check_fact(span, subject, relation.name, value)
    extraction.findings.append(Finding(thing, _term(relation), target, *span))
    extraction.findings += [Finding(entity, terms.TYPE, _term(kind), *span) for entity, kind in typed if kind]


def _term(concept: Concept) -> Term:
    return terms.iri(concept.iri, concept.labels[0])


def _class(ontology: Ontology, name: str) -> Class:
    if not (found := ontology.classes.named(name)):
        raise Rejected(f"The ontology has no class {name[:80]!r}.")
    return found


def _class_at(ontology: Ontology, relation: Property, end: str, stated: str) -> Class | None:
    """The class that the model states, if the property allows it; with none stated, the one that follows from it."""
    allowed = relation.domain if end == "domain" else relation.range
    if not stated:
        return ontology.classes[allowed[0]] if len(allowed) == 1 else None
    kind = _class(ontology, stated)
    if allowed and kind.ancestors.isdisjoint(allowed):
        raise Rejected(f"The {end} of {relation.name} is {_either(ontology, allowed)}, not {kind.name}.")
    return kind


def _literal(relation: Property, text: str) -> Term:
    """A type that cannot be checked gives a plain string, so that no literal claims a type that it may not have."""
    for datatype in relation.datatypes:
        if not values.is_checked(name := local_name(datatype)):
            return terms.literal(text)
        try:
            return terms.literal(values.canonical(text, name), datatype)
        except ValueError as error:
            fault = str(error)
    raise Rejected(f"For {relation.name}, {fault}.")
