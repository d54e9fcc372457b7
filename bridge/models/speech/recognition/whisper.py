"""Whisper itself, on up to 30 seconds of speech."""

import os
import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import chdir
from pathlib import Path
from typing import Any, NamedTuple

import ctranslate2
import numpy as np
import opencc
import psutil
from numpy.typing import NDArray

from bridge.models.speech.catalogue import SAMPLE_RATE
from bridge.models.speech.recognition.spectrogram import spectrogram
from bridge.models.speech.recognition.tokenizer import text_of, tokens_of

UNCLEAR = "[?]"
_ENGLISH, _CHINESE = "<|en|>", "<|zh|>"
_SURELY_ANOTHER_LANGUAGE = 0.9
# Whisper goes on in the style of what came before: here, simplified and with punctuation.
_CHINESE_OPENING = "好的，我们开始吧。这是简体中文。"
_TIME = re.compile(r"<\|(\d+\.\d+)\|>")
_AFTER_CHINESE = re.compile(r"(?<=[\u3400-\u9fff])[,?!;:] ?|[,?!;] ?(?=[\u3400-\u9fff])")
_FULL_WIDTH = str.maketrans(",?!;:", "，？！；：", " ")
# The thresholds of the Whisper paper, section 4.5.
_NO_SPEECH_PROBABILITY, _LOW_LOG_PROBABILITY, _MOST_COMPRESSION = 0.6, -1.0, 2.4
_SHORT_SECONDS, _HIGH_LOG_PROBABILITY = 12, -0.6
_MOST_THREADS = 8


class Segment(NamedTuple):
    start: float
    end: float
    text: str


class _Decoding(NamedTuple):
    segments: list[Segment]
    language: str
    score: float  # The mean logarithm of its tokens' odds.
    no_speech: float

    @property
    def is_plausible(self) -> bool:
        texts = [segment.text for segment in self.segments]
        return bool(texts) and not any(map(_is_looping, texts)) and len(set(texts)) > len(texts) / 2


class Whisper:
    def __init__(self, folder: Path, *, any_language: bool) -> None:
        # A few words of English or Chinese are easily taken for another language.
        self._odds_for_others = _SURELY_ANOTHER_LANGUAGE if any_language else 1
        allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else _MOST_THREADS
        threads = min(max(2, psutil.cpu_count(logical=False) or 0), allowed, _MOST_THREADS)
        with chdir(folder):  # So that native code need not spell a Chinese path.
            self._model = ctranslate2.models.Whisper(".", compute_type="int8", intra_threads=threads)
        self._opening = ["<|startofprev|>", *tokens_of(_CHINESE_OPENING, folder / "vocabulary.json")]
        self._simplifier = opencc.OpenCC("t2s")

    def transcribe(self, samples: NDArray[np.float32]) -> list[Segment]:
        features = spectrogram(samples / max(np.abs(samples).max(), 1e-4), self._model.n_mels)
        seconds = len(samples) / SAMPLE_RATE
        # Half a window is twice as quick. Whisper was trained on whole ones, so only a confident result is kept.
        if seconds <= _SHORT_SECONDS:
            quick = self._decode(self._encoded(features[:, : features.shape[1] // 2]), seconds, beam_size=1)
            if quick.is_plausible and quick.score > _HIGH_LOG_PROBABILITY and quick.segments[-1].end < seconds + 1:
                return self._tidied_segments(quick)
        encoded = self._encoded(features)
        decoding = self._decode(encoded, seconds, beam_size=1)
        if decoding.no_speech > _NO_SPEECH_PROBABILITY and decoding.score < _LOW_LOG_PROBABILITY:
            return []
        if not decoding.is_plausible:
            decoding = self._decode(encoded, seconds, beam_size=5, repetition_penalty=1.1)
        # Speech that could not be made out is marked, so that it is not dropped silently.
        return self._tidied_segments(decoding) or [Segment(0, seconds, UNCLEAR)]

    def _encoded(self, features: NDArray[np.float32]) -> Any:
        batch = np.ascontiguousarray([features])  # The view does not own it.
        return self._model.encode(ctranslate2.StorageView.from_array(batch))

    def _decode(self, encoded: Any, seconds: float, **options: float) -> _Decoding:
        [ranked] = self._model.detect_language(encoded)
        language = next(name for name, odds in ranked if name in (_ENGLISH, _CHINESE) or odds > self._odds_for_others)
        opening = self._opening if language == _CHINESE else []
        prompt = [*opening, "<|startoftranscript|>", language, "<|transcribe|>"]
        [result] = self._model.generate(encoded, [prompt], return_scores=True, return_no_speech_prob=True, **options)
        segments = list(_segments(result.sequences[0], seconds))
        return _Decoding(segments, language, result.scores[0], result.no_speech_prob)

    def _tidied_segments(self, decoding: _Decoding) -> list[Segment]:
        return [one._replace(text=self._tidied(one.text, decoding.language)) for one in decoding.segments]

    def _tidied(self, text: str, language: str) -> str:
        if _is_looping(text) or _CHINESE_OPENING[-7:-1] in text:
            return UNCLEAR
        if language != _CHINESE:
            return text
        return _AFTER_CHINESE.sub(lambda mark: mark[0].translate(_FULL_WIDTH), self._simplifier.convert(text))


def _segments(tokens: Sequence[str], seconds: float) -> Iterator[Segment]:
    """Split the tokens at their timestamps. The last segment may lack its closing one."""
    start, words = 0.0, list[str]()
    for token in (*tokens, f"<|{seconds:.2f}|>"):
        if time := _TIME.fullmatch(token):
            if text := text_of(words):
                yield Segment(start, float(time[1]), text)
            start, words = float(time[1]), []
        elif not token.startswith("<|"):
            words.append(token)


def _is_looping(text: str) -> bool:
    return len(text.encode()) > _MOST_COMPRESSION * len(zlib.compress(text.encode()))
