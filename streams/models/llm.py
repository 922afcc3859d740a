"""One client for any OpenAI-compatible server."""

import asyncio
import re
import time
from collections import Counter
from collections.abc import Sequence
from typing import Any

import openai

from streams.errors import BadInput, Misconfigured, Unavailable
from streams.models import cut_prompts, wire
from streams.models.chat import Message, NoTools, Reply, Schema, Tool
from streams.models.pacing import Pacer, retry_after
from streams.settings.llm import LLM

DEPENDENCY = "The language model"

STRIKES = 4
"""How often one request may fail while the server answers others, before the request is held to be at fault."""

PATIENCE = 5
"""How many answers of 429 in a row are waited out here, before the wait is shown as an outage."""

SILENCE_SECONDS = 30

GUESSES = 3
"""How many requests must pass only without a feature, before a server that does not say so is held to lack it."""

_PROBE = [{"role": "user", "content": "Reply with the word OK."}]
_ON_THE_HOST = ". On Linux, the server must listen on the address of Docker's bridge, and not only on 127.0.0.1."
_TOO_LONG = re.compile(r"context.(length|size|window)|too (long|large|many tokens)", re.I)
_BAD_SCHEMA = re.compile(r"invalid.(json.)?schema", re.I)
_NO_SUCH_MODEL = re.compile(r"model_not_found|(invalid|unknown) model|model\b.{0,120}(not found|not exist)", re.I)


class _Trouble(Exception):
    """A timeout or a server error: the fault may lie with this request or with the server."""


class _Declined(Exception):
    """The server is up, and will not take the request as it is."""


