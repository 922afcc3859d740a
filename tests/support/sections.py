"""The sections of a text, in a form that a test can compare."""

from benchmarks.accuracy import body_of
from streams.structure.sections import sections


def found(body):
    """Each section that has text, as (clause id, heading path, text)."""
    texts = ((each, body.text[each.start_pos : each.end_pos].strip()) for each in sections(body))
    return [(each.clause_id, each.heading_path, text) for each, text in texts if text]


def ids(body):
    return [clause_id for clause_id, _, _ in found(body) if clause_id]


def markdown(text):
    return body_of("a.md", text.encode())
