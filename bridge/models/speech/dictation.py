"""From the microphone to text. The sound is held in memory, and never written to a file."""

import math
import re
import threading
import time
from array import array
from collections.abc import Generator
from pathlib import Path

from bridge.job import Job
from bridge.language import Text
from bridge.models.speech import errors
from bridge.models.speech.catalogue import SAMPLE_RATE
from bridge.models.speech.worker_client import SpeechWorker

LONGEST_SECONDS = 300
_SHORTEST_SECONDS = 0.3
_LINGER_SECONDS = 0.25  # People let go on their last syllable.
_TICK_SECONDS = 0.08
_METER_DECIBELS = 60
_SPACE_IN_CHINESE = re.compile(r"(?<=[，。！？；：、]) ")


def dictate(model: Path, released: threading.Event, job: Job) -> str:
    """Record until `released` is set, and return the words. While recording, the job's progress is the loudness."""
    with SpeechWorker(model) as worker:
        samples = _recorded(released, job)
        *said, _ = worker.messages(job, Text("Transcribing", "正在转写"), samples.tobytes())
    if not said:
        raise errors.NothingHeard
    return _SPACE_IN_CHINESE.sub("", " ".join(line["text"] for line in said))


def _recorded(released: threading.Event, job: Job) -> "array[int]":
    import miniaudio

    samples = array("h")

    def collect() -> Generator[None, "array[int]", None]:
        while True:
            samples.extend((yield))

    next(collector := collect())
    # Named, because the last resort is a device that records silence.
    backends = [getattr(miniaudio.Backend, name) for name in ("WASAPI", "WINMM", "COREAUDIO", "PULSEAUDIO", "ALSA")]
    try:
        with miniaudio.CaptureDevice(
            nchannels=1, sample_rate=SAMPLE_RATE, buffersize_msec=50, backends=backends, app_name="Deskhand"
        ) as microphone:
            microphone.start(collector)
            start = time.monotonic()
            while not released.is_set() and time.monotonic() - start < LONGEST_SECONDS:
                job.progress(Text("Listening", "正在听"), _loudness(samples), _METER_DECIBELS)
                released.wait(_TICK_SECONDS)
            if time.monotonic() - start < _SHORTEST_SECONDS:
                raise errors.TooShort
            job.sleep(_LINGER_SECONDS)
    except miniaudio.MiniaudioError as error:
        raise errors.NoMicrophone from error
    return samples


def _loudness(samples: "array[int]") -> int:
    peak = max(map(abs, samples[-round(SAMPLE_RATE * _TICK_SECONDS) :]), default=0)
    return max(0, round(_METER_DECIBELS + 20 * math.log10(max(peak, 1) / 2**15)))
