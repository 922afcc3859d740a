"""What every extractor is run with."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypeVar

from streams.extraction.asking import Asker
from streams.extraction.chunk_extraction import ChunkExtraction
from streams.extraction.glossary import Glossary
from streams.flows import Processors
from streams.flows.modes import Mode
from streams.records import Row
from streams.structure.provisions.tree import Tree

if TYPE_CHECKING:
    from streams.extraction.modes.agent import Tools

M = TypeVar("M", bound=Mode)


@dataclass(kw_only=True)
class Task:
    """One chunk. An extractor adds to `extraction` or `tables`, and sees what those before it found."""

    extraction: ChunkExtraction
    tables: dict[str, list[Row]] = field(default_factory=dict)
    """The rows of each schema."""
    processors: Processors
    glossary: Glossary
    model: Asker | None
    """None if the run has no language model."""
    tools: "Tools"
    tree: Callable[[], Awaitable[Tree]]

    @property
    def asker(self) -> Asker:
        """For the modes, which run only with a model."""
        assert self.model
        return self.model

    def mode(self, kind: type[M]) -> M:
        """The flow's parameters of this kind."""
        return next(each for each in self.processors.modes.values() if isinstance(each, kind))
