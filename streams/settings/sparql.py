"""The limits of a SPARQL query."""

from pydantic import PositiveFloat, PositiveInt

from streams.yamlfiles import Section


class Sparql(Section):
    seconds: PositiveFloat = 120
    memory_bytes: PositiveInt = 2 * 1024**3
    graph_bytes: PositiveInt = 256 * 1024**2
    result_bytes: PositiveInt = 32 * 1024**2
    processes: PositiveInt = 2
