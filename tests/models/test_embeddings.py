import asyncio
import json
import shutil
import subprocess
import sys
import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from streams.errors import BadInput, Unavailable, UsageError
from streams.models import hub
from streams.models.embeddings import Embedder
from streams.models.onnx import windows
from streams.models.served_embeddings import pieces
from streams.settings import Embeddings
from tests.support.models import SMALL_MODEL


async def vector(text, query=False, **settings):
    with closing(Embedder(Embeddings(**{"model": SMALL_MODEL} | settings))) as embedder:
        return np.array(await (embedder.embed_query if query else embedder.embed)(text))


@pytest.fixture
def folder(tmp_path):
    """The small model as a user's folder."""
    files = hub.locate(SMALL_MODEL, "embeddings.model")
    shutil.copy(files.folder / "tokenizer.json", tmp_path)
    (tmp_path / "model.onnx").symlink_to(files.weights)
    (tmp_path / "1_Pooling").mkdir()
    return tmp_path


async def test_the_end_of_a_long_text_counts_in_its_vector():
    start = "The committee met and approved the minutes of its last meeting. " * 45
    with_volcano = await vector(start + "Lava and ash erupted from the volcano. " * 20)
    with_football = await vector(start + "The striker scored a goal in the football match. " * 16)
    asked = await vector("volcanic eruption", query=True)
    assert np.linalg.norm(with_volcano) == pytest.approx(1)
    assert asked @ with_volcano > asked @ with_football + 0.1


@given(st.integers(0, 10), st.integers(0, 700), st.integers(20, 256))
def test_windows_hold_every_token_once_between_the_same_ends(head, length, size):
    ids = [*range(head + length + 1)]
    cut = windows(ids, head, head + length, size)
    assert [token for window in cut for token in window[head:-1]] == ids[head:-1]
    assert all(len(window) <= size and window[:head] == ids[:head] and window[-1] == ids[-1] for window in cut)


async def test_the_small_model_reads_only_latin_script():
    with closing(Embedder(Embeddings(model=SMALL_MODEL))) as embedder:
        reads = await embedder.coverage()
    assert [reads(text) for text in ("probation", "中国人", "القانون", "договор")] == [True, False, False, False]


async def test_a_folder_declares_its_prefixes(folder):
    prompts = {"prompts": {"query": "query: ", "passage": "passage: "}}
    (folder / "config_sentence_transformers.json").write_text(json.dumps(prompts))
    assert await vector("tax", model=str(folder)) == pytest.approx(await vector("passage: tax"))
    assert await vector("tax", query=True, model=str(folder)) == pytest.approx(await vector("query: tax"))
    assert await vector("tax", model=str(folder), passage_prefix="") == pytest.approx(await vector("tax"))


