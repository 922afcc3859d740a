"""A change to what a person has entered about a document, checked as it comes in."""

import json
import math
import re
import unicodedata
import uuid
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime
from typing import Any, TypedDict, Unpack

from msgspec import Struct
from msgspec.structs import replace

from streams.catalog.details import Details, Value
from streams.errors import UsageError
from streams.names import check_name, printable

MOST_ATTRIBUTES = 100
MOST_ALIASES = 50
LONGEST_VALUE = 1000

_FIELDS = ("title", "aliases", "work", "effective", "until")
_NUMBER_OR_BOOLEAN = re.compile(r"-?(?:0|[1-9]\d{0,17})(?:\.\d+)?(?:[eE][-+]?\d{1,2})?|true|false", re.ASCII)


class Given(TypedDict, total=False):
    """What is left out, or None, stays as it is."""

    title: str | None
    attributes: Mapping[str, Value | date] | None
    aliases: Sequence[str] | None
    """Further names of the law, beside those that it has."""
    work: str | None
    effective: date | str | None
    until: date | str | None
    unset: Sequence[str] | None
    """Keys of attributes, or title, aliases, work, effective and until. They are removed first."""


def typed(written: str) -> Value:
    """As a person types it: a JSON number or boolean is one, and all else is text."""
    return json.loads(written) if _NUMBER_OR_BOOLEAN.fullmatch(written) else written


def day(given: date | str, what: str) -> date:
    if isinstance(given, date):
        return given.date() if isinstance(given, datetime) else given
    with suppress(ValueError):
        if re.fullmatch(r"\d{4}-\d\d-\d\d", written := str(given).strip()):
            return date.fromisoformat(written)
    raise UsageError(f"{what} takes a date as YYYY-MM-DD, unlike {str(given)[:80]!r}.")


def _text(given: object, what: str) -> str:
    if not isinstance(given, str) or printable(given) != given or len(given) > LONGEST_VALUE:
        raise UsageError(f"{what} takes one line of at most {LONGEST_VALUE:,} characters, unlike {str(given)[:80]!r}.")
    return unicodedata.normalize("NFC", given)


def checked_key(key: object) -> str:
    if (name := check_name("key", _text(key, "A key"))).startswith("$"):
        raise UsageError(f"A key cannot start with $, unlike {name!r}.")
    return name


def checked_value(key: str, value: object) -> Value:
    if isinstance(value, date):
        return value.isoformat()
    if (isinstance(value, int) and abs(value) < 2**63) or (isinstance(value, float) and math.isfinite(value)):
        return value
    if not isinstance(value, str):
        raise UsageError(f"A value of {key} is text, a number, true or false, unlike {str(value)[:80]}.")
    return _text(value, f"The attribute {key}")


def _several(given: Sequence[str] | None) -> list[str]:
    return [given] if isinstance(given, str) else [*(given or ())]


class Change(Struct, frozen=True):
    fields: dict[str, Any] = {}
    attributes: dict[str, Value] = {}
    aliases: tuple[str, ...] = ()
    unset: tuple[str, ...] = ()

    @classmethod
    def of(cls, **given: Unpack[Given]) -> "Change":
        """Raises UsageError."""
        if unknown := given.keys() - Given.__annotations__.keys():
            raise UsageError(f"A document has no {min(unknown)!r}. It has: {', '.join(Given.__annotations__)}.")
        fields: dict[str, Any] = {}
        for name, value in given.items():
            if value is not None and name in ("title", "work"):
                fields[name] = _text(value, f"A {name}").strip() or None
            elif value is not None and name in ("effective", "until"):
                fields[name] = day(value, name) if value else None  # type: ignore[arg-type]
        attributes = given.get("attributes") or {}
        if not isinstance(attributes, Mapping):
            raise UsageError('Attributes are keys with their values, such as {"region": "CN"}.')
        change = cls(
            fields,
            {checked_key(key): checked_value(key, value) for key, value in attributes.items()},
            tuple(check_name("alias", _text(each, "An alias").strip()) for each in _several(given.get("aliases"))),
            tuple(map(checked_key, _several(given.get("unset")))),
        )
        change.applied(Details())
        return change

    def then(self, later: "Change") -> "Change":
        return Change(
            self.fields | later.fields,
            self.attributes | later.attributes,
            self.aliases + later.aliases,
            self.unset + later.unset,
        )

    def applied(self, old: Details) -> Details:
        """`old` itself if nothing changes. Raises UsageError."""
        cleared = [name for name in self.unset if name in _FIELDS and name not in old.attributes]
        new = replace(old, **{name: getattr(Details(), name) for name in cleared})
        attributes = {key: value for key, value in old.attributes.items() if key not in self.unset} | self.attributes
        new = replace(
            new, attributes=attributes, aliases=tuple(dict.fromkeys(new.aliases + self.aliases)), **self.fields
        )
        if len(attributes) > MOST_ATTRIBUTES or len(new.aliases) > MOST_ALIASES:
            raise UsageError(f"A document has at most {MOST_ATTRIBUTES} attributes and {MOST_ALIASES} aliases.")
        if new.effective and new.until and new.until <= new.effective:
            raise UsageError(f"until ({new.until}) is the first day out of force, so it comes after {new.effective}.")
        # Unlike ==, repr tells 1 from true.
        return old if repr(new) == repr(old) else replace(new, revision=uuid.uuid4().hex[:12])


NO_CHANGE = Change()
