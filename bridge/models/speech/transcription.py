"""What is said in a recording, and when."""

from dataclasses import dataclass
from pathlib import Path

from bridge.job import Job
from bridge.language import Text
from bridge.models.speech import errors
from bridge.models.speech.worker_client import SpeechWorker


@dataclass(frozen=True)
class Transcript:
    lines: list[tuple[str, str]]
    """The time at which each begins, and its words."""
    length: str


def transcribe(recording: Path, name: str, model: Path, job: Job) -> Transcript:
    with SpeechWorker(model, recording=str(recording)) as worker:
        *said, end = worker.messages(job, Text(f"Transcribing {name}", f"正在转写 {name}"), name=name)
    if not said:
        raise errors.NoSpeech(name=name, length=_clock(end["length"]))
    return Transcript([(_clock(line["second"]), line["text"]) for line in said], _clock(end["length"]))


def _clock(seconds: float) -> str:
    """A time as a player shows it, such as 1:05."""
    minutes, second = divmod(int(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{second:02}" if minutes >= 60 else f"{minutes}:{second:02}"
