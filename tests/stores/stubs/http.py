"""A JSON server on loopback, for the stubs."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

KEY = "right-key"


class Refusal(Exception):
    def __init__(self, status, message):
        self.status, self.message = status, message


def require(condition, message, status=400):
    if not condition:
        raise Refusal(status, message)


class Handler(BaseHTTPRequestHandler):
    def serve(self):
        content = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        status, reply, headers = self.server.stub.answer(self.command, self.path, self.headers, content)
        body = json.dumps(reply, ensure_ascii=False).encode()
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", "Content-Length": len(body), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    do_DELETE = do_GET = do_POST = do_PUT = do_PATCH = serve

    def log_message(self, *_):
        pass


class Stub:
    """A subclass has `routes` from "METHOD /pattern" to a method's name, `request_bytes`, `reply` and `refusal`."""

    def __enter__(self):
        self.failing = None
        """A status to answer every request with."""
        self.calls = []
        self._lock = threading.Lock()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.stub = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self.settings = {"url": self.url, "api_key": KEY}
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def answer(self, method, target, headers, content):
        url = urlsplit(target)
        with self._lock:
            try:
                require(not self.failing, "Not now.", self.failing)
                require(headers.get("Api-Key") == KEY, "Invalid API key.", 401)
                require(len(content) <= self.request_bytes, "The request is too large.", 413)
                for route, name in self.routes.items():
                    if match := re.fullmatch(route, f"{method} {url.path}"):
                        self.calls.append(name)
                        self.query = dict(parse_qsl(url.query))
                        return self.reply(getattr(self, name)(json.loads(content or "{}"), *match.groups()))
                raise Refusal(404, "No such route.")
            except Refusal as refusal:
                return refusal.status, self.refusal(refusal), {"Retry-After": 0} if refusal.status == 429 else {}
