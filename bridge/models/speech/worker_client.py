"""Starts the speech worker for one piece of work. Killing it makes Stop immediate, and frees all its memory."""

import json
import logging
import tempfile
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, Self

from bridge.errors import DeskhandError
from bridge.job import Job
from bridge.language import Text
from bridge.models.speech import errors
from bridge.stoppable import stoppable
from bridge.workers import start_worker

Message = dict[str, Any]

_FAILURES: dict[str, type[DeskhandError]] = {
    "runtime": errors.RuntimeMissing,
    "model": errors.ModelUnusable,
    "damaged": errors.DamagedRecording,
    "codec": errors.OtherCodec,
    "mute": errors.NoSoundTrack,
}


class SpeechWorker:
    def __init__(self, model: Path, **order: object) -> None:
        self._model = model
        # Made here, since a worker that is killed can't clear up.
        self._scratch = tempfile.TemporaryDirectory(prefix="deskhand-", ignore_cleanup_errors=True)
        self._log = Path(self._scratch.name, "log")
        options = json.dumps({"model": str(model), "scratch": self._scratch.name, **order})
        self._process = start_worker("bridge.models.speech.worker", options, log=self._log, own_session=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        with suppress(OSError):  # Samples that it never took.
            self._process.__exit__(None, None, None)
        self._process.wait()
        self._scratch.cleanup()

    def messages(self, job: Job, label: Text, samples: bytes = b"", name: str = "") -> Iterator[Message]:
        """Hand over any samples, and report until the work is done. A failure speaks of the recording as `name`."""
        job.progress_as_share(label, 0)
        with closing(stoppable(self._exchange(samples), job)) as arrivals:
            for message in arrivals:
                if "failure" in message:
                    reason = message["reason"]
                    raise _FAILURES[message["failure"]](name=name, folder=self._model, reason=reason, codec=reason)
                if "finished" in message:
                    return job.progress_as_share(label, 1)
                if "share" in message:
                    job.progress_as_share(label, message["share"])
                else:
                    yield message
        status = self._process.wait()
        logging.getLogger(__name__).error("The speech worker said: %s", self._log.read_bytes()[-2000:])
        raise errors.Crashed(reason=f"exit status {status}")

    def _exchange(self, samples: bytes) -> Generator[Message, None, None]:
        assert self._process.stdin
        assert self._process.stdout
        with suppress(OSError):  # It has ended, and its output says why.
            self._process.stdin.write(b"%d\n%b" % (len(samples), samples))
            self._process.stdin.flush()
        yield from map(json.loads, self._process.stdout)
