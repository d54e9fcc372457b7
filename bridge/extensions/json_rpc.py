"""A child process that speaks JSON-RPC, one message a line. It uses threads, since asyncio binds a port."""

import io
import json
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

from bridge.errors import DeskhandError
from bridge.extensions import errors
from bridge.job import Job, Stopped
from bridge.language import Text, well_formed
from bridge.models.prompt import Json
from bridge.workspace.commands.output import Output
from bridge.workspace.processes import end_tree, marked_environment, start

_LONGEST_MESSAGE = 32 * 2**20
_MOST_STRAY_LINES = 1000  # In a row. A banner or a stray print is common, and harmless.
_QUOTED_CHARACTERS = 400
_NO_SUCH_METHOD = {"code": -32601, "message": "Deskhand does not offer this."}


class RpcProcess:
    def __init__(self, who: Text, line: Sequence[str], folder: Path, variables: Mapping[str, str]) -> None:
        self.who = who
        self.on_notification: Callable[[str, Json], None] = lambda method, parameters: None
        self.failure: DeskhandError | None = None
        self._environment = {**marked_environment(), **variables}
        try:
            self._process = start(line, folder, self._environment, subprocess.PIPE, subprocess.PIPE)
        except (OSError, ValueError) as error:
            raise errors.CannotStart(who=who, program=line[0], reason=getattr(error, "strerror", error)) from None
        assert self._process.stderr
        self._stderr, self._stray, self._watchdog = Output(self._process.stderr), "", _start_watchdog(self._process.pid)
        self._outbox, self._waiting = queue.SimpleQueue[bytes](), dict[int, queue.SimpleQueue[Json]]()
        self._ids, self._failing, self._closing, self._is_closed = count(1), threading.Lock(), threading.Lock(), False
        for work, pipe in ((self._write, self._process.stdin), (self._read, self._process.stdout)):
            threading.Thread(target=work, args=[pipe], daemon=True, name="json-rpc").start()

    @property
    def has_exited(self) -> bool:
        return self._process.poll() is not None

    def request(self, method: str, parameters: Json, job: Job, seconds: float) -> Json:
        """Wait for the result. Stop or a timeout ends the process, or it could change files unseen by undo."""
        number, deadline = next(self._ids), time.monotonic() + seconds
        answers = self._waiting[number] = queue.SimpleQueue()
        try:
            self._send({"id": number, "method": method, "params": parameters})
            while not (answer := _next_of(answers)):
                job.check()
                if time.monotonic() > deadline:
                    self._fail(errors.NoAnswer, seconds=f"{seconds:g}")
                if self.failure and answers.empty():
                    raise self.failure
        except (Stopped, DeskhandError):
            self.close()
            raise
        finally:
            del self._waiting[number]
        if isinstance(result := answer.get("result"), dict):
            return result
        error = answer.get("error")
        raise errors.Declined(who=self.who, reason=_quoted(error.get("message") if isinstance(error, dict) else answer))

    def notify(self, method: str) -> None:
        self._send({"method": method})

    def subscribe(self, method: str, parameters: Json) -> None:
        """Send a request that is answered only when the subscription ends, and don't wait for it."""
        self._send({"id": next(self._ids), "method": method, "params": parameters})

    def close(self, grace: float = 0) -> None:
        """Close its input, which asks it to exit. After `grace` seconds, end whatever is left of it."""
        with self._closing:
            if self._is_closed:
                return
            self._outbox.put(b"")
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(grace)
            end_tree(self._process, self._environment)
            if self._watchdog:
                self._watchdog.kill()
                self._watchdog.communicate()
            self._is_closed = True

    def _send(self, message: Json) -> None:
        self._outbox.put(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")

    def _write(self, pipe: io.RawIOBase) -> None:
        """Runs on a thread, because a process that has stopped reading would block the writer."""
        with suppress(OSError), io.BufferedWriter(pipe) as buffered:
            for line in iter(self._outbox.get, b""):
                buffered.write(line)
                buffered.flush()

    def _read(self, pipe: io.RawIOBase) -> None:
        strays = 0
        with io.BufferedReader(pipe) as buffered:
            while strays < _MOST_STRAY_LINES and (line := buffered.readline(_LONGEST_MESSAGE)):
                if messages := _messages_in(line):
                    strays = 0
                    for message in messages:
                        self._receive(message)
                elif line.strip():
                    strays += _MOST_STRAY_LINES if len(line) == _LONGEST_MESSAGE else 1
                    self._stray = line[:_QUOTED_CHARACTERS].decode(errors="replace")
        self._fail(errors.InvalidOutput if strays >= _MOST_STRAY_LINES else errors.Ended)

    def _receive(self, message: Json) -> None:
        match message:
            case {"method": method, "id": number}:
                self._send({"id": number, **({"result": {}} if method == "ping" else {"error": _NO_SUCH_METHOD})})
            case {"method": str(method)}:
                self.on_notification(method, message.get("params", {}))
            case {"id": int(number)} if answers := self._waiting.get(number):
                answers.put(message)

    def _fail(self, kind: type[DeskhandError], **facts: object) -> None:
        """Record only the first failure, since ending the process causes another."""
        if self._failing.acquire(blocking=False):
            self.close()
            printed = _quoted(self._stray + self._stderr.text())
            output = Text(f" It printed: {printed}", f"它的输出：{printed}") if printed else ""
            self.failure = kind(who=self.who, output=output, **facts)


def _start_watchdog(group: int) -> "subprocess.Popen[bytes] | None":
    """Start a shell that kills the process group if Deskhand dies, which closes the pipe that the shell reads."""
    if sys.platform == "win32":
        return None
    line = ["/bin/sh", "-c", 'read -r _; kill -s KILL -- "-$0"', str(group)]
    silent = subprocess.DEVNULL
    return subprocess.Popen(line, stdin=subprocess.PIPE, stdout=silent, stderr=silent, start_new_session=True)


def _next_of(answers: "queue.SimpleQueue[Json]") -> Json | None:
    with suppress(queue.Empty):
        return answers.get(timeout=0.05)
    return None


def _messages_in(line: bytes) -> list[Json]:
    """The messages in a line. Version 2025-03-26 of MCP lets a server send several as one list."""
    try:
        # Neither NaN nor half a character could be stored, or sent on.
        sent = json.loads(well_formed(json.dumps(json.loads(line, parse_constant=str), ensure_ascii=False)))
    except (ValueError, RecursionError):
        return []
    batch = sent if isinstance(sent, list) else [sent]
    return [each for each in batch if isinstance(each, dict) and "jsonrpc" in each]


def _quoted(printed: object) -> str:
    words = " ".join(str(printed).split())
    return f"…{words[-_QUOTED_CHARACTERS:]}" if len(words) > _QUOTED_CHARACTERS else words