async def test_a_folder_declares_its_pooling(folder):
    pooling = {"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False, "word_embedding_dimension": 384}
    (folder / "1_Pooling" / "config.json").write_text(json.dumps(pooling))
    declared = await vector("tax", model=str(folder))
    assert declared == pytest.approx(await vector("tax", pooling="cls"))
    assert declared @ await vector("tax") < 0.95


@pytest.mark.parametrize(
    ("file", "content", "complaint"),
    [
        ("model.onnx", None, "has no weights"),
        ("model.onnx", "version https://git-lfs.github.com/spec/v1", "weights that cannot be loaded"),
        ("tokenizer.json", None, "has no tokenizer.json"),
        ("tokenizer.json", "{", "damaged tokenizer.json"),
        ("1_Pooling/config.json", '{"pooling_mode_max_tokens": true}', "pools by max_tokens"),
        ("modules.json", '[{"type": "sentence_transformers.models.Dense"}]', "has a Dense module"),
    ],
)
async def test_a_folder_that_cannot_be_used_says_why(folder, file, content, complaint):
    (folder / file).unlink(missing_ok=True)
    if content:
        (folder / file).write_text(content)
    with pytest.raises(UsageError, match=rf"\(embeddings.model\).*{complaint}"):
        await vector("tax", model=str(folder))


async def test_a_mistyped_folder_is_refused_by_the_check():
    with (
        closing(Embedder(Embeddings(model="./no/such/folder"))) as embedder,
        pytest.raises(UsageError, match="neither"),
    ):
        await embedder.check()


def test_a_cached_model_is_found_without_the_hub_client():
    hub.locate(SMALL_MODEL, "embeddings.model")
    script = f"import sys, streams.models.hub as h; h.locate({SMALL_MODEL!r}, '')"
    script += "; sys.exit('huggingface_hub' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


async def test_safetensors_weights_give_the_vectors_of_the_onnx_export():
    text = "An employer may agree on a probation period only once with the same employee."
    assert await vector(text, model="sentence-transformers/all-MiniLM-L6-v2") @ await vector(text) > 0.97


class Handler(BaseHTTPRequestHandler):
    """Embeds a text as its counts of a and of b, and answers in reverse order."""

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.calls.append((self.path, self.headers["Authorization"], body))
        data = [{"index": at, "embedding": [text.count("a"), text.count("b")]} for at, text in enumerate(body["input"])]
        status, reply = self.server.fault or (200, json.dumps({"data": data[::-1]}))
        self.send_response(status)
        self.send_header("Retry-After-Ms", "1")
        self.end_headers()
        self.wfile.write(reply.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.calls, server.fault = [], None
        server.settings = {"base_url": f"http://127.0.0.1:{server.server_port}/v1", "model": "served"}
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


async def test_a_server_gets_all_of_a_long_text_in_pieces(server):
    found = await vector("a " * 1500 + "b " * 500, api_key="secret", passage_prefix="> ", **server.settings)
    ((path, authorization, body),) = server.calls
    assert (path, authorization, body["model"]) == ("/v1/embeddings", "Bearer secret", "served")
    assert body["input"] == ["> " + "a " * 500, "> " + "b " * 500]
    assert found == pytest.approx(np.array([3, 1]) / 10**0.5)


async def test_texts_that_wait_together_share_requests(server):
    with closing(Embedder(Embeddings(**server.settings))) as embedder:
        vectors = await asyncio.gather(*[embedder.embed("a" * count + "b") for count in range(40)])
    assert [a / b for a, b in vectors] == pytest.approx(range(40), rel=1e-5)
    assert sorted(len(body["input"]) for *_, body in server.calls) == [8, 16, 16]


async def test_a_key_meant_for_openai_is_not_sent_to_another_server(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "meant-for-openai")
    await vector("a", **server.settings)
    assert "meant-for-openai" not in server.calls[0][1]


@pytest.mark.parametrize(
    ("status", "reply", "kind", "words"),
    [
        (503, "loading", Unavailable, "loading"),
        (402, "no credit", Unavailable, "no credit"),
        (429, "slow down", Unavailable, "slow down"),
        (401, "secret is wrong", UsageError, r"embeddings.api_key\): … is wrong"),
        (400, "API key not valid", UsageError, "embeddings.api_key"),
        (404, "no such model", UsageError, "embeddings.model"),
        (400, "too long", BadInput, "too long"),
        (200, "<html>", UsageError, "did not answer with embeddings"),
        (200, '{"data": []}', UsageError, "not one vector for each text"),
    ],
)
async def test_a_servers_fault_is_waited_for_or_named(server, status, reply, kind, words):
    server.fault = status, reply
    with pytest.raises(kind, match=words):
        await vector("a", api_key="secret", **server.settings)


@given(st.text(max_size=600) | st.text("a 法😀", min_size=200, max_size=600))
def test_pieces_lose_nothing_and_keep_to_the_limit(text):
    cut = pieces(text, 100)
    assert "".join(cut) == text
    assert all(len(piece.encode()) <= 100 for piece in cut)
