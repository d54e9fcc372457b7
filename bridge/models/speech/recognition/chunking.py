"""A recording of any length, given to Whisper half a minute of speech at a time, and cut where there is a pause."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from bridge.models.speech.recognition.spectrogram import WINDOW_SECONDS
from bridge.models.speech.recognition.voice_activity import FRAME_SECONDS, Frame, SpeechDetector
from bridge.models.speech.recognition.whisper import Whisper

_WINDOW_FRAMES = int(WINDOW_SECONDS / FRAME_SECONDS)
_PAUSE_FRAMES = 4
_TIMESTAMP_ERROR_FRAMES = int(2 / FRAME_SECONDS)
_WORD_FRAMES = 5  # Less speech than this is a click or a cough.
_PHRASE_FRAMES = 45
_LONG_SILENCE_SECONDS = 8
_REPORT_SECONDS = 10


class Line(NamedTuple):
    second: float
    text: str


def lines_in(blocks: Iterable[bytes], detector: SpeechDetector, whisper: Whisper) -> Iterator[Line | None]:
    """Yield each line as it is recognised, and None every few seconds of audio, so that progress can be shown."""
    waiting: list[Frame] = []
    reported = 0.0
    for block in blocks:
        for frame in detector.speech_in(block):
            # A line that ran on over a long silence would give its later words a wrong time.
            while waiting and frame.second - waiting[-1].second > _LONG_SILENCE_SECONDS:
                yield from _transcribe_first(waiting, len(waiting), whisper)
            waiting.append(frame)
            if len(waiting) == _WINDOW_FRAMES:
                yield from _transcribe_first(
                    waiting, _pause_near(_WINDOW_FRAMES, _WINDOW_FRAMES // 3, waiting), whisper
                )
        if detector.seconds - reported > _REPORT_SECONDS:
            reported = detector.seconds
            yield None
    while waiting:
        yield from _transcribe_first(waiting, len(waiting), whisper)


def _pause_near(aim: int, reach: int, frames: Sequence[Frame]) -> int:
    """The middle of the quietest run within `reach` of `aim`; of equals, the nearest."""
    likelihoods = [frame.likelihood for frame in frames]
    places = range(max(_PAUSE_FRAMES, aim - reach), min(len(frames) - _PAUSE_FRAMES, aim + reach))
    return min(
        places,
        key=lambda at: (round(sum(likelihoods[at - _PAUSE_FRAMES : at + _PAUSE_FRAMES])), abs(at - aim)),
        default=aim,
    )


def _transcribe_first(waiting: list[Frame], count: int, whisper: Whisper) -> Iterator[Line]:
    """Transcribe the first `count`, and remove them. Where Whisper breaks off early, the rest wait for another go."""
    frames, reached = waiting[:count], 0
    if _speech_frames(frames) >= _WORD_FRAMES:
        for start, end, text in whisper.transcribe(np.concatenate([frame.samples for frame in frames])):
            first, reached = int(start / FRAME_SECONDS), int(end / FRAME_SECONDS)
            if _speech_frames(span := frames[first:reached]) >= _WORD_FRAMES:
                yield Line(_onset(span), text)
    if reached and _speech_frames(frames[reached:]) >= _PHRASE_FRAMES:
        count = _pause_near(
            reached, _TIMESTAMP_ERROR_FRAMES, frames
        )  # Not within a word, which would be lost or doubled.
    del waiting[:count]


def _onset(span: Sequence[Frame]) -> float:
    """When a line begins. Whisper's times are rough, and one a little early may fall before a silence that was cut."""
    opening = span[: min(len(span) // 2, _PHRASE_FRAMES)]
    gaps = [at for at in range(1, len(opening)) if opening[at].second - opening[at - 1].second > 1]
    return next((frame for frame in span[max(gaps, default=0) :] if frame.is_speech), span[0]).second


def _speech_frames(frames: Iterable[Frame]) -> int:
    return sum(frame.is_speech for frame in frames)
