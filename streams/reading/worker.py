"""A parser process: reads calls from standard input and answers on standard output, until its parent goes."""

import gc
import inspect
import os
import pickle
import signal
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from pkgutil import resolve_name
from typing import Any

from streams.errors import BadInput, PagetrailError


def _replies(function: str, arguments: tuple[Any, ...]) -> Iterator[tuple[str, Any]]:
    try:
        result = resolve_name(function)(*arguments)
        for item in result if inspect.isgenerator(result) else [result]:
            yield "item", item
        yield "end", None
    except PagetrailError as error:
        yield "error", error
    except Exception as error:
        refusal = BadInput("The file cannot be read. It may be damaged: open it, save a copy, and try that.")
        refusal.add_note("".join(traceback.format_exception(error, limit=-3)))  # For the log, not for the user.
        yield "error", refusal


def _follow_parent(parent: int) -> None:
    """Ends a parse that nobody waits for any more, and any converter with it. The process leads its own group."""
    while os.getppid() == parent:
        time.sleep(1)
    os.killpg(os.getpid(), signal.SIGKILL)


def main() -> None:
    gc.set_threshold(50_000)  # A page makes thousands of objects, and no cycles.
    out = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a parser prints must not mix with the replies.
    threading.Thread(target=_follow_parent, args=(os.getppid(),), daemon=True).start()
    try:
        while True:
            for reply in _replies(*pickle.load(sys.stdin.buffer)):
                data = pickle.dumps(reply)
                out.writelines((len(data).to_bytes(8), data))
                out.flush()
    except (EOFError, BrokenPipeError, pickle.UnpicklingError):
        os._exit(0)


if __name__ == "__main__":
    main()
