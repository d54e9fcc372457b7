"""The two PP-OCRv6 networks: one finds text, and the other reads a line of it."""

import os
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

MODEL_FILES = _FINDER, _READER = "PP-OCRv6_det_small.onnx", "PP-OCRv6_rec_small.onnx"
_STRIDE = 32  # The finder's input is a multiple of it each way.
_TILE, _OVERLAP = 1792, 96  # Its memory grows with its input, so a long picture goes in pieces.
_LINE_HEIGHT, _NARROWEST, _WIDEST = 48, 48, 4800
_MOST_THREADS = 4


class Character(NamedTuple):
    text: str
    confidence: float
    x: float
    """Its middle, as a share of the line's width."""


def models_folder() -> Path:
    """The package is never imported, since its code needs OpenCV."""
    package = find_spec("rapidocr")
    if not package or not package.submodule_search_locations:
        raise ModuleNotFoundError("rapidocr")
    return Path(package.submodule_search_locations[0], "models")


def find_text(grey: Image.Image) -> NDArray[np.float32]:
    """For each pixel, how likely it is to lie in the core of a line of text."""
    pixels = np.asarray(grey)
    likelihood = np.zeros(pixels.shape, np.float32)
    for rows, kept_rows in _tiles(grey.height):
        for columns, kept_columns in _tiles(grey.width):
            height, width = (tile := pixels[rows, columns]).shape
            padded = np.pad(tile, ((0, -height % _STRIDE), (0, -width % _STRIDE)), "edge")
            found = _run(_FINDER, padded)[0, :height, :width]
            likelihood[rows, columns][kept_rows, kept_columns] = found[kept_rows, kept_columns]
    return likelihood


def read_line(grey: Image.Image, stretch: float = 1) -> list[Character]:
    """The network scores every character at each step along the line. A run of one best score is one character."""
    width = min(max(round(grey.width * stretch * _LINE_HEIGHT / grey.height), _NARROWEST // 3), _WIDEST)
    pixels = np.asarray(grey.resize((width, _LINE_HEIGHT), Image.Resampling.BICUBIC))
    padded = np.pad(pixels, ((0, 0), (0, max(_NARROWEST - width, -width % 8))), "edge")
    scores = _run(_READER, padded)
    best, step = scores.argmax(1), padded.shape[1] / len(scores) / width
    starts = np.flatnonzero(np.diff(best, prepend=-1)).tolist()
    return [
        Character(_alphabet()[best[start]], float(scores[start:end, best[start]].max()), (start + end) / 2 * step)
        for start, end in zip(starts, [*starts[1:], len(best)], strict=True)
        if best[start]
    ]


def _tiles(length: int) -> list[tuple[slice, slice]]:
    """Each with the part of it that is far enough from the cut to be trusted."""
    starts = range(0, max(length - 2 * _OVERLAP, 1), _TILE - 2 * _OVERLAP)
    return [(slice(start, start + _TILE), slice(_OVERLAP if start else 0, None)) for start in starts]


def _run(model: str, grey: NDArray[np.uint8]) -> NDArray[np.float32]:
    channel = grey.astype(np.float32) / 127.5 - 1
    result: NDArray[np.float32] = _session(model).run(None, {"x": np.stack([channel] * 3)[None]})[0][0]
    return result


@cache
def _alphabet() -> list[str]:
    """The first stands for no character."""
    return ["", *_session(_READER).get_modelmeta().custom_metadata_map["character"].split("\n"), " "]


@cache
def _session(model: str) -> Any:
    # Left alone, onnxruntime stores a device id and reports to Microsoft. It reads this variable as it is imported.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # Builds that log to Windows' event tracing ignore the variable.
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = min(os.cpu_count() or 1, _MOST_THREADS)
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # Or waiting threads take a core each.
    options.enable_mem_pattern = False  # It would be planned anew for each width of line.
    return onnxruntime.InferenceSession(models_folder() / model, options, providers=["CPUExecutionProvider"])
