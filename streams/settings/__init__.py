"""Settings: defaults, then the file that PAGETRAIL_CONFIG names, then PAGETRAIL_* variables."""

import os
import re
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt, ValidationError, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict, SettingsError

from streams.errors import UsageError
from streams.settings.kafka import Kafka
from streams.settings.llm import LLM
from streams.settings.search import Embeddings, Search
from streams.settings.server import Server
from streams.settings.sparql import Sparql
from streams.settings.stores import StoreSettings
from streams.yamlfiles import Section, explain, read_mapping

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
"""Those that this process may use, which in a container can be far fewer than the machine has."""

FILE_ENDINGS = (".yaml", ".yml", ".json")


class Limits(Section):
    file_bytes: PositiveInt = 1024**3
    pages: PositiveInt = 20_000
    page_pixels: PositiveInt = 40_000_000
    unpacked_bytes: PositiveInt = 2 * 1024**3
    page_seconds: PositiveFloat = 120
    file_seconds: PositiveFloat = 600
    row_schemas: PositiveInt = 50
    upload_idle_seconds: PositiveFloat = 60
    conversion_seconds: PositiveFloat = 240
    parser_bytes: PositiveInt = 2 * 1024**3
    markup_elements: PositiveInt = 4_000_000
    text_characters: PositiveInt = 100_000_000
    chunks: PositiveInt = 200_000


class Conversion(Section):
    enabled: bool = True
    program: str = "soffice"


class Decoding(Section):
    processes: PositiveInt = CORES
    lanes: PositiveInt = 4


class Shares(Section):
    """What one tenant may have under way, for each worker."""

    pages: PositiveInt = 32
    chunks: PositiveInt = 32
    model_calls: PositiveInt | None = None


class Upkeep(Section):
    interval_seconds: PositiveFloat = 30
    grace_seconds: NonNegativeFloat = 60
    stall_seconds: PositiveFloat = 300
    tombstone_days: NonNegativeFloat = 14


class Settings(BaseSettings, StoreSettings):
    model_config = SettingsConfigDict(
        env_prefix="PAGETRAIL_", env_nested_delimiter="__", env_ignore_empty=True, extra="forbid"
    )

    runner: Literal["embedded", "kafka"] = "embedded"
    home: Path = Field(default=Path("~/.local/share/pagetrail"), validate_default=True)
    default_flow: str = "graphrag"
    plugins: Annotated[tuple[str, ...], NoDecode] = ()
    limits: Limits = Limits()
    decoding: Decoding = Decoding()
    conversion: Conversion = Conversion()
    shares: Shares = Shares()
    upkeep: Upkeep = Upkeep()
    embeddings: Embeddings = Embeddings()
    search: Search = Search()
    sparql: Sparql = Sparql()
    llm: LLM = LLM()
    kafka: Kafka = Kafka()
    server: Server = Server()

    @field_validator("plugins", mode="before")
    @classmethod
    def _names(cls, given: object) -> object:
        """Text may be one name, several with commas, or a list in JSON."""
        return re.findall(r"[\w.-]+", given) if isinstance(given, str) else given or ()

    @field_validator("home")
    @classmethod
    def _absolute(cls, home: Path) -> Path:
        return home.expanduser().absolute()

    @classmethod
    def settings_customise_sources(cls, settings_cls: type[BaseSettings], *_: Any, **sources: Any) -> tuple[Any, ...]:
        return sources["env_settings"], sources["init_settings"]


def load_settings(path: Path | str | None = None) -> Settings:
    """Raises UsageError, naming the key, for a mistyped setting."""
    known = {*Settings.model_fields, "config", "corpus"}
    for name in os.environ:
        key = name.lower().removeprefix("pagetrail_").split("__")[0]
        if name.startswith("PAGETRAIL_") and key not in known and not key.startswith("test_"):
            raise UsageError(f"In the environment: {name}: unknown key")
    path = os.environ.get("PAGETRAIL_CONFIG") if path is None else path
    try:
        written = read_mapping(Path(path)) if path else {}
        # A section with nothing under it, or with all its lines commented out, has its defaults.
        return Settings(**{key: value for key, value in written.items() if value is not None or key not in known})
    except ValidationError as error:
        raise explain(error, f"the settings ({path or 'defaults'} and PAGETRAIL_* variables)") from None
    except SettingsError as error:
        raise UsageError(f"In the environment: {error}. Lists and mappings are written as JSON.") from None


def settings_at(place: Path | str | None) -> Settings:
    """Those of a settings file, or those for a data folder, which no PAGETRAIL_HOME or PAGETRAIL_CONFIG overrides."""
    if place is None:
        return load_settings()
    path = Path(place).expanduser()
    if path.is_file() or (path.suffix.lower() in FILE_ENDINGS and not path.is_dir()):
        return load_settings(path)
    return load_settings("").model_copy(update={"home": path.absolute()})
