"""Finds a model's files: in a folder, in the Hugging Face cache, or on the hub."""

import json
import os
from collections.abc import Container
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from streams.errors import Unavailable, UsageError
from streams.names import digest

_ONNX = ("model_quantized.onnx", "model_quint8_avx2.onnx", "model.onnx")
_WEIGHTS = (*[f"{folder}{name}" for name in _ONNX for folder in ("onnx/", "")], "model.safetensors")
"""The quickest first."""

_DESCRIPTIONS = (
    "config.json",
    "modules.json",
    "sentence_bert_config.json",
    "config_sentence_transformers.json",
    "1_Pooling/config.json",
    "tokenizer.json",
)
_HUB_PLACES = ("HF_HOME", "HF_HUB_CACHE")


class ModelFiles(NamedTuple):
    label: str
    """The model's name and the setting that gave it, for messages."""
    folder: Path
    weights: Path

    def described(self, name: str) -> Any:
        """One of the model's JSON files, or an empty mapping if it has none such."""
        try:
            return json.loads((self.folder / name).read_bytes())
        except FileNotFoundError:
            return {}
        except ValueError as error:
            raise UsageError(f"{self.label} has a damaged {name}: {error}") from error


def locate(model: str, setting: str) -> ModelFiles:
    """Downloads what is missing. Once a model is cached, it makes no request and imports no client."""
    label = f"The model {model} ({setting})"
    if (folder := Path(model).expanduser()).is_dir():
        return ModelFiles(label, folder, folder / _choose(label, _files_in(folder)))

    # Importing the hub's client takes longer than loading a model, so we note where it put the files.
    note = own_cache() / f"{digest(model, _WEIGHTS, *map(os.environ.get, _HUB_PLACES))}.json"
    with suppress(OSError, ValueError):
        place, weights = json.loads(note.read_bytes())
        if {weights, "tokenizer.json"} <= _files_in(Path(place)):
            return ModelFiles(label, Path(place), Path(place, weights))
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    cached = _cached(model)
    present = _files_in(cached) if cached else set()
    try:
        # Another program may have fetched only slower weights.
        is_best = cached and {_WEIGHTS[0], "tokenizer.json"} <= present
        folder, weights = (cached, _WEIGHTS[0]) if cached and is_best else _download(model, label)
    except Unavailable:
        if cached and "tokenizer.json" in present and present.intersection(_WEIGHTS):
            return ModelFiles(label, cached, cached / _choose(label, present))
        raise
    with suppress(OSError):  # Without it, the next process asks the client again, and no more.
        note.parent.mkdir(parents=True, exist_ok=True)
        note.write_text(json.dumps([str(folder), weights]))
    return ModelFiles(label, folder, folder / weights)


def own_cache() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "pagetrail").expanduser()


def _files_in(folder: Path) -> set[str]:
    return {name for name in (*_WEIGHTS, "tokenizer.json") if (folder / name).is_file()}


def _choose(label: str, files: Container[str]) -> str:
    if "tokenizer.json" not in files:
        raise UsageError(f"{label} has no tokenizer.json.")
    if not (weights := next((name for name in _WEIGHTS if name in files), None)):
        raise UsageError(f"{label} has no weights: neither onnx/model.onnx nor model.safetensors.")
    return weights


def _cached(model: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    with suppress(ValueError):  # No model's name. The download says so.
        if isinstance(found := try_to_load_from_cache(model, "tokenizer.json"), str):
            return Path(found).parent
    return None


def _download(model: str, label: str) -> tuple[Path, str]:
    import httpx
    from huggingface_hub import errors, hf_hub_download, list_repo_files

    try:
        offered = list_repo_files(model)
        weights = _choose(label, offered)
        # The weights come last, so that a model that has them is complete.
        for name in (*_DESCRIPTIONS, f"{weights}_data", weights):
            if name in offered:
                path = Path(hf_hub_download(model, name))
    except errors.HFValidationError as error:
        raise UsageError(f"{label} is neither a folder nor a name such as Xenova/all-MiniLM-L6-v2.") from error
    except (OSError, httpx.HTTPError) as error:
        if isinstance(error, errors.HfHubHTTPError) and error.response.status_code in (401, 403, 404):
            raise UsageError(f"{label} is no folder, and the Hugging Face hub offers no such model.") from error
        reason = f"cannot download {model} ({type(error).__name__}). A folder with the model can be named instead."
        raise Unavailable("The Hugging Face hub", reason) from error
    return path.parents[weights.count("/")], weights
