"""Turns texts into vectors with the model that the settings name, off the event loop."""

import asyncio
import threading
from array import array
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple, Protocol

from cachetools import LRUCache

from streams.errors import BadInput, Unavailable, UsageError
from streams.models.hub import locate
from streams.plugins import CHOSEN
from streams.plugins.registry import registry
from streams.settings import CORES, Embeddings
from streams.stores.batching import Batcher
from streams.text.coverage import is_written_in

if TYPE_CHECKING:
    import numpy as np

_REQUESTS_AT_ONCE = 8
_TEXTS_A_REQUEST = 16


class Model(Protocol):
    """Calls block, and may come from several threads at once."""

    query_prefix: str
    passage_prefix: str
    scripts: frozenset[str] | None
    """Those that it reads. None if it cannot tell."""

    def unrelated_cosine(self) -> float:
        """What texts reach that have nothing in common: about 0 with some models, and 0.5 with others."""

    def load(self) -> None: ...

    def embed_all(self, texts: Sequence[str], prefix: str) -> "list[np.ndarray]":
        """For each a vector of any length, in which all of the text counts."""

    def close(self) -> None: ...


class _Order(NamedTuple):
    text: str
    vector: list[float]
    """Filled when it comes."""


class Embedder:
    """Raises UsageError for a model that cannot be used, and Unavailable while its hub or server is away."""

    def __init__(self, settings: Embeddings, plugins: tuple[str, ...] = ()) -> None:
        self._plugins = plugins
        self.name = settings.model
        self._settings = settings
        self._threads = ThreadPoolExecutor(_REQUESTS_AT_ONCE if settings.base_url else CORES, "embed")
        self._opening = threading.Lock()
        self._opened: Model | None = None
        self._unrelated: float | None = None
        self._recent = LRUCache[str, "array[float]"](1024)  # Entities come up again and again.
        self._batcher = Batcher(self._fill, _REQUESTS_AT_ONCE * _TEXTS_A_REQUEST)

    def _model(self) -> Model:
        with self._opening:
            if self._opened is None:
                own = "served" if self._settings.base_url else "local"
                name = self.name if self.name.startswith(CHOSEN) else own
                self._opened = registry(self._plugins).function("embedding model", name)(self._settings)
            return self._opened

    def _embed(self, texts: Sequence[str], is_query: bool) -> list[list[float]]:
        model, settings = self._model(), self._settings
        given, declared = (
            (settings.query_prefix, model.query_prefix) if is_query else (settings.passage_prefix, model.passage_prefix)
        )
        vectors = model.embed_all(texts, declared if given is None else given)
        return [(vector / (float((vector * vector).sum()) ** 0.5 or 1)).tolist() for vector in vectors]

    async def _fill(self, orders: list[_Order]) -> None:
        loop = asyncio.get_running_loop()
        groups = [orders[at : at + _TEXTS_A_REQUEST] for at in range(0, len(orders), _TEXTS_A_REQUEST)]
        calls = [loop.run_in_executor(self._threads, self._embed, [o.text for o in each], False) for each in groups]
        for order, vector in zip(orders, chain(*await asyncio.gather(*calls)), strict=True):
            order.vector[:] = vector

    async def check(self) -> None:
        """Refuses a wrong model or key before a collection is bound to it. Downloads the model if need be."""
        if self.name.startswith(CHOSEN):
            await asyncio.to_thread(self._model)
            return
        if not self._settings.base_url:
            if self._opened is None:
                await asyncio.to_thread(locate, self._settings.model, "embeddings.model")
            return
        try:
            await self.embed("test")
        except BadInput as error:
            raise UsageError(f"{error} Check embeddings.model.") from error
        except Unavailable:
            return  # The stages wait for it, and say so.

    def start(self) -> None:
        """Loads the model in the background. A failure comes up again when the first text is embedded."""
        if self._opened is None:
            self._threads.submit(lambda: self._model().load())

    async def embed(self, text: str) -> list[float]:
        """A passage's vector, of length 1. All of the text counts in it."""
        if (known := self._recent.get(text)) is None:
            order = _Order(text, [])
            # A server takes together the texts that are waiting. Here, padding would make that slower.
            await (self._batcher.add if self._settings.base_url else self._fill)([order])
            known = self._recent[text] = array("f", order.vector)
        return known.tolist()

    async def embed_query(self, text: str) -> list[float]:
        """Does not wait behind the passages that are being embedded."""
        return (await asyncio.to_thread(self._embed, [text], True))[0]

    async def coverage(self) -> Callable[[str], bool]:
        """A quick test of whether the model can read a text."""
        if self._settings.scripts is not None:
            return partial(is_written_in, scripts={script.lower() for script in self._settings.scripts})
        return partial(is_written_in, scripts=(self._opened or await asyncio.to_thread(self._model)).scripts)

    async def unrelated_cosine(self) -> float:
        if self._unrelated is None:
            self._unrelated = await asyncio.to_thread(lambda: self._model().unrelated_cosine())
        return self._unrelated

    def close(self) -> None:
        self._batcher.close()
        self._threads.shutdown(wait=False, cancel_futures=True)
        if self._opened:
            self._opened.close()


def local_model(settings: Embeddings) -> Model:
    from streams.models.local_embeddings import LocalModel

    return LocalModel(locate(settings.model, "embeddings.model"), settings)
