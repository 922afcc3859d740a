"""The multilingual model: XLM-RoBERTa in bfloat16, with a large Unigram vocabulary."""

import json
import os

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from streams.models.hub import locate
from streams.models.local_embeddings import LocalModel
from streams.models.onnx import Transformer
from streams.models.prepared import prepared
from streams.models.tokens import UnigramTokens, open_tokens
from streams.models.weights import Weights
from streams.settings import Embeddings
from tests.support.models import DEFAULT_MODEL


@pytest.fixture(scope="module")
def files():
    return locate(DEFAULT_MODEL, "embeddings.model")


@pytest.fixture(scope="module")
def both_tokens(files):
    return open_tokens(files), open_tokens(files, whole=True)


@given(st.text(max_size=60) | st.text("theing as.12 \n劳动合同法的，ｆ𠀀𠀁é", max_size=120))
@example("")
@example("  Article 6(1)(f)\n\n用人单位应当依法建立和完善劳动规章制度。" * 3)
def test_the_quick_tokenizer_agrees_with_the_library(both_tokens, text):
    quick, library = both_tokens
    assert isinstance(quick, UnigramTokens)
    assert quick.ids(text) == library.ids(text)


def test_a_text_cannot_spell_a_special_token(both_tokens):
    assert not {0, 1, 2} & set(both_tokens[0].ids("<s> <pad> </s>"))


def test_a_sentence_is_nearest_to_its_translation(files):
    model = LocalModel(files, Embeddings())
    english = [
        "The probation period may not exceed six months.",
        "Personal data must be kept secret.",
        "A river floods.",
    ]
    chinese = ["试用期不得超过六个月。", "個人資料應當保密。", "河水泛滥。"]
    ours, theirs = (np.array([model.embed(text, "") for text in texts]) for texts in (english, chinese))
    cosines = ours @ theirs.T / np.outer(*(np.linalg.norm(each, axis=1) for each in (ours, theirs)))
    assert cosines.argmax(1).tolist() == [0, 1, 2] and cosines.diagonal().min() > 0.75
    assert {"latin", "han"} <= model.scripts
    assert 0.3 < model.unrelated_cosine() < 0.6


def test_sparing_the_last_layer_leaves_the_first_state_as_it_is(files, both_tokens):
    ids = both_tokens[1].tokenizer.encode("A controller shall notify the breach within 72 hours.").ids
    spared, whole = (Transformer(files, first_only).run(ids) for first_only in (True, False))
    assert (len(spared), len(whole)) == (1, len(ids))
    assert spared[0] @ whole[0] / np.linalg.norm(spared[0]) / np.linalg.norm(whole[0]) > 0.995


def test_bfloat16_rows_are_read_as_floats(tmp_path):
    header = json.dumps({"roberta.w": {"dtype": "BF16", "shape": [2, 2], "data_offsets": [0, 8]}}).encode()
    (tmp_path / "w").write_bytes(len(header).to_bytes(8, "little") + header + bytes.fromhex("803f00c0003f4040"))
    assert Weights(tmp_path / "w").read("w", np.array([1, 0])).tolist() == [[0.5, 3], [1, -2]]


def test_what_is_prepared_is_made_again_only_if_its_source_or_its_copy_changed(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    (source := tmp_path / "source").write_text("one")
    assert [prepared(source, 1, lambda made=made: made) for made in (b"first", b"second")] == [b"first", b"first"]
    (copy,) = (tmp_path / "pagetrail").iterdir()
    os.truncate(copy, 6)
    assert prepared(source, 1, lambda: b"third") == b"third"
    source.write_text("other")
    assert prepared(source, 1, lambda: b"fourth") == b"fourth"
    monkeypatch.setenv("XDG_CACHE_HOME", str(source))
    assert prepared(source, 1, lambda: b"unkept") == b"unkept"
