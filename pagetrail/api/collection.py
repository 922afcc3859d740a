"""Documents that are searched together. Each subject has a file of its own."""

from pagetrail.api.adding import Adding, AsyncAdding
from pagetrail.api.duties import AsyncDuties, Duties
from pagetrail.api.graph import AsyncGraph, Graph
from pagetrail.api.marking import AsyncMarking, Marking
from pagetrail.api.provisions import AsyncProvisions, Provisions
from pagetrail.api.reading import AsyncReading, Reading
from pagetrail.api.redoing import AsyncRedoing, Redoing
from pagetrail.api.rows import AsyncRows, Rows
from pagetrail.api.searching import AsyncSearching, Searching
from pagetrail.api.sparql import AsyncSparql, Sparql
from pagetrail.api.tables import AsyncTables, Tables
from pagetrail.api.versions import AsyncVersions, Versions


class AsyncCollection(
    AsyncAdding,
    AsyncRedoing,
    AsyncReading,
    AsyncSearching,
    AsyncProvisions,
    AsyncGraph,
    AsyncRows,
    AsyncVersions,
    AsyncDuties,
    AsyncMarking,
    AsyncSparql,
    AsyncTables,
):
    """It comes into being with its first document."""

    def __repr__(self) -> str:
        return f"<collection {self.name!r} of {self.user!r}>"


class Collection(
    Adding,
    Redoing,
    Reading,
    Searching,
    Provisions,
    Graph,
    Rows,
    Versions,
    Duties,
    Marking,
    Sparql,
    Tables,
):
    """It comes into being with its first document."""

    @property
    def name(self) -> str:
        return self._async.name

    def __repr__(self) -> str:
        return repr(self._async)
