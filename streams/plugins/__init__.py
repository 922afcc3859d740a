"""What a plug-in declares. Its functions are named as "module:name", so each is imported only where it runs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from streams.flows import Input

INTERFACE = 1
"""Rises with any change that breaks plug-ins."""

CHOSEN = "plugin:"
"""Stands before the name of a plug-in's vector store or embedding model in the settings."""


class Kind(NamedTuple):
    """A file format."""

    mime: str
    input: Input
    endings: tuple[str, ...]
    reader: str | None = None
    """For a kind without pages: the function from a file, the limits and the options to a Body."""
    signatures: tuple[bytes, ...] = ()
    """How every file of this kind, and of no other, begins."""
    is_printed: bool = False
    """Whether LibreOffice gives it pages."""

    @property
    def has_pages(self) -> bool:
        return self.reader is None


@dataclass(frozen=True, kw_only=True)
class Plugin:
    """What an entry point of the group `pagetrail.plugins` names."""

    interface: int
    """The INTERFACE that it was written for, as a number."""
    formats: Sequence[Kind] = ()
    extractors: Mapping[str, str] = field(default_factory=dict)
    vector_stores: Mapping[str, str] = field(default_factory=dict)
    embedding_models: Mapping[str, str] = field(default_factory=dict)
