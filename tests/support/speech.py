"""Speech made at test time, the real Whisper to hear it, and a sound server that plays the microphone's part."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest

from bridge.models.speech.library import SpeechLibrary
from tests.support.real_models import downloaded
from tests.support.waiting import eventually

REQUEST = "Please send the budget report to Mary before Friday."
REQUEST_IN_CHINESE = "今天下午三点开会，请把这个月的报告发给我。"


def real_whisper(name="whisper-tiny"):
    return downloaded(SpeechLibrary, name)


def run(program, *arguments, **options):
    if not shutil.which(program):
        pytest.skip(f"NOT TESTED without {program}")
    return subprocess.run([program, *map(str, arguments)], check=True, capture_output=True, **options).stdout


def ffmpeg(*arguments, **options):
    return run("ffmpeg", "-v", "error", "-y", *arguments, **options)


def spoken(text, voice="rms"):
    """As mono samples of 16 bits at 16 kHz. English is Flite's, whose voices are nearer to a person's."""
    raw = ("-f", "s16le", "-ar", 16_000, "-ac", 1, "-")
    if text.isascii():
        return ffmpeg("-f", "lavfi", "-i", f"flite=voice={voice}:text='{text}'", *raw)
    return ffmpeg("-i", "-", *raw, input=run("espeak-ng", "-v", "cmn-latn-pinyin", "-s", 150, "--stdout", text))


def silence(seconds):
    return bytes(2 * round(16_000 * seconds))


def noise(seconds, colour="pink"):
    return ffmpeg("-f", "lavfi", "-i", f"anoisesrc=d={seconds}:c={colour}:r=16000:a=0.3:seed=1", "-f", "s16le", "-")


def record(path, samples, *options):
    """Save them in the format that the name and ffmpeg's `options` ask for."""
    ffmpeg("-f", "s16le", "-ar", 16_000, "-i", "-", *options, path, input=samples)
    return path


def helpers_of(process=None):
    """The speech workers and system voices that are running under a process."""
    found = []
    for child in (process or psutil.Process()).children(recursive=True):
        with suppress(psutil.Error):
            found += [child] * ("bridge.models.speech.worker" in child.cmdline() or child.name() == "espeak-ng")
    return found


class Room:
    """What is played in it, the default microphone hears."""

    def __init__(self, address):
        self.address = address

    def play(self, samples):
        run("pacat", "-s", self.address, "--rate=16000", "--channels=1", "--latency-msec=100", input=samples)

    def is_recorded(self):
        return b"protocol-native" in run("pactl", "-s", self.address, "list", "short", "source-outputs")

    def is_sounding(self):
        return bool(run("pactl", "-s", self.address, "list", "short", "sink-inputs").strip())


@contextmanager
def sound_server():
    run("pulseaudio", "--version")
    with tempfile.TemporaryDirectory() as folder:  # Short, as a socket's path must be.
        socket = Path(folder, "sound")
        modules = [
            "module-null-sink norewinds=1",
            "module-remap-source master=null.monitor",
            f"module-native-protocol-unix auth-anonymous=1 socket={socket}",
        ]
        command = ["pulseaudio", "-n", "--exit-idle-time=-1", "--use-pid-file=no", *(f"--load={m}" for m in modules)]
        apart = os.environ | dict.fromkeys(("HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME"), folder)
        with subprocess.Popen(command, env=apart, stderr=subprocess.DEVNULL) as server:
            try:
                assert eventually(socket.exists)
                yield Room(f"unix:{socket}")
            finally:
                server.terminate()
