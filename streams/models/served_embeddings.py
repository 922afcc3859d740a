"""An embedding model behind an OpenAI-compatible server."""

from collections.abc import Sequence

import numpy as np
import openai

from streams.errors import BadInput, Unavailable, UsageError
from streams.models.wire import refuses_key
from streams.settings.search import Embeddings

_SERVER = "The embedding server"
_PIECES_A_REQUEST = 32
"""The most that Hugging Face's server takes by default."""


def pieces(text: str, most_bytes: int) -> list[str]:
    """Of about equal length, cut after a space where one is near. Servers drop what passes a model's window."""
    if len(text.encode()) <= most_bytes:
        return [text]
    count = -(-len(text.encode()) // most_bytes)
    cut = len(text) * (count // 2) // count
    cut = text.rfind(" ", max(0, cut - 20), cut) + 1 or cut
    return pieces(text[:cut], most_bytes) + pieces(text[cut:], most_bytes)


class ServedModel:
    query_prefix = ""
    passage_prefix = ""
    scripts: frozenset[str] | None = None

    def __init__(self, settings: Embeddings) -> None:
        self._settings = settings
        # With no key of its own, the client would send OPENAI_API_KEY to whatever server this is.
        self._key = settings.api_key.get_secret_value().strip() if settings.api_key else ""
        self._client = openai.OpenAI(
            base_url=str(settings.base_url),
            api_key=self._key or "none",
            timeout=settings.timeout_seconds,
            max_retries=1,
        )

    def unrelated_cosine(self) -> float:
        """Not measured, as each process would pay for it with requests."""
        return 0.0

    def load(self) -> None:
        """The server has done so."""

    def embed_all(self, texts: Sequence[str], prefix: str) -> list[np.ndarray]:
        """For each text the sum over its pieces, each weighed by its length. Texts share requests."""
        most = self._settings.piece_bytes
        cut = [[prefix + piece for piece in pieces(text, most) if piece.strip()] or ["."] for text in texts]
        distinct = [*dict.fromkeys(piece for each in cut for piece in each)]
        vectors: dict[str, np.ndarray] = {}
        for at in range(0, len(distinct), _PIECES_A_REQUEST):
            batch = distinct[at : at + _PIECES_A_REQUEST]
            vectors.update(zip(batch, self._ask(batch), strict=True))
        return [np.average([vectors[piece] for piece in each], axis=0, weights=[*map(len, each)]) for each in cut]

    def _ask(self, texts: list[str]) -> np.ndarray:
        try:
            reply = self._client.embeddings.with_raw_response.create(
                model=self._settings.model, input=texts, encoding_format="float"
            )
        except openai.APIConnectionError as error:
            raise Unavailable(_SERVER, error.message) from error
        except openai.APIStatusError as error:
            raise self._failure(error) from None
        try:
            items = sorted(reply.http_response.json()["data"], key=lambda item: item.get("index", 0))
            vectors = np.array([item["embedding"] for item in items], np.float32)
            if vectors.ndim != 2 or len(vectors) != len(texts) or not np.isfinite(vectors).all():
                raise ValueError("not one vector for each text")
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise UsageError(f"{_SERVER} (embeddings.base_url) did not answer with embeddings: {error}") from error
        return vectors

    def _failure(self, error: openai.APIStatusError) -> Exception:
        said = " ".join(error.response.text.split())
        said = (said.replace(self._key, "…") if self._key else said)[:300] + f" (HTTP {error.status_code})"
        if error.status_code in (402, 408, 429) or error.status_code >= 500:
            return Unavailable(_SERVER, said)
        if refuses_key(error.status_code, said):
            return UsageError(f"{_SERVER} refused the key (embeddings.api_key): {said}")
        if error.status_code in (404, 405):
            return UsageError(f"{_SERVER} knows no such model or address (embeddings.model, .base_url): {said}")
        return BadInput(f"{_SERVER} refused a text: {said}")

    def close(self) -> None:
        self._client.close()
