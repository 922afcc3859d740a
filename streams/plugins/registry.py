"""Our own formats, extractors, stores and models, with those of the plug-ins that the settings name."""

from collections.abc import Iterator
from functools import cache
from pkgutil import resolve_name
from typing import Any, NamedTuple

from streams.errors import Misconfigured
from streams.plugins import CHOSEN, INTERFACE, Kind, Plugin
from streams.plugins.built_in import BUILT_IN

GROUP = "pagetrail.plugins"


class Offer(NamedTuple):
    function: str | None
    version: str | None
    """The plug-in's name and version. None for our own, whose versions are those of a run's parts."""


def installed() -> dict[str, Any]:
    """The entry points by name. It reads every installed package, so only a named plug-in or `doctor` asks."""
    from importlib.metadata import entry_points

    return {each.name: each for each in entry_points(group=GROUP)}


def _offers(plugin: Plugin, prefix: str) -> Iterator[tuple[tuple[str, str], str | None]]:
    for kind in plugin.formats:
        yield ("format", kind.mime), kind.reader
        yield from ((("ending", ending), None) for ending in kind.endings)
    yield from ((("extractor", name), function) for name, function in plugin.extractors.items())
    yield from ((("vector store", prefix + name), function) for name, function in plugin.vector_stores.items())
    yield from ((("embedding model", prefix + name), function) for name, function in plugin.embedding_models.items())


class Registry:
    """A broken plug-in stops only the work that needs it."""

    def __init__(self, names: tuple[str, ...]) -> None:
        self.kinds: dict[str, Kind] = {}
        self.offers: dict[tuple[str, str], Offer] = {}
        self.versions: dict[str, str] = {}
        """Of each plug-in that was loaded."""
        self.faults: dict[str, str] = {}
        """Of each that was not."""
        self._register(BUILT_IN, None)
        entries = installed() if names else {}
        for name in dict.fromkeys(names):
            if name not in entries:
                self.faults[name] = f"The plug-in {name} is not installed."
                continue
            try:
                self._register(_checked(entries[name].load()), version := f"{name} {entries[name].dist.version}")
                self.versions[name] = version
            except Exception as error:  # Importing somebody else's code may raise anything.
                self.faults[name] = f"The plug-in {name} is broken: {error}"

    def _register(self, plugin: Plugin, version: str | None) -> None:
        offered = dict(_offers(plugin, CHOSEN if version else ""))
        if taken := offered.keys() & self.offers.keys():
            raise ValueError("the {} {} is taken already.".format(*min(taken)))
        self.offers |= {key: Offer(function, version) for key, function in offered.items()}
        self.kinds |= {kind.mime: kind for kind in plugin.formats}

    def lacking(self, role: str, name: str) -> Misconfigured:
        reason = " ".join(self.faults.values()) or "No plug-in has it. Install one, and name it in `plugins`."
        return Misconfigured(f"The {role} {name}", reason)

    def kind(self, mime: str) -> Kind:
        """Raises Misconfigured, so that a stage waits."""
        if mime not in self.kinds:
            raise self.lacking("format", mime)
        return self.kinds[mime]

    def function(self, role: str, name: str) -> Any:
        """Raises Misconfigured, so that a stage waits."""
        if not ((offer := self.offers.get((role, name))) and offer.function):
            raise self.lacking(role, name)
        try:
            return resolve_name(offer.function)
        except Exception as error:
            if offer.version is None:
                raise
            raise Misconfigured(f"The {role} {name}", f"The plug-in {offer.version} is broken: {error}") from error

    def version(self, role: str, name: str) -> str | None:
        return offer.version if (offer := self.offers.get((role, name))) else None


def _checked(plugin: object) -> Plugin:
    if not isinstance(plugin, Plugin):
        raise TypeError("its entry point names no pagetrail.plugins.Plugin.")
    if plugin.interface != INTERFACE:
        raise ValueError(f"it is written for interface {plugin.interface}, and this release has {INTERFACE}.")
    for kind in plugin.formats:
        if not (kind.reader and all(each.startswith(".") and each == each.lower() for each in kind.endings)):
            raise ValueError(f'{kind.mime} needs a reader, and endings in lower case such as (".law",).')
    return plugin


@cache
def registry(names: tuple[str, ...]) -> Registry:
    """For `settings.plugins`."""
    return Registry(names)
