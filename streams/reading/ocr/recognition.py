"""The OCR models, which ship inside the rapidocr package. They read Chinese and English."""

import os
from functools import cache
from importlib.resources import files
from itertools import chain
from typing import Any, NamedTuple

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import cv2
import numpy as np
from rapidocr import RapidOCR
from rapidocr.ch_ppocr_det import TextDetector
from rapidocr.ch_ppocr_rec import TextRecInput, TextRecognizer

from streams.reading.rasters import PageError

DETECTION_PIXELS = 1_200_000
"""Lines are found on a copy of about this size, which bounds the memory, and read from the full image."""
BORDER = 32
"""The detector misses text that touches the edge."""


class Reading(NamedTuple):
    text: str
    confidence: float
    centres: list[float]
    """Of each character but the spaces, in fractions of the line's length."""


@cache
def _models() -> tuple[TextDetector, TextRecognizer]:
    cv2.setNumThreads(1)
    settings = {
        "Global.log_level": "critical",
        "EngineConfig.onnxruntime.intra_op_num_threads": 1,
        "EngineConfig.onnxruntime.inter_op_num_threads": 1,
        "Det.limit_side_len": 32,
        "Rec.rec_batch_num": 1,  # Padding a batch costs more than it saves.
        # Given a path, rapidocr never downloads.
        "Det.model_path": _shipped("det"),
        "Rec.model_path": _shipped("rec"),
    }
    config: Any = RapidOCR(params=settings).cfg
    config.Det.engine_cfg = config.Rec.engine_cfg = config.EngineConfig.onnxruntime
    config.Rec.font_path = None
    return TextDetector(config.Det), TextRecognizer(config.Rec)


def _shipped(task: str) -> str:
    for path in (files("rapidocr") / "models").iterdir():
        if f"_{task}_" in path.name and path.name.endswith(".onnx"):
            return str(path)
    raise PageError("The OCR models are missing from the rapidocr package. Install it again.")


def find_lines(image: np.ndarray) -> np.ndarray:
    """Each line's four corners in pixels, clockwise from its top left."""
    background = np.median(image[::16, ::16], axis=(0, 1))
    blank = cv2.inRange(image, background - 30, background + 30)
    left, top, width, height = cv2.boundingRect(cv2.bitwise_not(blank))
    if not width:
        return np.empty((0, 4, 2))
    scale = min(max(1.0, min(2.0, 1000 / max(image.shape))), (DETECTION_PIXELS / (height * width)) ** 0.5)
    inked = image[top : top + height, left : left + width]
    size = (max(1, round(width * scale)), max(1, round(height * scale)))
    small = cv2.resize(inked, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)
    small = cv2.copyMakeBorder(small, BORDER, BORDER, BORDER, BORDER, cv2.BORDER_CONSTANT, value=background.tolist())
    corners = _models()[0](small).boxes
    return np.empty((0, 4, 2)) if corners is None else (np.asarray(corners, float) - BORDER) / scale + (left, top)


def read_line(image: np.ndarray, corners: np.ndarray) -> Reading:
    """Reads from the first corner towards the second."""
    width, height = (max(2, round(float(np.linalg.norm(corners[index] - corners[0])))) for index in (1, 3))
    target = np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32)
    matrix = cv2.getPerspectiveTransform(corners.astype(np.float32), target)
    line = cv2.warpPerspective(image, matrix, (width, height), borderMode=cv2.BORDER_REPLICATE, flags=cv2.INTER_CUBIC)
    result: Any = _models()[1](TextRecInput(img=[line], return_word_box=True))
    places = result.word_results[0]
    centres = [min(1.0, (column + 0.5) / places.line_txt_len) for column in chain.from_iterable(places.word_cols)]
    return Reading(" ".join(result.txts[0].split()), result.scores[0], centres)