class LanguageModel:
    def __init__(self, settings: LLM) -> None:
        self._settings = settings
        # A key is always given, so that the library never sends OPENAI_API_KEY to some other server.
        self._key = settings.api_key.get_secret_value() if settings.api_key else None
        self._client = openai.AsyncOpenAI(
            base_url=settings.base_url,
            api_key=self._key or "none",
            max_retries=0,
            timeout=openai.Timeout(None, connect=10),
        )
        self._pacer = Pacer(settings.concurrency, settings.requests_per_minute)
        self._answered_at = 0.0
        self._unanswered: dict[object, float] = {}
        self._slowest = 0.0
        self._is_ollama = False
        self._lacks: set[str] = set()
        self._has: set[str] = set()
        self._doubts = Counter[str]()
        if settings.structured_output == "never":
            self._lacks |= {"json_schema", "json_object"}
        if settings.native_tools == "never":
            self._lacks.add("tools")

    @property
    def is_silent(self) -> bool:
        """Whether it has left calls unanswered for much longer than it ever took over one."""
        asked = [*self._unanswered.values()]
        return bool(asked) and time.monotonic() - max(min(asked), self._answered_at) > max(
            SILENCE_SECONDS, 3 * self._slowest
        )

    async def chat(
        self, messages: Sequence[Message], schema: Schema | None = None, tools: Sequence[Tool] = ()
    ) -> Reply:
        """The schema binds the reply only where the server can do that, so the prompt must describe the form too.

        Raises Unavailable in an outage, Misconfigured for a wrong key, model or address, BadInput if this request alone
        fails, and NoTools.
        """
        lacks, doubts = set(self._lacks), Counter[str]()
        while not (tools and "tools" in lacks):
            body = wire.request(self._settings, messages, schema, tools, lacks)
            try:
                reply = await self._persist(body)
            except _Declined as complaint:
                lacks.add(feature := self._next_to_drop(body, str(complaint)))
                # OpenAI takes no enum that is long or holds a quotation mark.
                if not _BAD_SCHEMA.search(str(complaint)):
                    doubts[feature] = GUESSES if wire.blamed(body, str(complaint)) else 1
            else:
                self._learn(body, doubts)
                await self._refuse_if_cut(body, reply)
                return reply
        raise NoTools

    def _learn(self, answered: dict[str, Any], doubts: Counter[str]) -> None:
        """What has worked is never given up for good, but for tools: a server may call one and refuse its result."""
        self._has |= {*wire.features(answered)} - {"tools"}
        self._doubts += doubts
        self._lacks |= {feature for feature, count in self._doubts.items() if count >= GUESSES}
        self._lacks -= self._has

    async def _refuse_if_cut(self, body: dict[str, Any], reply: Reply) -> None:
        if not cut_prompts.is_possible(body, reply.prompt_tokens, await self._context()):
            return
        try:
            longer = await self._persist(cut_prompts.lengthened(body))
        except _Declined:  # So this server refuses what does not fit.
            return
        if longer.prompt_tokens == reply.prompt_tokens:
            raise BadInput(
                f"The model server cut the prompt to {reply.prompt_tokens:,} tokens, so the model did not read all of "
                "it. Give the model a longer context; with Ollama, set OLLAMA_CONTEXT_LENGTH."
            )

    async def _context(self) -> int | None:
        """Only Ollama tells. It is asked each time, as it may have been restarted with another."""
        if not self._is_ollama:
            return None
        try:
            address = str(self._client.base_url.join("../api/ps"))
            running = await self._client.get(address, cast_to=bytes, options={"timeout": 10})
        except openai.APIError:
            return None
        return cut_prompts.context_of(self._settings.model or "", running)

    def _next_to_drop(self, body: dict[str, Any], complaint: str) -> str:
        if not _TOO_LONG.search(complaint):
            if (feature := wire.blamed(body, complaint)) == "tools":
                self._lacks.add(feature)
            # Some servers do not say what they lack. A guess is remembered only if the request then succeeds.
            guesses = [name for name in wire.features(body) if name in ("tools", "json_schema", "json_object")]
            if feature or guesses:
                return feature or guesses[0]
        raise BadInput(f"The model server turned the request down: {complaint}")

    async def _persist(self, body: dict[str, Any]) -> Reply:
        for strike in range(1, STRIKES + 1):
            try:
                return await self._send(body)
            except _Trouble as trouble:
                reason, failed_at = str(trouble), time.monotonic()
            await asyncio.sleep(0.1 * 2**strike)
            if self._answered_at < failed_at:
                await self._check_it_is_up()
        raise BadInput(f"The model server answers other requests, but not this one: {reason}")

    async def check(self) -> None:
        """A small call with the real settings. Raises Unavailable unless the server, the key and the model work."""
        try:
            await self.chat(_PROBE)
        except BadInput as error:
            raise Misconfigured(DEPENDENCY, f"{error} Check llm.model and llm.max_tokens.") from None

    async def _check_it_is_up(self) -> None:
        brief = self._settings.model_copy(update={"max_tokens": 16})
        try:
            await self._send(wire.request(brief, _PROBE, None, (), self._lacks))
        except _Trouble as trouble:
            raise Unavailable(DEPENDENCY, trouble) from None
        except _Declined:
            pass  # It is up, and `chat` finds out what it takes.

    async def _send(self, body: dict[str, Any]) -> Reply:
        for waits in range(PATIENCE):
            async with self._pacer.turn():
                try:
                    return await self._post(body)
                except openai.RateLimitError as error:
                    complaint = self._complaint(error)
                    if "request too large" in complaint.lower():  # More tokens than a whole minute allows.
                        raise _Declined(complaint) from None
                    if error.code == "insufficient_quota":  # The credit is spent, and going slower cannot help.
                        break
                    self._pacer.hold(retry_after(error.response.headers) or 0.5 * 2**waits)
                except openai.APIStatusError as error:
                    self._pacer.hold(retry_after(error.response.headers) or 0)
                    raise self._failure(error, body) from None
        raise Unavailable(DEPENDENCY, complaint)

    async def _post(self, body: dict[str, Any]) -> Reply:
        seconds, started = self._settings.timeout_seconds, time.monotonic()
        call = object()
        self._unanswered[call] = started
        try:
            async with asyncio.timeout(seconds):
                # The library's typed call costs milliseconds of CPU a request, and trusts the reply's shape.
                answer = await self._client.post("/chat/completions", body=body, cast_to=bytes)
        except TimeoutError:
            self._pacer.narrow()
            raise _Trouble(f"no answer in {seconds:g} seconds (llm.timeout_seconds)") from None
        except openai.APIConnectionError as error:
            if "Connect" in type(error.__cause__).__name__:
                hint = _ON_THE_HOST if self._client.base_url.host == "host.docker.internal" else ""
                raise Unavailable(DEPENDENCY, f"cannot connect to llm.base_url ({error.__cause__}){hint}") from None
            raise _Trouble(f"the connection broke ({type(error.__cause__).__name__})") from None
        finally:
            del self._unanswered[call]
        if answer.lstrip().startswith(b"<"):
            raise Misconfigured(
                DEPENDENCY, "llm.base_url leads to a web page, not to an OpenAI-compatible API. It usually ends in /v1."
            )
        try:
            reply = wire.reply(answer)
        except (ValueError, RecursionError) as error:
            raise _Trouble(f"the answer is not a chat completion ({error})") from None
        self._is_ollama = cut_prompts.is_from_ollama(answer)
        self._answered_at = time.monotonic()
        self._slowest = max(self._slowest, self._answered_at - started)
        if self._answered_at - started < seconds / 2:
            self._pacer.widen()
        return reply

    def _complaint(self, error: openai.APIStatusError) -> str:
        said = (error.body.get("message") if isinstance(error.body, dict) else None) or error.body or "no reason given"
        text = " ".join(str(said).split())
        return f"{text.replace(self._key, '***') if self._key else text:.300} (HTTP {error.status_code})"

    def _failure(self, error: openai.APIStatusError, body: dict[str, Any]) -> Exception:
        status, complaint = error.status_code, self._complaint(error)
        if wire.refuses_key(status, complaint):
            return Misconfigured(DEPENDENCY, f"its server refused the API key. Check llm.api_key. It said: {complaint}")
        # For a feature that they lack, llama.cpp answers 500 and some gateways 404.
        if wire.blamed(body, complaint) and re.search(r"support|require|implement", complaint, re.I):
            return _Declined(complaint)
        if status in (404, 405) or (status < 500 and _NO_SUCH_MODEL.search(f"{error.code} {complaint}")):
            return Misconfigured(
                DEPENDENCY,
                f"its server has no model {self._settings.model!r} at this address. "
                f"Check llm.model, and llm.base_url, which usually ends in /v1. It said: {complaint}",
            )
        if status in (402, 503, 529):
            return Unavailable(DEPENDENCY, complaint)
        if status == 408 or (status >= 500 and status != 501):
            return _Trouble(complaint)
        return _Declined(complaint)

    async def close(self) -> None:
        await self._client.close()
