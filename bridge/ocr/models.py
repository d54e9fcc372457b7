"""The two PP-OCRv6 networks: one finds text, and the other reads a line of it."""

import os
import re
from functools import cache
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from bridge.ocr.regions import Region, regions_of, slices_of, stretches_of

MODEL_FILES = _FINDER, _READER = "PP-OCRv6_det_small.onnx", "PP-OCRv6_rec_small.onnx"
LEGIBLE, PLAIN = 0.5, 0.85  # The mean confidence of a line that is probably text, and of one that surely is.
_STRIDE = 32  # The finder's input is a multiple of it each way.
_TILE, _OVERLAP = 1792, 96  # Its memory grows with its input, so a long picture goes in pieces.
_LINE_HEIGHT, _NARROWEST, _WIDEST = 48, 48, 4800
_POSSIBLE, _LIKELY, _LIKELY_SPACE = 0.3, 0.55, 0.1
_FAINTEST = 16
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


def find_text(grey: Image.Image) -> list[Region]:
    """The core of each line of text: a strip along its middle, a little lower than the text."""
    pixels = np.asarray(grey)
    likelihood = np.zeros(pixels.shape, np.float32)
    for rows, kept_rows in (tile for start, end in _rows_with_detail(grey) for tile in _tiles(start, end)):
        for columns, kept_columns in _tiles(0, grey.width):
            height, width = (tile := pixels[rows, columns]).shape
            padded = np.pad(tile, ((0, -height % _STRIDE), (0, -width % _STRIDE)), "edge")
            found = _run(_FINDER, padded)[0, :height, :width]
            likelihood[rows, columns][kept_rows, kept_columns] = found[kept_rows, kept_columns]

    def is_text(core: Region) -> bool:
        """It half sees some in noise, and on pure white."""
        within = likelihood[place := slices_of(core.box)]
        is_likely = min(within.shape) > 2 and within[within > _POSSIBLE].mean() > _LIKELY
        return bool(is_likely and np.ptp(pixels[place]) > _FAINTEST)

    return list(filter(is_text, regions_of(likelihood > _POSSIBLE)))


def read_line(grey: Image.Image, stretch: float = 1) -> list[Character]:
    """The network scores every character at each step along the line. A run of one best score is one character."""
    width = min(max(round(grey.width * stretch * _LINE_HEIGHT / grey.height), _NARROWEST // 3), _WIDEST)
    pixels = np.asarray(grey.resize((width, _LINE_HEIGHT), Image.Resampling.BICUBIC))
    padded = np.pad(pixels, ((0, 0), (0, max(_NARROWEST - width, -width % 8))), "edge")
    scores = _run(_READER, padded)
    for form, plain in _wide_forms():
        scores[:, plain] += scores[:, form] * (wins := scores[:, plain] >= scores[:, form])
        scores[:, form] += scores[:, plain] * ~wins
    dotted, accented = _forms_of_i()
    scores[:, dotted] += scores[:, accented].sum(1) * (scores[:, dotted] > _POSSIBLE)
    best, step = scores.argmax(1), padded.shape[1] / len(scores) / width
    changes = np.flatnonzero(np.diff(best, prepend=-1, append=-1)).tolist()
    runs = [(start, end) for start, end in pairwise(changes) if best[start]]
    characters: list[Character] = []
    for at, (start, end) in enumerate(runs):
        before, after = runs[at - 1] if at else (0, 0), runs[at + 1] if runs[at + 1 :] else (len(best), len(best))
        text = _alphabet()[best[start]]
        # What nearly won between it and its neighbours, such as a faint point, makes it doubtful too.
        between = scores[[*range(before[1], start), *range(end, after[0])]]
        if at and scores[before[1] : start, -1].max(initial=0) > _LIKELY_SPACE and _may_part(characters[-1].text, text):
            characters.append(Character(" ", 1, start * step))
        between[:, [0, -1, *(best[run[0]] for run in runs[max(at - 1, 0) : at + 2])]] = 0
        confidence = min(scores[start:end, best[start]].max(), 1 - between.max(initial=0))
        characters.append(Character(text, float(confidence), (start + end) / 2 * step))
    return characters


def _may_part(before: str, after: str) -> bool:
    """The network is slow to see a space, having learnt mostly from Chinese."""
    return bool(re.fullmatch(r"[A-Za-z][\dA-Z(]|[\d,.:;)][A-Za-z]|:\d|[条章节][^\x00-\x7f]", before + after, re.ASCII))


def text_of(characters: list[Character]) -> str:
    return "".join(character.text for character in characters)


def confidence_of(characters: list[Character]) -> float:
    return fmean([character.confidence for character in characters] or [0])


@cache
def _wide_forms() -> list[tuple[int, int]]:
    """Doubt between a full-width mark and its plain form is no doubt about what is written."""
    return [(_alphabet().index(form), _alphabet().index(plain)) for form, plain in ("，,", "（(", "）)", "：:", "￥¥")]


@cache
def _forms_of_i() -> tuple[int, list[int]]:
    """A blurred dot looks like an accent, which is far rarer."""
    return _alphabet().index("i"), [_alphabet().index(form) for form in "íì"]


def _rows_with_detail(grey: Image.Image) -> list[tuple[int, int]]:
    """With a margin. Blank paper would take the finder as long as print."""
    steps = np.abs(np.diff(np.asarray(grey.reduce((2, 4)), np.int16), axis=1)).max(1, initial=0)
    is_near = np.convolve(steps > max(_FAINTEST, min(np.median(steps) * 1.4, 2 * _FAINTEST)), np.ones(17))[8:-8] > 0
    return [(start * 4, min(end * 4, grey.height)) for start, end in stretches_of(is_near)]


def _tiles(first: int, last: int) -> list[tuple[slice, slice]]:
    """Each with the part of it that is far enough from the cut to be trusted."""
    starts = range(first, max(last - 2 * _OVERLAP, first + 1), _TILE - 2 * _OVERLAP)
    return [(slice(start, min(start + _TILE, last)), slice(_OVERLAP * (start > first), None)) for start in starts]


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
