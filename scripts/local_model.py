"""Serves a small language model from the Hugging Face hub on loopback, with conda-forge's Ollama, until Ctrl-C.

The program and the converted model are kept in the user's cache folder. The model must speak ChatML, as SmolLM2 does.
"""

import argparse
import hashlib
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import httpx
from pydantic import HttpUrl

from scripts.servers.server import HOST, START_SECONDS, ServerError
from scripts.servers.tools import CACHE, conda_programs, missing_conda_tools
from streams.settings.llm import LLM
from streams.settings.search import Embeddings

SMALL = "HuggingFaceTB/SmolLM2-135M-Instruct"
MEDIUM = "HuggingFaceTB/SmolLM2-360M-Instruct"
LARGE = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
OLLAMA_VERSION = "0.24.0"

_CHATML = """{{ if .Tools }}<|im_start|>system
You can call these functions:
<tools>{{ json .Tools }}</tools>
To call one, answer in this form and with no other text:
<tool_call>[{"name": "function_name", "arguments": {"argument_name": "value"}}]</tool_call><|im_end|>
{{ end }}{{ range .Messages }}<|im_start|>{{ if eq .Role "tool" }}user
The function has returned this, so do not call it again:{{ else }}{{ .Role }}{{ end }}
{{ .Content }}{{ if .ToolCalls }}<tool_call>[{{ range $at, $call := .ToolCalls }}{{ if $at }}, {{ end -}}
{"name": "{{ $call.Function.Name }}", "arguments": {{ json $call.Function.Arguments }}}
{{- end }}]</tool_call>{{ end }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
"""With tools as SmolLM2 writes them. Ollama learns from the template how to find a call in a reply."""

_FILES = ["*.safetensors", "config.json", "special_tokens_map.json", "tokenizer*.json", "modules.json", "1_Pooling/*"]


def missing_tools() -> list[str]:
    return [] if shutil.which("ollama") else missing_conda_tools()


def served_name(repository: str) -> str:
    return repository.rpartition("/")[2].lower()


class _Ollama:
    def __init__(self, port: int) -> None:
        if missing := missing_tools():
            raise ServerError(f"A local model needs Ollama, or {missing[0]} to fetch it.")
        try:
            with socket.create_server((HOST, port)) as probe:
                port = probe.getsockname()[1]
        except OSError as error:
            raise ServerError(f"Cannot listen on port {port}: {error.strerror}") from None
        self._root = f"http://{HOST}:{port}"
        self.url = f"{self._root}/v1"
        self._program = shutil.which("ollama") or str(conda_programs("ollama", f"{OLLAMA_VERSION}=cpu*") / "ollama")
        self._home = CACHE / "models"
        self._home.mkdir(parents=True, exist_ok=True)
        self._environment = {
            **os.environ,
            "HOME": str(self._home),
            "OLLAMA_MODELS": str(self._home / "store"),
            "OLLAMA_HOST": f"{HOST}:{port}",
            "OLLAMA_NO_CLOUD": "1",
            "OLLAMA_NOPRUNE": "1",  # Another server may be filling the same store.
            "OLLAMA_KEEP_ALIVE": "-1",
        }

    def _post(self, path: str, **request: Any) -> httpx.Response:
        return httpx.post(f"{self._root}/api/{path}", timeout=None, trust_env=False, **request)

    def _answers(self) -> bool:
        with suppress(httpx.TransportError):
            return httpx.get(self._root, trust_env=False).is_success
        return False

    @contextmanager
    def serving(self) -> Iterator[None]:
        log = self._home / "server.log"
        with log.open("ab") as output:
            server = subprocess.Popen([self._program, "serve"], env=self._environment, stdout=output, stderr=output)
        try:
            deadline = time.monotonic() + START_SECONDS
            while not self._answers():
                if server.poll() is not None or time.monotonic() > deadline:
                    raise ServerError(f"Ollama did not start. See {log}.")
                time.sleep(0.25)
            yield
        finally:
            server.terminate()
            server.wait()

    def _create(self, name: str, description: Mapping[str, object]) -> None:
        """Not by Ollama's command, which loses the files in a model's subfolders."""
        if not (reply := self._post("create", json={"model": name, "stream": False, **description})).is_success:
            raise ServerError(f"Ollama could not import {name}: {reply.text[-2000:]}")

    def _upload(self, path: Path) -> str:
        with path.open("rb") as file:
            digest = f"sha256:{hashlib.file_digest(file, 'sha256').hexdigest()}"
            if not httpx.head(f"{self._root}/api/blobs/{digest}", trust_env=False).is_success:
                file.seek(0)
                self._post(f"blobs/{digest}", content=file).raise_for_status()
        return digest

    def _convert(self, repository: str, name: str, quantize: str) -> None:
        from huggingface_hub import snapshot_download

        print(f"Fetching and converting {repository}", file=sys.stderr)
        snapshot = Path(snapshot_download(repository, allow_patterns=_FILES))
        paths = [path for pattern in _FILES for path in snapshot.glob(pattern)]
        files = {str(path.relative_to(snapshot)): self._upload(path) for path in paths}
        self._create(name, {"files": files, "quantize": quantize})

    def offer(self, repository: str, quantize: str = "", **description: object) -> str:
        """Returns the model's name. Its weights are converted only the first time."""
        name = served_name(repository)
        if not self._post("show", json={"model": (weights := f"{name}:weights")}).is_success:
            self._convert(repository, weights, quantize)
        self._create(name, {"from": weights, **description})
        return name


@contextmanager
def local_model(repository: str, port: int = 0, threads: int = 0, context: int = 4096) -> Iterator[LLM]:
    """Yields the settings that reach the model. Port 0 takes a free one, and 0 threads leaves the choice to Ollama."""
    ollama = _Ollama(port)
    with ollama.serving():
        # Ollama's default penalty on repeats works against copying a quote.
        parameters = {"num_ctx": context, "repeat_penalty": 1, "num_thread": threads, "stop": ["<|im_end|>"]}
        name = ollama.offer(repository, "q8_0", parameters=parameters, template=_CHATML)
        yield LLM(base_url=ollama.url, model=name, concurrency=1, timeout_seconds=1800)


@contextmanager
def local_embedder(repository: str, threads: int = 0) -> Iterator[Embeddings]:
    """The same for a BERT model of sentence-transformers."""
    ollama = _Ollama(0)
    with ollama.serving():
        name = ollama.offer(repository, parameters={"num_thread": threads})
        yield Embeddings(base_url=HttpUrl(ollama.url), model=name)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.local_model", description=__doc__)
    parser.add_argument("repository", nargs="?", default=LARGE, help=f"default: {LARGE}")
    parser.add_argument("--port", type=int, default=11434)
    parser.add_argument("--threads", type=int, default=0, help="default: one a core")
    given = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), local_model(given.repository, given.port, given.threads) as llm:
        for name, value in llm.model_dump(exclude_defaults=True).items():
            print(f"export PAGETRAIL_LLM__{name.upper()}={value}", flush=True)
        signal.pause()


if __name__ == "__main__":
    try:
        main()
    except ServerError as error:
        sys.exit(str(error))
