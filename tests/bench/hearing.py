import os
from functools import partial

from bridge.job import Job
from bridge.models.speech.catalogue import SPEECH_MODELS
from bridge.models.speech.transcription import transcribe
from tests.bench.timing import medians
from tests.support.speech import real_whisper, record, spoken

SPEECH = (
    "Please send the budget report to Mary before Friday. The total is three hundred dollars. "
    "We will meet again next week to review the contract and the new schedule for the spring."
)
SECONDS = 10


def measure(workspace, server):
    samples = spoken(SPEECH)[: SECONDS * 32_000]
    assert len(samples) == SECONDS * 32_000
    file = record(workspace / "speech.wav", samples)
    works = [partial(transcribe, file, file.name, real_whisper(model.name), Job()) for model in SPEECH_MODELS]
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(cores)[:2])
    try:
        times = medians(3, *works)
    finally:
        os.sched_setaffinity(0, cores)
    for model, seconds in zip(SPEECH_MODELS, times, strict=True):
        yield (
            f"Transcribing {SECONDS} s of speech with {model.name} on two cores, loading included: {seconds:.1f} s, "
            f"{seconds / SECONDS:.2f}x its length"
        )
