"""The `pagetrail` command. Commands import what they need when they run, so that `--help` is quick."""

import atexit
import gc
import os
import sys
from importlib import import_module
from pkgutil import iter_modules
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import typer


def command_line() -> "typer.Typer":
    from pagetrail.cli import commands
    from pagetrail.cli.app import app

    for module in iter_modules(commands.__path__, f"{commands.__name__}."):
        import_module(module.name)
    return app


def main() -> None:
    gc.set_threshold(50_000)  # Imports and parsing make many objects and few cycles.
    atexit.register(gc.freeze)  # Spares the last collection.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "true")  # The look for them reads every installed package.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy would start threads that spin, and get no work.
    # In an ASCII locale, Python could read neither other letters in an argument nor files with such names.
    if sys.getfilesystemencoding() == "ascii":
        os.execv(sys.executable, [sys.executable, "-X", "utf8", "-P", "-m", "pagetrail", *sys.argv[1:]])
    try:
        command_line()(prog_name="pagetrail")
    except KeyboardInterrupt:  # While it was still loading.
        sys.exit(130)
