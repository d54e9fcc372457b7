"""The log-mel spectrogram that Whisper was trained on: 30 seconds, in frames of 25 ms, 10 ms apart."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from bridge.models.speech.catalogue import SAMPLE_RATE

WINDOW_SECONDS = 30
_FRAME, _HOP = 400, 160
_KNEE_HERTZ, _KNEE_MEL, _MELS_AN_E_FOLD = 1000, 15, 27 / np.log(6.4)  # Slaney's scale: linear, then logarithmic.


def spectrogram(samples: NDArray[np.float32], bands: int) -> NDArray[np.float32]:
    padded = np.pad(np.pad(samples, (0, WINDOW_SECONDS * SAMPLE_RATE - len(samples))), _FRAME // 2, "reflect")
    frames = np.lib.stride_tricks.sliding_window_view(padded, _FRAME)[::_HOP][:-1]
    power = np.abs(np.fft.rfft(frames * np.hanning(_FRAME + 1)[:-1])) ** 2
    # Not @, whose threads would go on spinning on the cores that the model needs.
    level = np.log10(np.maximum(np.einsum("bf,tf->bt", _filters(bands), power), 1e-10))
    return np.ascontiguousarray((np.maximum(level, level.max() - 8) + 4) / 4, np.float32)


@cache
def _filters(bands: int) -> NDArray[np.float64]:
    mels = np.linspace(0, _KNEE_MEL + np.log(SAMPLE_RATE / 2 / _KNEE_HERTZ) * _MELS_AN_E_FOLD, bands + 2)
    edges = _KNEE_HERTZ * np.where(mels < _KNEE_MEL, mels / _KNEE_MEL, np.exp((mels - _KNEE_MEL) / _MELS_AN_E_FOLD))
    hertz = np.fft.rfftfreq(_FRAME, 1 / SAMPLE_RATE)
    corners = (edges[at : at + 3] for at in range(bands))
    return np.array([np.interp(hertz, three, [0, 2 / (three[2] - three[0]), 0]) for three in corners])
