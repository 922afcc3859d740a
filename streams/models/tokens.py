"""Cuts a text into a model's tokens."""

import json
import math
from array import array
from functools import lru_cache
from pathlib import Path
from typing import Protocol

import msgspec
from tokenizers import Tokenizer

from streams.errors import UsageError
from streams.models.hub import ModelFiles
from streams.models.prepared import prepared
from streams.text.coverage import scripts_in

_VOCABULARY_SAMPLE = 4000
_QUICK_TO_LOAD = 2**21
"""Bytes of tokenizer.json."""

_UNKNOWN_PENALTY = 10
_LONGEST_KEPT_WORD = 32
_PIECES_VERSION = 2
_SHELVES = 1024


class Tokens(Protocol):
    """Safe to share between threads."""

    tokenizer: Tokenizer
    """Knows at least which special tokens stand around a text."""
    scripts: frozenset[str]

    def ids(self, text: str) -> list[int]:
        """Without special tokens."""


def _sample(size: int) -> range:
    return range(0, size, max(1, size // _VOCABULARY_SAMPLE))


def _unlimited(tokenizer: Tokenizer) -> Tokenizer:
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return tokenizer


class LibraryTokens:
    def __init__(self, path: Path) -> None:
        self.tokenizer = _unlimited(Tokenizer.from_file(str(path)))
        size = self.tokenizer.get_vocab_size()
        self.scripts = scripts_in([self.tokenizer.decode([token]) for token in _sample(size)], size)

    def ids(self, text: str) -> list[int]:
        return self.tokenizer.encode(text, add_special_tokens=False).ids


class _Pieces(msgspec.Struct):
    tokenizer: str
    """tokenizer.json with a vocabulary of one entry."""
    shelves: dict[int, bytes]
    """Ids by piece, packed. Special tokens are left out, so that no text can spell one."""
    scores: bytes
    unknown: int
    unknown_score: float
    longest: int
    scripts: frozenset[str]


def _shelf(piece: str) -> int:
    return sum(map(ord, piece[:2])) % _SHELVES


def _pieces_of(path: Path) -> bytes:
    described = json.loads(path.read_bytes())
    model, added = described["model"], described["added_tokens"]
    is_plain = model.get("type") == "Unigram" and model["unk_id"] is not None and not model.get("byte_fallback")
    if not (is_plain and described["normalizer"] and described["pre_tokenizer"] and all(t["special"] for t in added)):
        return msgspec.msgpack.encode(None)
    special = {token["content"] for token in added}
    pieces = ["" if piece in special else piece for piece, _ in model["vocab"]]
    scores = array("d", [score for _, score in model["vocab"]])
    shelves: dict[int, dict[str, int]] = {}
    for token, piece in enumerate(pieces):
        shelves.setdefault(_shelf(piece), {})[piece] = token
    emptied = {**described, "added_tokens": [], "model": {**model, "unk_id": 0, "vocab": [["<unk>", 0.0]]}}
    return msgspec.msgpack.encode(
        _Pieces(
            tokenizer=json.dumps(emptied),
            shelves={number: msgspec.msgpack.encode(ids) for number, ids in shelves.items()},
            scores=scores.tobytes(),
            unknown=model["unk_id"],
            unknown_score=min(scores) - _UNKNOWN_PENALTY,
            longest=max(map(len, pieces)),
            scripts=scripts_in([pieces[token] for token in _sample(len(pieces))], len(pieces)),
        )
    )


class UnigramTokens:
    """The library takes over a second to index a multilingual vocabulary, in every process.

    So it only normalises the text and parts its words. The likeliest pieces of a word are found here, and only those
    shelves of the vocabulary are unpacked that can hold them.
    """

    def __init__(self, stored: _Pieces) -> None:
        self.tokenizer = _unlimited(Tokenizer.from_str(stored.tokenizer))
        self.scripts = stored.scripts
        self._ids: dict[str, int] = {}
        self._packed = stored.shelves
        self._scores = array("d", stored.scores)
        self._unknown, self._longest = stored.unknown, stored.longest
        self._scores[stored.unknown] = stored.unknown_score
        self._kept = lru_cache(20_000)(self._cut)

    def ids(self, text: str) -> list[int]:
        words = self.tokenizer.pre_tokenizer.pre_tokenize_str(self.tokenizer.normalizer.normalize_str(text))
        return [
            token for word, _ in words for token in (self._cut if len(word) > _LONGEST_KEPT_WORD else self._kept)(word)
        ]

    def _unpack(self, word: str) -> None:
        for number in {_shelf(word[at : at + size]) for at in range(len(word)) for size in (1, 2)}:
            if packed := self._packed.get(number):
                self._ids.update(msgspec.msgpack.decode(packed))
                self._packed.pop(number, None)  # Only now, as another thread may need it too.

    def _cut(self, word: str) -> list[int]:
        """Viterbi's search. Unknown characters in a row are one token."""
        if self._packed:
            self._unpack(word)
        best, last = [0.0] + [-math.inf] * len(word), [(0, 0)] * (len(word) + 1)
        for start in range(len(word)):
            for end in range(start + 1, min(start + self._longest, len(word)) + 1):
                token = self._ids.get(word[start:end], self._unknown if end == start + 1 else None)
                if token is not None and (score := best[start] + self._scores[token]) > best[end]:
                    best[end], last[end] = score, (start, token)
        tokens: list[int] = []
        end = len(word)
        while end:
            end, token = last[end]
            if token != self._unknown or tokens[-1:] != [token]:
                tokens.append(token)
        return tokens[::-1]


def open_tokens(files: ModelFiles, whole: bool = False) -> Tokens:
    """With `whole`, its `tokenizer` has the vocabulary too."""
    path = files.folder / "tokenizer.json"
    try:
        if not whole and path.stat().st_size > _QUICK_TO_LOAD:
            content = prepared(path, _PIECES_VERSION, lambda: _pieces_of(path))
            if stored := msgspec.msgpack.decode(content, type=_Pieces | None):
                return UnigramTokens(stored)
        return LibraryTokens(path)
    except Exception as error:  # The library raises nothing narrower.
        raise UsageError(f"{files.label} has a damaged tokenizer.json: {error}") from error
