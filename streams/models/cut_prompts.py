"""Signs that a server has cut a prompt to its context without saying so, and the request that settles it.

Ollama leaves out whole messages, the earliest first but never the system's or the last. Then it cuts what remains.
"""

import json
from typing import Any

import msgspec

_MESSAGE_TOKENS = 16
"""More than a template puts around one message."""


class _Loaded(msgspec.Struct):
    name: str
    context_length: int


class _Running(msgspec.Struct):
    models: list[_Loaded]


def is_from_ollama(completion: bytes) -> bool:
    """By its `system_fingerprint`."""
    return b'"fp_ollama"' in completion


def context_of(model: str, running: bytes) -> int | None:
    """In tokens, from Ollama's list of the models that it has loaded."""
    try:
        loaded = msgspec.json.decode(running, type=_Running).models
    except ValueError:
        return None
    names = (model.lower(), f"{model.lower()}:latest")
    return next((each.context_length for each in loaded if each.name.lower() in names), None)


def is_possible(body: dict[str, Any], prompt_tokens: int, context: int | None) -> bool:
    """Whether the room that is left might not hold one of the messages. No token is shorter than a byte."""
    if context is None:  # Then only a count that fills a usual size of context gives it away.
        return prompt_tokens > 2000 and abs(prompt_tokens - round(prompt_tokens / 1024) * 1024) <= 4
    earlier = [each for each in body["messages"][:-1] if each["role"] != "system"]
    longest = max((len(json.dumps(each, ensure_ascii=False).encode(errors="replace")) for each in earlier), default=0)
    return prompt_tokens + longest + _MESSAGE_TOKENS >= context


def lengthened(body: dict[str, Any]) -> dict[str, Any]:
    """With more tokens in the message that would go first, and next to no answer. A cut prompt counts the same."""
    messages = [*body["messages"]]
    at = next((at for at, each in enumerate(messages) if each["role"] != "system"), -1)
    messages[at] = {**messages[at], "content": f"{messages[at].get('content') or ''}{' x' * 32}"}
    brief: dict[str, int] = {name: 16 for name in ("max_tokens", "max_completion_tokens") if name in body}
    return {**body, **brief, "messages": messages}
