"""The process that runs Whisper, or converts it, so that a native crash spares the app.

It reads a length and that many bytes of samples, and writes lines of JSON: {"share"} of the work done, {"second",
"text"}, {"length"}, and last {"finished"} or {"failure", "reason"}. It ends when its input does, so with its parent.
"""

import json
import os
import shutil
import sys
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NoReturn

from bridge.workers import open_pipe_to_parent

Message = dict[str, Any]


def transcribe(model: str, scratch: str, recording: str | None = None) -> Iterator[Message]:
    from bridge.models.speech.audio.decoding import Recording
    from bridge.models.speech.audio.errors import Unreadable
    from bridge.models.speech.recognition.chunking import lines_in
    from bridge.models.speech.recognition.voice_activity import SpeechDetector
    from bridge.models.speech.recognition.whisper import Whisper

    try:
        # For a dictation, it loads while the user is still speaking.
        whisper = Whisper(Path(model), any_language=bool(recording))
    except (RuntimeError, ValueError, LookupError, OSError) as error:
        yield {"failure": "model", "reason": str(error)}
        return
    detector, samples = SpeechDetector(), _read_input(scratch)
    file = Recording(Path(recording), Path(scratch)) if recording else None
    try:
        for line in lines_in(file.blocks() if file else [samples], detector, whisper):
            if line:
                yield line._asdict()
            elif file:
                yield {"share": file.share_read}
    except Unreadable as error:
        yield {"failure": error.kind, "reason": str(error)}
    yield {"length": detector.seconds}


def convert(convert: list[str], into: str, scratch: str, **_: str) -> Iterator[Message]:
    from bridge.models.speech.recognition.conversion import converting

    _read_input(scratch)
    try:
        yield from ({"share": share} for share in converting(list(map(Path, convert)), Path(into)))
    except (ValueError, LookupError, TypeError, OSError) as error:
        yield {"failure": "model", "reason": repr(error)}


def _read_input(scratch: str) -> bytes:
    """Read the samples. Call this after the imports: on Windows no DLL loads while a thread waits on standard input."""

    def end_with_parent() -> NoReturn:
        sys.stdin.buffer.read()
        shutil.rmtree(scratch, ignore_errors=True)
        os._exit(0)

    if not (length := sys.stdin.buffer.readline()):
        end_with_parent()
    samples = sys.stdin.buffer.read(int(length))
    threading.Thread(target=end_with_parent, daemon=True).start()
    return samples


def main() -> None:
    send, order = open_pipe_to_parent(), json.loads(sys.argv[1])
    try:
        for message in (convert if "convert" in order else transcribe)(**order):
            send(message)
    except ImportError as error:
        send({"failure": "runtime", "reason": str(error)})
    send({"finished": True})
    os._exit(0)


if __name__ == "__main__":
    main()
