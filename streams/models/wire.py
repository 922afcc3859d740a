"""The chat completions API as servers really speak it: requests without what one lacks, and replies."""

import json
import re
from collections.abc import Sequence, Set
from typing import Any

import msgspec
from msgspec import Struct

from streams.models.chat import Message, Reply, Schema, Tool, ToolCall
from streams.settings.llm import LLM

_COMPLAINTS = {
    "tools": r"\btool|function.call",
    "max_tokens": r"max_completion_tokens",
    "temperature": r"temperature",
    "json_schema": r"response.format|schema|grammar|structured",
    "json_object": r"response.format|json.object|json mode",
}
"""Each feature that a server may lack, and how servers name it when they turn it down."""


def request(
    settings: LLM, messages: Sequence[Message], schema: Schema | None, tools: Sequence[Tool], lacks: Set[str]
) -> dict[str, Any]:
    body: dict[str, Any] = {"model": settings.model, "messages": [*messages]}
    body["max_completion_tokens" if "max_tokens" in lacks else "max_tokens"] = settings.max_tokens
    if "temperature" not in lacks:
        body["temperature"] = settings.temperature
    if tools:
        body["tools"] = [{"type": "function", "function": tool._asdict()} for tool in tools]
    if schema and "json_schema" not in lacks:
        strict = {"name": "answer", "strict": True, "schema": schema}
        body["response_format"] = {"type": "json_schema", "json_schema": strict}
    elif schema and "json_object" not in lacks:
        body["response_format"] = {"type": "json_object"}
    return body


def features(body: dict[str, Any]) -> list[str]:
    """Those that the request uses."""
    return [name for name in _COMPLAINTS if name in body or name == body.get("response_format", {}).get("type")]


def blamed(body: dict[str, Any], complaint: str) -> str | None:
    """The feature of the request that the server's complaint names."""
    return next((name for name in features(body) if re.search(_COMPLAINTS[name], complaint, re.I)), None)


def refuses_key(status: int, complaint: str) -> bool:
    """Gemini, for one, answers a wrong key with 400."""
    named = re.search(r"(valid|incorrect) api.key|api.key (not valid|expired)", complaint, re.I)
    return status in (401, 403) or (status == 400 and bool(named))


class _Function(Struct):
    name: str
    arguments: Any = None


class _Call(Struct):
    function: _Function


class _Part(Struct):
    text: str = ""


class _Message(Struct):
    content: str | list[_Part] | None = None
    refusal: str | None = None
    tool_calls: list[_Call] | None = None


class _Choice(Struct):
    message: _Message
    finish_reason: str | None = None


class _Usage(Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Completion(Struct):
    choices: list[_Choice]
    usage: _Usage | None = None


def reply(body: bytes) -> Reply:
    """Raises ValueError for anything but a chat completion."""
    completion = msgspec.json.decode(body, type=_Completion)
    if not completion.choices:
        raise ValueError("it has no choices")
    choice, usage = completion.choices[0], completion.usage or _Usage()
    content = choice.message.content or choice.message.refusal or ""
    return Reply(
        _after_reasoning(content if isinstance(content, str) else "".join(part.text for part in content)),
        [_tool_call(call.function) for call in choice.message.tool_calls or []],
        choice.finish_reason == "length",
        usage.prompt_tokens or 0,
        usage.completion_tokens or 0,
    )


def _after_reasoning(text: str) -> str:
    """Some chat templates put the opening tag in the prompt, so that the reply has only the closing one."""
    before, tag, after = text.partition("</think>")
    is_quoted = before.lstrip().startswith(("{", "[", "```")) and not before.endswith("\n")
    return after.lstrip() if tag and not is_quoted else text


def _tool_call(function: _Function) -> ToolCall:
    given = function.arguments
    return ToolCall(function.name, given if isinstance(given, str) else json.dumps(given or {}, ensure_ascii=False))
