"""A scripted OpenAI-compatible server on loopback, with faults, delays and a log of its calls.

    with ModelServer(lambda call: {"relationships": []}) as server:
        server.script = [error(429, retry_after=1), "Sorry, no."]  # These go first, one a call.
        settings = Settings(llm=server.settings())                 # Or server.environment() for a subprocess.

An answer is a string (the message), a dict or list (the message, as JSON), a Response, or a function from the Call
to any of these.
"""

import json
import re
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from streams.settings.llm import LLM

MODEL = "scripted"
PROMPT_TOKENS, COMPLETION_TOKENS = 100, 10


@dataclass
class Call:
    body: dict
    headers: dict
    at: float
    status: int | None = None

    @property
    def messages(self):
        return self.body["messages"]

    @property
    def text(self):
        """The last thing that the user said: in extraction, the chunk."""
        return next(message["content"] for message in reversed(self.messages) if message["role"] == "user")

    @property
    def everything(self):
        return "\n".join(message.get("content") or "" for message in self.messages)

    @property
    def schema(self):
        return self.body.get("response_format", {}).get("json_schema", {}).get("schema")


@dataclass
class Response:
    body: dict | bytes | None
    """None hangs up without a word."""
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0.0


def completion(content, finish_reason="stop", delay=0.0, **message):
    text = content if isinstance(content, str | None) else json.dumps(content, ensure_ascii=False)
    choice = {"index": 0, "message": {"role": "assistant", "content": text, **message}, "finish_reason": finish_reason}
    usage = {"prompt_tokens": PROMPT_TOKENS, "completion_tokens": COMPLETION_TOKENS}
    return Response({"object": "chat.completion", "model": MODEL, "choices": [choice], "usage": usage}, delay=delay)


def tool_call(name, /, **arguments):
    call = {"id": "call_1", "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
    return completion(None, "tool_calls", tool_calls=[call])


def error(status, message="Something went wrong.", retry_after=None):
    headers = {} if retry_after is None else {"Retry-After": str(retry_after)}
    return Response({"error": {"message": message}}, status, headers)


def one_fact(call):
    """An answer for the graphrag flow: the chunk's first word comes before its last, on the word of the whole chunk."""
    words = re.findall(r"\w+", call.text) or [""]
    fact = {"subject": words[0], "predicate": "comes before", "object": words[-1], "quote": call.text}
    return {"definitions": [], "relationships": [fact]}


def every_mode(call):
    """A valid answer for any shipped flow, about the chunk's first and last word."""
    (fact,) = one_fact(call)["relationships"]
    lists = call.schema["properties"] if call.schema else {}
    if "facts" in lists:
        return {"facts": [{**fact, "property": "must", "subject_class": "Person", "object_class": "Action"}]}
    if "rows" in lists:
        values = {"party": fact["subject"], "action": fact["object"], "kind": "duty"}
        return {"rows": [{"values": values, "quote": call.text}]}
    return one_fact(call)


class ModelServer:
    def __init__(self, answer=one_fact, delay=0.0, key=None, limit=None, port=0):
        self.answer = answer
        self.script = []
        self.delay = delay
        self.key = key
        self.limit = limit
        """Past this many calls at once, it answers 429."""
        self.down = False
        """While true, it answers 503."""
        self.calls = []
        self.most_at_once = 0
        self._at_once = 0
        self._lock = threading.Lock()
        self._closing = threading.Event()
        self._server = _Server(("127.0.0.1", port), _Handler)
        self._server.respond = self._respond
        self.pages = self._server.pages = {}
        """The Response to a GET of each path."""
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()

    def settings(self, **more):
        return LLM(**{"base_url": self.url, "model": MODEL, "api_key": self.key, **more})

    def environment(self):
        key = {"PAGETRAIL_LLM__API_KEY": self.key} if self.key else {}
        return {"PAGETRAIL_LLM__BASE_URL": self.url, "PAGETRAIL_LLM__MODEL": MODEL, **key}

    @property
    def answered(self):
        return [call for call in self.calls if call.status == 200]

    def _choose(self, call):
        if self.down:
            return error(503, "Loading the model.")
        if self.key and call.headers.get("authorization") != f"Bearer {self.key}":
            return error(401, f"Incorrect API key provided: {call.headers.get('authorization')}")
        if call.body["model"] != MODEL:
            return error(404, f"model '{call.body['model']}' not found")
        if self.limit and self._at_once > self.limit:
            return error(429, "Too many calls at once.", retry_after=1)
        return self.script.pop(0) if self.script else self.answer

    def _respond(self, body, headers):
        call = Call(body, headers, time.monotonic())
        with self._lock:
            self.calls.append(call)
            self._at_once += 1
            self.most_at_once = max(self.most_at_once, self._at_once)
            answer = self._choose(call)
        try:
            answer = answer(call) if callable(answer) else answer
            response = answer if isinstance(answer, Response) else completion(answer)
            if self._closing.wait(response.delay + (self.delay if response.status == 200 else 0)):
                return Response(None)
            call.status = response.status if response.body is not None else None
            return response
        finally:
            with self._lock:
                self._at_once -= 1


class _Server(ThreadingHTTPServer):
    request_queue_size = 256


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):  # The client timed out, or was killed.
            super().handle()

    def do_GET(self):
        self._send(self.server.pages.get(self.path) or error(404, "No page."))

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        response = self.server.respond(body, headers) if self.path == "/v1/chat/completions" else error(404, "No page.")
        self._send(response)

    def _send(self, response):
        if response.body is None:
            self.close_connection = True
            return
        data = response.body if isinstance(response.body, bytes) else json.dumps(response.body).encode()
        self.send_response(response.status)
        for name, value in {
            "Content-Type": "application/json",
            "Content-Length": len(data),
            **response.headers,
        }.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass
