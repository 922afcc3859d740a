"""Asks the model about one chunk, at most once for each question, and counts what that cost."""

import asyncio
import json
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar
from weakref import WeakValueDictionary

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from streams.catalog import Catalog
from streams.catalog.cache import RunCache
from streams.catalog.entries import Run
from streams.errors import BadInput
from streams.extraction import answers
from streams.extraction.answers import Item, Parsed
from streams.models.chat import Message, Reply, Schema, list_of, object_of
from streams.names import digest
from streams.records import Usage

if TYPE_CHECKING:
    from streams.models.llm import LanguageModel

T = TypeVar("T")

TRIES = 3

_AGAIN = "Your last answer to this was not usable. Answer with JSON in the form given above, and nothing else."
_BRIEFER = "Your last answer to this was cut off. Keep every record and every quote short."

_under_way: WeakValueDictionary[tuple[str, str], asyncio.Lock] = WeakValueDictionary()
"""Chunks with the same words take turns, so that the second finds the first one's answer."""


@dataclass(frozen=True)
class Question:
    """What a mode asks about every chunk."""

    prompt: str
    lists: dict[str, Schema]
    """The name of each list in the answer, and the schema of its records."""
    examples: Sequence[tuple[str, dict[str, Sequence[Item]]]] = ()

    @property
    def schema(self) -> Schema:
        return object_of({name: list_of(record) for name, record in self.lists.items()})

    @property
    def example_records(self) -> list[Item]:
        return [record for _, answer in self.examples for records in answer.values() for record in records]

    def messages(self, text: str) -> list[Message]:
        """The chunk comes last, so that a server can reuse its work on all that stands before it."""
        turns = [("system", self.prompt)]
        for example, answer in self.examples:
            turns += [("user", example), ("assistant", as_json(answer))]
        return [{"role": role, "content": content} for role, content in (*turns, ("user", text))]

    def read(self, reply: Reply) -> Parsed | None:
        keys = {key for record in self.lists.values() for key in record["properties"]}
        parsed = answers.records(reply.text, self.lists, keys)
        return parsed._replace(whole=False) if parsed and reply.cut_off else parsed


def as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=str)


class _Kept(Struct):
    reply: Reply
    payer: str
    """The run and chunk that made the call. Only they count its tokens, however often the answer is used."""


class Asker:
    def __init__(self, llm: "LanguageModel", catalog: Catalog, run: Run, chunk_index: int) -> None:
        self.usage = Usage()
        self.cache = RunCache(catalog, run)
        self._llm = llm
        self._run = run
        self._payer = f"{run.id}/{chunk_index}"

    async def records(self, question: Question, text: str) -> Parsed:
        messages = question.messages(text)
        return await self.ask(
            (messages, question.schema),
            lambda llm, reminder: llm.chat(reminded(messages, reminder), question.schema),
            question.read,
        )

    async def ask(
        self,
        about: object,
        call: Callable[["LanguageModel", str], Awaitable[Reply]],
        read: Callable[[Reply], T | None],
    ) -> T:
        """`about` is all that the answer depends on, besides the model. `read` gives None for an unusable reply.

        Such a reply is never stored. It is asked for again with a reminder, and in the end raises BadInput.
        """

        async def usable() -> str:
            reminder, spent = "", Usage()
            for _ in range(TRIES):
                reply = await call(self._llm, reminder)
                _add(spent, reply)
                if read(reply) is not None:
                    reply = replace(reply, prompt_tokens=spent.prompt_tokens, completion_tokens=spent.completion_tokens)
                    return msgspec.json.encode(_Kept(reply, self._payer)).decode()
                reminder = _BRIEFER if reply.cut_off else _AGAIN
            _add(self.usage, spent)
            raise BadInput(f"The model gave no usable answer in {TRIES} tries. {_describe(reply)}")

        key = digest(self._run.llm_model, about)
        async with _under_way.setdefault((self._run.id, key), asyncio.Lock()):
            kept = msgspec.json.decode(await self.cache.answer(key, usable), type=_Kept)
        if kept.payer == self._payer:
            _add(self.usage, kept.reply)
        found = read(kept.reply)
        assert found is not None, "Only usable answers are stored."
        return found


def reminded(messages: list[Message], reminder: str) -> list[Message]:
    """At temperature 0, the same messages would get the same answer."""
    system, *others = messages
    return [{**system, "content": f"{system['content']}\n\n{reminder}"}, *others] if reminder else messages


def _add(usage: Usage, more: Usage | Reply) -> None:
    usage.prompt_tokens += more.prompt_tokens
    usage.completion_tokens += more.completion_tokens


def _describe(reply: Reply) -> str:
    if reply.cut_off:
        return "The last was cut off before one whole record: raise llm.max_tokens or the server's context size."
    said = answers.words(reply.text)
    return f"The last began: {said[:120]}" if said else "The last was empty."
