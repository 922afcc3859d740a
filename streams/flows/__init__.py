"""A flow: which inputs it takes, which processors run, and their parameters."""

from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, NonNegativeInt, ValidationError, field_validator, model_validator

from streams.errors import UsageError
from streams.flows.files import inlined
from streams.flows.modes import AgentMode, Description, Mode, OntologyMode, RowsMode, TaughtMode
from streams.records import RowSchema
from streams.yamlfiles import Name, Section, explain, read_mapping

SHIPPED = Path(__file__).parents[1] / "data" / "flows"
RULES = "rules"
"""The extractor that every flow has."""

Input = Literal["pdf", "image", "text", "office"]


class Decoder(Section):
    dpi: int = Field(default=200, ge=36, le=600)
    image_format: Literal["png", "jpeg"] = "png"
    ocr: Literal["auto", "always", "never"] = "auto"


class Chunker(Section):
    chunk_size: int = Field(default=2000, ge=20, le=100_000)
    chunk_overlap: NonNegativeInt = 100
    by_clause: bool = True
    cross_pages: bool = True

    @model_validator(mode="after")
    def _overlap_leaves_room(self) -> Self:
        if self.chunk_overlap >= self.chunk_size:
            raise ValueError(f"chunk_overlap ({self.chunk_overlap}) must be less than chunk_size ({self.chunk_size})")
        return self


class Processors(Section):
    decoder: Decoder = Decoder()
    chunker: Chunker = Chunker()
    definitions: TaughtMode | None = None
    relationships: TaughtMode | None = None
    ontology: OntologyMode | None = None
    agent: AgentMode | None = None
    rows: RowsMode | None = None
    duties: Mode | None = None
    """Rules find duties in every flow that gives facts. With this, a model adds to them."""
    extractors: tuple[Name, ...] = ()
    """Those of plug-ins."""

    @field_validator("extractors")
    @classmethod
    def _are_not_ours(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        if ours := {RULES, *cls.model_fields}.intersection(names):
            raise ValueError(f"{min(ours)} is built in; list only the extractors of plug-ins here")
        return names

    @property
    def modes(self) -> dict[str, Mode]:
        return {name: processor for name, processor in self if isinstance(processor, Mode)}


def rows_branch(schema_name: str) -> str:
    return f"rows:{schema_name}"


def row_vectors_branch(schema_name: str) -> str:
    return f"row-vectors:{schema_name}"


class Flow(Section):
    name: Name
    description: Description = ""
    inputs: tuple[Input, ...] = Field(default=("pdf", "image", "text", "office"), min_length=1)
    processors: Processors = Processors()

    @property
    def extracts(self) -> bool:
        return bool(self.processors.modes or self.processors.extractors)

    @property
    def gives_facts(self) -> bool:
        return bool(self.processors.modes.keys() - {"rows"} or self.processors.extractors)

    @property
    def needs_model(self) -> list[str]:
        """The modes that rules cannot stand in for. A prompt or an example is meant for a model."""
        return [name for name, mode in self.processors.modes.items() if mode != TaughtMode()]

    @property
    def row_schemas(self) -> list[RowSchema]:
        return [schema.record for schema in self.processors.rows.schemas] if self.processors.rows else []


def read_flow(path: Path) -> Flow:
    """Takes in the files that the flow names. Raises UsageError, naming the key, for a mistyped flow."""
    if not (written := read_mapping(path)):
        raise UsageError(f"The flow {path} is empty. `pagetrail flows show graphrag` prints one to start from.")
    content: dict[str, Any] = {"name": path.stem, **written}
    if isinstance(content.get("inputs"), str):
        content["inputs"] = [kind.strip() for kind in content["inputs"].split(",")]
    if isinstance(processors := content.get("processors"), dict):
        # A processor named with nothing after it runs with its defaults.
        content["processors"] = {
            name: inlined(name, {} if given is None or given is True else given, path.parent)
            for name, given in processors.items()
            if given is not False
        }
    try:
        return Flow.model_validate(content)
    except ValidationError as error:
        raise explain(error, f"the flow {path}") from None


def shipped_flows() -> dict[str, Path]:
    return {path.stem: path for path in sorted(SHIPPED.glob("*.yaml"))}
