"""Reads the YAML that people write, and words its faults so that they name the key."""

import re
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError

from streams.errors import UsageError


class Section(BaseModel):
    """Part of a settings or flow file. An unknown key is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True, coerce_numbers_to_str=True)


def shaped(pattern: str, rule: str) -> AfterValidator:
    """Checks a string, and says `rule` where pydantic would show the pattern."""

    def check(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(rule)
        return text

    return AfterValidator(check)


Name = Annotated[str, shaped(r"\w[\w .-]{0,99}", "must be up to 100 letters, digits, plain spaces, `_`, `.` and `-`")]


def read_mapping(path: Path) -> dict[str, Any]:
    import yaml

    try:
        content = yaml.safe_load(path.read_bytes())
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from error
    except yaml.reader.ReaderError as error:
        raise UsageError(f"{path} is not UTF-8 text ({error.reason}). Save it as UTF-8.") from error
    except yaml.YAMLError as error:
        pasted = " (YAML does not take its no-break spaces for spaces)" * ("\xa0".encode() in path.read_bytes())
        raise UsageError(f"{path} is not valid YAML{pasted}: {error}") from error
    if not isinstance(content, dict | None):
        raise UsageError(f"{path} must hold lines of the form `key: value`.")
    return {str(key): value for key, value in (content or {}).items()}


def explain(error: ValidationError, where: object) -> UsageError:
    """Leaves the values out, since one may be a secret."""
    faults = []
    for fault in error.errors():
        what = "unknown key" if fault["type"] == "extra_forbidden" else fault["msg"].removeprefix("Value error, ")
        faults.append(f"{'.'.join(map(str, fault['loc']))}: {what}".removeprefix(": "))
    return UsageError(f"In {where}: {'; '.join(faults)}")
