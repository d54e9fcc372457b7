"""A recording of any length, given to Whisper half a minute of speech at a time, and cut where there is a pause."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from bridge.models.speech.recognition.spectrogram import WINDOW_SECONDS
from bridge.models.speech.recognition.voice_activity import FRAME_SECONDS, Frame, SpeechDetector
from bridge.models.speech.recognition.whisper import Whisper

_WINDOW = int(WINDOW_SECONDS / FRAME_SECONDS)
_PAUSE = 4
_TIMES_ERR_BY = int(2 / FRAME_SECONDS)
_A_WORD = 5  # Moments of speech. Fewer are a click or a cough.
_A_PHRASE = 45
_LONG_SILENCE_SECONDS = 8
_REPORT_SECONDS = 10


class Line(NamedTuple):
    second: float
    text: str


def lines_in(blocks: Iterable[bytes], listener: SpeechDetector, whisper: Whisper) -> Iterator[Line | None]:
    """None comes now and then, as a sign of progress."""
    waiting: list[Frame] = []
    reported = 0.0
    for block in blocks:
        for moment in listener.speech_in(block):
            # A line that ran on over a long silence would give its later words a wrong time.
            while waiting and moment.second - waiting[-1].second > _LONG_SILENCE_SECONDS:
                yield from _take(waiting, len(waiting), whisper)
            waiting.append(moment)
            if len(waiting) == _WINDOW:
                yield from _take(waiting, _pause_near(_WINDOW, _WINDOW // 3, waiting), whisper)
        if listener.seconds - reported > _REPORT_SECONDS:
            reported = listener.seconds
            yield None
    while waiting:
        yield from _take(waiting, len(waiting), whisper)


def _pause_near(aim: int, reach: int, moments: Sequence[Frame]) -> int:
    """The middle of the quietest run within `reach` of `aim`; of equals, the nearest."""
    likelihoods = [moment.likelihood for moment in moments]
    places = range(max(_PAUSE, aim - reach), min(len(moments) - _PAUSE, aim + reach))
    return min(places, key=lambda at: (round(sum(likelihoods[at - _PAUSE : at + _PAUSE])), abs(at - aim)), default=aim)


def _take(waiting: list[Frame], count: int, whisper: Whisper) -> Iterator[Line]:
    """Transcribe the first `count`, and remove them. Where Whisper breaks off early, the rest wait for another go."""
    moments, reached = waiting[:count], 0
    if _speech(moments) >= _A_WORD:
        for start, end, text in whisper.hear(np.concatenate([moment.samples for moment in moments])):
            first, reached = int(start / FRAME_SECONDS), int(end / FRAME_SECONDS)
            if _speech(span := moments[first:reached]) >= _A_WORD:
                yield Line(_onset(span), text)
    if reached and _speech(moments[reached:]) >= _A_PHRASE:
        count = _pause_near(reached, _TIMES_ERR_BY, moments)  # Not within a word, which would be lost or doubled.
    del waiting[:count]


def _onset(span: Sequence[Frame]) -> float:
    """Whisper's times are rough, and a little too early may lie before a long silence that was left out."""
    opening = span[: min(len(span) // 2, _A_PHRASE)]
    gaps = [at for at in range(1, len(opening)) if opening[at].second - opening[at - 1].second > 1]
    return next((moment for moment in span[max(gaps, default=0) :] if moment.is_speech), span[0]).second


def _speech(moments: Iterable[Frame]) -> int:
    return sum(moment.is_speech for moment in moments)
