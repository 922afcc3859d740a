"""Loads the OCR models, which ship inside the rapidocr package. They read Chinese and English."""

import os
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import cv2
import onnx
from onnxruntime import InferenceSession, SessionOptions
from rapidocr import RapidOCR
from rapidocr.ch_ppocr_det import TextDetector

from streams.reading.rasters import PageError

cv2.setNumThreads(1)


class Recogniser(NamedTuple):
    session: InferenceSession
    characters: list[str]
    """What each of its classes stands for. The first is the blank between two characters."""


@cache
def detector() -> TextDetector:
    settings = {
        "Global.log_level": "critical",
        "EngineConfig.onnxruntime.intra_op_num_threads": 1,
        "EngineConfig.onnxruntime.inter_op_num_threads": 1,
        "Det.limit_side_len": 32,
        "Det.model_path": _shipped("det"),  # Given a path, rapidocr never downloads.
    }
    config: Any = RapidOCR(params=settings).cfg
    config.Det.engine_cfg = config.EngineConfig.onnxruntime
    return TextDetector(config.Det)


@cache
def recogniser() -> Recogniser:
    model = onnx.load(_shipped("rec"))
    _take_any_height(model.graph)
    options = SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_cpu_mem_arena = False
    options.log_severity_level = 3
    listed = next(entry.value for entry in model.metadata_props if entry.key == "character")
    session = InferenceSession(model.SerializeToString(), options, providers=["CPUExecutionProvider"])
    return Recogniser(session, ["", *listed.splitlines(), " "])


def _take_any_height(graph: onnx.GraphProto) -> None:
    """The model is exported for lines 48 pixels high. Only the pool that averages a line's rows depends on that."""
    graph.input[0].type.tensor_type.shape.dim[2].dim_param = "height"
    del graph.value_info[:]
    index, pool = next((index, node) for index, node in enumerate(graph.node) if node.op_type == "AveragePool")
    mean = onnx.helper.make_node("ReduceMean", [pool.input[0]], ["mean_of_rows"], axes=[2])
    pool.input[0] = mean.output[0]
    for attribute in pool.attribute:
        if attribute.name in ("kernel_shape", "strides"):
            attribute.ints[0] = 1
    graph.node.insert(index, mean)


def _shipped(task: str) -> str:
    for path in (files("rapidocr") / "models").iterdir():
        if f"_{task}_" in path.name and path.name.endswith(".onnx"):
            return str(path)
    raise PageError("The OCR models are missing from the rapidocr package. Install it again.")
