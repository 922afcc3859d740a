"""A cross-encoder, which reads a query and a passage together and says how well they match."""

from functools import cache

from streams.errors import UsageError
from streams.models.hub import locate
from streams.models.onnx import Transformer, windows
from streams.models.tokens import open_tokens
from streams.text.coverage import is_written_in

_WINDOW = 512
_QUERY_TOKENS = 128


class Reranker:
    """Calls block, and may come from several threads at once."""

    def __init__(self, model: str) -> None:
        self._files = locate(model, "search.reranker")
        self._transformer = Transformer(self._files, first_only=True)
        self._tokens = open_tokens(self._files, whole=True)

    def reads(self, text: str) -> bool:
        return is_written_in(text, self._tokens.scripts)

    def score(self, query: str, passage: str) -> float:
        """That of the passage's best window. Higher is better."""
        tokenizer = self._tokens.tokenizer
        asked, text = (tokenizer.encode(each, add_special_tokens=False) for each in (query, passage))
        asked.truncate(_QUERY_TOKENS)
        pair = tokenizer.post_process(asked, text)
        end = len(pair.ids) - pair.special_tokens_mask[::-1].index(0)
        cut = [windows(each, end - len(text.ids), end, _WINDOW) for each in (pair.ids, pair.type_ids)]
        logits = [self._transformer.run(ids, segments) for ids, segments in zip(*cut, strict=True)]
        if logits[0].ndim != 1:
            raise UsageError(f"{self._files.label} is no cross-encoder: it gives vectors, not a score.")
        return max(float(each[-1]) for each in logits)


open_reranker = cache(Reranker)
