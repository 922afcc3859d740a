"""The `pagetrail` command. Commands import what they need when they run, so that `--help` is quick."""

import atexit
import gc
import os
from importlib import import_module
from pkgutil import iter_modules

import typer

from pagetrail.cli import commands
from pagetrail.cli.app import app


def command_line() -> typer.Typer:
    for module in iter_modules(commands.__path__, f"{commands.__name__}."):
        import_module(module.name)
    return app


def main() -> None:
    gc.set_threshold(50_000)  # Imports and parsing make many objects and few cycles.
    atexit.register(gc.freeze)  # Spares the last collection.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "true")  # The look for them reads every installed package.
    command_line()(prog_name="pagetrail")
