"""The worker process as an in-memory HTTP transport, so that the local model takes the same path as a provider."""

import itertools
import json
import os
import queue
import signal
import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import httpx2

from bridge.errors import DeskhandError
from bridge.models.local import errors
from bridge.models.local.catalogue import CONTEXT_TOKENS, KNOWN_MODELS
from bridge.models.prompt import Json
from bridge.program import users_temporary_folder
from bridge.workers import start_worker

_HERE = Path(__file__).parent
_ILLEGAL_INSTRUCTION = (-signal.SIGILL, 0xC000001D)

Arrivals = queue.SimpleQueue[Json | DeskhandError | None]


class Runtime:
    """Keeps one model loaded. A worker that has died is replaced at the next request."""

    def __init__(self, log: Path) -> None:
        self._log = log
        self._worker: _Worker | None = None
        self._lock = threading.Lock()

    def transport(self, model: Path) -> httpx2.BaseTransport:
        def handle(request: httpx2.Request) -> httpx2.Response:
            body = json.loads(request.read())
            stream = self._worker_for(model).ask(_without_options(body) if _is_smol(model) else body)
            return httpx2.Response(200, headers={"content-type": "text/event-stream"}, stream=stream)

        return httpx2.MockTransport(handle)

    def close(self) -> None:
        with self._lock:
            if self._worker:
                self._worker.close()

    def _worker_for(self, model: Path) -> "_Worker":
        with self._lock:
            if self._worker and self._worker.model != model:
                self._worker.close()
            if self._worker is None or self._worker.failure:
                self._worker = _Worker(model, self._log)
            return self._worker


class _Worker:
    def __init__(self, model: Path, log: Path) -> None:
        self.model = model
        self.failure: DeskhandError | None = None
        self._waiting: dict[int, Arrivals] = {}
        self._ids = itertools.count()
        self._lock = threading.Lock()
        options = {"model": str(model), "context_tokens": CONTEXT_TOKENS, "template": _template_for(model)}
        options["socket_parent"] = users_temporary_folder()  # A USB stick or a share can hold no socket file.
        # llama.cpp would take a host and a port from these.
        environment = {name: value for name, value in os.environ.items() if not name.startswith("LLAMA_")}
        self._process = start_worker(
            "bridge.models.local.worker", json.dumps(options), log=log, environment=environment, own_session=True
        )
        threading.Thread(target=self._listen, daemon=True, name="local-model").start()

    def ask(self, body: Json) -> "_Reply":
        with self._lock:
            if self.failure:
                raise self.failure
            request_id = next(self._ids)
            arrivals = self._waiting[request_id] = Arrivals()
        self._send(id=request_id, body=body)
        return _Reply(self, request_id, arrivals)

    def cancel(self, request_id: int) -> None:
        if arrivals := self._waiting.pop(request_id, None):
            arrivals.put(None)
            self._send(id=request_id, cancel=True)

    def close(self) -> None:
        self._fail(errors.ModelClosed())
        self._process.kill()
        self._process.wait()

    def _send(self, **message: object) -> None:
        assert self._process.stdin
        with suppress(OSError, ValueError):  # The worker has died, which _listen reports.
            self._process.stdin.write(json.dumps(message).encode() + b"\n")
            self._process.stdin.flush()

    def _listen(self) -> None:
        assert self._process.stdout
        with suppress(OSError, ValueError), self._process:
            for message in map(json.loads, self._process.stdout):
                if "failure" in message:
                    kind = {"runtime": errors.RuntimeMissing, "socket": errors.SocketRefused}.get(message["failure"])
                    self._fail((kind or errors.ModelUnloadable)(name=self.model.name, reason=message["reason"]))
                elif arrivals := self._waiting.get(message["id"]):
                    arrivals.put(message["chunk"])
        status = self._process.wait()
        is_too_old = status in _ILLEGAL_INSTRUCTION
        self._fail(errors.ProcessorTooOld() if is_too_old else errors.ModelCrashed(reason=f"exit status {status}"))

    def _fail(self, error: DeskhandError) -> None:
        with self._lock:
            self.failure = self.failure or error
            for arrivals in self._waiting.copy().values():
                arrivals.put(self.failure)


class _Reply(httpx2.SyncByteStream):
    def __init__(self, worker: _Worker, request_id: int, arrivals: Arrivals) -> None:
        self._worker, self._request_id, self._arrivals = worker, request_id, arrivals

    def __iter__(self) -> Iterator[bytes]:
        for arrival in iter(self._arrivals.get, None):
            if isinstance(arrival, DeskhandError):
                raise arrival
            yield f"data: {json.dumps(arrival)}\n\n".encode()

    def close(self) -> None:
        self._worker.cancel(self._request_id)


def _is_smol(model: Path) -> bool:
    return any(known.needs_conversion and known.file_name == model.name for known in KNOWN_MODELS)


def _template_for(model: Path) -> str:
    """SmolLM2's own chat template drops the tools, so it gets ours. "" selects the template in the model's file."""
    return (_HERE / "template.jinja").read_text(encoding="utf-8") if _is_smol(model) else ""


def _without_options(body: Json) -> Json:
    """Drop the tools' optional parameters. Offered an optional path, SmolLM2 makes one up."""
    for parameters in (tool["function"]["parameters"] for tool in body.get("tools", [])):
        parameters["properties"] = {name: parameters["properties"][name] for name in parameters["required"]}
        parameters["additionalProperties"] = False
    return body
