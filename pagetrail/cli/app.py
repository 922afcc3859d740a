"""What all commands share: options, the library, and exit statuses."""

import logging
import signal
import sys
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import AbstractAsyncContextManager, suppress
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from streams import __version__
from streams.errors import PagetrailError, UsageError

if TYPE_CHECKING:
    from streams.pipeline import Pipeline
    from streams.records import Scope
    from streams.settings import Settings

S = TypeVar("S")
T = TypeVar("T")

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)

Collection = Annotated[str, typer.Option("--collection", "-c", help="The collection.")]
User = Annotated[str, typer.Option("--user", "-u", help="The tenant.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
DocId = Annotated[str, typer.Argument(metavar="DOC_ID", help="A document's id, as `status` lists it.")]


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
    logging.basicConfig(format="%(message)s", level=logging.WARNING)


def run(action: "Callable[[Pipeline], Awaitable[T]]") -> T:
    from streams.pipeline import open_pipeline

    return run_with(open_pipeline, action)


def run_with(opener: "Callable[[Settings], AbstractAsyncContextManager[S]]", action: Callable[[S], Awaitable[T]]) -> T:
    """Runs a command's body, and turns a failure into its message and exit status."""
    import asyncio

    from streams.settings import load_settings
    from streams.stores.faults import Misconfigured

    async def main() -> T:
        async with opener(load_settings()) as opened:
            return await action(opened)

    try:
        return asyncio.run(main())
    except PagetrailError as error:
        print(f"Error: {error}", file=sys.stderr)
        raise typer.Exit(2 if isinstance(error, UsageError | Misconfigured) else 1) from None
    except UnicodeEncodeError as error:  # Bytes that the locale cannot read arrive as lone surrogates.
        print(f"Error: {error.object[:80]!a} is not text in this locale. Use one with UTF-8.", file=sys.stderr)
        raise typer.Exit(2) from None
    except KeyboardInterrupt:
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


def run_in(user: str, collection: str, action: "Callable[[Pipeline, Scope], Awaitable[T]]") -> T:
    from streams.names import check_scope
    from streams.records import Scope

    return run(lambda library: action(library, check_scope(Scope(user, collection))))
