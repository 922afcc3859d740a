"""What all commands share: the library and exit statuses."""

import logging
import signal
import sys
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from pagetrail import __version__
from pagetrail.cli.listing import BySection
from pagetrail.cli.output import PlainText, say
from pagetrail.errors import Misconfigured, PagetrailError, UsageError

if TYPE_CHECKING:
    from pagetrail import AsyncCollection, AsyncLibrary, Listener

T = TypeVar("T")

app = typer.Typer(
    cls=BySection, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
)


def _version(asked: bool) -> None:
    if asked:
        print(f"pagetrail {__version__}")
        raise typer.Exit


@app.callback()
def pagetrail(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Turns documents into page images, chunks, facts, rows and vectors that lead back to the page."""
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="replace")
    handler = logging.StreamHandler()
    handler.setFormatter(PlainText())
    logging.basicConfig(handlers=[handler], level=logging.WARNING)


def run(action: "Callable[[AsyncLibrary], Awaitable[T]]", user: str = "default") -> T:
    """Runs a command's body, and turns a failure into its message and exit status."""
    import asyncio

    async def main() -> T:
        from pagetrail import open_async

        async with open_async(user=user) as library:
            return await action(library)

    try:
        return asyncio.run(main())
    except PagetrailError as error:
        print(f"Error: {error}", file=sys.stderr)
        raise typer.Exit(2 if isinstance(error, UsageError | Misconfigured) else 1) from None
    except UnicodeEncodeError as error:  # Bytes that the locale cannot read arrive as lone surrogates.
        print(f"Error: {error.object[:80]!a} is not text in this locale. Use one with UTF-8.", file=sys.stderr)
        raise typer.Exit(2) from None
    except KeyboardInterrupt:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # A second Ctrl-C ends the process at once.
        logging.disable()  # The tasks that it cut short have nothing to add.
        print("Stopped. The same command, or `pagetrail retry`, finishes any work that was under way.", file=sys.stderr)
        raise typer.Exit(130) from None


async def until_stopped(work: Coroutine[Any, Any, None]) -> None:
    """For a command that runs for ever: SIGTERM and Ctrl-C end it cleanly."""
    import asyncio

    task = asyncio.create_task(work)
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, task.cancel)
    with suppress(asyncio.CancelledError):
        await task


def chosen(collections: list[str] | None) -> str:
    """The one collection of a command that takes no more."""
    *others, last = collections or ["default"]
    if {*others} - {last}:
        say(f"Only `search` takes several collections. This uses the last, {last!r}.", "yellow", stderr=True)
    return last


def run_in(user: str, collection: list[str] | None, action: "Callable[[AsyncCollection], Awaitable[T]]") -> T:
    return run(lambda library: action(library.collection(chosen(collection))), user)


def run_shown(
    user: str,
    collection: list[str] | None,
    as_json: bool,
    action: "Callable[[AsyncCollection, Listener], Awaitable[T]]",
) -> T:
    """For a command that processes documents, with a display of how they go."""
    from pagetrail.cli.progress import Display

    async def shown(library: "AsyncLibrary") -> T:
        with Display(as_json, library.settings.runner == "embedded") as display:
            return await action(library.collection(chosen(collection)), display)

    return run(shown, user)
